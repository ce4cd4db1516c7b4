import t from 'tap'
import { GRPC_CODES } from '../../src/domain/plugins/grpc.ts'
import { Faults } from '../../src/world/faults.ts'
import { until } from '../support/until.ts'
import { startWorld } from '../support/world.ts'

t.test("a failed call reaches the client as the plugin's own failure would", async (t) => {
  const nomad = await startWorld(t)
  for (const code of Object.keys(GRPC_CODES) as (keyof typeof GRPC_CODES)[]) {
    await nomad.plugins.put('sim', { fail: { CreateVolume: { code, message: 'boom' } } })
    const recordedWording = (await nomad.create('db')).text
    await nomad.plugins.put('sim')
    await nomad.faults.add({ rpc: 'CreateVolume', code, message: 'boom', times: 1 })
    t.match(
      await nomad.create('db'),
      { status: 500, text: recordedWording, headers: { 'x-mock-hint': /injected fault/ } },
      code,
    )
  }
  t.strictSame(await nomad.storedIds(), [])
})

t.test('a fault strikes its plugin only, as often as it says, oldest first', async (t) => {
  const nomad = await startWorld(t)
  await nomad.plugins.put('other')
  await nomad.faults.add({ rpc: 'CreateVolume', plugin: 'other', code: 'ABORTED', times: 2 })
  const { id } = await nomad.faults.add({ rpc: 'CreateVolume', plugin: 'other' })
  t.equal((await nomad.create('a')).status, 200)
  t.match((await nomad.create('b', { PluginID: 'other' })).text, 'Aborted')
  t.has(await nomad.faults.list(), [{ times: 1 }, { id }])
  t.match((await nomad.create('b', { PluginID: 'other' })).text, 'Aborted')
  t.match((await nomad.create('b', { PluginID: 'other' })).text, 'Unavailable')
  await nomad.faults.remove(id)
  t.equal((await nomad.create('b', { PluginID: 'other' })).status, 200)
  await t.rejects(nomad.faults.remove(id), { status: 404 })
})

t.test('a slow call holds up its own volume, and no other', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'CreateVolume', delayMs: 600_000, times: 1 })
  const finished: string[] = []
  const slow = nomad.create('slow').then(() => finished.push('slow'))
  await until('the fault to strike', async () => (await nomad.faults.list()).length === 0)
  const queued = nomad.send('DELETE /v1/volume/csi/slow').then(({ status }) => finished.push(`deregister ${status}`))
  await nomad.create('quick')
  t.strictSame([finished, await nomad.volumeIds()], [[], ['quick']])
  await nomad.reset()
  await Promise.all([slow, queued])
  t.strictSame(finished.sort(), ['deregister 200', 'slow'])
})

t.test('a standing delay hides no later fault, and adds to its wait', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'CreateVolume', delayMs: 1 })
  await nomad.faults.add({ rpc: 'CreateVolume', times: 1 })
  t.match((await nomad.create('db')).text, 'Unavailable')
  t.equal((await nomad.create('db')).status, 200)

  const faults = new Faults()
  const standing = faults.add({ path: '*', delayMs: 100 })
  const once = faults.add({ path: '*', delayMs: 20, times: 1 })
  const failure = faults.add({ path: '*', delayMs: 3, status: 503, times: 1 })
  t.strictSame(
    [1, 2, 3].map(() => faults.strikeRoute('GET', '/v1/jobs')),
    [[standing, once], [standing, failure], [standing]],
  )
})

t.test('a route answers with the chosen status, and does nothing', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({
    path: '/v1/volume/csi/*',
    method: 'PUT',
    status: 429,
    body: 'slow down',
    delayMs: 5,
    times: 1,
  })
  t.equal((await nomad.send('GET /v1/volume/csi/db')).status, 404)
  t.has(await nomad.create('db'), { status: 429, text: 'slow down' })
  t.strictSame(await nomad.volumeIds(), [])
  await nomad.faults.add({ path: '*', delayMs: 1 })
  t.equal((await nomad.create('db')).status, 200, 'a delay alone changes nothing')
})

t.test('a fault lets its first matches pass, and counts its strikes', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'CreateVolume', plugin: 'typo' })
  await nomad.faults.add({ rpc: 'CreateVolume', skip: 1, times: 1 })
  await nomad.faults.add({ rpc: 'CreateVolume', skip: 3 })
  for (const id of 'abcde') await nomad.create(id)
  t.strictSame(await nomad.volumeIds(), ['a', 'c'])
  t.has(await nomad.faults.list(), [{ struck: 0 }, { struck: 2, skip: 0 }])
})

t.test("a fault strikes one volume, by Nomad's ID", async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'CreateVolume', volume: 'db-*' })
  await nomad.create('db-1', { Name: 'logs' })
  await nomad.create('logs', { Name: 'db-1' })
  t.strictSame(await nomad.volumeIds(), ['logs'])
})

