import { setImmediate as nextTurn } from 'node:timers/promises'
import { CsiError, type FingerprintRpc, type Rpc } from '../domain/grpc.ts'
import type { Refusal } from '../domain/refusal.ts'
import { injectedFault, noSuch, tooMany } from '../domain/refusals/control.ts'
import { matchesGlob } from '../lang/glob.ts'
import { LIMITS } from '../lang/limits.ts'
import { WAYS_OUT, type FaultSpec } from './fault-spec.ts'
import { isUnderTest } from './journal.ts'

/** `times` counts down. */
export type Fault = FaultSpec & { id: string }

/** A world's injected faults. Of those that match, the oldest strikes. */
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

  strikeCall(plugin: string, rpc: Rpc | FingerprintRpc): Fault | undefined {
    return this.#strike((fault) => fault.rpc === rpc && (fault.plugin ?? plugin) === plugin)
  }

  /** A control is struck only by a pattern that names /_mock, and not by a bare `*`. */
  strikeRoute(method: string, path: string): Fault | undefined {
    if (this.#faults.size === 0 || WAYS_OUT.test(path)) return undefined
    const covers = (pattern: string): boolean =>
      (isUnderTest(path) || pattern.startsWith('/_mock')) && matchesGlob(pattern, path)
    return this.#strike(
      (fault) => fault.path !== undefined && (fault.method ?? method) === method && covers(fault.path),
    )
  }

  async delay({ delayMs }: Fault): Promise<void> {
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

  #strike(matches: (fault: Fault) => boolean): Fault | undefined {
    const fault = this.list().find(matches)
    if (fault?.times !== undefined && --fault.times === 0) this.#faults.delete(fault.id)
    return fault
  }
}

/** How a fault fails its CSI call; nothing if it is only a delay. */
export function callErrorOf({ id, code, message, delayMs }: Fault): CsiError | undefined {
  if (code === undefined && message === undefined && delayMs !== undefined) return undefined
  const hint = `The injected fault ${id} failed this call. DELETE /_mock/faults/${id} removes it.`
  return new CsiError(code ?? 'UNAVAILABLE', message ?? 'injected fault', hint)
}

/** How a fault answers its request; nothing if it is only a delay or a drop. */
export function replyOf({ id, status, body, delayMs, drop }: Fault): Refusal | undefined {
  if (status === undefined && body === undefined && (delayMs !== undefined || drop)) return undefined
  return injectedFault(id, status ?? 500, body ?? 'injected fault')
}
