// The descent of data, and its hazards: broken tools raise them, and their sound twins raise none.
import t, { type Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { claimJob, type ClaimJobOptions } from '../support/jobs.ts'
import { startDriver } from '../support/real-driver.ts'
import { capability, volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

const SHARED = { RequestedCapabilities: [capability('multi-node-multi-writer')] }

/** What a tool does. `fields` are those that each of its volumes needs. */
async function start(t: Test, options: MockOptions = {}, fields: Record<string, any> = {}) {
  const nomad = await startWorld(t, { nodes: 2, ...options })
  const { PluginID = 'sim', Secrets } = fields
  const tool = {
    make: (id: string, more = {}) =>
      nomad.call(`PUT /v1/volume/csi/${id}/create`, volumeBody(id, { ...fields, ...more })),
    register: (id: string, ExternalID: string, more = {}) =>
      nomad.call('PUT /v1/volumes', volumeBody(id, { ...fields, ExternalID, ...more })),
    run: (volume: string, more?: ClaimJobOptions, id = 'app') =>
      nomad.send('PUT /v1/jobs', { body: claimJob(id, volume, more) }),
    stop: (id = 'app') => nomad.call(`DELETE /v1/job/${id}`),
    async use(volume: string, more?: ClaimJobOptions) {
      await tool.run(volume, more)
      await tool.stop()
    },
    async snapshot(SourceVolumeID: string, Name = 'copy'): Promise<string> {
      const { Snapshots } = await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID, Name }] })
      if (!Snapshots[0].IsReady) await nomad.clock.advance('1m')
      return Snapshots[0].ID
    },
    remove: (id: string) => nomad.send(`DELETE /v1/volume/csi/${id}/delete`),
    async removeSnapshot(id: string) {
      const secrets = Object.entries(Secrets ?? {}).map((pair) => pair.join('='))
      const query = new URLSearchParams({ plugin_id: PluginID, snapshot_id: id })
      const reply = await nomad.send(`DELETE /v1/volumes/snapshot?${query}`, {
        headers: { 'X-Nomad-CSI-Secrets': secrets.join() },
      })
      if (reply.status !== 200) throw new Error(reply.text)
    },
    raised: async () => (await nomad.hazards()).map(({ kind, volume }) => `${kind}: ${volume}`),
  }
  return { ...nomad, ...tool }
}

type Tool = Awaited<ReturnType<typeof start>>

async function migrate(nomad: Tool, { stopsFirst = true, restores = true } = {}): Promise<string[]> {
  await nomad.reset()
  await nomad.make('old')
  await nomad.run('old')
  if (stopsFirst) await nomad.stop()
  const snapshot = await nomad.snapshot('old')
  await nomad.make('new', restores ? { SnapshotID: snapshot } : {})
  await nomad.run('new')
  await nomad.removeSnapshot(snapshot)
  await nomad.remove('old')
  return nomad.raised()
}

async function testMigrations(t: Test, nomad: Tool): Promise<void> {
  t.same(await migrate(nomad), [], 'sound')
  t.same(await migrate(nomad, { stopsFirst: false }), ['snapshot under a writer: old', 'data lost: old'])
  t.same(await migrate(nomad, { restores: false }), ['data lost: old'])
}

const NEEDS = {
  sim: {},
  strict: {},
  ebs: {},
  'gce-pd': {},
  portworx: {},
  'democratic-nfs': {},
  nfs: { Parameters: { server: 'nas', share: '/export' } },
  'ceph-rbd': { Parameters: { clusterID: 'ceph', pool: 'nomad' }, Secrets: { userID: 'admin', userKey: 'key' } },
}

for (const [profile, needs] of Object.entries(NEEDS)) {
  t.test(`migrations under ${profile}`, async (t) => {
    await testMigrations(t, await start(t, { plugins: { sim: profile as 'sim' } }, needs))
  })
}

t.test('migrations with a real driver', async (t) => {
  const { socket } = await startDriver(t)
  const plugins = [{ id: 'real', controller: socket, nodes: { 'node-1': socket }, disposable: true }]
  await testMigrations(t, await start(t, { scenario: { plugins } }, { PluginID: 'real' }))
})

