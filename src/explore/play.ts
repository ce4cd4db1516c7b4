// Plays one trial, or one clean run, in a fresh world.
import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Hazard } from '../domain/hazards/hazard.ts'
import { realTime } from '../runtime/clock.ts'
import { parseLag } from '../world/clock-change.ts'
import type { JournalEntry } from '../world/journal.ts'
import { LOCKSTEP_LAG } from '../world/lockstep.ts'
import type { World } from '../world/world.ts'
import { RunInterceptor, type Fault } from './interceptor.ts'
import type { Summary } from './item.ts'
import type { Step } from './plan.ts'
import { sumUp } from './summary.ts'
import type { Tool } from './tool.ts'
import type { TrialServer, Worlds } from './worlds.ts'

const RERUNS = 2
/** However well a run gets on, it has no more than so many times its patience. */
const MOST_PATIENCES = 20

/** What the trials of one exploration have in common. */
export interface Setting {
  tool: Tool
  worlds: Worlds
  /** Holds each trial's folder. */
  folder: string
  keepsJournal: boolean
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
  hasStruck: boolean
}

export interface Played {
  runs: [Run, ...Run[]]
  hasStruck: boolean
  /** The world before the first run, for a run with no fault, and after the last. */
  start: Summary
  end: Summary
  hazards: Hazard[]
  journal: JournalEntry[]
}

export function play(setting: Setting, timeout: Timeout, fault?: Fault): Promise<Played> {
  return setting.worlds.lend(async (lent) => {
    const world = lent.server.regions.home
    const start = fault ? [] : await sumUp(world)
    const folder = mkdtempSync(join(setting.folder, 'trial-'))
    const runOnce = (struck?: Fault): Promise<Run> => run(setting, lent, { folder, timeout, fault: struck })

    const first = await withLag(world, fault?.trial.hasLag ?? false, () => runOnce(fault))
    const runs: Played['runs'] = [first]
    const mayRerun = (): boolean => first.hasStruck && ['failed', 'killed'].includes(runs.at(-1)?.end ?? '')
    while (runs.length <= RERUNS && mayRerun()) {
      await outlastTimeInNames(runs.at(-1)?.steps ?? [])
      runs.push(await runOnce())
    }
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    const hasStruck = first.hasStruck || fault?.trial.target === undefined
    const journal = setting.keepsJournal ? world.journal.list() : []
    return {
      runs,
      hasStruck,
      start,
      end: await sumUp(world),
      hazards: world.cluster.store.hazards.all(),
      journal,
    }
  })
}

/** A user's rerun comes in a later second, and so does not make up the same name from the time again. */
async function outlastTimeInNames(steps: readonly Step[]): Promise<void> {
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

/** Runs the tool once, and then settles the world, as the time does that its user takes to look. */
async function run(
  { tool, worlds, signal }: Setting,
  lent: TrialServer,
  { folder, timeout, fault }: { folder: string; timeout: Timeout; fault: Fault | undefined },
): Promise<Run> {
  signal.throwIfAborted()
  const { server } = lent
  const { operations, cluster, blueprint, lockstep } = server.regions.home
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

  const interceptor = (lent.interceptor = new RunInterceptor({ kill, onAnswer }, fault))
  const { address, tlsEnv } = server
  const { status, output } = await tool
    .run({ address, token: blueprint.rootToken, tlsEnv, folder }, AbortSignal.any([stop.signal, signal]))
    .finally(() => clearTimeout(timer))
  const ms = realTime() - began
  lent.interceptor = undefined
  signal.throwIfAborted()

  // What a function has left running is cut off, as it would be by the end of a process.
  if (!tool.isProcess) await server.changeAddress()
  await operations.moveClock(() => ({ to: 'settled', frozen: true }))
  lockstep?.reset()
  const { steps, hasStruck, lastRefused } = interceptor
  const end = (stop.signal.reason as Run['end'] | undefined) ?? (status === 0 ? 'succeeded' : 'failed')
  const redacted = worlds.redact(output)
  return { end, status: tool.isProcess ? status : undefined, output: redacted, ms, steps, lastRefused, hasStruck }
}
