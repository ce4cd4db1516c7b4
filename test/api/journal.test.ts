// What a test can learn of the program that it runs: the journal, the CSI calls, and hints. And what it can stub.
import { request } from 'node:http'
import t from 'tap'
import { RPCS } from '../../src/domain/plugins/grpc.ts'
import { RETAINED } from '../../src/lang/limits.ts'
import { Clock } from '../../src/runtime/clock.ts'
import { CallLog } from '../../src/world/calls.ts'
import { open } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

const START = '2030-01-01T00:00:00Z'
const METHODS = ['GET', 'PUT', 'POST', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS']

const nomad = await startWorld(t, { scenario: { clock: { set: START, frozen: true }, volumes: [{ id: 'seeded' }] } })
t.afterEach(() => nomad.reset())

const hintOf = async (line: string, body?: unknown) => (await nomad.send(line, { body })).headers['x-mock-hint']

t.test('a call shows what was sent, but for secrets and mount flags', async (t) => {
  t.strictSame(await nomad.calls.list(), [], 'the starting world is no part of it')
  await nomad.create('db', {
    Name: 'data',
    RequestedCapacityMin: 5e9,
    Parameters: { tier: 'gold' },
    Secrets: { password: 'hunter2' },
    MountOptions: { FSType: 'xfs', MountFlags: ['key=hunter2'] },
  })
  const calls = await nomad.calls.list()
  t.has(calls, [
    {
      time: START,
      rpc: 'CreateVolume',
      plugin: 'sim',
      volume: 'db',
      code: 'OK',
      secretKeys: ['password'],
      request: { name: 'data', range: { requiredBytes: 5e9 }, parameters: { tier: 'gold' } },
    },
  ])
  t.notMatch(JSON.stringify(calls), /hunter2|"secrets"/)
  t.strictSame((await nomad.journal.list())[0].calls, calls)

  await nomad.calls.clear()
  t.strictSame([await nomad.calls.list(), (await nomad.journal.list())[0].calls], [[], calls])
})

t.test('the calls include those that no request made, and can be filtered', async (t) => {
  await nomad.call('PUT /v1/jobs', claimJob('app', 'seeded'))
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', times: 1 })
  await nomad.call('DELETE /v1/job/app')
  await nomad.clock.advance('1d')

  const detaches = await nomad.calls.list({ rpc: 'ControllerUnpublishVolume' })
  t.has(detaches, [{ code: 'UNAVAILABLE', time: START }, { code: 'OK' }])
  t.strictSame(await nomad.calls.list({ since: new Date(detaches[1].time) }), [detaches[1]])
  t.strictSame(await nomad.calls.list({ failed: true, plugin: 'sim' }), [detaches[0]])
  t.strictSame(await nomad.calls.list({ plugin: 'other' }), [])
})

t.test("every call about a volume names it by Nomad's ID", async (t) => {
  const fields = { Name: 'other-name', RequestedCapacityMin: 2e9, MountOptions: { FSType: 'xfs' } }
  await nomad.create('db', fields)
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  await nomad.call('PUT /v1/volume/csi/db', volumeBody('db', { ...fields, RequestedCapacityMin: 3e9 }))
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] })
  await nomad.claims.release(allocation)
  await nomad.call('DELETE /v1/volume/csi/db/delete')
  await nomad.storedIds()

  const named = new Set((await nomad.calls.list({ volume: 'd*' })).map(({ rpc }) => rpc))
  t.strictSame(RPCS.filter((rpc) => !named.has(rpc)).sort(), ['DeleteSnapshot', 'ListSnapshots', 'ListVolumes'])
  t.has(await nomad.calls.list({ rpc: 'ListVolumes' }), [{ volume: null }])
})

t.test('the oldest calls go once they pass the limit', async (t) => {
  const calls = new CallLog(new Clock())
  const request = { maxEntries: 0, startingToken: 'x'.repeat(RETAINED.bytes / 3.5) }
  for (const plugin of 'abcd') calls.add({ rpc: 'ListVolumes', plugin, volume: undefined, code: 'OK', request })
  t.strictSame(
    calls.list().map(({ plugin }) => plugin),
    ['b', 'c', 'd'],
  )
})

