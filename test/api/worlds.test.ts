import t from 'tap'
import { startServer } from '../../src/http/server.ts'
import { LIMITS } from '../../src/lang/limits.ts'
import { call } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { startWorld, withRequests } from '../support/world.ts'

const indexOf = async (nomad: any) => Number((await nomad.send('GET /v1/volumes?type=csi')).headers['x-nomad-index'])

t.test('reset brings back state, storage, faults, clock, quirks and journal', async (t) => {
  const nomad = await startWorld(t, { quirks: ['unpublish-without-secrets'] })
  const nodeIds = async () => (await nomad.call('GET /v1/nodes')).map(({ ID }: any) => ID)
  const [nodes, quirks] = [await nodeIds(), await nomad.quirks.get()]
  await nomad.create('db')
  await nomad.claims.add({ volume: 'db', mode: 'write' })
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'one' }] })
  await nomad.plugins.put('extra')
  await nomad.nodes.put('extra')
  await nomad.faults.add({ rpc: 'CreateVolume' })
  await nomad.clock.freeze('2001-01-01T00:00:00Z')
  await nomad.quirks.set({ 'unpublish-without-secrets': false, 'docker-label-after-colon': true })

  await nomad.reset()
  t.strictSame(await nomad.journal.list(), [])
  t.strictSame(
    [await nomad.volumeIds(), await nomad.storedIds(), await nomad.claims.list(), await nomad.faults.list()],
    [[], [], [], []],
  )
  t.strictSame((await nomad.call('GET /v1/volumes/snapshot?plugin_id=sim')).Snapshots, [])
  t.has(await nomad.call('GET /v1/plugins?type=csi'), { length: 1, 0: { ID: 'sim', NodesHealthy: 1 } })
  t.strictSame(await nodeIds(), nodes, 'the same nodes')
  t.strictSame(await nomad.quirks.get(), quirks)
  const clock = await nomad.clock.get()
  t.ok(!clock.frozen && new Date(clock.now).getFullYear() === new Date().getFullYear())
  t.equal((await nomad.create('db')).status, 200)
})

t.test('reset and restore raise the index, and wake a blocked read', async (t) => {
  const nomad = await startWorld(t)
  await nomad.checkpoints.save('empty')
  for (const goBack of [() => nomad.reset(), () => nomad.checkpoints.restore('empty')]) {
    await nomad.create('db')
    const index = await indexOf(nomad)
    const blocked = nomad.send(`GET /v1/volumes?type=csi&index=${index}`)
    await nomad.health()
    await goBack()
    const { json, headers } = await blocked
    t.strictSame(json, [])
    t.ok(Number(headers['x-nomad-index']) > index)
  }
})

t.test('a slow call that a reset overtakes leaves nothing in the new world', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'CreateVolume', delayMs: 600_000, times: 1 })
  const slow = nomad.create('late')
  await until('the fault to strike', async () => (await nomad.faults.list()).length === 0)
  await nomad.reset()
  t.equal((await slow).status, 200)
  t.strictSame([await nomad.volumeIds(), await nomad.storedIds()], [[], []])
})

t.test('tokens from before a reset do not come back', async (t) => {
  const nomad = await startWorld(t, { acl: true })
  const before = await nomad.tokens.add({ preset: 'csi-viewer' })
  await nomad.reset()
  await nomad.tokens.add({ preset: 'csi-viewer' })
  t.equal((await nomad.send('GET /v1/volumes?type=csi', { token: before.secret })).status, 403)
})

t.test('a checkpoint holds volumes, secrets, claims, waiting jobs and storage, and can be used again', async (t) => {
  const nomad = await startWorld(t)
  await nomad.plugins.put('sim', { requiredSecrets: { key: 'value' } })
  await nomad.create('db', { Secrets: { key: 'value' }, RequestedCapacityMin: 2n ** 63n - 1n })
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  await nomad.call('PUT /v1/jobs', claimJob('next', 'db'))
  const saved = await nomad.call('GET /v1/volume/csi/db')
  await nomad.checkpoints.save('held')

  for (let round = 0; round < 2; round++) {
    await nomad.reset()
    await nomad.create('other')
    await nomad.checkpoints.restore('held')
    t.strictSame(await nomad.call('GET /v1/volume/csi/db'), saved)
    t.strictSame(await nomad.storedIds(), ['vol-db'])
    await nomad.claims.release(allocation)
    t.has((await nomad.call('GET /v1/volume/csi/db')).Allocations, [{ JobID: 'next', ClientStatus: 'running' }])
  }
  t.strictSame(await nomad.checkpoints.list(), [{ name: 'held' }])
  await t.rejects(nomad.checkpoints.restore('hold'), { status: 404, code: 'NOT_FOUND', message: /did you mean "held"/ })
  await nomad.checkpoints.remove('held')
  t.strictSame(await nomad.checkpoints.list(), [])
})

t.test('with a seed, IDs made after a restore are new ones', async (t) => {
  const nomad = await startWorld(t, { seed: 1, acl: true })
  const saved = await nomad.tokens.add({ preset: 'csi-viewer' })
  await nomad.checkpoints.save('one')
  await nomad.reset()
  await nomad.checkpoints.restore('one')
  t.not((await nomad.tokens.add({ preset: 'csi-viewer' })).accessor, saved.accessor)
})

