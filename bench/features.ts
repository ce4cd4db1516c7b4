// The goals of ACLs, claims, watchers and test controls, which have no counterpart to run on Nomad.
import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT_TOKEN } from '../test/parity/harness/target.ts'
import { withCommand } from '../test/support/command.ts'
import { call, send } from '../test/support/http.ts'
import { claimJob } from '../test/support/jobs.ts'
import { capability, volumeBody } from '../test/support/volumes.ts'
import { cpuMilliseconds, fill, inTurns, medianOf, milliseconds, residentMegabytes, wrk } from './load.ts'
import { atLeast, atMost, figure, table } from './report.ts'
import { rollingUpdate } from './rollout.ts'

const READ = '/v1/volume/csi/v0'
const WAITERS = 1000

function aclShare() {
  return withCommand([], (open) =>
    withCommand(['--acl', '--root-token', ROOT_TOKEN], async ({ address }) => {
      const root = { address, token: ROOT_TOKEN }
      const client = { address, token: (await call(root, 'POST /_mock/tokens', { preset: 'csi-viewer' })).secret }
      await Promise.all([fill(open, 0, 1), fill(root, 0, 1)])
      const [withToken, without] = await inTurns([client, open], 21, (server) => wrk(server, READ))
      return (100 * withToken) / without
    }),
  )
}

function handOver() {
  return withCommand([], async (server) => {
    await fill(server, 0, 1)
    await call(server, 'PUT /v1/jobs', claimJob('job-0', 'v0'))
    return medianOf(51, async (round) => {
      await call(server, 'PUT /v1/jobs', claimJob(`job-${round + 1}`, 'v0'))
      const time = await milliseconds(() => call(server, `DELETE /v1/job/job-${round}`))
      const [holder] = (await call(server, `GET ${READ}`)).Allocations
      if (holder.JobID !== `job-${round + 1}`) throw new Error('the claim did not pass on')
      return time
    })
  })
}

function placement(count: number) {
  const AccessMode = 'multi-node-multi-writer'
  return medianOf(3, () =>
    withCommand(['--nodes', '10'], async (server) => {
      await call(
        server,
        'PUT /v1/volume/csi/v0/create',
        volumeBody('v0', { RequestedCapabilities: [capability(AccessMode)] }),
      )
      const time = await milliseconds(() => call(server, 'PUT /v1/jobs', claimJob('wide', 'v0', { count, AccessMode })))
      const { Summary } = await call(server, 'GET /v1/job/wide/summary')
      if (Summary.app.Running !== count) throw new Error(`only ${Summary.app.Running} of ${count} were placed`)
      return time
    }),
  )
}

/** On bare sockets, since an HTTP client would take longer to read the replies than the server takes to send them. */
function waiters() {
  return withCommand([], async (server) => {
    await fill(server, 0, 1)
    const sockets = []
    while (sockets.length < WAITERS) {
      sockets.push(connect(Number(new URL(server.address).port), '127.0.0.1'))
      await once(sockets.at(-1)!, 'connect')
    }
    let idleCpu = 0
    const wake = await medianOf(5, async () => {
      const index = (await send(server, `GET ${READ}`)).headers['x-nomad-index']
      for (const socket of sockets) socket.write(`GET ${READ}?index=${index} HTTP/1.1\r\nHost: mock\r\n\r\n`)
      const woken = Promise.all(sockets.map((socket) => once(socket, 'data')))
      await sleep(1000)
      const cpuBefore = cpuMilliseconds(server.pid)
      await sleep(1000)
      idleCpu += (cpuMilliseconds(server.pid) - cpuBefore) / 5
      return milliseconds(() => Promise.all([call(server, `PUT ${READ}`, volumeBody('v0')), woken]))
    })
    for (const socket of sockets) socket.destroy()
    return { wake, idleCpu }
  })
}

async function library() {
  const { startMock } = await import(new URL('../dist/index.js', import.meta.url).href)
  const first = await startMock()
  const start = await medianOf(31, async () => {
    let mock: any
    const time = await milliseconds(async () => (mock = await startMock()))
    await mock.close()
    return time
  })
  const reset = await medianOf(1001, async () => {
    await fill(first, 0, 1)
    return milliseconds(() => first.reset())
  })
  await first.close()
  return { start, reset }
}

/** Creates the volumes of half of `count` jobs that are waiting for one each. Gives the time for each of those. */
function blockedJobs(count: number) {
  return withCommand([], async (server) => {
    for (let job = 0; job < count; job++) await call(server, 'PUT /v1/jobs', claimJob(`job-${job}`, `v${job}`))
    return medianOf(count / 2, (job) => milliseconds(() => fill(server, job, job + 1)))
  })
}

function journalGrowth() {
  return withCommand([], async (server) => {
    await fill(server, 0, 1)
    await wrk(server, READ, { seconds: 10 })
    const full = residentMegabytes(server.pid)
    const requests = 20 * (await wrk(server, READ, { seconds: 20 }))
    return { requests, growth: residentMegabytes(server.pid) - full }
  })
}

export async function features() {
  const row = table('Work', 'Measured', 'Goal')
  const timed = (work: string, ms: number, goal: number) => row(work, figure(ms, ' ms'), atMost(ms, goal, ' ms'))

  const { start, reset } = await library()
  timed('Start another instance in the same process', start, 20)
  timed('Reset the default world, over HTTP', reset, 2)
  const share = await aclShare()
  row('Reads with a client token, against ACLs off', figure(share, '%'), atLeast(share, 90, '%'))
  timed('Pass a claim from one job to the next', await handOver(), 20)
  for (const count of [1_000, 10_000]) {
    const ms = await placement(count)
    row(
      `Place and mount ${figure(count)} allocations on 10 nodes`,
      `${figure(ms, ' ms')}, ${figure((1000 * ms) / count, ' µs')} each`,
      'linear',
    )
  }
  for (const count of [1_000, 10_000]) {
    const ms = await rollingUpdate(count)
    const measured = `${figure(ms, ' ms')}, ${figure((1000 * ms) / count, ' µs')} each`
    row(`Update ${figure(count)} allocations, one at a time`, measured, 'linear')
  }
  for (const count of [100, 1_000]) {
    row(`Wake one of ${figure(count)} blocked jobs with its volume`, figure(await blockedJobs(count), ' ms'), 'flat')
  }
  const { wake, idleCpu } = await waiters()
  timed(`Wake ${figure(WAITERS)} blocked reads with one write`, wake, 100)
  row('CPU while they wait', figure(idleCpu, ' ms a second'), 'none')
  const { requests, growth } = await journalGrowth()
  row(`Growth of memory over ${figure(requests)} requests once the journal is full`, figure(growth, ' MB'), 'bounded')
}