t.test('in a world with one written volume', async (t) => {
  const nomad = await start(t, { scenario: { clock: { set: '2030-01-01T00:00:00Z', frozen: true } } })
  t.beforeEach(async () => {
    await nomad.reset()
    await nomad.make('db')
    await nomad.use('db')
  })

  t.test('the request that causes a hazard gets a hint, even if it is refused', async (t) => {
    await nomad.run('db')
    const Snapshots = [{ SourceVolumeID: 'db', Name: 'hot' }]
    const { headers } = await nomad.send('PUT /v1/volumes/snapshot', { body: { Snapshots } })
    const reason = /The snapshot "hot" was taken of "db" while allocation \w{8} of the job "app" on node-\d/
    t.match(headers['x-mock-hint'], reason)
    t.match(await nomad.hazards(), [{ volume: 'db', namespace: 'default', time: '2030-01-01T00:00:00Z', reason }])
    await nomad.stop()
    await nomad.faults.add({ rpc: 'DeleteVolume', takesEffect: true })
    t.match(await nomad.remove('db'), { status: 500, headers: { 'x-mock-hint': /^Hazard, data lost: / } })
  })

  t.test('backups that are rotated, checked read-only and restored raise none', async (t) => {
    const monday = await nomad.snapshot('db', 'monday')
    await nomad.use('db')
    const tuesday = await nomad.snapshot('db', 'tuesday')
    await nomad.make('trial', { SnapshotID: tuesday })
    await nomad.use('trial', { ReadOnly: true })
    await nomad.remove('trial')
    await nomad.remove('db')
    await nomad.removeSnapshot(monday)
    await nomad.make('db', { SnapshotID: tuesday })
    await nomad.use('db')
    await nomad.removeSnapshot(tuesday)
    t.same(await nomad.raised(), [])
  })

  t.test('a snapshot from before the last writer does not save the data', async (t) => {
    const stale = await nomad.snapshot('db')
    await nomad.use('db')
    t.equal(await nomad.snapshot('db'), stale, 'a repeated name takes no new snapshot')
    await nomad.remove('db')
    await nomad.removeSnapshot(stale)
    t.same(await nomad.raised(), ['data lost: db'])
  })

  t.test('an empty volume under the old ID does not hold the old data', async (t) => {
    const snapshot = await nomad.snapshot('db')
    await nomad.remove('db')
    await nomad.make('db')
    await nomad.use('db')
    t.same(await nomad.raised(), [])
    await nomad.removeSnapshot(snapshot)
    t.match(await nomad.hazards(), [{ kind: 'data lost', volume: 'db', reason: /snapshot "snap-copy" was deleted/ }])
  })

  t.test('the last copy is lost under the name that the data was written to', async (t) => {
    await nomad.make('clone', { CloneID: 'vol-db' })
    await nomad.make('unused')
    for (const id of ['unused', 'db', 'clone']) await nomad.remove(id)
    t.same(await nomad.raised(), ['data lost: db'])
  })

  t.test('data stays with its disk when that is registered again', async (t) => {
    await nomad.call('DELETE /v1/volume/csi/db')
    await nomad.register('renamed', 'vol-db')
    t.same(await nomad.raised(), [])
    await nomad.remove('renamed')
    t.same(await nomad.raised(), ['data lost: db'])
  })

  t.test('a clone is taken under a writer, whichever registration that uses', async (t) => {
    await nomad.register('alias', 'vol-db')
    await nomad.run('alias')
    await nomad.make('clone', { CloneID: 'vol-db' })
    await nomad.snapshot('db')
    t.same(await nomad.raised(), ['snapshot under a writer: alias', 'snapshot under a writer: db'])
  })

  t.test('a reader is no writer, nor is a job whose every mount is read-only', async (t) => {
    await nomad.run('db', { ReadOnly: true })
    await nomad.snapshot('db', 'first')
    const { Job } = claimJob('app', 'db')
    Job.TaskGroups[0].Tasks[0].VolumeMounts[0].ReadOnly = true
    await nomad.call('PUT /v1/jobs', { Job })
    t.match(await nomad.claims.list(), [{ mode: 'write' }])
    await nomad.snapshot('db', 'second')
    t.same(await nomad.raised(), [])
  })

  t.test('a writer counts from its mount until its unmount', async (t) => {
    await nomad.faults.add({ rpc: 'ControllerPublishVolume', code: 'FAILED_PRECONDITION', times: 1 })
    await nomad.run('db')
    await nomad.snapshot('db', 'before')
    await nomad.clock.advance('30s')
    await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
    await nomad.clock.lag('1s')
    await nomad.stop()
    await nomad.snapshot('db', 'stopping')
    await nomad.clock.advance('10s')
    t.match(await nomad.claims.list(), [{ state: 'stuck' }])
    await nomad.snapshot('db', 'after')
    t.match(await nomad.hazards(), { length: 1, 0: { reason: /"stopping"/ } })
  })

  t.test('a writer whose node was lost is gone with its claim', async (t) => {
    await nomad.run('db', { node: 'node-2' })
    await nomad.nodes.put('node-2', { status: 'down' })
    await nomad.snapshot('db')
    await nomad.run('db')
    t.same(await nomad.raised(), [])
  })

  t.test('a delete that takes effect and then fails loses the data once', async (t) => {
    await nomad.faults.add({ rpc: 'DeleteVolume', times: 1 })
    await nomad.remove('db')
    t.same(await nomad.raised(), [])
    await nomad.faults.add({ rpc: 'DeleteVolume', takesEffect: true, times: 1 })
    await nomad.remove('db')
    t.same(await nomad.raised(), ['data lost: db'])
    await nomad.remove('db')
    t.same(await nomad.raised(), ['data lost: db'])
  })

  t.test('two registrations are two writers only on two nodes', async (t) => {
    await nomad.register('twin', 'vol-db')
    await nomad.run('db', { node: 'node-1' })
    await nomad.run('twin', { node: 'node-1' }, 'second')
    t.same(await nomad.raised(), [])
    const { headers } = await nomad.run('twin', { node: 'node-2' }, 'second')
    t.match(headers['x-mock-hint'], /two writers: .*as "db" by .* on node-1, and as "twin" by .* on node-2/)
    t.same(await nomad.raised(), ['two writers: twin'])
  })

  t.test('many writers need the capability, and are one hazard without it', async (t) => {
    const many = { AccessMode: 'multi-node-multi-writer', count: 6 }
    await nomad.make('share', SHARED)
    await nomad.register('twin', 'vol-share', SHARED)
    for (const id of ['share', 'twin', 'db']) await nomad.run(id, many, id)
    t.same(await nomad.raised(), ['two writers: db'])
  })

  t.test('storage says whose data each disk and snapshot holds', async (t) => {
    await nomad.make('restored', { SnapshotID: await nomad.snapshot('db') })
    await nomad.use('restored')
    await nomad.use('db')
    await nomad.make('empty')
    const of = (volume: string, isLatest: boolean) => ({ volume, namespace: 'default', isLatest })
    t.same(
      (await nomad.storage()).map(({ id, volume, source, data }) => [id, volume, source?.id, data]),
      [
        ['vol-db', 'db', undefined, [of('db', true)]],
        ['snap-copy', 'db', 'vol-db', [of('db', false)]],
        ['vol-restored', 'restored', 'snap-copy', [of('restored', true), of('db', false)]],
        ['vol-empty', 'empty', undefined, []],
      ],
    )
  })

  t.test('a checkpoint has its hazards and its data', async (t) => {
    await nomad.checkpoints.save('written')
    await nomad.remove('db')
    await nomad.checkpoints.save('lost')
    await nomad.checkpoints.restore('written')
    t.same(await nomad.raised(), [])
    await nomad.remove('db')
    t.same(await nomad.raised(), ['data lost: db'])
    await nomad.reset()
    t.same([await nomad.raised(), await nomad.storage()], [[], []])
    await nomad.checkpoints.restore('lost')
    t.same(await nomad.raised(), ['data lost: db'])
  })
})