t.test('a call that timed out may have made its disk', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'CreateVolume', code: 'DEADLINE_EXCEEDED', takesEffect: true, times: 1 })
  t.match(await nomad.create('db'), { status: 500, text: /DeadlineExceeded/ })
  t.strictSame([await nomad.volumeIds(), await nomad.storedIds()], [[], ['vol-db']])
  t.has(await nomad.calls.list({ rpc: 'CreateVolume' }), { length: 1, 0: { code: 'DEADLINE_EXCEEDED' } })
})

t.test("a fault's reply has its headers", async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ path: '/v1/jobs', status: 429, headers: { 'Retry-After': 2, 'content-type': 'text/html' } })
  t.has(await nomad.send('GET /v1/jobs'), { status: 429, headers: { 'retry-after': '2', 'content-type': 'text/html' } })
})

t.test("a body's Region gets the faults of that region", async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ path: '/v1/*', status: 502 })
  await (await nomad.regions.add('eu')).faults.add({ path: '/v1/*', status: 503 })
  const create = (options: object) => nomad.send('PUT /v1/volume/csi/db/create', options)
  t.equal((await create({ body: { Region: 'eu' } })).status, 503)
  t.equal((await create({ raw: '{"Region":' })).status, 502, 'a fault comes before the refusal of a body')
})

t.test('a connection drops before or after the write', async (t) => {
  const nomad = await startWorld(t)
  for (const drop of ['before', 'after'] as const) {
    await nomad.faults.add({ path: '/v1/*', drop, times: 1 })
    await t.rejects(nomad.create(drop), { code: 'ECONNRESET' })
  }
  t.has(await nomad.journal.list(), [
    { status: 0, calls: { length: 0 } },
    { status: 0, calls: [{ rpc: 'CreateVolume' }] },
  ])
  t.strictSame(await nomad.volumeIds(), ['after'])
})

t.test('a plugin that starts under a failing probe is not healthy', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ rpc: 'Probe', plugin: 'ailing' })
  await nomad.plugins.put('ailing')
  t.has(await nomad.call('GET /v1/plugins?type=csi'), [
    { ID: 'ailing', NodesHealthy: 0 },
    { ID: 'sim', NodesHealthy: 1 },
  ])
})

t.test('a control fails when a fault names it', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ path: '/_mock/*', status: 503 })
  await t.rejects(nomad.health(), { status: 503 })
  await nomad.faults.add({ path: '/v1/regions', status: 200, body: ['mars'] })
  t.has(await nomad.send('GET /v1/regions'), { text: '["mars"]', headers: { 'content-type': 'application/json' } })
  await t.rejects(nomad.faults.add({ path: '/_mock/reset' }), { status: 400 })
  await t.resolves(nomad.reset())
})

t.test('no fault locks a test out of the controls', async (t) => {
  const nomad = await startWorld(t)
  await nomad.faults.add({ path: '*', status: 503 })
  t.equal((await nomad.send('GET /v1/regions')).status, 503)
  await nomad.faults.clear()
  t.equal((await nomad.send('GET /v1/regions')).status, 200)
})

t.test('a mistake in a fault is named, with the valid choices', async (t) => {
  const nomad = await startWorld(t)
  const mistakes: [object, RegExp][] = [
    [{ rpc: 'CreateVolumes' }, /did you mean "CreateVolume".*DeleteVolume/],
    [{ rpc: 'CreateVolume', code: 'Unavailable' }, /did you mean "UNAVAILABLE"/],
    [{ rpc: 'CreateVolume', delay: 5 }, /unknown key "delay"; did you mean "delayMs"/],
    [{ rpc: 'CreateVolume', times: 0 }, /times: expected a whole number from 1/],
    [{ rpc: 'CreateVolume', status: 500 }, /status: does not go with "rpc"/],
    [{ path: '/v1/*', drop: 'after', status: 500 }, /drop: does not go with/],
    [{ path: 'v1/jobs' }, /must start with/],
    [{ rpc: 'ListVolumes', volume: 'db' }, /volume: does not go with ListVolumes/],
    [{ path: '/v1/*', takesEffect: true }, /takesEffect: does not go with "path"/],
    [{ path: '/v1/*', headers: { 'Retry After': '1' } }, /no valid name/],
    [{ path: '/v1/*', headers: { 'Retry-After': '1\r\nX: y' } }, /must be one line/],
    [{ path: '/v1/*', headers: { 'content-length': 1 } }, /frames the reply/],
    [{}, /either "rpc"/],
  ]
  for (const [fault, message] of mistakes)
    await t.rejects(nomad.faults.add(fault as any), { status: 400, code: 'BAD_REQUEST', message })
  t.strictSame(await nomad.faults.list(), [])
})
