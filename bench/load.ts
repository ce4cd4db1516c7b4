// Ways to put a server under load, and to time it.
import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { call, type Endpoint } from '../test/support/http.ts'
import { volume } from '../test/support/volumes.ts'

const ROUNDS = 3
const ROUND_SECONDS = 3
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

/** The median of a few runs, after one that warms the server up. */
export async function rate(server: Endpoint, path: string, options: WrkOptions = {}): Promise<number> {
  await wrk(server, path, { ...options, seconds: 1 })
  return medianOf(ROUNDS, () => wrk(server, path, options))
}

export function createRate(server: Endpoint): Promise<number> {
  return medianOf(ROUNDS, (round) => wrk(server, '/', { connections: 8, script: ['create.lua', `round${round}`] }))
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