t.test('what the starting world made holds data', async (t) => {
  const volumes = [{ id: 'db' }, { id: 'saved' }, { id: 'logs', namespace: 'apps' }]
  const scenario = { namespaces: ['apps'], volumes, snapshots: [{ volume: 'saved', name: 's' }], disks: [{ id: 'x' }] }
  const nomad = await start(t, { scenario })
  await nomad.reset()
  await nomad.register('found', 'x')
  for (const id of ['db', 'saved', 'found']) await nomad.remove(id)
  await nomad.call('DELETE /v1/volume/csi/logs/delete?namespace=apps')
  t.same(
    (await nomad.hazards()).map(({ namespace, volume }) => `${namespace}/${volume}`),
    ['default/db', 'default/found', 'apps/logs'],
  )
})

t.test('a plugin that keeps the disk loses nothing, and one that deletes its snapshots does', async (t) => {
  const nomad = await start(t, { plugins: { nas: 'nfs', zfs: 'democratic-nfs' } })
  await nomad.make('kept', { PluginID: 'nas', Parameters: { ...NEEDS.nfs.Parameters, onDelete: 'retain' } })
  await nomad.make('db', { PluginID: 'zfs' })
  for (const id of ['kept', 'db']) await nomad.use(id)
  await nomad.snapshot('db')
  for (const id of ['kept', 'db']) await nomad.remove(id)
  t.match(await nomad.hazards(), { length: 1, 0: { volume: 'db', reason: /deletes its snapshots with it/ } })
})

t.test('a file keeps the hazards, the data and the writers', async (t) => {
  const db = scratch(t)('world.db')
  const before = await start(t, { db })
  await before.make('db')
  await before.run('db')
  await before.snapshot('db')
  await before.close()
  const after = await start(t, { db })
  await after.snapshot('db', 'second')
  await after.stop()
  await after.remove('db')
  t.same(await after.raised(), ['snapshot under a writer: db', 'snapshot under a writer: db', 'data lost: db'])
})

t.test('a writer outlasts the claim that a forced deregistration drops', async (t) => {
  for (const hasEnded of [false, true]) {
    const nomad = await start(t, { scenario: { clock: { frozen: true }, volumes: [{ id: 'db' }] } })
    await nomad.exits.add({ job: 'app', stopsAfter: '4s' })
    await nomad.run('db', { node: 'node-1' })
    await nomad.stop()
    await nomad.call('DELETE /v1/volume/csi/db?force=true')
    await nomad.register('db', 'vol-db')
    if (hasEnded) await nomad.clock.advance('4s')
    await nomad.snapshot('db')
    t.same(await nomad.raised(), hasEnded ? [] : ['snapshot under a writer: db'])
  }
})
