import t from 'tap'
import { RETAINED } from '../../src/lang/limits.ts'
import { Clock } from '../../src/runtime/clock.ts'
import { CallLog } from '../../src/world/calls.ts'
import { Journal } from '../../src/world/journal.ts'
import { startWorld } from '../support/world.ts'

t.test('timestamps and token expiry follow the clock', async (t) => {
  const nomad = await startWorld(t, { acl: true })
  t.strictSame(await nomad.clock.freeze(new Date('2030-01-01T00:00:00Z')), {
    now: '2030-01-01T00:00:00Z',
    frozen: true,
    due: [],
  })
  const token = await nomad.call('PUT /v1/acl/token', { Type: 'management', ExpirationTTL: '1h' })
  t.has(token, { CreateTime: '2030-01-01T00:00:00Z', ExpirationTime: '2030-01-01T01:00:00Z' })
  const status = async () => (await nomad.send('GET /v1/volumes?type=csi', { token: token.SecretID })).status

  await nomad.clock.advance('59m')
  t.equal(await status(), 200)
  t.equal((await nomad.clock.advance('1m1.5s')).now, '2030-01-01T01:00:01.5Z')
  t.equal(await status(), 403)

  await nomad.create('db')
  const { Snapshots } = await nomad.call('PUT /v1/volumes/snapshot', {
    Snapshots: [{ SourceVolumeID: 'db', Name: 's' }],
  })
  t.equal(Snapshots[0].CreateTime, Date.parse('2030-01-01T01:00:01Z') / 1000)
  t.match(await nomad.clock.unfreeze(), { now: /^2030-/, frozen: false })
})

t.test('a bad move leaves the clock alone', async (t) => {
  const nomad = await startWorld(t)
  const before = await nomad.clock.freeze()
  await t.rejects(nomad.clock.advance('2 days'), { status: 400, message: /^advance: .*unknown unit/ })
  await t.rejects(nomad.clock.advance('-1h'), { status: 400, message: /negative/ })
  await t.rejects(nomad.clock.set('2030-02-31T00:00:00Z'), { status: 400, message: /^set: / })
  await t.rejects(nomad.clock.set('9999-01-01T00:00:00Z'), { status: 400, message: /between 1970 and 2262/ })
  t.strictSame(await nomad.clock.get(), before)
})

t.test('the journal has each request with its token, hint and CSI calls', async (t) => {
  const START = '2030-01-01T00:00:00Z'
  const nomad = await startWorld(t, { acl: true, scenario: { clock: { set: START, frozen: true } } })
  const viewer = await nomad.tokens.add({ preset: 'csi-viewer' })
  await nomad.create('db', { Secrets: { user: 'u', password: 'p' } })
  const refused = await nomad.send('DELETE /v1/volume/csi/db?force=true&token=abc', { token: viewer.secret })
  await nomad.claims.add({ volume: 'db', mode: 'write' })

  const [create, deregister, claim, ...rest] = await nomad.journal.list()
  t.has(create, { method: 'PUT', path: '/v1/volume/csi/db/create', status: 200, hint: null })
  t.has(create.calls, [{ rpc: 'CreateVolume', plugin: 'sim', code: 'OK', secretKeys: ['password', 'user'] }])
  t.strictSame(create.calls, await nomad.calls.list({ rpc: 'CreateVolume' }))
  t.strictSame(deregister, {
    time: START,
    method: 'DELETE',
    path: '/v1/volume/csi/db',
    query: { force: 'true' },
    status: 403,
    error: 'Permission denied',
    accessor: viewer.accessor,
    hint: refused.headers['x-mock-hint'],
    calls: [],
  })
  t.strictSame(
    claim.calls.map(({ rpc }) => rpc),
    ['ControllerPublishVolume', 'NodeStageVolume', 'NodePublishVolume'],
  )
  t.strictSame(rest, [], 'other controls are not in it')
  await nomad.journal.clear()
  t.strictSame(await nomad.journal.list(), [])
})

t.test('the journal keeps the last 10,000 requests', async (t) => {
  const journal = new Journal(new CallLog(new Clock()))
  const entry = { at: 0, method: 'GET', search: '', status: 200, error: null, accessor: null, hint: null }
  const add = (n: number) => journal.add({ ...entry, path: `/${n}`, cause: undefined }, 0)
  const span = () => [journal.list().length, journal.list()[0].path, journal.list().at(-1)?.path]
  for (let n = 1; n <= RETAINED.entries; n++) add(n)
  t.strictSame(span(), [10_000, '/1', '/10000'])
  add(10_001)
  t.strictSame(span(), [10_000, '/2', '/10001'])
})

t.test('a quirk is switched by name', async (t) => {
  const nomad = await startWorld(t)
  await nomad.plugins.put('sim', { requiredSecrets: { key: 'value' } })
  await nomad.create('db', { Secrets: { key: 'value' } })
  const snapshot = (Secrets?: object) =>
    nomad.send('PUT /v1/volumes/snapshot', { body: { Snapshots: [{ SourceVolumeID: 'db', Name: 's', Secrets }] } })
  t.equal((await snapshot()).status, 200)

  await nomad.quirks.set({ 'snapshot-ignores-stored-secrets': true })
  t.has(await nomad.quirks.set({ 'docker-label-after-colon': false }), { 'snapshot-ignores-stored-secrets': true })
  t.match((await snapshot()).text, 'missing or wrong secret key')
  t.equal((await snapshot({ key: 'value' })).status, 200)
  await t.rejects(nomad.quirks.set({ 'snapshot-ignores-secrets': true } as any), {
    status: 400,
    message: /did you mean "snapshot-ignores-stored-secrets".*Valid choices: detach-unknown-allocation/,
  })
})
