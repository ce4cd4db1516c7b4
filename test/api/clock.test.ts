// The clock's list of due work, and moves that are long, cut short or ended.
import t, { type Test } from 'tap'
import { LIMITS } from '../../src/lang/limits.ts'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { claimJob } from '../support/jobs.ts'
import { failingDisk, startSlowWorld } from '../support/slow-world.ts'
import { until } from '../support/until.ts'

const START = '2030-01-01T00:00:00Z'
const scenario = { clock: { set: START, frozen: true }, volumes: [{ id: 'db' }] }
const start = (t: Test, lag?: string) => startClaimWorld(t, { scenario, lag, nodes: 1 })
const minutesTo = (time: string) => (Date.parse(time) - Date.parse(START)) / 60_000

async function periodic(nomad: ClaimWorld, cron: string, after = '0s') {
  const { Job } = claimJob('tick', 'db')
  delete Job.TaskGroups[0].Update
  await nomad.exits.add({ job: 'tick', after })
  await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: 'batch', Periodic: { Specs: [cron] } } })
}

async function launches(nomad: ClaimWorld) {
  const { Pending = 0, Running = 0, Dead = 0 } = (await nomad.call('GET /v1/job/tick/summary')).Children
  return Pending + Running + Dead
}

t.test('`due` names each next piece of work, and `next` goes there', async (t) => {
  const nomad = await start(t, '1s')
  const seen: string[] = []
  const follow = async () => {
    for (let { due } = await nomad.clock.get(); due[0];) {
      seen.push(`${due[0].time.slice(17)} ${due[0].what}`)
      const reading = await nomad.clock.next()
      t.equal(reading.now, due[0].time)
      due = reading.due
    }
  }
  await nomad.run('web', 'db')
  await follow()
  await nomad.call('DELETE /v1/job/web')
  await follow()
  t.same(seen, [
    '01Z evaluate job web',
    '02Z start allocation web.app[0] on node-1',
    '12Z judge the health of allocation web.app[0] on node-1',
    '13Z evaluate job web',
    '14Z stop allocation web.app[0] on node-1',
    '15Z release volume db from node-1',
  ])
  t.equal((await nomad.clock.next()).now, '2030-01-01T00:00:15Z', 'with nothing due it stays')
  for (const body of [
    { next: true, settle: true },
    { next: true, advance: '1s' },
  ]) {
    t.match(await nomad.send('POST /_mock/clock', { body }), { status: 400, text: /give only one of/ })
  }
})

t.test('`due` has the first 20, and loses the work of a record that is gone', async (t) => {
  const nomad = await start(t)
  await nomad.exits.add({ job: 'web', after: '1m' })
  await nomad.call('PUT /v1/jobs', {
    Job: {
      ...claimJob('web', '').Job,
      TaskGroups: [{ Name: 'app', Count: 30, Tasks: [{ Name: 'sleep', Driver: 'exec' }] }],
    },
  })
  await periodic(nomad, '@hourly')
  const { due } = await nomad.clock.get()
  t.same(
    [due.length, due[0]],
    [20, { time: '2030-01-01T00:01:00Z', what: 'end task sleep of allocation web.app[0] on node-1' }],
  )
  await nomad.call('DELETE /v1/job/web?purge=true')
  t.same((await nomad.clock.get()).due, [{ time: '2030-01-01T01:00:00Z', what: 'launch periodic job tick' }])
  await nomad.call('DELETE /v1/job/tick?purge=true')
  t.same((await nomad.clock.get()).due, [])
})

t.test('`settle` plays a rollout of any length, and leaves what recurs or is far away', async (t) => {
  const nomad = await start(t, '1s')
  await periodic(nomad, '0 0 1 6 *')
  t.equal((await nomad.clock.settle()).now, START)
  const Update = { MaxParallel: 1, MinHealthyTime: 1800e9, HealthyDeadline: 2000e9, ProgressDeadline: 2400e9 }
  for (const version of ['1', '2']) {
    const TaskGroups = [{ Name: 'app', Count: 4, Update, Tasks: [{ Name: 'a', Driver: 'exec', Env: { version } }] }]
    await nomad.call('PUT /v1/jobs', { Job: { ID: 'web', TaskGroups } })
    await nomad.clock.settle()
  }
  t.has(await nomad.call('GET /v1/job/web/deployment'), { JobVersion: 1, Status: 'successful' })

  await nomad.exits.add({ job: 'long', after: '61m' })
  await nomad.run('long', 'db')
  t.match((await nomad.clock.settle()).due, [{ what: /^end task sleep of allocation long/ }, { what: /^launch/ }])
})

