// The same work on real Nomad and on the emulator with its default flags.
import { readFileSync } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT_TOKEN } from '../test/parity/harness/target.ts'
import { startCluster } from '../test/reference/cluster.ts'
import { startCommand } from '../test/support/command.ts'
import { call, open, type Endpoint } from '../test/support/http.ts'
import { claimJob } from '../test/support/jobs.ts'
import { volumeBody } from '../test/support/volumes.ts'
import { createRate, fill, inTurns, median, milliseconds, residentMegabytes, VOLUME_LIST, wrk } from './load.ts'
import { atLeast, figure, table } from './report.ts'

const FRESH_STARTS = 5
const CREATES_A_SECOND = 50

interface Started extends Endpoint {
  pid: number
  stop(): Promise<unknown>
}

async function startNomad(acl = false): Promise<Started> {
  const { address, token, close } = await startCluster({ acl })
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ')
  const pid = children.find((child) => readFileSync(`/proc/${child}/comm`, 'utf8').trim() === 'nomad')
  return { address, token, pid: Number(pid), stop: close }
}

async function startEmulator(acl = false): Promise<Started> {
  if (!acl) return startCommand()
  return { ...(await startCommand(['--acl', '--root-token', ROOT_TOKEN])), token: ROOT_TOKEN }
}

async function onBoth(acl: boolean, work: (servers: Started[]) => Promise<void>) {
  const servers = [await startNomad(acl), await startEmulator(acl)]
  await work(servers).finally(() => Promise.all(servers.map((server) => server.stop())))
}

/** The reply is not parsed, so that the client takes as little as it can of the two cores. */
async function create(server: Endpoint, id: string) {
  const raw = JSON.stringify(volumeBody(id))
  const response = await open(server, `PUT /v1/volume/csi/${id}/create`, { raw })
  if (response.statusCode !== 200) throw new Error(`creating ${id}: ${await buffer(response)}`)
  await new Promise((resolve) => response.resume().on('end', resolve))
}

/** What a test suite meets: a process that has only just started. */
async function firstMoments(start: () => Promise<Started>) {
  const began = performance.now()
  const server = await start()
  try {
    await create(server, 'first')
    const seconds = (performance.now() - began) / 1000
    const megabytes = residentMegabytes(server.pid)
    let made = 0
    const client = async () => {
      while (made < 1000) await create(server, `v${made++}`)
    }
    const ms = await milliseconds(() => Promise.all(Array.from({ length: 8 }, client)))
    return { seconds, megabytes, creates: 1e6 / ms }
  } finally {
    await server.stop()
  }
}

async function readAmidCreates(server: Started, round: number) {
  const began = performance.now()
  const creates = Array.from({ length: 2 * CREATES_A_SECOND }, async (_, at) => {
    await sleep(Math.max(0, began + (1000 * at) / CREATES_A_SECOND - performance.now()))
    await create(server, `amid-${round}-${at}`)
  })
  const rate = await wrk(server, '/v1/volume/csi/vNUMBER', { seconds: 2, script: ['random.lua', 1000] })
  await Promise.all(creates)
  return rate
}

async function listAfterWrite(server: Started, round: number) {
  await (round % 2 ? call(server, 'DELETE /v1/volume/csi/extra/delete') : create(server, 'extra'))
  return milliseconds(async () => {
    const response = await open(server, `GET ${VOLUME_LIST}`)
    await new Promise((resolve) => response.resume().on('end', resolve))
  })
}

async function wholeLife(server: Started, round: number) {
  const id = `life-${round}`
  const poll = async (path: string, isDone: (body: any) => boolean) => {
    while (!isDone(await call(server, `GET ${path}`))) await sleep(5)
  }
  const { Job } = claimJob(id, id)
  Job.TaskGroups[0].Tasks[0].KillTimeout = 100_000_000
  return milliseconds(async () => {
    await create(server, id)
    await call(server, 'PUT /v1/jobs', { Job })
    await poll(`/v1/job/${id}/allocations`, ([allocation]) => allocation?.ClientStatus === 'running')
    await call(server, `DELETE /v1/job/${id}?purge=true`)
    await poll(`/v1/volume/csi/${id}`, ({ AccessMode }) => AccessMode === '')
    await call(server, `DELETE /v1/volume/csi/${id}/delete`)
  })
}

export async function againstNomad() {
  const row = table('Work', 'Nomad', 'Emulator', 'Better by', 'Goal')
  function report(work: string, unit: string, [nomad, emulator]: number[], goal?: number) {
    const ratio = unit === '/s' ? emulator / nomad : nomad / emulator
    row(work, figure(nomad, unit), figure(emulator, unit), figure(ratio, '×'), goal ? atLeast(ratio, goal, '×') : '')
  }

  await onBoth(false, async (servers) => {
    for (const server of servers) await fill(server, 0, 1000)
    const rates = (rounds: number, path: string) => inTurns(servers, rounds, (server) => wrk(server, path))
    report('Read one volume, unchanged', '/s', await rates(11, '/v1/volume/csi/v500'), 2)
    report('List 1,000 volumes, unchanged', '/s', await rates(5, VOLUME_LIST), 20)
    report('List 1,000 volumes right after a write', ' ms', await inTurns(servers, 201, listAfterWrite), 3)
    report('Read any of 1,000 volumes amid 50 creates a second', '/s', await inTurns(servers, 7, readAmidCreates), 1.5)
    report('Create, once warm', '/s', await inTurns(servers, 5, createRate), 3)
  })
  await onBoth(true, async (servers) =>
    report("A volume's whole life with a job, under ACLs", ' ms', await inTurns(servers, 11, wholeLife)),
  )

  const fresh: Awaited<ReturnType<typeof firstMoments>>[][] = [[], []]
  for (let round = 0; round < FRESH_STARTS; round++) {
    for (const [at, start] of [startNomad, startEmulator].entries()) fresh[at].push(await firstMoments(start))
  }
  const medians = (name: 'seconds' | 'megabytes' | 'creates') =>
    fresh.map((runs) => median(runs.map((run) => run[name])))
  report('The first 1,000 creates of a new process', '/s', medians('creates'), 3)
  report('From process start to the first volume', ' s', medians('seconds'), 45)
  report('Resident memory once ready', ' MB', medians('megabytes'), 1.5)
}
