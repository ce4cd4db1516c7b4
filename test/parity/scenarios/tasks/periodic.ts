import { scenario, type StepOptions } from '../../harness/scenario.ts'
import { idleJob, register } from '../jobs/_jobs.ts'
import { letPass, settled, start } from './_tasks.ts'

const mask: StepOptions['mask'] = [[/(?<=periodic-)\d+/g, '<seconds>']]
const lines = (text: string) => text.trim().split(/\s*[|\n]\s*/)

/** Each names a year, so that its next launch is the same whenever it is asked for. */
const DATED = lines(`
  0 0 1 1 * 2083 | 5 4 3 2 1 * 2083 | 5 4 3 2 1 * 2083 extra | * * * * * 1970 | * * * * * 2099 | 0 0 1 1 * 2083/5
  5/10 * * * * 2083 | 20-5 * * * * 2083 | 20-5,7 * * * * 2083 | 0 22-2 * * * 2083 | 2,,1 * * * * 2083 | 00 05 * * * 2083
  0 0 * 8 5-7 2083 | 0 0 * 8 fri-sun 2083 | 0 0 * 8 7-2 2083 | 0 0 * 8 1-7/2 2083 | 0 0 * 8 5-2 2083 | 0 0 * * 7 2083
  0 0 * january Monday 2083 | 0 0 1 MAR/2 * 2083 | 0 0 L 2 * 2084 | 0 0 LW 1 * 2083 | 0 0 1W 5 * 2083 | 0 0 2W 1 * 2083
  0 0 3W 1 * 2083 | 0 0 31W 1 * 2083 | 0 0 31W 4 * 2083 | 0 0 * * friL 2083 | 0 0 * * 1#2 2083 | 0 0 * * 1#5 2083
  0 0 13 * 2 2083 | 0 0 ? * 3 2083 | 0 0 */1 * 3 2083 | 0 0 5,* * 3 2083 | 0 0 20 * *,2 2083 | 0 0 30 2 * 2083`)

const UNDATED = lines(`
  * * * * * | */59 */23 */31 */12 */6 | ? ? ? ? ? | @yearly | @annually | @monthly | @weekly | @daily | @hourly
  x | * * * * | @midnight | @every 1h | @DAILY | x @daily | TZ=UTC 0 0 * * * | H * * * * | , * * * * | 000 * * * *
  60 * * * * | * 24 * * * | * * 0 * * | * * 32 * * | * * * 13 * | * * * * 8 | * * * * * 2100 | 0 0 3 * * 1 | 60 * * * * * *
  */0 * * * * | */60 * * * * | 0 */24 * * * | 0 0 * * */7 | 5-20/70 * * * * | -1 * * * * | 1- * * * * | *-5 * * * * | ?/5 * * * *
  0 0 * janu * | 0 0 1 Jan-FOO * | 0 0 L-2 * * | 0 0 0W * * | 0 0 W * * | 0 0 5L * * | 0 0 * * L | 0 0 * * 1#6 | 0 0 * * x,Y`)

const ZONES = lines(`
  America/New_York | Asia/Kolkata | Europe/Kyiv | US/Pacific | Etc/GMT+5 | EST | CET | GMT | Local
  Nope | america/new_york | Europe/BERLIN | utc | PST | IST | +01:00 | ../x`)

/** In 2083 New York's clocks go forward on 14 March and back on 7 November. */
const AROUND_SUMMER_TIME = lines(
  '30 2 14 3 * 2083 | 30 2 14,15 3 * 2083 | 0 2,3 14 3 * 2083 | 30 1 7 11 * 2083 | 30 2 7 11 * 2083',
)

