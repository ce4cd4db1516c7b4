// Where the volume routes differ from Nomad on purpose. The rest is held to recordings, in test/parity.
import t, { type Test } from 'tap'
import { startMock } from '../../src/index.ts'
import { LIMITS } from '../../src/lang/limits.ts'
import { call, send } from '../support/http.ts'
import { volume, volumeBody } from '../support/volumes.ts'

const CREATE = 'PUT /v1/volume/csi/db/create'

async function start(t: Test) {
  const mock = await startMock()
  t.teardown(() => mock.close())
  return mock
}

t.test('a malformed batch gets 400 and changes nothing', async (t) => {
  const mock = await start(t)
  for (const flawed of [null, volume('b', { RequestedCapabilities: [null] }), volume('b', { Capacity: 'big' })]) {
    const { status, headers } = await send(mock, CREATE, { body: { Volumes: [volume('a'), flawed] } })
    t.equal(status, 400)
    t.ok(headers['x-mock-hint'])
  }
  t.same(await call(mock, 'GET /v1/volumes?type=csi'), [])
  t.same((await call(mock, 'GET /v1/volumes/external?plugin_id=sim')).Volumes, [])
})

t.test('a refusal never quotes a secret', async (t) => {
  const mock = await start(t)
  const bodies = [
    '{"Volumes":[{"Secrets":{"key":"hunter2"',
    '{"Volumes":[{"Secrets":{"key":hunter2}}]}',
    '{"Volumes":[{"Secrets":"hunter2"}]}',
    '{"Volumes":[{"Secrets":{"key":"hunter2"}}]}',
    '{"Volumes":[{"MountOptions":{"MountFlags":"hunter2"}}]}',
  ]
  for (const raw of bodies) {
    const reply = await send(mock, CREATE, { raw, headers: { 'X-Nomad-CSI-Secrets': 'key=hunter2' } })
    t.ok(reply.status >= 400, raw)
    t.notMatch(JSON.stringify([reply, await call(mock, 'GET /_mock/journal')]), 'hunter2')
  }
})

t.test('the size of a body is limited', async (t) => {
  const mock = await start(t)
  const ofSize = (bytes: number) => ({ raw: JSON.stringify(volumeBody('db')).padEnd(bytes) })
  t.has(await send(mock, CREATE, ofSize(LIMITS.bodyBytes)), { status: 200 })
  t.match(await send(mock, CREATE, ofSize(LIMITS.bodyBytes + 1)), { status: 413, text: 'limit of 8 MiB' })
})

t.test('the nesting of a body is limited', async (t) => {
  const mock = await start(t)
  const nested = (levels: number) => ({ raw: `{"Unknown":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}` })
  t.has(await send(mock, 'PUT /v1/volumes/snapshot', nested(LIMITS.nesting)), { status: 200 })
  t.match(await send(mock, 'PUT /v1/volumes/snapshot', nested(LIMITS.nesting + 1)), { status: 400, text: '64 levels' })
})

t.test('the items of all lists in a body are limited', async (t) => {
  const mock = await start(t)
  const holding = (items: number) => ({ body: { First: [0], Second: Array(items - 1).fill(0) } })
  t.has(await send(mock, 'PUT /v1/volumes/snapshot', holding(LIMITS.listItems)), { status: 200 })
  t.match(await send(mock, 'PUT /v1/volumes/snapshot', holding(LIMITS.listItems + 1)), { status: 400, text: '100000' })
})

t.test('racing writes to one volume take turns', async (t) => {
  const mock = await start(t)
  await call(mock, 'POST /_mock/faults', { rpc: 'CreateVolume', delayMs: 50 })
  const replies = await Promise.all(
    ['a', 'b', 'c'].map((Name) => send(mock, CREATE, { body: volumeBody('db', { Name }) })),
  )
  t.same(replies.map(({ status }) => status).sort(), [200, 500, 500])
  t.equal((await call(mock, 'GET /v1/volumes/external?plugin_id=sim')).Volumes.length, 1, 'no volume is orphaned')
})

t.test('a route of Nomad that is not emulated says so', async (t) => {
  const mock = await start(t)
  for (const request of ['PUT /v1/volume/host/create', 'GET /v1/vars', 'GET /v1/operator/raft/configuration']) {
    t.has(await send(mock, request), { status: 501, text: `nomad-csi-mock does not emulate ${request}` })
  }
})
