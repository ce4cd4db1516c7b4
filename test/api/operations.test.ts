// Each operation owns the work that it causes, with a driver that really waits and a disk that really fails.
import { execFileSync } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import t from 'tap'
import { startMock } from '../../src/index.ts'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob } from '../support/jobs.ts'
import { failingDisk, gate, startSlowWorld } from '../support/slow-world.ts'
import { until as untilWithin } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

const until = <T>(what: string, check: () => Promise<T> | T) => untilWithin(what, check, 20)

const calls = gate()
const nomad = await startSlowWorld(t, calls.beforeCall)
const disk = failingDisk(t)
t.afterEach(() => {
  disk.free()
  calls.open()
  return nomad.reset()
})

const create = (id: string) => nomad.send(`PUT /v1/volume/csi/${id}/create`, { body: volumeBody(id) })
const claimStates = async () => (await nomad.claims.list()).map(({ state }: any) => state)
const untilStatuses = (job: string, statuses: string) =>
  until(`${job} to be ${statuses}`, async () => String(await nomad.statuses(job)) === statuses)

t.test("a drain's slow calls hold up no other request, and stay in its own journal entry", async (t) => {
  for (const id of ['a', 'b', 'c']) {
    await nomad.create(id)
    await nomad.run(id, id)
  }
  calls.close('ControllerPublishVolume')
  const drain = nomad.call(`PUT /v1/node/${await nomad.nodeId('node-1')}/drain`, { DrainSpec: { Deadline: 60e9 } })
  await until('all three attaches to be under way at once', () => calls.holds(3))
  await nomad.create('other')
  t.strictSame(
    (await nomad.lastCalls()).map(({ rpc }) => rpc),
    ['CreateVolume'],
  )
  calls.open()
  await drain
  t.equal((await nomad.lastCalls()).length, 3 * 6)
})

t.test('an allocation runs as soon as its own volume is mounted', async (t) => {
  const slowest = gate()
  const world = await startSlowWorld(t, (rpc, { volumeId }) => volumeId === 'vol-db[0]' && slowest.beforeCall(rpc))
  for (const index of [0, 1, 2]) await world.create(`db[${index}]`)
  slowest.close('NodePublishVolume')
  const run = world.run('web', 'db', { count: 3, PerAlloc: true })
  await until('the other two', async () => String((await world.statuses('web')).sort()) === 'pending,running,running')
  slowest.open()
  await run
  t.strictSame(await world.statuses('web'), ['running', 'running', 'running'])
})

t.test('a move of the clock plays each retry at its own time', async (t) => {
  await nomad.clock.freeze()
  await nomad.create('db')
  await nomad.run('web', 'db')
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', times: 4 })
  await nomad.call('DELETE /v1/job/web')
  await nomad.clock.advance('119s')
  t.strictSame(await claimStates(), ['stuck'])
  await nomad.clock.advance('1s')
  t.strictSame(await claimStates(), [])
})

t.test('a reset and a restore wait for a create in flight, which so stays out of the new world', async (t) => {
  await nomad.checkpoints.save('empty')
  for (const replace of [() => nomad.reset(), () => nomad.checkpoints.restore('empty')]) {
    calls.close('CreateVolume')
    const created = create('db')
    await until('the call', () => calls.holds(1))
    const replaced = replace()
    setTimeout(calls.open, 20)
    await replaced
    t.equal((await created).status, 200)
    t.strictSame([await nomad.volumeIds(), await nomad.storedIds()], [[], []])
  }
})

t.test('a region is added once, deleted in the middle of a call, and goes on with its index', async (t) => {
  calls.close('launch')
  const adds = [1, 2].map(() => nomad.send('POST /_mock/regions', { body: { name: 'eu' } }))
  await until('the plugin to start', () => !calls.holds(0))
  calls.open()
  t.strictSame((await Promise.all(adds)).map(({ status }) => status).sort(), [201, 409])

  calls.close('CreateVolume')
  const created = nomad.send('PUT /v1/volume/csi/db/create?region=eu', { body: volumeBody('db') })
  await until('the call', () => calls.holds(1))
  setTimeout(calls.open, 20)
  await nomad.regions.remove('eu')
  const { status, json } = await created
  t.equal(status, 200)

  await nomad.regions.add('eu')
  const { headers } = await nomad.send('GET /v1/volumes?type=csi&region=eu')
  t.ok(Number(headers['x-nomad-index']) > json.Index)
  await nomad.regions.remove('eu')
})

t.test('with a database, a scenario reaches the driver once', async (t) => {
  const made: string[] = []
  const options = { db: scratch(t)('world.db'), scenario: { volumes: [{ id: 'db' }] } }
  await startSlowWorld(t, (rpc, { name }) => rpc === 'CreateVolume' && made.push(name), options)
  t.strictSame(made, ['db'])
})

t.test('a mount and a release that met a full disk finish once there is room', async (t) => {
  async function onFullDisk(rpc: string, line: string, body?: unknown) {
    calls.close(rpc)
    const reply = nomad.send(line, { body })
    await until('the call', () => calls.holds(1))
    disk.fill()
    calls.open()
    await reply
    disk.free()
  }
  await nomad.create('db')
  await onFullDisk('NodePublishVolume', 'PUT /v1/jobs', claimJob('web', 'db'))
  await untilStatuses('web', 'running')
  await onFullDisk('ControllerUnpublishVolume', 'DELETE /v1/job/web')
  await until('the release', async () => (await claimStates()).length === 0)
  t.strictSame(await nomad.attachments(), [])
})

