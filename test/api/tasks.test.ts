// What recordings cannot show of tasks that end: the controls, and whatever takes a clock.
import { setTimeout } from 'node:timers/promises'
import t from 'tap'
import { QUICK_RESTARTS } from '../../src/domain/allocations/restart.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { scratch, startWorld } from '../support/world.ts'

const SECOND = 1e9
const scenario = { clock: { set: '2030-03-09T12:00:00Z', frozen: true }, volumes: [{ id: 'db' }] }
const nomad = await startWorld(t, { nodes: 2, scenario })
t.afterEach(() => nomad.reset())

const RestartPolicy = { Attempts: 0 }

/** A batch job that claims `db`, unless its fields say otherwise. */
function backup(job: object = {}, group: object = {}) {
  const { Job } = claimJob('backup', 'db')
  return { Job: { ...Job, Type: 'batch', TaskGroups: [{ ...Job.TaskGroups[0], Update: null, ...group }], ...job } }
}

const periodic = (Periodic: object) => backup({ Periodic })
const allocations = (id = 'backup'): Promise<any[]> => nomad.call(`GET /v1/job/${id}/allocations`)
const statuses = async (id?: string) => (await allocations(id)).map(({ ClientStatus }) => ClientStatus)

async function run(body = backup()): Promise<any> {
  await nomad.call('PUT /v1/jobs', body)
  return (await allocations(body.Job.ID)).at(-1)
}

async function launchTimes(world = nomad): Promise<string[]> {
  const children: any[] = await world.call('GET /v1/jobs?prefix=backup/')
  return children.map(({ ID }) => new Date(1000 * ID.split('-').at(-1)).toISOString().slice(5, 16))
}

t.test('a batch job holds its volume until it is told to end', async (t) => {
  const { ID } = await run()
  t.match(await nomad.send('DELETE /v1/volume/csi/db/delete'), { status: 500, text: /is in use/ })
  t.same(await nomad.exit(ID), { status: 'complete' })
  t.has(await nomad.call('GET /v1/job/backup'), { Status: 'dead' })
  t.has(await nomad.send('DELETE /v1/volume/csi/db/delete'), { status: 200 })
})

t.test('a task keeps its claim while it restarts, and gives it up when it fails', async (t) => {
  const { ID } = await run(backup({}, { RestartPolicy: { Attempts: 1 } }))
  const reply = await nomad.send(`POST /_mock/allocations/${ID}/exit`, { body: { code: 2 } })
  t.match(reply, { json: { status: 'pending' }, headers: { 'x-mock-hint': /restarts at 2030-03-09T12:00:15Z/ } })
  t.equal((await nomad.claims.list()).length, 1)
  await nomad.clock.advance('15s')
  t.same(await nomad.exit(ID, { code: 2 }), { status: 'failed' })
  t.same(await nomad.claims.list(), [])
  t.match((await nomad.send(`GET /v1/allocation/${ID}`)).headers['x-mock-hint'], /"sleep" exited with 2/)
  await nomad.clock.advance('5s')
  t.same(await statuses(), ['failed', 'running'])
})

t.test('what cannot be ended is refused, and nothing changes', async (t) => {
  const { ID, NodeName } = await run()
  await t.rejects(nomad.exit('nope'), { status: 404 })
  await t.rejects(nomad.exit(ID, { task: 'slep' }), { status: 404, message: /sleep/ })
  await t.rejects(nomad.exit(ID, { code: 256 }), { status: 400 })
  for (const rule of [{}, { job: '' }, { job: 'a', after: '-1s' }, { job: 'a', after: '5' }, { job: 'a', times: 0 }]) {
    t.has(await nomad.send('POST /_mock/exits', { body: rule }), { status: 400 }, JSON.stringify(rule))
  }
  t.same([await statuses(), await nomad.exits.list()], [['running'], []])

  await nomad.nodes.put(NodeName, { status: 'down' })
  await t.rejects(nomad.exit(ID), { status: 404, hint: /lost/ })
  const [, replacement] = await allocations()
  await nomad.exit(replacement.ID)
  await t.rejects(nomad.exit(replacement.ID), { status: 409, message: /has ended/ })
})

