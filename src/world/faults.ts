import { setImmediate as nextTurn } from 'node:timers/promises'
import { CsiError, type FingerprintRpc, type Rpc } from '../domain/plugins/grpc.ts'
import { noSuch, tooMany } from '../domain/refusals/control.ts'
import { matchesGlob } from '../lang/glob.ts'
import { LIMITS } from '../lang/limits.ts'
import type { Json } from '../lang/shape/shape.ts'
import { NEVER_FAULTED, type FaultSpec } from './fault-spec.ts'
import { isUnderTest } from './journal.ts'

const DEFAULT_TEXT = 'injected fault'

/** `skip` and `times` count down. */
export type Fault = FaultSpec & { id: string; struck: number }

/** The faults that strike one call or request: each one's wait, and then the failure, if one of them has any. */
export type FaultEffect = readonly Fault[]

/** A call or request that is waiting out an effect. */
interface Sleeper {
  /** Less those that were removed meanwhile. */
  faults: FaultEffect
  /** The fault whose delay is running. */
  current?: Fault
  wake?: () => void
}

/** A world's injected faults. Of those that match, the oldest strikes, and standing delays add to it. */
export class Faults {
  #faults = new Map<string, Fault>()
  readonly #sleepers = new Set<Sleeper>()
  #added = 0
  #skipsDelays = 0

  list(): Fault[] {
    return [...this.#faults.values()]
  }

  add(spec: FaultSpec): Fault {
    if (this.#faults.size >= LIMITS.controls) throw tooMany('faults', LIMITS.controls)
    const fault = { id: `fault-${++this.#added}`, ...spec, struck: 0 }
    this.#faults.set(fault.id, fault)
    return fault
  }

  /** One that has struck for the last time can still be removed while its delay runs. */
  remove(id: string): void {
    const wasDelaying = this.#spareSleepers((fault) => fault.id === id)
    if (!this.#faults.delete(id) && !wasDelaying) throw noSuch('fault', id, [...this.#faults.keys()])
  }

  clear(): void {
    this.#spareSleepers(() => true)
    this.#faults.clear()
  }

  /** As new: IDs start again too, so that a run after a reset repeats the first. Gives a function that undoes this. */
  reset(): () => void {
    const [faults, added] = [this.#faults, this.#added]
    this.#faults = new Map()
    this.#added = 0
    return () => {
      this.#faults = faults
      this.#added = added
    }
  }

  strikeCall(plugin: string, rpc: Rpc | FingerprintRpc, volume?: string): FaultEffect | undefined {
    if (this.#faults.size === 0) return undefined
    const covers = (pattern?: string): boolean =>
      pattern === undefined || (volume !== undefined && matchesGlob(pattern, volume))
    return this.#strike((fault) => fault.rpc === rpc && (fault.plugin ?? plugin) === plugin && covers(fault.volume))
  }

  /** A control is struck only by a pattern that names /_mock, and not by a bare `*`. */
  strikeRoute(method: string, path: string): FaultEffect | undefined {
    if (this.#faults.size === 0 || NEVER_FAULTED.test(path)) return undefined
    const covers = (pattern: string): boolean =>
      (isUnderTest(path) || pattern.startsWith('/_mock')) && matchesGlob(pattern, path)
    return this.#strike(
      (fault) => fault.path !== undefined && (fault.method ?? method) === method && covers(fault.path),
    )
  }

  /** Waits out the delays, and gives the fault that then fails the call or request, if there is one. */
  async undergo(effect: FaultEffect): Promise<Fault | undefined> {
    const sleeper: Sleeper = { faults: effect }
    this.#sleepers.add(sleeper)
    for (const fault of effect) {
      if (fault.delayMs && sleeper.faults.includes(fault) && !this.#skipsDelays) await sleep(sleeper, fault)
    }
    this.#sleepers.delete(sleeper)
    return sleeper.faults.find((fault) => !isOnlyDelay(fault))
  }

  /** Cuts every delay short until `work` is done. It starts once those who were waiting have gone on their way. */
  async skipDelays<T>(work: () => Promise<T>): Promise<T> {
    this.#skipsDelays++
    try {
      for (const sleeper of this.#sleepers) sleeper.wake?.()
      if (this.#sleepers.size > 0) await nextTurn()
      return await work()
    } finally {
      this.#skipsDelays--
    }
  }

  #spareSleepers(isRemoved: (fault: Fault) => boolean): boolean {
    const spared = [...this.#sleepers].filter(({ faults }) => faults.some(isRemoved))
    for (const sleeper of spared) {
      sleeper.faults = sleeper.faults.filter((fault) => !isRemoved(fault))
      if (sleeper.current && isRemoved(sleeper.current)) sleeper.wake?.()
    }
    return spared.length > 0
  }

  #strike(matches: (fault: Fault) => boolean): FaultEffect | undefined {
    const matching = this.list().filter(matches)
    const ready = matching.filter(({ skip }) => !skip)
    // Each counts every match, even one that another strikes, so that `skip: 2` always means the third.
    for (const fault of matching) if (fault.skip) fault.skip--
    if (ready.length === 0) return undefined

    const oldest = ready.find((fault) => !isStandingDelay(fault))
    if (oldest?.times !== undefined && --oldest.times === 0) this.#faults.delete(oldest.id)
    const striking = ready.filter((fault) => fault === oldest || isStandingDelay(fault))
    for (const fault of striking) fault.struck++
    return striking
  }
}

function sleep(sleeper: Sleeper, fault: Fault): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, fault.delayMs)
    sleeper.current = fault
    sleeper.wake = () => {
      clearTimeout(timer)
      // In a callback of its own, as after the timer, so that no two operations go on at once.
      setImmediate(resolve)
    }
  })
}

function isOnlyDelay({ delayMs, code, message, takesEffect, status, headers, body, drop }: Fault): boolean {
  const failures = [code, message, status, headers, body, drop]
  return delayMs !== undefined && !takesEffect && failures.every((failure) => failure === undefined)
}

/** A delay without `times` never ends, so it would hide every later fault if it took a turn like the others. */
function isStandingDelay(fault: Fault): boolean {
  return isOnlyDelay(fault) && fault.times === undefined
}

function hintOf({ id }: Fault, effect: string): string {
  return `The injected fault ${id} ${effect}. DELETE /_mock/faults/${id} removes it.`
}

export function callErrorOf(fault: Fault): CsiError {
  const effect = fault.takesEffect ? 'failed this call after it had done its work' : 'failed this call'
  return new CsiError(fault.code ?? 'UNAVAILABLE', fault.message ?? DEFAULT_TEXT, hintOf(fault, effect))
}

export function replyOf(fault: Fault): { status: number; body: Json; hint: string } {
  return { status: fault.status ?? 500, body: fault.body ?? DEFAULT_TEXT, hint: hintOf(fault, 'gave this reply') }
}

/** All that a fault does, its defaults included. */
export function effectInWords(fault: Fault): string {
  const wait = fault.delayMs ? [`waits ${fault.delayMs} ms`] : []
  if (isOnlyDelay(fault)) return wait[0] ?? 'does nothing'
  return [...wait, ...(fault.takesEffect ? ['takes effect'] : []), failureInWords(fault)].join(', then ')
}

function failureInWords(fault: Fault): string {
  if (fault.drop) return `drops the connection ${fault.drop} the request takes effect`
  if (fault.rpc) return `fails with ${callErrorOf(fault).code}${fault.message ? `: ${fault.message}` : ''}`
  return `answers ${replyOf(fault).status}${typeof fault.body === 'string' ? `: ${fault.body.slice(0, 200)}` : ''}`
}
