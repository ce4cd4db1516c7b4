// The one way in: for requests, controls, scenarios, timers and recovery. operation.ts has how each one runs.
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '../../domain/refusal.ts'
import { moveEnded } from '../../domain/refusals/clock.ts'
import { regionClosed } from '../../domain/refusals/control.ts'
import { stillBusy } from '../../domain/refusals/remote-plugins.ts'
import { workKey } from '../../domain/work.ts'
import type { Driver, Unanswered } from '../../driver/driver.ts'
import { Locks } from '../../runtime/locks.ts'
import type { Cluster, ClusterState } from '../cluster.ts'
import { playForward, type ClockMove } from './clock-move.ts'
import { Operation, type OperationOptions, type SharedState } from './operation.ts'
import { nextDueTime, recoverWork } from './steps.ts'

export interface RunOptions extends Pick<OperationOptions, 'onCall' | 'isControl'> {
  /** A read waits for `holdOfReads`, and not for `hold`. */
  isRead?: boolean
}

type Action<T> = (cluster: Cluster) => T | Promise<T>

export interface ExclusiveOptions {
  afterwards?: (hasSucceeded: boolean) => void
  /** Once this signal has aborted, the exclusive operation is refused if another still waits for a real driver. */
  patience?: AbortSignal
}

const RECOVERY_PAUSE_MS = { first: 50, longest: 1000 }
const PATIENCE_POLL_MS = 50
/** Cannot clash with a volume's lock, whose key always has a namespace. */
const CLOCK_LOCK = ['']

function refuse(): never {
  throw new Error('this needs an operation, and a read has none')
}

const OUTSIDE_AN_OPERATION: Omit<Cluster, keyof ClusterState> = {
  driver: { launch: refuse, shutDown: refuse, call: refuse },
  locks: { holding: refuse },
  spawn: refuse,
  backgroundWork: refuse,
  skipLag: refuse,
  lag: 0,
  worldLag: 0,
}

export class Operations {
  /** The cluster for reads, which are no operations. */
  readonly view: Cluster
  readonly #shared: SharedState
  readonly #onError: (error: unknown) => void
  readonly #onCall: RunOptions['onCall']
  #running = 0
  #onIdle: (() => void) | undefined
  #exclusive: Promise<void> | undefined
  #isClosed = false
  #isExclusiveRunning = false
  /** A move of the clock ends when this has changed since the move was asked for. */
  #moveGeneration = 0
  #lastCommit: { time: number } | undefined
  #alarm: { at: number; cancel(): void } | undefined
  #recovery: NodeJS.Timeout | undefined
  #recoveryPause = RECOVERY_PAUSE_MS.first