t.test('the journal has times and errors, and can be filtered', async (t) => {
  await nomad.create('db')
  await nomad.clock.advance('1h')
  await nomad.send('GET /v1/volume/csi/nope')
  await nomad.send('GET /v1/volume/csi/%zz')
  await nomad.send('GET /v1/volumes?type=csi&filter=Capacity==hunter2')
  const entries = await nomad.journal.list()
  t.has(entries, [
    { time: START, status: 200, error: null },
    { time: '2030-01-01T01:00:00Z', status: 404, error: 'volume not found' },
    { path: '/v1/volume/csi/%zz', status: 400, error: '400 Bad Request' },
    { status: 400, error: 'failed to read result page' },
  ])
  t.notMatch(JSON.stringify(entries), 'hunter2')
  t.strictSame(await nomad.journal.list({ failed: false }), entries.slice(0, 1))
  t.strictSame(await nomad.call('GET /_mock/journal?failed'), entries.slice(1))
  t.strictSame(await nomad.journal.list({ since: entries[1].time }), entries.slice(1))
  t.strictSame(await nomad.journal.list({ method: 'get', path: '/v1/volume/*' }), entries.slice(1, 3))
})

t.test('a filter that is unknown or unreadable is refused', async (t) => {
  const mistakes = {
    'journal?faild=true': /unknown filter "faild"; did you mean "failed"/,
    'journal?failed=maybe': /failed: expected true or false/,
    'journal?since=yesterday': /since: .*expected a time/,
    'journal?path=v1/jobs': /path: must start with/,
    'journal?method=GET&method=PUT': /method: can be given only once/,
    'calls?rpc=CreateVolumes': /did you mean "CreateVolume"/,
    'calls?path=/': /unknown filter "path"/,
  }
  for (const [rest, message] of Object.entries(mistakes)) {
    t.match(await nomad.send(`GET /_mock/${rest}`), { status: 400, json: { message } }, rest)
  }
})

t.test('a request whose client gave up has the status 0, and its calls', async (t) => {
  const { id } = await nomad.faults.add({ rpc: 'CreateVolume', delayMs: 600_000 })
  const sent = request(`${nomad.address}/v1/volume/csi/db/create`, { method: 'PUT' }).on('error', () => {})
  sent.end(JSON.stringify(volumeBody('db')))
  await until('the fault to strike', async () => (await nomad.faults.list())[0].struck === 1, 20)
  sent.destroy()
  await nomad.health()
  await nomad.faults.remove(id)
  await until('the entry', async () => (await nomad.journal.list()).length > 0, 20)
  t.match(await nomad.journal.list({ failed: true }), [{ status: 0, error: /hung up/, calls: [{ code: 'OK' }] }])
})

t.test('a key that Nomad ignores gets a hint, whatever the reply', async (t) => {
  const misspelt = await nomad.create('db', { Paramters: { tier: 'gold' }, Colour: 'red', Unset: null })
  t.has(misspelt, { status: 200 })
  t.equal(
    misspelt.headers['x-mock-hint'],
    'The key "Paramters" in Volumes was ignored; did you mean "Parameters"? The key "Colour" in Volumes was ignored.',
  )
  t.match(await nomad.create('db', { PluginID: undefined, plugin_id: 'sim' }), {
    status: 500,
    headers: { 'x-mock-hint': /did you mean "PluginID"\? \w/ },
  })
  const read = await nomad.call('GET /v1/volume/csi/db')
  t.notOk(await hintOf('PUT /v1/volume/csi/db', { Volumes: [read] }), 'a volume that was read can be sent back')
})

t.test("a wrong method's hint names the right one", async (t) => {
  t.equal(await hintOf('POST /v1/volume/csi/db/create'), 'This path takes PUT.')
  t.equal(await hintOf('PUT /v1/volume/csi/db/delete'), 'This path takes DELETE.')
  t.equal(await hintOf('GET /v1/search'), 'This path takes PUT, POST.')
  t.equal(await hintOf('GET /_mock/reset'), 'This path takes POST.')
})

t.test('what is not emulated answers 501 on every method, and can be stubbed', async (t) => {
  const paths = ['metrics', 'acl/token/onetime/exchange', 'job/db/actions', 'agent/join']
  for (const path of paths.map((rest) => `/v1/${rest}`)) {
    const replies = await Promise.all(METHODS.map((method) => nomad.send(`${method} ${path}`)))
    t.strictSame(new Set(replies.map(({ status }) => status)), new Set([501]), path)
    t.match(replies[0].headers['x-mock-hint'], 'POST /_mock/stubs')
    await nomad.stubs.add({ path, body: [path] })
    t.strictSame(await nomad.call(`PUT ${path}`), [path])
  }
  t.equal((await nomad.send('PUT /v1/agent/servers')).status, 501)
})