t.test('a region is a world of its own', async (t) => {
  const home = await startWorld(t, { acl: true, nodes: 2 })
  const worker = withRequests(await home.regions.add('worker-1'))
  await home.create('mine')
  await home.faults.add({ rpc: 'CreateVolume' })
  await home.clock.freeze()
  t.equal((await worker.create('theirs')).status, 200)
  t.strictSame(
    [await home.volumeIds(), await worker.volumeIds(), await worker.storedIds()],
    [['mine'], ['theirs'], ['vol-theirs']],
  )
  t.equal((await worker.clock.get()).frozen, false)
  t.equal((await worker.call('GET /v1/nodes')).length, 2)
  t.strictSame(await home.call('GET /v1/regions'), ['global', 'worker-1'])

  t.strictSame(await home.regions.list(), [{ name: 'global' }, { name: 'worker-1' }])
  await worker.reset()
  t.strictSame([await home.volumeIds(), await worker.volumeIds()], [['mine'], []])
  await t.rejects(home.regions.add('worker-1'), { status: 409 })
  await t.rejects(home.regions.add('a b'), { status: 400 })
  await t.rejects(home.regions.remove('global'), { status: 409 })
  await home.regions.remove('worker-1')
  t.has(await worker.send('GET /v1/volumes?type=csi'), { status: 500, text: 'No path to region' })
  await t.rejects(worker.reset(), { status: 404 })
})

t.test('there are limits to regions, checkpoints and faults', async (t) => {
  const nomad = await startWorld(t)
  const limited = [
    [LIMITS.controls, (n: number) => nomad.regions.add(`r${n}`)],
    [LIMITS.controls, (n: number) => nomad.checkpoints.save(`c${n}`)],
    [LIMITS.controls, () => nomad.faults.add({ rpc: 'DeleteVolume' })],
  ] as const
  for (const [limit, add] of limited) {
    for (let n = 0; n < limit; n++) await add(n)
    await t.rejects(add(limit), { status: 400, message: /256 .* limit/ })
  }
  await t.resolves(nomad.checkpoints.save('c0'), 'a checkpoint can still be replaced')
})

t.test('with a seed and a frozen clock, two runs give the same bytes', async (t) => {
  async function run(seed: number, time?: string) {
    const nomad = await startWorld(t, { seed, nodes: 2, acl: true })
    await nomad.clock.freeze(time)
    const texts = [
      nomad.token,
      (await nomad.create('db')).text,
      JSON.stringify(await nomad.tokens.add({ preset: 'csi-viewer' })),
    ]
    texts.push((await nomad.send('PUT /v1/jobs', { body: claimJob('app', 'db') })).text)
    texts.push(
      (await nomad.send('PUT /v1/volumes/snapshot', { body: { Snapshots: [{ SourceVolumeID: 'db', Name: 's' }] } }))
        .text,
    )
    const paths = ['volume/csi/db', 'plugin/csi/sim', 'nodes', 'jobs', 'allocations', 'evaluations', 'acl/tokens']
    for (const path of paths)
      texts.push(
        JSON.stringify(await nomad.send(`GET /v1/${path}`), (key, value) => (key === 'json' ? undefined : value)),
      )
    return [...texts, JSON.stringify(await nomad.journal.list())]
  }
  for (const time of ['2030-01-01T00:00:00Z', undefined]) {
    const first = await run(7, time)
    t.strictSame(await run(7, time), first)
    t.notSame(await run(8, time), first)
  }
})

t.test('freezing goes back to the seeded date only while nothing has happened', async (t) => {
  const SEEDED = '2025-01-01T00:00:00Z'
  t.equal((await (await startWorld(t, { seed: 1, scenario: { clock: { frozen: true } } })).clock.get()).now, SEEDED)
  t.not((await (await startWorld(t)).clock.freeze()).now, SEEDED)

  const nomad = await startWorld(t, { seed: 1 })
  await nomad.create('db')
  t.not((await nomad.clock.freeze()).now, SEEDED)
  await nomad.reset()
  t.equal((await nomad.clock.freeze()).now, SEEDED)
})

t.test('whoever may add a region can use it', async (t) => {
  const open = await startWorld(t)
  t.equal((await open.send('POST /_mock/regions', { body: { name: 'a' }, token: 'junk' })).status, 201)

  const secret = '00000000-0000-4000-8000-0000000000a1'
  for (const rootToken of [undefined, secret]) {
    const server = await startServer({ acl: true, rootToken, scenario: { tokens: [{ secret, type: 'management' }] } })
    t.teardown(server.close)
    const admin = { address: server.address, token: secret }
    await call(admin, 'POST /_mock/regions', { name: 'a' })
    t.has(await call(admin, 'GET /v1/acl/token/self?region=a'), { Type: 'management' })
  }
})

t.test('a mistyped control gets the nearest one, and a health check may use HEAD', async (t) => {
  const nomad = await startWorld(t)
  t.match(await nomad.send('POST /_mock/fault'), { status: 404, json: { message: /did you mean "\/_mock\/faults"/ } })
  t.equal((await nomad.send('HEAD /_mock/health')).status, 200)
})
