// Plays one trial, or one clean run, in a fresh world.
import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Secrets } from '../domain/secrets.ts'
import type { Driver } from '../driver/driver.ts'
import type { Redaction } from '../driver/grpc/redaction.ts'
import { startServer, type Server, type ServerOptions } from '../http/server.ts'
import { realTime } from '../runtime/clock.ts'
import { parseLag } from '../world/clock-change.ts'
import type { JournalEntry } from '../world/journal.ts'
import { LOCKSTEP_LAG } from '../world/lockstep.ts'
import type { World } from '../world/world.ts'
import { RunInterceptor, type Fault } from './interceptor.ts'
import type { Summary } from './item.ts'
import type { Step } from './plan.ts'
import { secretsIn } from './requests.ts'
import { startingDataOf } from './storage-summary.ts'
import { sumUp } from './summary.ts'
import type { Tool } from './tool.ts'

const RERUNS = 2
/** However well a run gets on, it has no more than so many times its patience. */
const MOST_PATIENCES = 20

/** What the trials of one exploration have in common. */
export interface Setting {
  tool: Tool
  serverOptions(): ServerOptions
  /** Holds each trial's folder. */
  folder: string
  /** Learns the secrets that the tool sends, to keep them out of its output. */
  redaction: Redaction
  signal: AbortSignal
}

export interface Timeout {
  ms: number
  /** The time starts afresh whenever the tool's waiting moves the clock, since a slow poller then needs long. */
  isPatience: boolean
}

export interface Run {
  end: 'succeeded' | 'failed' | 'killed' | 'hung'
  /** Of a command that ended by itself. */
  status: number | undefined
  output: string
  ms: number
  steps: Step[]
  lastRefused: string | undefined
}

export interface Played {
  runs: [Run, ...Run[]]
  hasStruck: boolean
  /** The world before the first run, for a run with no fault, and after the last. */
  start: Summary
  end: Summary
  journal(): JournalEntry[]
}

export async function play(setting: Setting, timeout: Timeout, fault?: Fault): Promise<Played> {
  setting.signal.throwIfAborted()
  const current: Current = {}
  const server = await open(setting, current)
  const folder = mkdtempSync(join(setting.folder, 'trial-'))
  const world = server.regions.home
  try {
    const { variables } = world.cluster.store
    for (const name of variables.list()) setting.redaction.rememberSecrets(variables.get(name)?.items ?? Secrets.NONE)
    const starting = startingDataOf(world)
    const start = fault ? [] : await sumUp(world, starting)
    const runOnce = (struck?: Fault): Promise<Run & { hasStruck: boolean }> =>
      run({ setting, server, current, folder }, timeout, struck)

    const first = await withLag(world, fault?.trial.hasLag ?? false, () => runOnce(fault))
    const runs: Played['runs'] = [first]
    const mayRerun = (): boolean => first.hasStruck && ['failed', 'killed'].includes(runs.at(-1)?.end ?? '')
    while (runs.length <= RERUNS && mayRerun()) runs.push(await runOnce())
    const hasStruck = first.hasStruck || fault?.trial.target === undefined
    return { runs, hasStruck, start, end: await sumUp(world, starting), journal: () => world.journal.list() }
  } finally {
    await close(server)
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** The interceptor of the run that is under way. What the starting world and settling do is no step of the tool's. */
interface Current {
  interceptor?: RunInterceptor
}

function open({ serverOptions, redaction }: Setting, current: Current): Promise<Server> {
  const wrapDriver = (driver: Driver): Driver => ({
    ...driver,
    call(target, rpc, request) {
      redaction.remember(request)
      return (current.interceptor?.call(driver) ?? driver.call)(target, rpc, request)
    },
  })
  return startServer({
    ...serverOptions(),
    wrapDriver,
    interceptor: {
      before(call) {
        redaction.rememberValues(secretsIn(call))
        current.interceptor?.before(call)
      },
      after: (...answered) => current.interceptor?.after(...answered),
    },
  })
}

/** A disposable real driver is first rid of what the trial has made. */
async function close(server: Server): Promise<void> {
  const { driver, operations } = server.regions.home
  try {
    if (driver.prepareReset) await operations.run({ isControl: true }, driver.prepareReset)
  } finally {
    await server.close()
  }
}

async function withLag<T>({ operations }: World, hasLag: boolean, work: () => Promise<T>): Promise<T> {
  const { lag } = operations
  if (hasLag) operations.lag ||= parseLag(LOCKSTEP_LAG)
  const result = await work()
  operations.lag = lag
  return result
}

/** Runs the tool once, and then settles the world, as the time does that its user takes to look. */
async function run(
  { setting, server, current, folder }: { setting: Setting; server: Server; current: Current; folder: string },
  timeout: Timeout,
  fault: Fault | undefined,
): Promise<Run & { hasStruck: boolean }> {
  const { tool, redaction, signal } = setting
  const { operations, cluster, blueprint } = server.regions.home
  const stop = new AbortController()
  const kill = (): void => stop.abort('killed')
  const timer = setTimeout(() => stop.abort('hung'), timeout.ms)
  const began = realTime()
  let time = cluster.clock.now()
  const onAnswer = (): void => {
    const isGettingOn = cluster.clock.now() > time && realTime() - began < MOST_PATIENCES * timeout.ms
    if (timeout.isPatience && isGettingOn) timer.refresh()
    time = cluster.clock.now()
  }

  const interceptor = (current.interceptor = new RunInterceptor({ kill, onAnswer }, fault))
  const { address, tlsEnv } = server
  const { status, output } = await tool
    .run({ address, token: blueprint.rootToken, tlsEnv, folder }, AbortSignal.any([stop.signal, signal]))
    .finally(() => clearTimeout(timer))
  const ms = realTime() - began
  current.interceptor = undefined
  signal.throwIfAborted()

  // What a function has left running is cut off, as it would be by the end of a process.
  if (!tool.isProcess) await server.changeAddress()
  await operations.moveClock(() => ({ to: 'settled', frozen: true }))
  const { steps, hasStruck, lastRefused } = interceptor
  const end = (stop.signal.reason as Run['end'] | undefined) ?? (status === 0 ? 'succeeded' : 'failed')
  const redacted = redaction.apply(server.regions.tokenSecrets.redact(output))
  return { end, status: tool.isProcess ? status : undefined, output: redacted, ms, steps, lastRefused, hasStruck }
}
