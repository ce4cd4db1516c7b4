// Transactions, Nomad's write index, and change notices.
//
// Writes made in one turn of the event loop share one commit. A request that waits for nothing is therefore atomic
// across the plugin's storage and Nomad's registry, and no transaction is ever open while anything is waited for.
import Sqlite, { type Database } from 'better-sqlite3'
import type { Change, Kind, Notice, Write } from './changes.ts'
import type { Sql } from './sql.ts'

/** The database did not take a write, as when the disk is full. */
export class StoreFailure extends Error {}

// The index of the last reset or restore, which counts as a write to every kind.
const EVERY_KIND = '*'

export class Ledger {
  readonly #sqlite: Database
  readonly #sql: Sql
  readonly #listeners = new Set<(notice: Notice) => void>()
  #lastWrites = new Map<string, number>()
  #index = 0
  #current: Write | undefined
  #uncommitted: Notice[] = []
  #lastFailure: StoreFailure | undefined

  constructor(sqlite: Database, sql: Sql) {
    this.#sqlite = sqlite
    this.#sql = sql
    this.#loadIndexes()
  }

  /** The index of the latest write; during a write, that write's own. */
  get index(): number {
    return this.#current?.index ?? this.#index
  }

  /** The index of the last write to any record of a kind; 0 before the first. */
  indexOf(kind: Kind): number {
    return Math.max(this.#lastWrites.get(kind) ?? 0, this.#lastWrites.get(EVERY_KIND) ?? 0)
  }

  /** Listeners hear of each write once it is committed. Returns a function that unsubscribes. */
  listen(listener: (notice: Notice) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** One numbered write to Nomad's state, undone if `work` throws. Inside another write, it joins that one. */
  write<T>(cause: string, work: (index: number) => T): T {
    if (this.#current) return work(this.#current.index)
    const write: Write = { index: this.#index + 1, cause, changes: [] }
    this.#current = write
    try {
      return this.atomically(() => {
        const result = work(write.index)
        if (write.changes.length > 0) this.#stamp(new Set(write.changes.map(({ kind }) => kind)), write)
        return result
      })
    } finally {
      this.#current = undefined
    }
  }

  /** Tables call this for each record that they store or delete. */
  changed(change: Change): void {
    if (!this.#current) throw new Error(`a ${change.kind} was changed outside a write`)
    this.#current.changes.push(change)
  }

  /** A write after which any record may differ. The index goes up, never back. */
  replaceEverything(work: () => void): void {
    this.atomically(() => {
      work()
      this.#stamp([EVERY_KIND], 'everything')
    })
  }

  /** All of `work` or none of it, without an index: for state that Nomad does not know of. */
  atomically<T>(work: () => T): T {
    try {
      this.#begin()
      this.#sql.run('SAVEPOINT step')
      const result = work()
      this.#sql.run('RELEASE step')
      return result
    } catch (error) {
      if (error instanceof Sqlite.SqliteError) throw this.#abandon(error)
      if (this.#sqlite.inTransaction) this.#sqlite.exec('ROLLBACK TO step; RELEASE step')
      throw error
    }
  }

  /** Runs an operation, and settles only once its writes are committed. If any were lost, it fails. */
  async durably<T>(operation: () => T | Promise<T>): Promise<T> {
    const failureBefore = this.#lastFailure
    const confirm = (): void => {
      this.commit()
      if (this.#lastFailure && this.#lastFailure !== failureBefore) throw this.#lastFailure
    }
    try {
      return await operation()
    } finally {
      confirm()
    }
  }

  /** Like `durably`, for an operation that waits for nothing: if it fails, none of its writes is kept. */
  allOrNothing(operation: () => Promise<void>): Promise<void> {
    return this.durably(async () => {
      try {
        await operation()
      } catch (error) {
        this.#rollBack()
        throw error
      }
    })
  }

  commit(): void {
    if (!this.#sqlite.inTransaction) return
    try {
      this.#sql.run('COMMIT')
    } catch (error) {
      this.#abandon(error as Error)
    }
    for (const notice of this.#uncommitted.splice(0)) this.#announce(notice)
  }

  #begin(): void {
    if (this.#sqlite.inTransaction) return
    this.#sql.run('BEGIN')
    // A tick that is queued from a microtask runs after all the other microtasks, and before any I/O.
    queueMicrotask(() => process.nextTick(() => this.commit()))
  }

  #stamp(kinds: Iterable<string>, notice: Notice): void {
    this.#index++
    for (const kind of kinds) {
      this.#sql.run('REPLACE INTO last_writes (kind, write_index) VALUES (?, ?)', kind, this.#index)
      this.#lastWrites.set(kind, this.#index)
    }
    this.#uncommitted.push(notice)
  }

  #abandon(error: Error): StoreFailure {
    this.#rollBack()
    return (this.#lastFailure = new StoreFailure(error.message, { cause: error }))
  }

  #rollBack(): void {
    if (this.#sqlite.inTransaction) this.#sql.run('ROLLBACK')
    this.#uncommitted = []
    this.#loadIndexes()
    this.#announce('everything')
  }

  #announce(notice: Notice): void {
    for (const listener of this.#listeners) listener(notice)
  }

  #loadIndexes(): void {
    const rows = this.#sql.all<{ kind: string; write_index: number }>('SELECT kind, write_index FROM last_writes')
    this.#lastWrites = new Map(rows.map((row) => [row.kind, row.write_index]))
    this.#index = Math.max(0, ...this.#lastWrites.values())
  }
}