t.test('`settle` outlasts a passing fault, and ends amid endless retries, restarts and launches', async (t) => {
  const nomad = await start(t, '1s')
  const stuckBy = async (times?: number) => {
    await nomad.run('web', 'db')
    await nomad.clock.settle()
    await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', times })
    await nomad.call('DELETE /v1/job/web')
    return (await nomad.clock.settle()).due
  }
  t.same(await stuckBy(3), [])
  t.match(await stuckBy(), [{ what: 'try again to release volume db from node-1' }])

  await nomad.reset()
  await nomad.exits.add({ job: 'crash', code: 1 })
  await nomad.create('own')
  await nomad.run('crash', 'own')
  await periodic(nomad, '* * * * *', '90s')
  const { now, due } = await nomad.clock.settle()
  t.ok(due.length > 0 && minutesTo(now) > 1 && minutesTo(now) < 300, now)
})

t.test('`settle` ends although each round of what recurs leaves other work behind', async (t) => {
  const { moveWork } = LIMITS
  Object.assign(LIMITS, { moveWork: 2000 })
  t.teardown(() => void Object.assign(LIMITS, { moveWork }))
  const sharing = async (nomad: ClaimWorld, fields: object) => {
    await nomad.create('shared', 'multi-node-multi-writer')
    const { Job } = claimJob('tick', 'shared', { AccessMode: 'multi-node-multi-writer' })
    delete Job.TaskGroups[0].Update
    await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: 'batch', ...fields } })
  }
  const minutely = { Periodic: { Specs: ['* * * * *'] } }

  for (const rpc of ['ControllerUnpublishVolume', 'NodeUnpublishVolume'] as const) {
    const nomad = await start(t)
    await nomad.plugins.put('sim', { mounts: true })
    await nomad.exits.add({ job: 'tick' })
    await nomad.faults.add({ rpc })
    await sharing(nomad, minutely)
    await nomad.clock.next()
    await t.resolves(nomad.clock.settle(), `each launch fails in ${rpc}`)
  }

  const lagging = await start(t, '40s')
  await periodic(lagging, '* * * * *')
  await lagging.clock.next()
  await t.resolves(lagging.clock.settle(), 'a launch takes longer than the pause between two')

  const failing = await start(t, '10s')
  await failing.faults.add({ rpc: 'NodeStageVolume' })
  const { Job } = claimJob('web', 'db')
  Job.TaskGroups[0].ReschedulePolicy = { Delay: 5e9, DelayFunction: 'constant', Unlimited: true }
  await failing.call('PUT /v1/jobs', { Job })
  await t.resolves(failing.clock.settle(), 'the lag is longer than the delay of a reschedule')
})

t.test('past its limit a move fails, with the clock where the work stopped', async (t) => {
  const { moveWork } = LIMITS
  Object.assign(LIMITS, { moveWork: 100 })
  t.teardown(() => void Object.assign(LIMITS, { moveWork }))
  const nomad = await start(t)
  await periodic(nomad, '* * * * *')
  await t.rejects(nomad.clock.advance('1h'), {
    status: 400,
    message: /the clock stopped at 2030-01-01T00:2\d:00Z.*100 pieces/,
  })
  const { now, frozen } = await nomad.clock.get()
  t.same([await launches(nomad), frozen], [minutesTo(now), true])
  await nomad.clock.advance('10m')
  t.equal(await launches(nomad), minutesTo(now) + 10)
})

t.test('when the disk fills, the clock stays with the work that was stored', async (t) => {
  const nomad = await startSlowWorld(t, () => {}, { scenario })
  await periodic(nomad, '* * * * *')
  const disk = failingDisk(t)
  let commits = 0
  disk.isRefused = (sql) => sql === 'COMMIT' && ++commits === 2
  await t.rejects(nomad.clock.advance('12h'), { status: 500 })
  const { now } = await nomad.clock.get()
  t.ok(minutesTo(now) > 0)
  t.equal(await launches(nomad), minutesTo(now))
  await nomad.clock.advance('5m')
  t.equal(await launches(nomad), minutesTo(now) + 5)
})

for (const [name, end] of Object.entries({
  reset: (nomad: ClaimWorld) => nomad.reset(),
  restore: (nomad: ClaimWorld) => nomad.checkpoints.restore('empty'),
  shutdown: (nomad: ClaimWorld) => nomad.close(),
})) {
  t.test(`a ${name} ends a long move, and one that waits for it`, async (t) => {
    const nomad = await start(t)
    await nomad.checkpoints.save('empty')
    await periodic(nomad, '* * * * *')
    const moves = [1, 2].map(() => nomad.send('POST /_mock/clock', { body: { advance: '30d' } }))
    await until('a launch', async () => (await launches(nomad)) > 0)
    await end(nomad)
    const ended = { status: 409, text: /the clock stopped at 2030-01-01T.*ended the move/ }
    t.match(await Promise.all(moves), [ended, ended])
  })
}

t.test('a checkpoint waits for a move without holding up other requests', async (t) => {
  const nomad = await start(t)
  await periodic(nomad, '* * * * *')
  const move = nomad.clock.advance('16h')
  await until('a launch', async () => (await launches(nomad)) > 0)
  const saved = nomad.checkpoints.save('later')
  await nomad.health()
  await nomad.create('meanwhile')
  t.ok((await launches(nomad)) < 960)
  await Promise.all([move, saved])
  await nomad.checkpoints.restore('later')
  t.equal(await launches(nomad), 960)
})