t.test('a failed write makes neither a blocked job nor a retry miss its turn', async (t) => {
  await nomad.clock.freeze()
  await nomad.create('old')
  await nomad.run('leaver', 'old')
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', times: 1 })
  await nomad.call('DELETE /v1/job/leaver')
  await nomad.run('web', 'db')

  disk.fill()
  t.equal((await create('db')).status, 500)
  t.equal((await nomad.send('POST /_mock/clock', { body: { advance: '1m' } })).status, 500)
  disk.free()
  await nomad.create('db')
  t.strictSame(await nomad.statuses('web'), ['running'])
  await nomad.clock.advance('30s')
  t.strictSame(await nomad.attachments(), ['db@node-1'])
})

t.test("a slow create is not failed by another request's write", async (t) => {
  calls.close('CreateVolume')
  const slow = create('db')
  await until('the call', () => calls.holds(1))
  disk.fill()
  t.equal((await nomad.send('PUT /v1/namespace/other', { body: { Name: 'other' } })).status, 500)
  disk.free()
  calls.open()
  t.equal((await slow).status, 200)
  t.strictSame(await nomad.volumeIds(), ['db'])
})

t.test('a reset that fails changes nothing', async (t) => {
  await nomad.create('db')
  await nomad.faults.add({ rpc: 'DeleteVolume' })
  await nomad.clock.lag('2s')
  const clock = await nomad.clock.freeze('2030-01-01T00:00:00Z')
  disk.fill()
  await t.rejects(nomad.reset(), /could not write/)
  disk.free()
  t.strictSame(
    [await nomad.volumeIds(), (await nomad.faults.list()).length, await nomad.clock.get()],
    [['db'], 1, clock],
  )
})

t.test('nor does it leave the tokens, the starting world or the empty list of calls that it had made', async (t) => {
  const [rootToken, secret] = ['1', '2'].map((last) => `00000000-0000-4000-8000-00000000000${last}`)
  const scenario = { tokens: [{ secret, type: 'management' }], volumes: [{ id: 'db' }] }
  const options = { acl: true, rootToken, scenario, db: scratch(t)('world.db') }
  await (await startWorld(t, options)).close()
  // A kept world builds its start at the first reset.
  const kept = await startSlowWorld(t, calls.beforeCall, options)
  const asToken = () => kept.send('GET /v1/acl/token/self', { token: secret })
  await kept.call(`DELETE /v1/acl/token/${(await asToken()).json.AccessorID}`)
  await kept.create('mine')

  calls.close('CreateVolume')
  const reset = t.rejects(kept.reset(), /could not write/)
  await until('the call', () => calls.holds(1))
  const meanwhile = asToken()
  await kept.send('GET /_mock/health', { headers: { Origin: 'null' } }) // which is refused without waiting
  disk.fill()
  calls.open()
  await reset
  disk.free()
  t.strictSame([(await meanwhile).status, (await asToken()).status], [403, 403])
  t.equal((await kept.calls.list({ volume: 'mine' })).length, 1)

  await kept.reset()
  const { headers, json } = await kept.send('GET /v1/volumes?type=csi')
  t.ok(json[0].ModifyIndex <= Number(headers['x-nomad-index']), 'no record is ahead of the index')
})

t.test('deleting a fault lets go of the request that it is delaying', async (t) => {
  const { id } = await nomad.faults.add({ rpc: 'CreateVolume', delayMs: 60_000, code: 'INTERNAL', times: 2 })
  const reply = create('db')
  await until('the fault to strike', async () => (await nomad.faults.list())[0].times === 1)
  await nomad.faults.remove(id)
  t.equal((await reply).status, 200)
})

t.test('after a restart, nothing is due later than its full delay', async (t) => {
  const db = scratch(t)('world.db')
  const first = await startClaimWorld(t, { db })
  await first.clock.advance('8760h')
  for (const id of ['db', 'batch']) await first.create(id)
  await first.run('web', 'db')
  await first.faults.add({ rpc: 'ControllerUnpublishVolume' })
  await first.call('DELETE /v1/job/web')
  const { Job } = claimJob('batch', 'batch', { node: 'node-2' })
  delete Job.TaskGroups[0].Update
  await first.call('PUT /v1/jobs', { Job: { ...Job, Type: 'batch' } })
  const node = await first.nodeId('node-2')
  await first.call(`PUT /v1/node/${node}/drain`, { DrainSpec: { Deadline: 20e9 } })
  await first.close()

  const second = await startClaimWorld(t, { db })
  await second.clock.advance('30s')
  t.strictSame(await second.claims.list(), [])
  t.equal((await second.call(`GET /v1/node/${node}`)).Drain, false)
})

t.test('a second opener that is refused leaves the first its lock, and so its writes', async (t) => {
  const path = scratch(t)
  const first = await startWorld(t, { db: path('world.db') })
  await t.rejects(startMock({ db: path('world.db') }), /in use/)
  // The last connection to close deletes the log, and without our lock this one takes itself for the last.
  const visit = 'const db = new (require("better-sqlite3"))(process.argv[1]); db.pragma("user_version"); db.close()'
  execFileSync(process.execPath, ['-e', visit, path('world.db')], { env: {} })
  await first.create('db')

  // What a kill would leave. Another process copies it, since closing a descriptor here would drop the lock.
  const copy = 'fs.copyFileSync(...process.argv.slice(1))'
  execFileSync(process.execPath, ['-e', copy, path('world.db'), path('copy.db')], { env: {} })
  copyFileSync(path('world.db-wal'), path('copy.db-wal'))
  t.strictSame(await (await startWorld(t, { db: path('copy.db') })).volumeIds(), ['db'])
})