t.test('the newest stub that matches answers, until a reset', async (t) => {
  await nomad.stubs.add({ path: '/v1/var/*', status: 404, body: 'variable not found' })
  const { id } = await nomad.stubs.add({ path: '/v1/var/a', method: 'GET', headers: { 'x-nomad-index': 7 }, body: {} })
  t.has(await nomad.send('GET /v1/var/a?namespace=x'), { status: 200, text: '{}', headers: { 'x-nomad-index': '7' } })
  t.has(await nomad.send('PUT /v1/var/a'), { status: 404, text: 'variable not found' })
  t.has(await nomad.stubs.list(), [{ answered: 1 }, { id, answered: 1 }])
  t.has(await nomad.journal.list(), [{ status: 200 }, { status: 404 }])
  await nomad.stubs.remove(id)
  t.equal((await nomad.send('GET /v1/var/a')).status, 404)
  await nomad.reset()
  await nomad.call('PUT /v1/var/a', { Items: { keep: '7' } })
})

t.test('a stub answers ahead of the emulation of variables, whatever the method, the body and the token', async (t) => {
  const nomad = await startWorld(t, { acl: true, scenario: { variables: [{ path: 'a/b', items: { keep: '7' } }] } })
  const { id } = await nomad.stubs.add({ path: '/v1/var/a/b', body: 'stubbed' })
  await nomad.stubs.add({ path: '/v1/vars', body: 'stubbed' })
  for (const line of ['GET /v1/var/a/b?index=99', 'PUT /v1/var/a/b', 'PATCH /v1/var/a/b', 'DELETE /v1/vars']) {
    t.has(await nomad.send(line, { token: null, raw: '{' }), { status: 200, text: 'stubbed' }, line)
  }
  t.equal((await nomad.send('GET /v1/var/other')).text, 'variable not found')
  await nomad.stubs.remove(id)
  t.has(await nomad.call('GET /v1/var/a/b'), { Items: { keep: '7' } })
})

t.test('a stub cannot shadow an emulated route', async (t) => {
  for (const path of ['/v1/volumes', '/v1/volume/csi/*', '/_mock/health']) {
    await t.rejects(nomad.stubs.add({ path }), { status: 400, message: /cannot/ }, path)
  }
  await nomad.stubs.add({ path: '*', status: 418 })
  const lines = ['GET /v1/volumes', 'GET /v1/volume/csi/x', 'PATCH /v1/jobs', 'GET /_mock/x', 'DELETE /v1/evaluations']
  const replies = await Promise.all(lines.map((line) => nomad.send(line)))
  t.strictSame(
    replies.map(({ status }) => status),
    [200, 404, 405, 404, 418],
  )
})

t.test('the names of headers are as Go writes them', async (t) => {
  for (const line of ['GET /v1/volumes?type=csi', 'GET /v1/volumes/snapshot?plugin_id=sim']) {
    const names = (await open(nomad, line)).resume().rawHeaders.filter((_, at) => at % 2 === 0)
    t.equal(
      names.sort().join(' '),
      'Content-Length Content-Type Date Vary X-Nomad-Index X-Nomad-Knownleader X-Nomad-Lastcontact',
    )
  }
})

t.test("a scenario's stubs answer, and its snapshots have their age", async (t) => {
  const snapshots = [
    { name: 'old', volume: 'db', age: '30d12h' },
    { name: 'new', volume: 'db' },
  ]
  const scenario = { volumes: [{ id: 'db' }], snapshots, stubs: [{ path: '/v1/vars', body: [] }] }
  const nomad = await startWorld(t, { scenario })
  for (const when of ['at the start', 'after a reset']) {
    const { Snapshots } = await nomad.call('GET /v1/volumes/snapshot?plugin_id=sim')
    const hours = Snapshots.map(({ CreateTime }: any) => Math.floor((Date.now() / 1000 - CreateTime) / 3600))
    t.strictSame([hours, await nomad.call('GET /v1/vars')], [[0, 732], []], when)
    await nomad.reset()
  }
  await t.rejects(
    startWorld(t, { scenario: { stubs: [{ path: '/v1/jobs' }] } }),
    /stubs\[0\]: GET \/v1\/jobs is emulated/,
  )
  await t.rejects(
    startWorld(t, { scenario: { ...scenario, snapshots: [{ ...snapshots[0], age: '-1d' }] } }),
    /age: must/,
  )
})
