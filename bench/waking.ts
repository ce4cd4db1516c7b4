// What it costs to wake work that waits. Each row is measured at two sizes, ten times apart, and should be linear.
import { withCommand } from '../test/support/command.ts'
import { call } from '../test/support/http.ts'
import { claimJob, pluginJob } from '../test/support/jobs.ts'
import { fill, milliseconds } from './load.ts'
import { atMost, figure, table } from './report.ts'

/** Dispatches take turns on one single-writer volume. With lag they wait as allocations, and without as blocked jobs. */
function dispatchQueue(count: number, lag: string) {
  return withCommand([], async (server) => {
    const { Job } = claimJob('backup', 'v0')
    delete Job.TaskGroups[0].Update
    await fill(server, 0, 1)
    await call(server, 'POST /_mock/clock', { frozen: true, lag })
    await call(server, 'POST /_mock/exits', { job: 'backup', after: '10s' })
    await call(server, 'PUT /v1/jobs', { Job: { ...Job, Type: 'batch', ParameterizedJob: {} } })
    for (let at = 0; at < count; at++) await call(server, 'PUT /v1/job/backup/dispatch', {})
    const time = await milliseconds(() => call(server, 'POST /_mock/clock', { advance: '1d' }))
    const { Dead } = (await call(server, 'GET /v1/job/backup/summary')).Children
    if (Dead !== count) throw new Error(`${Dead} of ${count} dispatches finished`)
    return time
  })
}

/** A system plugin is updated on so many nodes, beside as many jobs that are blocked on other volumes. */
function pluginUpdate(count: number) {
  return withCommand(['--nodes', String(count)], async (server) => {
    const register = (maxVolumes: number) => call(server, 'PUT /v1/jobs', pluginJob('disks', { sim: { maxVolumes } }))
    await register(1)
    for (let at = 0; at < count; at++) await call(server, 'PUT /v1/jobs', claimJob(`job-${at}`, `missing-${at}`))
    return milliseconds(() => register(2))
  })
}

export async function waking() {
  const row = table('Waking', 'Each', 'Each, at ten times the size', 'Goal')
  const rows: [string, number, (count: number) => Promise<number>][] = [
    ['400 dispatches queue for one volume', 400, (count) => dispatchQueue(count, '0s')],
    ['The same, under lag', 400, (count) => dispatchQueue(count, '1s')],
    ['Update a plugin on 100 nodes, beside 100 blocked jobs', 100, pluginUpdate],
  ]
  for (const [work, count, measure] of rows) {
    const [small, large] = [(await measure(count)) / count, (await measure(10 * count)) / (10 * count)]
    row(work, figure(small, ' ms'), figure(large, ' ms'), `linear, within ${atMost(large / small, 1.5, '×')}`)
  }
}
