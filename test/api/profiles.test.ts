// What the recordings in parity/profiles cannot show: the controls, the clock, and tools that are broken on a cluster.
import t from 'tap'
import { readInvocation } from '../../src/cli/flags.ts'
import { PROFILE_NAMES } from '../../src/domain/plugins/profiles/index.ts'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { capability, volumeBody } from '../support/volumes.ts'
import { scratch } from '../support/world.ts'

const GIB = 2 ** 30
const CEPH = { Parameters: { clusterID: 'ceph', pool: 'nomad' }, Secrets: { userID: 'admin', userKey: 'key' } }

const nomad = await startClaimWorld(t, { plugins: { aws: 'ebs', spec: 'strict' }, detectProfiles: true })
t.beforeEach(async () => {
  await nomad.reset()
  await nomad.clock.freeze()
})

const create = (PluginID: string, id: string, fields?: object) =>
  nomad.send(`PUT /v1/volume/csi/${id}/create`, { body: volumeBody(id, { PluginID, ...fields }) })
const register = (PluginID: string, id: string, ExternalID: string, fields?: object) =>
  nomad.send('PUT /v1/volumes', { body: volumeBody(id, { PluginID, ExternalID, ...fields }) })
const externalId = async (id: string): Promise<string> => (await nomad.call(`GET /v1/volume/csi/${id}`)).ExternalID
const snapshot = async (SourceVolumeID: string, Name = 'nightly') =>
  (await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID, Name }] })).Snapshots[0]
const refusedBy = (rule: string) => ({ status: 500, headers: { 'x-mock-hint': new RegExp(`rule ${rule}: `) } })
const claim = (volume: string, node: string) => nomad.claims.add({ volume, node, mode: 'write' })

t.test('a tool that guesses the ID vol-NAME passes only on sim', async (t) => {
  const cloneByGuess = async (plugin: string) => {
    await create(plugin, plugin)
    return create(plugin, `${plugin}-copy`, { CloneID: `vol-${plugin}` })
  }
  t.match(await cloneByGuess('sim'), { status: 200 })
  t.match(await cloneByGuess('spec'), refusedBy('unknownDisk'))
  t.match(await cloneByGuess('aws'), refusedBy('unknownDisk'))
})

t.test('a tool that restores a snapshot before it is ready passes only on sim', async (t) => {
  const restoreAtOnce = async (plugin: string) => {
    await create(plugin, plugin)
    return create(plugin, `${plugin}-copy`, { SnapshotID: (await snapshot(plugin)).ID })
  }
  t.match(await restoreAtOnce('sim'), { status: 200 })
  t.match(await restoreAtOnce('aws'), refusedBy('snapshotNotReady'))

  await nomad.clock.advance('30s')
  const { Snapshots } = await nomad.call('GET /v1/volumes/snapshot?plugin_id=aws')
  t.match(Snapshots, [{ IsReady: true }])
  t.match(await create('aws', 'later', { SnapshotID: Snapshots[0].ID }), { status: 200 })
})

t.test('a tool that registers a mistyped disk passes only on sim', async (t) => {
  for (const plugin of ['sim', 'spec']) await nomad.plugins.putVolume(plugin, 'disk-10')
  t.match(await register('sim', 'a', 'disk-1O'), { status: 200 })
  t.match(await register('spec', 'b', 'disk-1O'), refusedBy('unknownDiskAtRegister'))
  t.match(await register('spec', 'b', 'disk-10'), { status: 200 })
})

t.test('a tool that attaches a disk to two nodes passes only on sim', async (t) => {
  const attachTwice = async (plugin: string) => {
    await create(plugin, plugin)
    await register(plugin, `${plugin}-twin`, await externalId(plugin))
    await nomad.run(plugin, plugin, { node: 'node-1' })
    await nomad.run(`${plugin}-twin`, `${plugin}-twin`, { node: 'node-2' })
    return nomad.statuses(`${plugin}-twin`)
  }
  t.strictSame(await attachTwice('sim'), ['running'])
  t.strictSame(await attachTwice('aws'), ['failed'])
  t.strictSame(await attachTwice('spec'), ['pending'])

  await nomad.call('DELETE /v1/job/spec')
  await nomad.clock.advance('30s')
  t.strictSame(await nomad.statuses('spec-twin'), ['running'], 'it has its turn once the first node lets go')
})

