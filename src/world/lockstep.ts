// Moves a frozen clock to the next due time whenever the program under test waits, and at no other time.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expiriesBeside, postponeExpiries } from '../cluster/variables/expiry.ts'
import type { Operations } from '../cluster/work/operations.ts'
import { workDueBy } from '../cluster/work/steps.ts'
import { Refusal } from '../domain/refusal.ts'
import { workKey } from '../domain/work.ts'
import { RETAINED } from '../lang/limits.ts'

export const LOCKSTEP_LAG = '1s'

/** How far waiting alone takes the clock past the last write. Recurring work would otherwise run it on for ever. */
const HORIZON_MS = 3_600_000

/**
 * A program may keep a stream or a blocking read open while it acts on what it has just heard. So before such a
 * watcher takes the clock to a distant deadline, the program gets some real time in which to act.
 */
const DISTANT_MS = 60_000
const TIME_TO_ACT_MS = 500

/** One request, from its arrival to its answer. */
export interface TrackedRequest {
  readonly request: string
  /** Whether it repeats a request, and would have got the same answer. */
  readonly isWait: boolean
  readonly revision: number
  /** The variable whose lock it may be waiting for. */
  readonly lockPath: string | undefined
}

/** How a request was last answered, at the present time. */
interface LastAnswer {
  answer: string
  /** The store's, for as long as a repeat is sure to get that answer again. */
  revision: number
  /** Writes came between the last two answers, and made no difference to them. */
  isUnaffected: boolean
}

export class Lockstep {
  readonly #operations: Operations
  readonly #onError: (error: unknown) => void
  /** Emptied by each move, so that a loop of several requests sees every state with each of them. */
  readonly #answers = new Map<string, LastAnswer>()
  readonly #watchers = new Set<TrackedRequest>()
  #time = NaN
  #lastWriteTime = NaN
  #moving: Promise<void> | undefined
  #timeToAct: NodeJS.Timeout | undefined
  #isClosed = false

  constructor(operations: Operations, onError: (error: unknown) => void) {
    this.#operations = operations
    this.#onError = onError
  }

  /** Pending while the clock is being moved. Requests wait for it, so that their pace has no bearing on what they see. */
  get moving(): Promise<void> | undefined {
    return this.#moving
  }

  /** `request` is the same text for each repeat. If it is a wait, the clock has moved by the time that this resolves. */
  async begin(request: string, lockPath?: string): Promise<TrackedRequest> {
    while (this.#moving) await this.#moving
    this.#followClock()
    const last = this.#answers.get(request)
    const isWait = last !== undefined && (last.isUnaffected || last.revision === this.#revision)
    if (isWait) await this.#whileMoving(async () => void (await this.#move(HORIZON_MS, [lockPath])))
    return { request, isWait, revision: this.#revision, lockPath }
  }

  /** `mayWrite` is false for a read and for a refused request. Says whether the request has changed anything. */
  end({ request, revision }: TrackedRequest, answer: string, mayWrite: boolean): boolean {
    this.#followClock()
    const hasWritten = mayWrite && revision !== this.#revision
    if (hasWritten) this.#lastWriteTime = this.#time
    const isUnaffected = this.#answers.get(request)?.answer === answer
    if (this.#answers.size >= RETAINED.entries) this.#answers.clear()
    this.#answers.set(request, { answer, isUnaffected, revision: hasWritten ? revision : this.#revision })
    this.restartTimeToAct()
    return hasWritten
  }

  /** For a blocking read that has nothing to tell, and for a stream. Gives a function to call once it has ended. */
  addWatcher(tracked: TrackedRequest): () => void {
    this.#watchers.add(tracked)
    this.moveForWatchers()
    return () => void this.#watchers.delete(tracked)
  }

  /** To be called whenever the program is told something. */
  restartTimeToAct(): void {
    clearTimeout(this.#timeToAct)
    this.#timeToAct = setTimeout(() => {
      this.#timeToAct = undefined
      this.moveForWatchers()
    }, TIME_TO_ACT_MS).unref()
  }

  /** Plays on for as long as any watcher is left. To be called after whatever may have made new work. */
  moveForWatchers(): void {
    if (this.#watchers.size === 0 || this.#moving) return
    const lockPaths = (): TrackedRequest['lockPath'][] => [...this.#watchers].map(({ lockPath }) => lockPath)
    void this.#whileMoving(async () => {
      // Reads that were woken leave, and streams send their events, in the turn between two moves.
      do await nextTurn()
      while (this.#watchers.size > 0 && (await this.#move(this.#timeToAct ? DISTANT_MS : HORIZON_MS, lockPaths())))
    })
  }

  reset(): void {
    this.#time = NaN
  }

  close(): void {
    this.#isClosed = true
    clearTimeout(this.#timeToAct)
  }

  get #revision(): number {
    return this.#operations.view.store.ledger.tracker.now
  }

  /** A move by a control starts the hour afresh. */
  #followClock(): void {
    const now = this.#operations.view.clock.now()
    if (now === this.#time) return
    this.#answers.clear()
    this.#time = this.#lastWriteTime = now
  }

  #whileMoving(moves: () => Promise<void>): Promise<void> {
    return (this.#moving = moves()
      // A reset or a close refuses the move that is under way.
      .catch((error: unknown) => void (error instanceof Refusal || this.#onError(error)))
      .finally(() => {
        this.#moving = undefined
      }))
  }

  /**
   * Says whether there was work to move to, no further away than `mostMs`. A lock's holder renews it in real time, and
   * could never keep up. So a lock ages only while someone waits for it.
   */
  async #move(mostMs: number, lockPaths: readonly TrackedRequest['lockPath'][]): Promise<boolean> {
    const operations = this.#operations
    while (operations.hold) await operations.hold
    if (this.#isClosed || !operations.view.clock.frozen) return false
    this.#followClock()
    const { store } = operations.view
    const expiries = expiriesBeside(store, lockPaths)
    const spared = new Set(expiries.map(workKey))
    const next = workDueBy(store, Number.MAX_VALUE, spared.size + 1).find((work) => !spared.has(workKey(work)))
    const to = next?.dueAt ?? Infinity
    if (to <= this.#time || to > Math.min(this.#time + mostMs, this.#lastWriteTime + HORIZON_MS)) return false
    if (spared.size > 0) await operations.run({}, (cluster) => postponeExpiries(cluster, expiries, to - this.#time))
    await operations.moveClock(() => ({ to: 'next', frozen: true }))
    this.#answers.clear()
    this.#time = operations.view.clock.now()
    return true
  }
}
