import { setImmediate as nextTurn } from 'node:timers/promises'
import { CsiError, type FingerprintRpc, type Rpc } from '../domain/plugins/grpc.ts'
import { noSuch, tooMany } from '../domain/refusals/control.ts'
import { matchesGlob } from '../lang/glob.ts'
import { LIMITS } from '../lang/limits.ts'
import type { Json } from '../lang/shape/shape.ts'
import { WAYS_OUT, type FaultSpec } from './fault-spec.ts'
import { isUnderTest } from './journal.ts'

const DEFAULT_TEXT = 'injected fault'

/** `times` counts down. */
export type Fault = FaultSpec & { id: string }

/** What befalls one call or request: a wait, and then the failure, if there is one. */
export interface Strike {
  delayMs: number
  failure?: Fault
}

/** A world's injected faults. Of those that match, the oldest strikes, and standing delays add to it. */
export class Faults {
  readonly #faults = new Map<string, Fault>()
  readonly #sleepers = new Set<() => void>()
  #added = 0
  #isHurrying = false

  list(): Fault[] {
    return [...this.#faults.values()]
  }

  add(spec: FaultSpec): Fault {
    if (this.#faults.size >= LIMITS.faults) throw tooMany('faults', LIMITS.faults)
    const fault = { id: `fault-${++this.#added}`, ...spec }
    this.#faults.set(fault.id, fault)
    return fault
  }

  remove(id: string): void {
    if (!this.#faults.delete(id)) throw noSuch('fault', id, [...this.#faults.keys()])
  }

  clear(): void {
    this.#faults.clear()
  }

  /** As new: IDs start again too, so that a run after a reset repeats the first. */
  reset(): void {
    this.clear()
    this.#added = 0
  }

  strikeCall(plugin: string, rpc: Rpc | FingerprintRpc): Strike | undefined {
    return this.#strike((fault) => fault.rpc === rpc && (fault.plugin ?? plugin) === plugin)
  }

  /** A control is struck only by a pattern that names /_mock, and not by a bare `*`. */
  strikeRoute(method: string, path: string): Strike | undefined {
    if (this.#faults.size === 0 || WAYS_OUT.test(path)) return undefined
    const covers = (pattern: string): boolean =>
      (isUnderTest(path) || pattern.startsWith('/_mock')) && matchesGlob(pattern, path)
    return this.#strike(
      (fault) => fault.path !== undefined && (fault.method ?? method) === method && covers(fault.path),
    )
  }

  async delay({ delayMs }: Strike): Promise<void> {
    if (!delayMs || this.#isHurrying) return
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer)
        this.#sleepers.delete(wake)
        resolve()
      }
      const timer = setTimeout(wake, delayMs)
      this.#sleepers.add(wake)
    })
  }

  /**
   * Cuts every delay short, and resolves when the work that was waiting is done. Operations wait for nothing else,
   * so afterwards none is under way, and the store can be replaced or closed.
   */
  async hurry(): Promise<void> {
    if (this.#sleepers.size === 0) return
    this.#isHurrying = true
    for (const wake of this.#sleepers) wake()
    await nextTurn()
    this.#isHurrying = false
  }

  #strike(matches: (fault: Fault) => boolean): Strike | undefined {
    const matching = this.list().filter(matches)
    if (matching.length === 0) return undefined
    const oldest = matching.find((fault) => !isStandingDelay(fault))
    if (oldest?.times !== undefined && --oldest.times === 0) this.#faults.delete(oldest.id)
    const striking = matching.filter((fault) => fault === oldest || isStandingDelay(fault))
    return {
      delayMs: striking.reduce((sum, { delayMs = 0 }) => sum + delayMs, 0),
      failure: striking.find((fault) => !isOnlyDelay(fault)),
    }
  }
}

function isOnlyDelay({ delayMs, code, message, status, body, drop }: Fault): boolean {
  return delayMs !== undefined && [code, message, status, body, drop].every((effect) => effect === undefined)
}

/** It never ends, so it would hide every later fault if it took a turn like the others. */
function isStandingDelay(fault: Fault): boolean {
  return isOnlyDelay(fault) && fault.times === undefined
}

function hintOf({ id }: Fault, effect: string): string {
  return `The injected fault ${id} ${effect}. DELETE /_mock/faults/${id} removes it.`
}

export function callErrorOf(fault: Fault): CsiError {
  return new CsiError(fault.code ?? 'UNAVAILABLE', fault.message ?? DEFAULT_TEXT, hintOf(fault, 'failed this call'))
}

export function replyOf(fault: Fault): { status: number; body: Json; hint: string } {
  return { status: fault.status ?? 500, body: fault.body ?? DEFAULT_TEXT, hint: hintOf(fault, 'gave this reply') }
}