t.test('an allocation that waits for its volume is not started by a restart', async (t) => {
  const body = backup()
  body.Job.TaskGroups.push({ ...body.Job.TaskGroups[0], Name: 'second' })
  const { ID } = await run(body)
  await nomad.call(`PUT /v1/client/allocation/${ID}/restart`, { AllTasks: true })
  await t.rejects(nomad.exit(ID), { status: 409 })
  t.same(await statuses(), ['running', 'pending'])
})

t.test('the oldest rule that applies ends a task, as often as it says', async (t) => {
  await nomad.exits.add({ job: 'backup', namespace: 'other', code: 9 })
  await nomad.exits.add({ job: 'backup', task: 'other', code: 9 })
  await nomad.exits.add({ job: 'back*', after: '1m', code: 1, times: 2 })
  const { id } = await nomad.exits.add({ job: '*', after: '1d' })
  await run()
  t.has((await nomad.exits.list())[2], { id: 'exit-3', times: 1 })
  await nomad.clock.advance('2d')
  const [{ ClientStatus, TaskStates }] = await allocations()
  t.has([ClientStatus, TaskStates.sleep], ['complete', { Restarts: 2, FinishedAt: '2030-03-10T12:02:30Z' }])

  await nomad.exits.remove(id)
  await t.rejects(nomad.exits.remove(id), { status: 404 })
  await nomad.exits.clear()
  t.same(await nomad.exits.add({ job: '*' }), { id: 'exit-5' })
  await nomad.claims.add({ volume: 'db', mode: 'write' })
  t.equal((await nomad.claims.list()).length, 1, 'a direct claim has no task that could end')
})

t.test('the jobs that wait for a volume have it in turn', async (t) => {
  await nomad.exits.add({ job: 'backup', after: '1m' })
  await nomad.call('PUT /v1/jobs', backup({ ParameterizedJob: {} }))
  await nomad.call('PUT /v1/job/backup/dispatch', {})
  t.match((await nomad.send('PUT /v1/job/backup/dispatch', { body: {} })).headers['x-mock-hint'], /db/)
  await nomad.clock.advance('1m')
  t.same((await nomad.call('GET /v1/job/backup/summary')).Children, { Dead: 1, Pending: 0, Running: 1 })
})

t.test('finished work is not run again when its node goes down', async (t) => {
  const { ID, NodeName } = await run()
  await nomad.exit(ID)
  await nomad.nodes.put(NodeName, { status: 'down' })
  await nomad.call('PUT /v1/job/backup/evaluate')
  t.same(await statuses(), ['complete'])
})

t.test('a poststop task keeps the volume after its job has stopped', async (t) => {
  const body = backup()
  const { Tasks } = body.Job.TaskGroups[0]
  Tasks.push({ ...Tasks[0], Name: 'upload', Lifecycle: { Hook: 'poststop' } })
  await nomad.exits.add({ job: 'backup', task: 'upload', after: '1m' })
  await run(body)
  await nomad.call('DELETE /v1/job/backup')
  t.equal((await nomad.claims.list()).length, 1)
  await nomad.clock.advance('1m')
  t.same([await statuses(), await nomad.claims.list()], [['complete'], []])
})

t.test('a plugin is down while its task restarts', async (t) => {
  const healthy = async () => (await nomad.call('GET /v1/plugin/csi/own')).NodesHealthy
  const { ID } = await run(pluginJob('own'))
  await nomad.exit(ID, { code: 1 })
  t.equal(await healthy(), 1)
  await nomad.clock.advance('15s')
  t.equal(await healthy(), 2)
  await nomad.call(`PUT /v1/client/allocation/${ID}/restart`)
  t.equal(await healthy(), 2)
})

t.test('a loop without a delay is slowed, and so comes to an end', async (t) => {
  await nomad.exits.add({ job: 'backup', code: 1 })
  const { TaskStates } = await run(backup({}, { RestartPolicy: { Attempts: 1e9, Delay: 0 } }))
  t.has(TaskStates.sleep, { State: 'pending', Restarts: QUICK_RESTARTS + 1 })
})

t.test('what is due waits no longer because the clock went back', async (t) => {
  await nomad.exits.add({ job: 'backup', after: '1m', code: 1, times: 1 })
  await run(backup({}, { RestartPolicy, ReschedulePolicy: { Delay: 60 * SECOND } }))
  await nomad.clock.set('2020-01-01T00:00:00Z')
  await nomad.clock.advance('1m')
  t.same(await statuses(), ['failed'])
  await nomad.clock.set('2010-01-01T00:00:00Z')
  await nomad.clock.advance('1m')
  t.same(await statuses(), ['failed', 'running'])
})