t.test('a disk that is held by its mount is free once that node is down', async (t) => {
  await nomad.plugins.put('ceph', { profile: 'ceph-rbd' })
  await create('ceph', 'db', CEPH)
  await create('ceph', 'twin', { ...CEPH, Name: 'db' })
  await claim('db', 'node-1')
  await t.rejects(claim('twin', 'node-2'), { message: /rbd image nomad\/csi-vol-.* is still being used/ })
  await nomad.nodes.put('node-1', { status: 'down' })
  await t.resolves(claim('twin', 'node-2'))
})

t.test('a failed unmount keeps such a disk from other nodes, until a retry succeeds', async (t) => {
  await nomad.plugins.put('ceph', { profile: 'ceph-rbd' })
  await create('ceph', 'db', CEPH)
  const { allocation } = await claim('db', 'node-1')
  await nomad.faults.add({ rpc: 'NodeUnpublishVolume', times: 4 })
  t.strictSame(await nomad.claims.release(allocation), { stuck: [] })
  await nomad.clock.advance('13s')
  await t.rejects(claim('db', 'node-2'), { message: /still being used/ }, 'tried twice, and after 2 s and 6 s')
  await nomad.clock.advance('1s')
  await t.resolves(claim('db', 'node-2'))
})

t.test('an opaque ID never comes back, and device names do', async (t) => {
  await create('aws', 'db')
  const first = await externalId('db')
  await nomad.call('DELETE /v1/volume/csi/db/delete')
  for (const id of ['db', 'logs', 'cache']) await create('aws', id)
  t.match(first, /^vol-[0-9a-f]{17}$/)
  t.not(await externalId('db'), first)

  const { allocation } = await claim('db', 'node-1')
  await claim('logs', 'node-1')
  await nomad.claims.release(allocation)
  await claim('cache', 'node-1')
  const stages: any[] = await nomad.call('GET /_mock/calls?rpc=NodeStageVolume')
  t.strictSame(
    stages.map(({ request }) => request.publishContext.devicePath),
    ['/dev/xvdaa', '/dev/xvdab', '/dev/xvdaa'],
  )
})

t.test('strict takes a repeated name only with a request that fits', async (t) => {
  await nomad.plugins.put('spec', { profile: 'strict', topology: { zone: 'a' } })
  const asked = { Name: 'db', RequestedCapacityMin: 2 * GIB, Parameters: { tier: 'fast' } }
  await create('spec', 'db', asked)
  t.match(await create('spec', 'same', { ...asked, RequestedCapacityMin: GIB }), { status: 200 })
  const misfits = [
    { RequestedCapacityMin: GIB, RequestedCapacityMax: GIB },
    { Parameters: { tier: 'slow' } },
    { RequestedCapabilities: [capability('multi-node-multi-writer')] },
    { RequestedTopologies: { Required: [{ Segments: { zone: 'b' } }] } },
    { CloneID: await externalId('db') },
  ]
  for (const misfit of misfits)
    t.match(await create('spec', 'other', { ...asked, ...misfit }), refusedBy('repeatedName'))
})

t.test('democratic-nfs deletes the snapshots of a volume with it, unless they have clones', async (t) => {
  await nomad.plugins.put('zfs', { profile: 'democratic-nfs' })
  await create('zfs', 'db')
  await create('zfs', 'copy', { SnapshotID: (await snapshot('db')).ID })
  t.match(await nomad.send('DELETE /v1/volume/csi/db/delete'), refusedBy('deleteWithClones'))
  for (const id of ['copy', 'db']) await nomad.call(`DELETE /v1/volume/csi/${id}/delete`)
  t.notOk((await nomad.call('GET /v1/volumes/snapshot?plugin_id=zfs')).Snapshots?.length)
})

t.test('a delete that keeps the data leaves a leak', async (t) => {
  await nomad.plugins.put('share', { profile: 'nfs' })
  for (const onDelete of ['delete', 'retain']) {
    await create('share', onDelete, { Parameters: { server: 'nas', share: '/export', onDelete } })
    await nomad.call(`DELETE /v1/volume/csi/${onDelete}/delete`)
  }
  t.strictSame(await nomad.leaks(), [{ kind: 'volume', plugin: 'share', id: 'nas#export#retain##retain' }])
})

