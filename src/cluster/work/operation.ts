// One operation: a piece of work, and all the background work that it causes.
//
// Operations take turns. A turn lasts until its operation has nothing left to do but wait for a timer or a socket,
// and ends with a commit. So no work that is ready outlasts a turn, where another operation could pick it up, and a
// failed commit loses the writes of one operation only. With the simulated plugin, an operation is one turn.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { workKey } from '../../domain/work.ts'
import type { CsiCall, CsiClient, Driver } from '../../driver/driver.ts'
import { observed } from '../../driver/observed.ts'
import type { Locks } from '../../runtime/locks.ts'
import { StoreFailure } from '../../store/ledger.ts'
import type { Cluster, ClusterState, DriverWork } from '../cluster.ts'
import { takeStep } from './steps.ts'

/** What the operations of one cluster have in common. */
export interface SharedState {
  readonly state: ClusterState
  readonly driver: Driver
  readonly locks: Locks
  /** The `workKey` of each piece of work that a running operation has taken. */
  readonly inFlight: Set<string>
  lag: number
  turn?: Operation
  onCommit(): void
  /** `isUnseen` when the operation's caller is told of success, since its own work was committed. */
  onFailure(error: unknown, isUnseen: boolean): void
}

export interface OperationOptions {
  /** What a control causes is complete at once, whatever the lag. */
  isControl?: boolean
  /** Commits once, at its end, and only if its work succeeded. For an operation that runs alone. */
  isAtomic?: boolean
  /** Hears of each CSI call that the operation makes. */
  onCall?: (call: CsiCall) => void
}

type Report = NonNullable<DriverWork<unknown>['report']>

export class Operation {
  readonly cluster: Cluster
  /** How many pieces of the queue's work it has done. */
  workDone = 0
  readonly #shared: SharedState
  readonly #isAtomic: boolean
  readonly #results = new Map<Report, unknown[]>()
  #skipsLag: boolean
  #spawned = 0
  #awaitingSpawned: (() => void)[] = []
  #outcome: PromiseSettledResult<unknown> | undefined
  #isOutcomeCommitted = false
  #failure: { error: unknown } | undefined
  #failureBeforeTurn: StoreFailure | undefined
  #hasWritten = false
  #end: () => void = () => {}

