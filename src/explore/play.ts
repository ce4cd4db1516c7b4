// Plays one trial, or one clean run, in a fresh world.
import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Hazard } from '../domain/hazards/hazard.ts'
import { realTime } from '../runtime/clock.ts'
import { parseLag } from '../world/clock-change.ts'
import type { JournalEntry } from '../world/journal.ts'
import { LOCKSTEP_LAG } from '../world/lockstep.ts'
import type { World } from '../world/world.ts'
import { RunInterceptor, type Fault } from './interceptor.ts'
import type { Summary } from './item.ts'
import type { Step } from './plan.ts'
import { summarize } from './summary.ts'
import type { Tool } from './tool.ts'
import type { TrialServer, ServerPool } from './server-pool.ts'

const RERUNS = 2
/** However well a run gets on, it has no more than so many times its timeout. */
const MOST_TIMEOUTS = 20
/** Turns of the event loop. A request that has been sent needs a few to be accepted, read and noted. */
const QUIET_TURNS = 8
const MOST_DRAINING_TURNS = 1000

/** What the trials of one exploration have in common. */
export interface TrialContext {
  tool: Tool
  servers: ServerPool
  /** Holds each trial's folder. */
  folder: string
  keepsJournal: boolean
  signal: AbortSignal
}

export interface Timeout {
  ms: number
  /** The time starts afresh whenever the tool's waiting moves the clock, since a slow poller then needs long. */
  restartsOnProgress: boolean
}

export interface Run {
  end: 'succeeded' | 'failed' | 'killed' | 'hung'
  /** Of a command that ended by itself. */
  status: number | undefined
  output: string
  ms: number
  /** The longest time between two answers, which for a tool that polls is how long it sleeps. */
  longestPauseMs: number
  steps: Step[]
  lastRefusal: string | undefined
  hasStruck: boolean
}

export interface TrialRecord {
  runs: [Run, ...Run[]]
  hasStruck: boolean
  /** The world before the first run, for a run with no fault, and after the last. */
  start: Summary
  end: Summary
  hazards: Hazard[]
  journal: JournalEntry[]
}

export function play(context: TrialContext, timeout: Timeout, fault?: Fault): Promise<TrialRecord> {
  return context.servers.use(async (trialServer) => {
    const world = trialServer.server.regions.home
    const given = world.cluster.store.contents.all()
    const start = fault ? [] : await summarize(world, given)
    const folder = mkdtempSync(join(context.folder, 'trial-'))
    const runOnce = (struck?: Fault): Promise<Run> => run(context, trialServer, { folder, timeout, fault: struck })

    const first = await withLag(world, fault?.trial.hasLag ?? false, () => runOnce(fault))
    const runs: TrialRecord['runs'] = [first]
    const mayRerun = (): boolean => first.hasStruck && ['failed', 'killed'].includes(runs.at(-1)?.end ?? '')
    while (runs.length <= RERUNS && mayRerun()) {
      await awaitNextSecondIfNamedByTime(runs.at(-1)?.steps ?? [])
      runs.push(await runOnce())
    }
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    const hasStruck = first.hasStruck || fault?.trial.target === undefined
    const journal = context.keepsJournal ? world.journal.list() : []
    return {
      runs,
      hasStruck,
      start,
      end: await summarize(world, given),
      hazards: world.cluster.store.hazards.all(),
      journal,
    }
  })
}

/** A user's rerun comes in a later second, and so does not make up the same name from the time again. */
async function awaitNextSecondIfNamedByTime(steps: readonly Step[]): Promise<void> {
  const now = new Date(realTime())
  const [minute, second] = now.toTimeString().slice(3, 8).split(':')
  const thisSecond = new RegExp(`(${Math.floor(now.getTime() / 1000)}|${minute}[-_:.]?${second})(?![\\da-f])`)
  if (steps.some(({ type, text }) => type === 'write' && thisSecond.test(text)))
    await sleep(1001 - now.getMilliseconds())
}

async function withLag<T>({ operations }: World, hasLag: boolean, work: () => Promise<T>): Promise<T> {
  const { lag } = operations
  if (hasLag) operations.lag ||= parseLag(LOCKSTEP_LAG)
  const result = await work()
  operations.lag = lag
  return result
}

/** Runs the tool once, and then settles the world, as it would while its user reads the output. */
async function run(
  { tool, servers, signal }: TrialContext,
  trialServer: TrialServer,
  { folder, timeout, fault }: { folder: string; timeout: Timeout; fault: Fault | undefined },
): Promise<Run> {
  signal.throwIfAborted()
  const { server } = trialServer
  const { operations, cluster, blueprint, lockstep } = server.regions.home
  const stop = new AbortController()
  const kill = (): void => stop.abort('killed')
  const timer = setTimeout(() => stop.abort('hung'), timeout.ms)
  const began = realTime()
  let time = cluster.clock.now()
  let answeredAt: number | undefined
  let longestPauseMs = 0
  const onAnswer = (): void => {
    longestPauseMs = Math.max(longestPauseMs, realTime() - (answeredAt ?? Infinity))
    answeredAt = realTime()
    const hasProgressed = cluster.clock.now() > time && realTime() - began < MOST_TIMEOUTS * timeout.ms
    if (timeout.restartsOnProgress && hasProgressed) timer.refresh()
    time = cluster.clock.now()
  }

  const interceptor = (trialServer.interceptor = new RunInterceptor({ kill, onAnswer }, fault))
  const { address, tlsEnv } = server
  const { status, output } = await tool
    .run({ address, token: blueprint.rootToken, tlsEnv, folder }, AbortSignal.any([stop.signal, signal]))
    .finally(() => clearTimeout(timer))
  const ms = realTime() - began
  const end = (stop.signal.reason as Run['end'] | undefined) ?? (status === 0 ? 'succeeded' : 'failed')
  await drainRequests(interceptor)
  trialServer.interceptor = undefined
  signal.throwIfAborted()

  // What a function has left running is cut off, as it would be by the end of a process.
  if (!tool.isProcess) await server.changeAddress()
  await operations.moveClock(() => ({ to: 'settled', frozen: true }))
  lockstep?.reset()
  const { steps, hasStruck, lastRefusal } = interceptor
  const exit = { end, status: tool.isProcess ? status : undefined, output: servers.redact(output) }
  return { ...exit, ms, longestPauseMs, steps, lastRefusal, hasStruck }
}

/** Requests that a tool sent in parallel just before it ended all take effect, and not as many as chance has it. */
async function drainRequests({ steps }: RunInterceptor): Promise<void> {
  for (let turn = 0, quiet = 0; quiet < QUIET_TURNS && turn < MOST_DRAINING_TURNS; turn++) {
    const { length } = steps
    await nextTurn()
    quiet = steps.length === length ? quiet + 1 : 0
  }
}
