// Where the volume routes differ from Nomad on purpose. The rest is held to recordings, in test/parity.
import t from 'tap'
import { LIMITS } from '../../src/lang/limits.ts'
import { volume, volumeBody } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

const CREATE = 'PUT /v1/volume/csi/db/create'

t.test('a malformed batch gets 400 and changes nothing', async (t) => {
  const mock = await startWorld(t)
  for (const flawed of [null, volume('b', { RequestedCapabilities: [null] }), volume('b', { Capacity: 'big' })]) {
    const { status, headers } = await mock.send(CREATE, { body: { Volumes: [volume('a'), flawed] } })
    t.equal(status, 400)
    t.ok(headers['x-mock-hint'])
  }
  t.same(await mock.volumeIds(), [])
  t.same(await mock.storedIds(), [])
})

t.test('the hint for a malformed body says where it is wrong', async (t) => {
  const mock = await startWorld(t)
  const hintFor = async (raw: string) => (await mock.send(CREATE, { raw })).headers['x-mock-hint']
  t.match(await hintFor('{\n  "Volumes": [],\n}'), 'line 3, column 1')
  t.match(await hintFor('\ufeff{}'), 'byte order mark')
  t.match(await hintFor('{"Volumes":{}}'), 'Expected a JSON array in Volumes.')
  t.match(await hintFor('{"Volumes":[{"Capacity":1.0}]}'), 'no point or exponent in Volumes.Capacity.')
})

t.test('a refusal never quotes a secret', async (t) => {
  const mock = await startWorld(t)
  const bodies = [
    '{"Volumes":[{"Secrets":{"key":"hunter2"',
    '{"Volumes":[{"Secrets":{"key":hunter2}}]}',
    '{"Volumes":[{"Secrets":"hunter2"}]}',
    '{"Volumes":[{"Secrets":{"key":"hunter2"}}]}',
    '{"Volumes":[{"MountOptions":{"MountFlags":"hunter2"}}]}',
  ]
  for (const raw of bodies) {
    const reply = await mock.send(CREATE, { raw, headers: { 'X-Nomad-CSI-Secrets': 'key=hunter2' } })
    t.ok(reply.status >= 400, raw)
    t.notMatch(JSON.stringify([reply, await mock.call('GET /_mock/journal')]), 'hunter2')
  }
})

t.test('the size of a body is limited', async (t) => {
  const mock = await startWorld(t)
  const ofSize = (bytes: number) => ({ raw: JSON.stringify(volumeBody('db')).padEnd(bytes) })
  t.has(await mock.send(CREATE, ofSize(LIMITS.bodyBytes)), { status: 200 })
  t.match(await mock.send(CREATE, ofSize(LIMITS.bodyBytes + 1)), { status: 413, text: 'limit of 8 MiB' })
})

t.test('the nesting of a body is limited', async (t) => {
  const mock = await startWorld(t)
  const nested = (levels: number) => ({ raw: `{"Unknown":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}` })
  t.has(await mock.send('PUT /v1/volumes/snapshot', nested(LIMITS.nesting)), { status: 200 })
  t.match(await mock.send('PUT /v1/volumes/snapshot', nested(LIMITS.nesting + 1)), { status: 400, text: '64 levels' })
})

t.test('the items of all lists in a body are limited', async (t) => {
  const mock = await startWorld(t)
  const holding = (items: number) => ({ body: { First: [0], Second: Array(items - 1).fill(0) } })
  t.has(await mock.send('PUT /v1/volumes/snapshot', holding(LIMITS.items)), { status: 200 })
  t.match(await mock.send('PUT /v1/volumes/snapshot', holding(LIMITS.items + 1)), { status: 400, text: '100000' })
})

t.test('racing writes to one volume take turns', async (t) => {
  const mock = await startWorld(t)
  await mock.call('POST /_mock/faults', { rpc: 'CreateVolume', delayMs: 50 })
  const replies = await Promise.all(
    ['a', 'b', 'c'].map((Name) => mock.send(CREATE, { body: volumeBody('db', { Name }) })),
  )
  t.same(replies.map(({ status }) => status).sort(), [200, 500, 500])
  t.equal((await mock.storedIds()).length, 1, 'no volume is orphaned')
})

t.test('a write goes to the region that its body names, unless the query names one', async (t) => {
  const mock = await startWorld(t)
  await mock.call('POST /_mock/regions', { name: 'eu' })
  await mock.call(CREATE, { ...volumeBody('abroad'), Region: 'eu' })
  await mock.call(`${CREATE}?region=global`, { ...volumeBody('home'), Region: 'eu' })
  t.same(await mock.volumeIds(), ['home'])
  t.has(await mock.call('GET /_mock/journal?region=eu'), [{ status: 200, calls: [{ rpc: 'CreateVolume' }] }])
  t.equal((await mock.send('GET /v1/volume/csi/abroad?region=eu')).status, 200)
})

t.test('a route of Nomad that is not emulated says so', async (t) => {
  const mock = await startWorld(t)
  for (const request of ['GET /v1/metrics', 'GET /v1/operator/raft/configuration']) {
    t.has(await mock.send(request), { status: 501, text: `nomad-csi-mock does not emulate ${request}` })
  }
})

t.test('a list with ?pretty has the same volumes, indented', async (t) => {
  const mock = await startWorld(t)
  await mock.create('db')
  const { json, text } = await mock.send('GET /v1/volumes?type=csi&pretty')
  t.strictSame(json, await mock.call('GET /v1/volumes?type=csi'))
  t.match(text, /^\[\n {4}\{\n {8}"/)
})
