// What a large move of the clock costs, when there is work at every step of the way.
import { createInterface } from 'node:readline'
import { withCommand, type Running } from '../test/support/command.ts'
import { call, open } from '../test/support/http.ts'
import { claimJob } from '../test/support/jobs.ts'
import { fill, milliseconds } from './load.ts'
import { atMost, figure, table } from './report.ts'

const MINUTES_A_DAY = 1440

/** Each child claims a volume, and ends at once. */
async function addMinutelyJob(server: Running) {
  const { Job } = claimJob('tick', 'v0')
  delete Job.TaskGroups[0].Update
  await fill(server, 0, 1)
  await call(server, 'POST /_mock/clock', { frozen: true })
  await call(server, 'POST /_mock/exits', { job: 'tick' })
  await call(server, 'PUT /v1/jobs', { Job: { ...Job, Type: 'batch', Periodic: { Specs: ['* * * * *'] } } })
}

export function everyMinute(days: number, main?: string) {
  return withCommand(
    [],
    async (server) => {
      await addMinutelyJob(server)
      const time = await milliseconds(() => call(server, 'POST /_mock/clock', { advance: `${days}d` }))
      const { Dead } = (await call(server, 'GET /v1/job/tick/summary')).Children
      if (Dead !== days * MINUTES_A_DAY) throw new Error(`${Dead} children finished in ${days} days`)
      return time
    },
    main,
  )
}

/** A reader of all topics, which starts to read once the move is over. */
function catchingUp(hours: number) {
  return withCommand([], async (server) => {
    await addMinutelyJob(server)
    const stream = await open(server, 'GET /v1/event/stream')
    await call(server, 'POST /_mock/clock', { advance: `${hours}h` })
    await call(server, 'PUT /v1/node/pools', { Name: 'last' })
    return milliseconds(async () => {
      const lines = createInterface({ input: stream }).on('error', () => {})
      for await (const line of lines) if (line.includes('"Key":"last"')) return
      throw new Error('the reader was dropped')
    })
  })
}

/** A service whose task fails, restarts and is rescheduled without end, each time claiming its volume. */
function failingLoop() {
  return withCommand([], async (server) => {
    await fill(server, 0, 1)
    await call(server, 'POST /_mock/exits', { job: 'crash', code: 1 })
    await call(server, 'PUT /v1/jobs', claimJob('crash', 'v0'))
    return milliseconds(() => call(server, 'POST /_mock/clock', { advance: '365d' }))
  })
}

export async function clock() {
  const row = table('Move of the clock', 'Measured', 'Goal')
  const [day, month] = [await everyMinute(1), await everyMinute(30)]
  const growth = month / day / 30
  const each = (ms: number, days: number) =>
    `${figure(ms / 1000, ' s')}, ${figure(ms / days / MINUTES_A_DAY, ' ms')} a launch`
  row('Thirty days of a job that runs every minute', each(month, 30), `linear, within ${atMost(growth, 1.5, '×')}`)
  const [shorter, longer] = [await catchingUp(30), await catchingUp(120)]
  row('A stream of all topics catches up on 30 such hours', figure(shorter / 1000, ' s'), '')
  row('On 120', figure(longer / 1000, ' s'), `linear, within ${atMost(longer / shorter / 4, 1.5, '×')}`)
  row('A year of a task that always fails', figure((await failingLoop()) / 1000, ' s'), '')
}
