// The one way in: for requests, controls, scenarios, timers and recovery. operation.ts has how each one runs.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { regionClosed } from '../domain/refusals/control.ts'
import type { Driver } from '../driver/driver.ts'
import { LIMITS } from '../lang/limits.ts'
import { Locks } from '../runtime/locks.ts'
import type { Derived } from '../store/tracker.ts'
import { earliest, type Cluster, type ClusterState } from './cluster.ts'
import { Operation, type SharedState, type OperationOptions } from './operation.ts'
import { STEPS } from './steps.ts'

export type RunOptions = Pick<OperationOptions, 'onCall' | 'isControl'>

type Work<T> = (cluster: Cluster) => T | Promise<T>

export interface ClockMove {
  to: number
  frozen: boolean
  lag?: number
}

const RECOVERY_PAUSE_MS = { first: 50, longest: 1000 }
/** A long move of the clock lets others in after so many accesses of the store, or so many bytes. */
const BETWEEN_PAUSES = { accesses: 10_000, bytes: 4_000_000 }
// No volume's key is without a namespace.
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
  #dueTime: Derived<number | undefined> | undefined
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
      onCommit: () => this.#setAlarm(this.#nextDueTime()),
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

  /** Pending while an exclusive operation waits or runs. Meanwhile the store may hold what is not yet committed. */
  get exclusiveWork(): Promise<void> | undefined {
    return this.#exclusive
  }

  /** Whether any work waits for the clock. */
  get hasTimedWork(): boolean {
    return this.#nextDueTime() !== undefined
  }

  /** Does the work and all that it causes, and commits. It waits for its own CSI calls, and for nobody else's. */
  run<T>(options: RunOptions, work: Work<T>): Promise<T> {
    return this.#admit(() => new Operation(this.#shared, { onCall: this.#onCall, ...options }).perform(work))
  }

  /** Holds back new operations, awaits those in flight, and runs alone. All of its writes are kept, or none. */
  exclusively<T>(work: Work<T>, afterwards: (hasSucceeded: boolean) => void = () => {}): Promise<T> {
    const options = { isControl: true, isAtomic: true, onCall: this.#onCall }
    return this.#alone(async () => {
      let hasSucceeded = false
      try {
        const result = await new Operation(this.#shared, options).perform(work)
        hasSucceeded = true
        return result
      } finally {
        afterwards(hasSucceeded)
      }
    })
  }

  /** For an operation that has opened or replaced the store: picks up the work that was under way in it. */
  recover(cluster: Cluster): Promise<void> {
    for (const step of STEPS) step.recover?.(cluster, (row) => this.#shared.inFlight.has(row))
    return cluster.backgroundWork()
  }

  /**
   * Does each piece of due work at its own time. Says whether it got to the end that way: past the limit it jumps,
   * and what is overdue then happens once. `plan` is asked when the moves before this one are over.
   */
  moveClock(plan: () => ClockMove): Promise<boolean> {
    return this.#admit(() => {
      const operation = new Operation(this.#shared, { onCall: this.#onCall })
      return operation.perform(({ locks }) => locks.holding(CLOCK_LOCK, () => this.#play(operation, plan())))
    })
  }

  /** `last` runs when no operation is left, and none starts afterwards. */
  close(last: () => Promise<void>): Promise<void> {
    return this.#alone(() => {
      this.#isClosed = true
      clearTimeout(this.#recovery)
      this.#setAlarm(undefined)
      return last()
    })
  }

  async #play(operation: Operation, { to, frozen, lag = this.lag }: ClockMove): Promise<boolean> {
    const { cluster } = operation
    const { clock } = cluster
    const turnTo = (time: number, isFrozen: boolean): void => {
      this.#setAlarm(undefined)
      clock.set(time, isFrozen)
    }
    const isBackward = to < clock.now()
    const [undo, lagBefore] = [clock.save(), this.lag]
    try {
      this.lag = lag
      if (lag < lagBefore) await this.recover(cluster)
      const { tracker } = cluster.store.ledger
      const hasDone = tracker.meter()
      let hasDoneSincePause = tracker.meter()
      let [steps, isCutShort] = [0, false]
      for (let at = this.#nextDueTime(); at !== undefined && at < to; at = this.#nextDueTime()) {
        isCutShort = ++steps > LIMITS.clockSteps || hasDone({ accesses: LIMITS.clockWork, bytes: LIMITS.clockBytes })
        if (isCutShort || isBackward) break
        turnTo(Math.max(at, clock.now()), true)
        await cluster.backgroundWork()
        if (!hasDoneSincePause(BETWEEN_PAUSES)) continue
        await operation.wait(nextTurn())
        hasDoneSincePause = tracker.meter()
      }
      turnTo(to, frozen)
      await (isBackward ? this.recover(cluster) : cluster.backgroundWork())
      cluster.store.ledger.commit()
      return !isCutShort
    } catch (error) {
      undo()
      this.lag = lagBefore
      throw error
    }
  }

  async #admit<T>(operation: () => Promise<T>): Promise<T> {
    while (this.#exclusive) await this.#exclusive
    if (this.#isClosed) throw regionClosed(this.#shared.state.region)
    this.#running++
    try {
      return await operation()
    } finally {
      if (--this.#running === 0) this.#onIdle?.()
    }
  }

  async #alone<T>(work: () => Promise<T>): Promise<T> {
    while (this.#exclusive) await this.#exclusive
    if (this.#isClosed) throw regionClosed(this.#shared.state.region)
    let release = (): void => {}
    this.#exclusive = new Promise((resolve) => (release = resolve))
    try {
      if (this.#running > 0) await new Promise<void>((resolve) => (this.#onIdle = resolve))
      return await work()
    } finally {
      this.#exclusive = undefined
      release()
    }
  }

  #nextDueTime(): number | undefined {
    const { store } = this.#shared.state
    const askSteps = (): number | undefined => earliest(STEPS.map((step) => step.nextDueTime?.(store)))
    this.#dueTime = store.ledger.tracker.derive(this.#dueTime, askSteps)
    return this.#dueTime.value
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

  #runInBackground(work: Work<void>): void {
    this.run({}, work).then(
      () => (this.#recoveryPause = RECOVERY_PAUSE_MS.first),
      (error: unknown) => this.#isClosed || this.#onError(error),
    )
  }
}