  /** `onError` hears of a failure that no caller does, and `onCall` of such a CSI call. */
  constructor(state: ClusterState, driver: Driver, onError: (error: unknown) => void, onCall?: RunOptions['onCall']) {
    this.#onError = onError
    this.#onCall = onCall
    this.view = { ...state, ...OUTSIDE_AN_OPERATION }
    this.#shared = {
      state,
      driver,
      locks: new Locks(),
      inFlight: new Set(),
      lag: 0,
      onCommit: () => {
        this.#lastCommit = { time: state.clock.now() }
        this.#setAlarm(this.nextDueTime)
      },
      onFailure: (error, isUnseen) => {
        if (isUnseen) onError(error)
        this.#recoverSoon()
      },
    }
  }

  /** In milliseconds. */
  get lag(): number {
    return this.#shared.lag
  }

  set lag(lag: number) {
    this.#shared.lag = lag
    this.#shared.turn?.readLag()
  }

  /** Stands for the operation whose turn it is, as while a commit is being announced. */
  get current(): object | undefined {
    return this.#shared.turn
  }

  /** Pending while an exclusive operation runs. Meanwhile the store may hold what is not yet committed. */
  get exclusiveWork(): Promise<void> | undefined {
    return this.#isExclusiveRunning ? this.#exclusive : undefined
  }

  /** Pending while new operations are held back, which begins when an exclusive one starts to wait for its turn. */
  get hold(): Promise<void> | undefined {
    return this.#exclusive
  }

  /** While a real driver keeps an exclusive operation waiting, reads go on. */
  get holdOfReads(): Promise<void> | undefined {
    return this.#exclusive && this.#unanswered.length > 0 ? this.exclusiveWork : this.#exclusive
  }

  get nextDueTime(): number | undefined {
    const time = nextDueTime(this.#shared.state.store)
    return time === Infinity ? undefined : time
  }

  /** Does the work and all that it causes, and commits. It waits for its own CSI calls, and for nobody else's. */
  run<T>(options: RunOptions, work: Action<T>): Promise<T> {
    const perform = (): Promise<T> => new Operation(this.#shared, { onCall: this.#onCall, ...options }).perform(work)
    return this.#admit(perform, options.isRead)
  }

  /** Holds back new operations, awaits those in flight, and runs alone. All of its writes are kept, or none. */
  exclusively<T>(work: Action<T>, { afterwards, patience }: ExclusiveOptions = {}): Promise<T> {
    const options = { isControl: true, isAtomic: true, onCall: this.#onCall }
    return this.#alone(async () => {
      let hasSucceeded = false
      try {
        const result = await new Operation(this.#shared, options).perform(work)
        hasSucceeded = true
        return result
      } finally {
        afterwards?.(hasSucceeded)
      }
    }, patience)
  }

  /** For an operation that has opened or replaced the store: picks up the work that was under way in it. */
  recover(cluster: Cluster): Promise<void> {
    recoverWork(cluster, (work) => this.#shared.inFlight.has(workKey(work)))
    return cluster.backgroundWork()
  }

  /** Does each piece of due work at its own time. `plan` is asked when the moves before this one are over. */
  moveClock(plan: () => ClockMove): Promise<void> {
    const generation = this.#moveGeneration
    const move = (): Promise<void> => {
      const operation = new Operation(this.#shared, { onCall: this.#onCall })
      return operation.perform(() => this.#move(operation, plan(), () => generation !== this.#moveGeneration))
    }
    return this.betweenMoves(() => this.#admit(move))
  }

  /** Runs once the moves of the clock that have been asked for are over, and holds back later ones. */
  async betweenMoves<T>(work: () => Promise<T>, patience?: AbortSignal): Promise<T> {
    const { locks } = this.#shared
    // A lock's queue cannot be left, so the part of the wait that may be refused comes first.
    if (patience)
      await this.#waitFor(
        locks.holding(CLOCK_LOCK, () => {}),
        patience,
      )
    return locks.holding(CLOCK_LOCK, work)
  }

  /** Makes the move that is under way, and those that wait for it, stop and fail. */
  endMoves(): void {
    this.#moveGeneration++
  }

  /** `last` runs when no operation is left, and none starts afterwards. */
  close(last: () => Promise<void>): Promise<void> {
    this.endMoves()
    const close = (): Promise<void> => {
      this.#isClosed = true
      clearTimeout(this.#recovery)
      this.#setAlarm(undefined)
      return last()
    }
    return this.betweenMoves(() => this.#alone(close))
  }

  async #move(operation: Operation, move: ClockMove, isEnded: () => boolean): Promise<void> {
    const { cluster } = operation
    const { clock } = cluster
    const { to, frozen, lag = this.lag } = move
    if (isEnded()) throw moveEnded(clock.now())
    const turnTo = (time: number, isFrozen: boolean): void => {
      this.#setAlarm(undefined)
      clock.set(time, isFrozen)
    }
    const isBackward = typeof to === 'number' && to < clock.now()
    const [undo, wasFrozen, lagBefore, commitBefore] = [clock.save(), clock.frozen, this.lag, this.#lastCommit]
    try {
      this.lag = lag
      if (isBackward) turnTo(to, frozen)
      if (isBackward || lag < lagBefore) await this.recover(cluster)
      const interruption = (time: number): Refusal | undefined => (isEnded() ? moveEnded(time) : undefined)
      if (!isBackward) await playForward(operation, move, { turnTo, interruption })
      cluster.store.ledger.commit()
    } catch (error) {
      if (error instanceof Refusal) throw error
      // The writes since the last commit are lost, and the clock goes back as far as they do.
      if (this.#lastCommit && this.#lastCommit !== commitBefore) turnTo(this.#lastCommit.time, wasFrozen)
      else undo()
      this.lag = lagBefore
      throw error
    }
  }

  async #admit<T>(operation: () => Promise<T>, isRead = false): Promise<T> {
    while (isRead ? this.holdOfReads : this.hold) await this.hold
    if (this.#isClosed) throw regionClosed(this.#shared.state.region)
    this.#running++
    try {
      return await operation()
    } finally {
      if (--this.#running === 0) this.#onIdle?.()
    }
  }

  async #alone<T>(work: () => Promise<T>, patience?: AbortSignal): Promise<T> {
    while (this.#exclusive) await this.#exclusive
    if (this.#isClosed) throw regionClosed(this.#shared.state.region)
    let release = (): void => {}
    this.#exclusive = new Promise((resolve) => (release = resolve))
    try {
      while (this.#running > 0) await this.#waitFor(new Promise((resolve) => (this.#onIdle = resolve)), patience)
      this.#isExclusiveRunning = true
      return await work()
    } finally {
      this.#isExclusiveRunning = false
      this.#exclusive = undefined
      release()
    }
  }

  async #waitFor(end: Promise<void>, patience?: AbortSignal): Promise<void> {
    const hasEnded = end.then(() => true)
    while (!(await Promise.race([hasEnded, sleep(PATIENCE_POLL_MS, false, { ref: false })]))) {
      const [busy] = patience?.aborted ? this.#unanswered : []
      if (busy) throw stillBusy(busy.plugin, busy.rpcs)
    }
  }

  get #unanswered(): Unanswered[] {
    return this.#shared.driver.unanswered?.() ?? []
  }

  #setAlarm(at: number | undefined): void {
    if (at === this.#alarm?.at) return
    this.#alarm?.cancel()
    const ring = (): void => {
      this.#alarm = undefined
      this.#runInBackground((cluster) => cluster.backgroundWork())
    }
    this.#alarm = at === undefined ? undefined : { at, cancel: this.#shared.state.clock.alarm(at, ring) }
  }

  /** A failed operation may leave rows taken, and alarms unset. It is real time that mends a full disk. */
  #recoverSoon(): void {
    if (this.#recovery) return
    this.#recovery = setTimeout(() => {
      this.#recovery = undefined
      this.#recoveryPause = Math.min(2 * this.#recoveryPause, RECOVERY_PAUSE_MS.longest)
      this.#runInBackground((cluster) => this.recover(cluster))
    }, this.#recoveryPause).unref()
  }

  #runInBackground(work: Action<void>): void {
    this.run({}, work).then(
      () => (this.#recoveryPause = RECOVERY_PAUSE_MS.first),
      (error: unknown) => this.#isClosed || this.#onError(error),
    )
  }
}