t.test('a driver that never looks at the maximum does not size a volume by it', async (t) => {
  await nomad.plugins.put('ceph', { profile: 'ceph-rbd' })
  const sizes = { RequestedCapacityMin: 0, RequestedCapacityMax: GIB / 2 }
  t.match((await create('ceph', 'a', { ...CEPH, ...sizes })).json.Volumes, [{ Capacity: GIB }])
  t.match((await create('spec', 'b', sizes)).json.Volumes, [{ Capacity: GIB / 2 }])
})

t.test('options override a profile', async (t) => {
  const options = { provider: 'mine', maxVolumes: 1, stages: false, topology: { rack: '${node.unique.name}' } }
  await nomad.plugins.put('aws', { profile: 'ebs', ...options, context: { a: 'b' }, snapshotsReady: true })
  const { Provider, Nodes } = await nomad.call('GET /v1/plugin/csi/aws')
  t.equal(Provider, 'mine')
  t.match(Nodes[await nomad.nodeId('node-2')].NodeInfo, {
    ID: /^i-[0-9a-f]{17}$/,
    MaxVolumes: 1,
    RequiresNodeStageVolume: false,
    AccessibleTopology: { Segments: { rack: 'node-2' } },
  })
  const { json } = await create('aws', 'db')
  t.match(json.Volumes, [
    { Capacity: 100 * GIB, Context: { a: 'b' }, Topologies: [null, { Segments: { rack: /node/ } }] },
  ])
  t.match(await snapshot('db'), { IsReady: true })
})

t.test('snapshotsReadyAfter follows the clock on any profile', async (t) => {
  await nomad.plugins.put('sim', { snapshotsReadyAfter: '1d' })
  await create('sim', 'db')
  await snapshot('db')
  await nomad.clock.advance('23h')
  t.match(await create('sim', 'copy', { SnapshotID: 'snap-nightly' }), refusedBy('snapshotNotReady'))
  await nomad.clock.advance('1h')
  t.match(await snapshot('db'), { IsReady: true }, 'asking again tells how far it is')
})

t.test('capacity bounds creating and growing, and a delete gives room back', async (t) => {
  await nomad.plugins.put('sim', { capacity: '3GiB' })
  await create('sim', 'db', { RequestedCapacityMin: 2 * GIB })
  t.match(await create('sim', 'big', { RequestedCapacityMin: 2 * GIB }), {
    ...refusedBy('poolFull'),
    text: /ResourceExhausted/,
  })
  t.match(await create('sim', 'db', { RequestedCapacityMin: 4 * GIB }), refusedBy('poolFull'))
  t.match(await create('sim', 'db', { RequestedCapacityMin: 3 * GIB }), { status: 200 })
  await nomad.call('DELETE /v1/volume/csi/db/delete')
  t.match(await create('sim', 'big', { RequestedCapacityMin: 2 * GIB }), { status: 200 })
})

t.test('a seeded disk has its size and context, which strict wants back', async (t) => {
  const id = 'projects/a/disks/b#c'
  await nomad.plugins.putVolume('spec', id, { capacity: '5GiB', context: { share: '/a' } })
  const { Volumes } = await nomad.call('GET /v1/volumes/external?plugin_id=spec')
  t.match(Volumes, [{ ExternalID: id, CapacityBytes: 5 * GIB, VolumeContext: { share: '/a' } }])
  await register('spec', 'db', id)
  await t.rejects(claim('db', 'node-1'), { hint: /rule wrongContext/ })
  await register('spec', 'db', id, { Context: { share: '/a' } })
  await t.resolves(claim('db', 'node-1'))

  t.match(await nomad.call('PUT /_mock/plugins/spec/volumes/zones/a/disks/b'), { id: 'zones/a/disks/b' })
  await t.rejects(nomad.plugins.putVolume('spce', 'a'), { status: 404, message: /did you mean "spec"/ })
  await t.rejects(nomad.plugins.putVolume('spec', 'a', { capacity: 'big' }), { status: 400, message: /not a size/ })
})

