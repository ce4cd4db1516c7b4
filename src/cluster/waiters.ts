import type { Ledger } from '../store/ledger.ts'

type Waiting = 'allocations' | 'evaluations'

const KINDS_THAT_MAKE_ROOM = ['volume', 'plugin', 'node', 'allocation'] as const

/** Spares work that waits for room a new attempt, until something has changed that could let it succeed. */
export class Waiters {
  readonly #triedInVain = new Set<Waiting>()

  constructor(ledger: Ledger) {
    ledger.observe((notice) => {
      const makesRoom =
        notice === 'everything' || notice.changes.some(({ kind }) => KINDS_THAT_MAKE_ROOM.some((k) => k === kind))
      if (makesRoom) this.#triedInVain.clear()
    })
  }

  attempt(what: Waiting, attempt: () => boolean): boolean {
    if (this.#triedInVain.has(what)) return false
    const madeProgress = attempt()
    if (!madeProgress) this.#triedInVain.add(what)
    return madeProgress
  }
}