export default scenario({}, async (nomad) => {
  const template = (id: string, Periodic: object, job = {}) => idleJob(id, { job: { Type: 'batch', Periodic, ...job } })
  const plan = (
    title: string,
    periodic: object,
    pick = ({ NextPeriodicLaunch }: any) => ({ NextPeriodicLaunch }),
    job = {},
  ) => nomad.step(title, 'PUT /v1/job/cron/plan', { body: template('cron', periodic, job), pick })
  const far = { Specs: ['0 0 1 1 * 2083'] }

  for (const cron of DATED) await plan(cron, { Specs: [cron] })
  for (const cron of UNDATED)
    await plan(cron, { Specs: [cron] }, (reply) => ({ NextPeriodicLaunch: Boolean(reply.NextPeriodicLaunch) }))
  for (const TimeZone of ZONES) await plan(TimeZone, { ...far, TimeZone })
  for (const cron of AROUND_SUMMER_TIME)
    await plan(`${cron} in New York`, { Specs: [cron], TimeZone: 'America/New_York' })
  await plan('the earliest of several', { Specs: ['0 0 1 1 * 2090', '0 0 1 1 * 2080'] })
  await plan('none', {})
  await plan('both forms', { Spec: 'y', Specs: ['x'] })
  await plan('an unknown type and zone', { Specs: ['x'], SpecType: 'y', TimeZone: 'Nope' })
  await plan('one that is not enabled is not checked', { Specs: ['x'], Enabled: false })
  await plan('a service', { Specs: ['x'] }, undefined, { Type: 'service' })
  await nomad.step('an invalid cron is not registered', 'PUT /v1/jobs', {
    body: template('cron', { Specs: ['0 25 * * *'] }),
  })

  const force = (title: string, id: string) => nomad.step(title, `PUT /v1/job/${id}/periodic/force`, { mask })
  await start(nomad, 'nightly', { job: { Periodic: { ...far, ProhibitOverlap: true } } })
  const { json } = await force('force a launch', 'nightly')
  const { JobID, TriggeredBy, Type } = await nomad.call(`GET /v1/evaluation/${json.EvalID}`)
  await settled(nomad, JobID, ['running'])
  nomad.note('its evaluation', { JobID, TriggeredBy, Type }, { mask })
  nomad.note('the child', await nomad.call(`GET /v1/job/${JobID}`), { mask })
  await nomad.pause(1000)
  await letPass(nomad, 1)
  const { json: second } = await force('forcing passes over prohibit_overlap', 'nightly')
  await settled(nomad, (await nomad.call(`GET /v1/evaluation/${second.EvalID}`)).JobID, ['running'])
  await nomad.call('DELETE /v1/job/nightly')
  await nomad.step('the children outlive its stop', 'GET /v1/jobs?prefix=nightly', { mask })
  await force('a stopped job', 'nightly')
  await force('an unknown job', 'nope')
  await register(nomad, template('off', { ...far, Enabled: false }))
  await force('one that is not enabled', 'off')

  await register(nomad, template('both', far, { ParameterizedJob: {} }))
  await force('one that is parameterized too', 'both')
  const dispatched = await nomad.call('PUT /v1/job/both/dispatch', {})
  await nomad.call(`PUT /v1/job/${dispatched.DispatchedJobID}/periodic/force`)
  const kinds = ({ Status, Periodic, ParameterizedJob, JobSummary }: any) => ({
    Status,
    Periodic,
    ParameterizedJob,
    ...JobSummary.Children,
  })
  await nomad.step('has periodic children', 'GET /v1/jobs?prefix=both', { pick: (jobs) => jobs.map(kinds) })

  for (const ProhibitOverlap of [true, false]) {
    const id = `overlap-${ProhibitOverlap}`
    await register(nomad, template(id, { Specs: ['*/2 * * * * * *'], ProhibitOverlap }))
    await nomad.pause(7000)
    await letPass(nomad, 7)
    const children = await nomad.call(`GET /v1/jobs?prefix=${id}/`)
    nomad.note(
      `launches while the first is blocked, with prohibit_overlap ${ProhibitOverlap}`,
      Math.min(children.length, 3),
    )
    await nomad.call(`DELETE /v1/job/${id}`)
  }
})