  constructor(shared: SharedState, { isControl = false, isAtomic = false, onCall }: OperationOptions) {
    this.#shared = shared
    this.#isAtomic = isAtomic
    this.#skipsLag = isControl
    const driver = this.#ownDriver()
    // Spreading the state would take longer than all the rest of this.
    const { region, store, clock, ids, quirks, acl, waiters } = shared.state
    this.cluster = {
      region,
      store,
      clock,
      ids,
      quirks,
      acl,
      waiters,
      lag: 0,
      worldLag: 0,
      skipLag: () => {
        this.#skipsLag = true
        this.readLag()
      },
      driver: onCall ? observed(driver, onCall) : driver,
      locks: { holding: (keys, work) => shared.locks.holding(keys, () => this.#resume().then(work)) },
      spawn: (work) => this.#spawn(work),
      backgroundWork: () => this.wait(new Promise<void>((resolve) => this.#awaitingSpawned.push(resolve))),
    }
  }

  /** Resolves once the work and all that it spawned are done and committed. */
  async perform<T>(work: (cluster: Cluster) => T | Promise<T>): Promise<T> {
    const ended = new Promise<void>((resolve) => (this.#end = resolve))
    if (!this.#tryTurn()) await this.#takeTurn()
    let outcome: PromiseSettledResult<T>
    try {
      outcome = { status: 'fulfilled', value: await work(this.cluster) }
    } catch (reason) {
      outcome = { status: 'rejected', reason }
      if (this.#isAtomic || reason instanceof StoreFailure) this.#failure ??= { error: reason }
    }
    if (!this.#tryTurn()) await this.#takeTurn()
    this.#outcome = outcome
    await ended

    if (this.#failure) {
      this.#shared.onFailure(this.#failure.error, this.#isOutcomeCommitted)
      if (!this.#isOutcomeCommitted) throw this.#failure.error
    }
    if (outcome.status === 'rejected') throw outcome.reason
    return outcome.value
  }

  /** Lets other operations have their turns until the promise settles. Throws if this one has failed meanwhile. */
  async wait<T>(promise: Promise<T>): Promise<T> {
    this.#tryTurn()
    try {
      return await promise
    } finally {
      if (this.#shared.turn !== this || this.#failure) await this.#resume()
    }
  }

  /** The lag can be changed while an operation waits, and by the operation itself. */
  readLag(): void {
    const { lag } = this.#shared
    Object.assign(this.cluster, { lag: this.#skipsLag ? 0 : lag, worldLag: lag })
  }

  #ownDriver(): CsiClient {
    const { driver } = this.#shared
    const ask = async <T>(plugin: string, send: () => Promise<T>): Promise<T> => {
      // What a remote plugin does cannot be rolled back, so the rows that account for it are stored first.
      if (driver.isRemote(plugin)) await this.wait(nextTurn())
      return this.wait(send())
    }
    return {
      launch: (endpoint, options) => ask(endpoint.plugin, () => driver.launch(endpoint, options)),
      shutDown: (endpoint) => ask(endpoint.plugin, () => driver.shutDown(endpoint)),
      call: (endpoint, rpc, request) => ask(endpoint.plugin, () => driver.call(endpoint, rpc, request)),
    }
  }

  #spawn<Result>(work: DriverWork<Result>): void {
    const { inFlight, state } = this.#shared
    for (const { kind, subject } of work.takes ?? []) state.store.work.put(kind, subject, 'taken', { dueAt: null })
    for (const taken of work.takes ?? []) inFlight.add(workKey(taken))
    this.#spawned++
    void this.#runDriverWork(work)
  }

  async #runDriverWork<Result>({ takes = [], run, report }: DriverWork<Result>): Promise<void> {
    const { inFlight, state } = this.#shared
    try {
      await this.#resume()
      const result = await run()
      if (this.#shared.turn !== this || this.#failure) await this.#resume()
      for (const { kind, subject } of takes) state.store.work.finish(kind, subject)
      const batch = report && this.#results.get(report as Report)
      if (batch) batch.push(result)
      else if (report) this.#results.set(report as Report, [result])
    } catch (error) {
      this.#failure ??= { error }
    }
    if (!this.#tryTurn()) await this.#takeTurn()
    for (const taken of takes) inFlight.delete(workKey(taken))
    this.#spawned--
  }

  async #resume(): Promise<void> {
    if (!this.#tryTurn()) await this.#takeTurn()
    if (this.#failure) throw this.#failure.error
  }

  async #takeTurn(): Promise<void> {
    // A turn never outlasts a callback of the event loop, so this waits only when two were woken by the same one.
    while (!this.#tryTurn()) await nextTurn()
  }

  #tryTurn(): boolean {
    const shared = this.#shared
    if (!shared.turn) {
      shared.turn = this
      this.readLag()
      this.#failureBeforeTurn = shared.state.store.ledger.lastFailure
      this.#proceedOnceIdle()
    }
    return shared.turn === this
  }

  #proceedOnceIdle(): void {
    // A tick that is queued from a microtask runs after all the other microtasks, and before any I/O.
    queueMicrotask(() => process.nextTick(() => this.#proceed()))
  }

  #proceed(): void {
    const { ledger } = this.#shared.state.store
    if (ledger.lastFailure !== this.#failureBeforeTurn) this.#failure ??= { error: ledger.lastFailure }
    try {
      if (!this.#failure && ledger.withoutUndo(() => this.#settle())) return this.#proceedOnceIdle()
      if (this.#spawned === 0 && this.#awaitingSpawned.length > 0) {
        for (const resolve of this.#awaitingSpawned.splice(0)) resolve()
        return this.#proceedOnceIdle()
      }
      if (!this.#failure) this.#commit()
    } catch (error) {
      this.#failure ??= { error }
      return this.#proceedOnceIdle()
    }
    if (this.#failure) ledger.rollBack()
    this.#shared.turn = undefined
    if (this.#isOver) this.#end()
  }

  /** Takes steps until none is left, or until one spawns driver work, which then gets as far as it can before the next. */
  #settle(): boolean {
    const spawned = this.#spawned
    for (const [report, results] of this.#results) report(this.cluster, results)
    this.#results.clear()
    // An operation that has written nothing has caused nothing, unless it is here to do what is due.
    this.#hasWritten ||= this.#shared.state.store.ledger.hasUncommitted || this.#awaitingSpawned.length > 0
    while (this.#hasWritten && this.#spawned === spawned && this.#takeStep());
    return this.#spawned > spawned
  }

  #takeStep(): boolean {
    const pieces = takeStep(this.cluster)
    this.workDone += pieces
    return pieces > 0
  }

  #commit(): void {
    if (this.#isAtomic && !this.#isOver) return
    this.#shared.state.store.ledger.commit()
    this.#isOutcomeCommitted = this.#outcome !== undefined
    if (this.#hasWritten) this.#shared.onCommit()
  }

  get #isOver(): boolean {
    return this.#outcome !== undefined && this.#spawned === 0
  }
}