t.test('leaks are the disks and attachments that Nomad has lost sight of', async (t) => {
  for (const id of ['kept', 'dropped']) {
    await create('aws', id)
    await nomad.run(id, id, { node: 'node-2' })
  }
  const [plugin, id] = ['aws', await externalId('dropped')]
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
  await nomad.call('DELETE /v1/job/dropped')
  t.strictSame(await nomad.leaks(), [], 'a stuck claim is still known')

  await nomad.call('DELETE /v1/volume/csi/dropped?force=true')
  const attachment = { kind: 'attachment', plugin, id, node: 'node-2' }
  t.strictSame(await nomad.leaks(), [{ kind: 'volume', plugin, id }, attachment])
  await register('aws', 'found', id)
  t.strictSame(await nomad.leaks(), [attachment])

  await create('spec', 'orphan')
  await nomad.call('DELETE /v1/volume/csi/orphan')
  await nomad.plugins.remove('spec')
  t.match((await nomad.leaks()).at(-1), { kind: 'volume', plugin: 'spec' }, 'even of a plugin that is gone')
})

t.test('an unknown profile is refused with the list, wherever it is named', async (t) => {
  const message = new RegExp(`did you mean "ebs"\\? Valid choices: ${PROFILE_NAMES.join(', ')}`)
  await t.rejects(nomad.plugins.put('a', { profile: 'ebz' as 'ebs' }), { status: 400, message })
  t.match(await nomad.send('PUT /v1/jobs', { body: pluginJob('a', { sim: { profile: 'ebz' } }) }), { text: message })
  t.throws(() => readInvocation(['--plugin', 'a=ebz'], {}), { message })
  t.throws(() => readInvocation(['--plugin', 'ebs'], {}), { message: /^--plugin: expected ID=/ })
  t.match(readInvocation(['--plugin', 'a=ebs', '--plugin=b=nfs'], {}).options, { plugins: { a: 'ebs', b: 'nfs' } })
})

t.test('a scenario seeds disks, names sources as it declared them, and is kept in a file', async (t) => {
  const scenario = {
    plugins: [{ id: 'aws', profile: 'nfs', version: 'mine' }],
    disks: [{ plugin: 'aws', id: 'vol-0a', capacity: '5GiB' }],
    volumes: [
      { id: 'db', plugin: 'aws', externalId: 'vol-0a' },
      { id: 'clone', plugin: 'aws', cloneId: 'db' },
      { id: 'restored', plugin: 'aws', snapshotId: 'nightly' },
    ],
    snapshots: [{ name: 'nightly', volume: 'db', age: '1d' }],
  }
  const db = scratch(t)('world.db')
  const first = await startClaimWorld(t, { scenario, db, plugins: { aws: 'ebs' } })
  t.match(await first.call('GET /v1/plugin/csi/aws'), { Provider: 'ebs.csi.aws.com', Version: 'mine' })
  t.match(await first.call('GET /v1/volume/csi/clone'), { CloneID: 'vol-0a' })
  t.match(await first.call('GET /v1/volume/csi/restored'), { SnapshotID: /^snap-0/ })
  await first.close()

  const second = await startClaimWorld(t, { db, plugins: { share: 'nfs' } })
  t.match(await second.call('GET /v1/plugin/csi/share'), { Provider: 'nfs.csi.k8s.io' })
  t.match(await second.claims.add({ volume: 'restored', mode: 'write' }), { state: 'held' })
})

t.test('a parameter that goes with another is refused without it', async (t) => {
  await nomad.plugins.put('ceph', { profile: 'ceph-rbd' })
  const striped = (parameters: object) =>
    create('ceph', 'db', { ...CEPH, Parameters: { ...CEPH.Parameters, stripeUnit: '4096', ...parameters } })
  t.match(await striped({}), { ...refusedBy('unpairedParameter'), text: 'stripeCount must be specified' })
  t.match(await striped({ stripeCount: '4' }), { status: 200 })
})

t.test('a group that Nomad places with more volumes than its node has room for is refused by the driver', async (t) => {
  await nomad.plugins.put('spec', { profile: 'strict', maxVolumes: 1 })
  for (const id of ['db', 'logs']) await create('spec', id)
  const { Job } = claimJob('app', 'db')
  const { Volumes } = Job.TaskGroups[0]
  Volumes.logs = { ...Volumes.data, Name: 'logs', Source: 'logs' }
  await nomad.call('PUT /v1/jobs', { Job })
  const [{ TaskStates }] = await nomad.call('GET /v1/job/app/allocations')
  t.match(TaskStates.sleep.Events[1].DisplayMessage, 'holds as many volumes as it can')
})