t.test('a tool that submits an invalid cron fails', async (t) => {
  const reply = await nomad.send('PUT /v1/jobs', { body: periodic({ Specs: ['0 0 3 * * *  ', '0 24 * * *'] }) })
  t.match(reply, { status: 500, text: /syntax error in hour field: '24'/, headers: { 'x-mock-hint': /minute hour/ } })
  t.same(await nomad.call('GET /v1/jobs?prefix=backup'), [])
})

t.test('a launch is skipped when summer time begins, and repeated when it ends', async (t) => {
  await nomad.exits.add({ job: 'backup' })
  await run(periodic({ Specs: ['30 2 * 3 *', '30 1 3 11 *'], TimeZone: 'America/New_York' }))
  await nomad.clock.advance('3d')
  t.same(await launchTimes(), ['03-11T06:30', '03-12T06:30'])
  await nomad.clock.set('2030-12-01T00:00:00Z')
  t.same((await launchTimes()).slice(-3), ['03-31T06:30', '11-03T05:30', '11-03T06:30'])
})

t.test('prohibit_overlap skips the launches that come while a child runs, and a stop ends them', async (t) => {
  await nomad.exits.add({ job: 'backup', after: '90m' })
  await run(periodic({ Specs: ['@hourly'], ProhibitOverlap: true }))
  await nomad.clock.advance('5h')
  await nomad.call('DELETE /v1/job/backup')
  await nomad.clock.advance('5h')
  t.same(await launchTimes(), ['03-09T13:00', '03-09T15:00', '03-09T17:00'])
})

t.test("a scenario's rules come back with a reset; rules and due work outlast a restore and a restart", async (t) => {
  const options = {
    db: scratch(t)('state.db'),
    scenario: { ...scenario, exits: [{ job: 'backup', after: '1m', times: 3 }] },
  }
  const first = await startWorld(t, options)
  await first.exits.clear()
  await first.reset()
  await first.call('PUT /v1/jobs', periodic({ Specs: ['@hourly'] }))
  await first.clock.advance('1h')
  await first.checkpoints.save('running')
  await first.clock.advance('1m')
  await first.clock.set('2030-03-09T13:00:00Z')
  await first.checkpoints.restore('running')
  await first.close()

  const later = { set: '2030-03-09T17:30:00Z', frozen: true }
  const second = await startWorld(t, { ...options, scenario: { clock: later } })
  t.same(
    await launchTimes(second),
    ['03-09T13:00', '03-09T14:00'],
    'the launches that were missed are made up for once',
  )
  t.same((await second.call('GET /v1/job/backup/summary')).Children, { Dead: 1, Pending: 0, Running: 1 })
  t.has(await second.exits.list(), [{ times: 1 }])
})

t.test("a scenario's timers count from the start or the reset, whatever the date of its world", async (t) => {
  const job = (fields: object) => JSON.stringify(backup(fields))
  const path = scratch(t, {
    'yearly.json': job({ Periodic: { Specs: ['@yearly'] } }),
    'once.json': job({ ID: 'once' }),
  })
  const jobs = [path('yearly.json'), path('once.json')]
  const timed = { volumes: [{ id: 'db' }], jobs, exits: [{ job: 'once', after: '100ms' }] }
  const statusOf = async (world: typeof nomad) => (await world.call('GET /v1/job/once')).Status

  const frozen = await startWorld(t, { scenario: { ...timed, clock: { frozen: true } } })
  await setTimeout(100)
  await frozen.reset()
  t.equal(await statusOf(frozen), 'running')
  await frozen.clock.advance('100ms')
  t.equal(await statusOf(frozen), 'dead')

  const seeded = await startWorld(t, { seed: 1, scenario: { ...timed, exits: [{ job: 'once', after: '1h' }] } })
  await seeded.reset()
  t.same([await statusOf(seeded), await launchTimes(seeded)], ['running', []])
  t.equal((await seeded.clock.freeze()).now, '2025-01-01T00:00:00Z')
  await seeded.clock.advance('366d')
  t.same([await statusOf(seeded), await launchTimes(seeded)], ['dead', ['01-01T00:00']])
})
