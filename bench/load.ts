// Ways to put a server under load, and to time it.
import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { call, type Endpoint } from '../test/support/http.ts'
import { volume } from '../test/support/volumes.ts'

const ROUND_SECONDS = 1
const BATCH = 500

export const VOLUME_LIST = '/v1/volumes?type=csi'

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The median of `count` measurements, taken one after another. */
export async function medianOf(count: number, measure: (round: number) => Promise<number>): Promise<number> {
  const values = []
  for (let round = 0; round < count; round++) values.push(await measure(round))
  return median(values)
}

/** Each subject's median, after a round to warm up. They take turns, so that a drift in the machine's speed touches all. */
export async function inTurns<Subject>(
  subjects: Subject[],
  rounds: number,
  measure: (subject: Subject, round: number) => Promise<number>,
): Promise<number[]> {
  const values = subjects.map((): number[] => [])
  for (let round = 0; round <= rounds; round++) {
    for (const [at, subject] of subjects.entries()) values[at].push(await measure(subject, round))
  }
  return values.map((measured) => median(measured.slice(1)))
}

interface WrkOptions {
  connections?: number
  seconds?: number
  /** A Lua file beside this one, and its arguments. */
  script?: [string, ...(string | number)[]]
}

/** Requests a second in one run of wrk. Any reply but a 2xx spoils the figure, so it throws. */
export async function wrk({ address, token }: Endpoint, path: string, options: WrkOptions = {}): Promise<number> {
  const { connections = 16, seconds = ROUND_SECONDS, script: [name, ...scriptArgs] = [] } = options
  const { stdout } = await promisify(execFile)('wrk', [
    ...['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '30s'],
    ...(token ? ['-H', `X-Nomad-Token: ${token}`] : []),
    ...(name ? ['-s', fileURLToPath(new URL(name, import.meta.url))] : []),
    address + path,
    ...scriptArgs.map(String),
  ])
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk saw failures:\n${stdout}`)
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)![1])
}

export function createRate(server: Endpoint, round: number): Promise<number> {
  return wrk(server, '/', { connections: 8, script: ['create.lua', `round${round}`] })
}

/** Creates the volumes v<from> to v<to - 1>. */
export async function fill(server: Endpoint, from: number, to: number): Promise<void> {
  for (let start = from; start < to; start += BATCH) {
    const Volumes = Array.from({ length: Math.min(BATCH, to - start) }, (_, at) => volume(`v${start + at}`))
    await call(server, 'PUT /v1/volume/csi/batch/create', { Volumes })
  }
}

export function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024
}

export function cpuMilliseconds(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6
}
