// Transactions, Nomad's write index, and change notices. A write opens a transaction, and its operation ends it.
import Sqlite, { type Database } from 'better-sqlite3'
import type { Change, Kind, Notice, Write } from './changes.ts'
import { Memo } from './memo.ts'
import type { Sql } from './sql.ts'
import type { Part, Tracker } from './tracker.ts'

/** The database did not take a write, as when the disk is full. */
export class StoreFailure extends Error {}

// The index of the last reset or restore, which counts as a write to every kind.
const EVERY_KIND = '*'
const NO_KIND = ''

export class Ledger {
  readonly tracker: Tracker
  readonly memo: Memo
  /** Hears of each record as it is deleted. */
  onDelete: (change: Change) => void = () => {}
  readonly #sqlite: Database
  readonly #sql: Sql
  readonly #listeners = new Set<(notice: Notice) => void>()
  readonly #observers = new Set<(notice: Notice) => void>()
  /** The indexes are read from memory, and stored in `last_writes` at each commit. */
  readonly #indexTable: Part[]
  #lastWrites = new Map<string, number>()
  /** The kinds whose index the table gets at the commit. */
  readonly #unsaved = new Set<string>()
  #index = 0
  #needsNoUndo = false
  #current: Write | undefined
  #uncommitted: Notice[] = []
  #lastFailure: StoreFailure | undefined

  constructor(sqlite: Database, sql: Sql) {
    this.#sqlite = sqlite
    this.#sql = sql
    this.tracker = sql.tracker
    this.memo = new Memo(sql.tracker)
    // Not the table's own part, or saving the indexes would count as another write.
    this.#indexTable = [sql.tracker.partOfTable('indexes')]
    this.#loadIndexes()
  }

  /** The index of the latest write; during a write, that write's own. */
  get index(): number {
    this.tracker.read(this.#indexTable)
    return this.#current?.index ?? this.#index
  }

  /** The index of the last write to any record of a kind; 0 before the first. */
  indexOf(kind: Kind): number {
    this.tracker.read(this.#indexTable)
    return Math.max(this.#lastWrites.get(kind) ?? 0, this.#lastWrites.get(EVERY_KIND) ?? 0)
  }

  /** Listeners hear of each write once it is committed. Returns a function that unsubscribes. */
  listen(listener: (notice: Notice) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Observers hear of each write at once, and of `everything` when writes are rolled back. */
  observe(observer: (notice: Notice) => void): void {
    this.#observers.add(observer)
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

  /** A write that changes nothing and wakes nobody, yet takes an index. With a `kind`, its lists show that index. */
  writeNothing(kind?: Kind): void {
    this.atomically(() => this.#takeIndex([kind ?? NO_KIND]))
  }

  /** Tables call this for each record that they store or delete. */
  changed(change: Change): void {
    if (!this.#current) throw new Error(`a ${change.kind} was changed outside a write`)
    this.#current.changes.push(change)
    if (change.deleted) this.onDelete(change)
  }

  /** A write after which any record may differ. The index goes up, never back. */
  replaceEverything(work: () => void): void {
    this.atomically(() => {
      work()
      this.tracker.wroteEverything()
      this.#stamp([EVERY_KIND], 'everything')
    })
  }

  /** All of `work` or none of it, without an index: for state that Nomad does not know of. */
  atomically<T>(work: () => T): T {
    const { now } = this.tracker
    const isFirst = !this.#sqlite.inTransaction
    // A savepoint makes SQLite copy each page that the work changes.
    const hasSavepoint = !isFirst && !this.#needsNoUndo
    try {
      if (isFirst) this.#sql.run('BEGIN')
      if (hasSavepoint) this.#sql.run('SAVEPOINT step')
      const result = work()
      if (hasSavepoint) this.#sql.run('RELEASE step')
      return result
    } catch (error) {
      if (error instanceof Sqlite.SqliteError) throw this.#abandon(error)
      // Nothing is left to undo after a failure of the store, or where nothing was written.
      if (!this.#sqlite.inTransaction) throw error
      if (hasSavepoint) this.#sqlite.exec('ROLLBACK TO step; RELEASE step')
      if (this.tracker.now === now) throw error
      if (hasSavepoint) this.#forgetWhatWasRead()
      else if (isFirst) this.rollBack()
      else throw this.#abandon(error as Error)
      throw error
    }
  }

  /** For work that refuses nothing. Its writes are quicker, since a failure among them loses the whole transaction. */
  withoutUndo<T>(work: () => T): T {
    const before = this.#needsNoUndo
    this.#needsNoUndo = true
    try {
      return work()
    } finally {
      this.#needsNoUndo = before
    }
  }

  /** One statement, without an index. Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    try {
      if (!this.#sqlite.inTransaction) this.#sql.run('BEGIN')
      return this.#sql.run(sql, ...values)
    } catch (error) {
      throw error instanceof Sqlite.SqliteError ? this.#abandon(error) : error
    }
  }

  /** Makes the next index higher than `index`, for a store that takes the place of one that had come that far. */
  continueAfter(index: number): void {
    this.#index = Math.max(this.#index, index)
    this.replaceEverything(() => {})
  }

  get storedBytes(): number {
    return this.#sql.storedBytes
  }

  get hasUncommitted(): boolean {
    return this.#sqlite.inTransaction
  }

  /** Whoever sees this change has lost every write since the last commit. */
  get lastFailure(): StoreFailure | undefined {
    return this.#lastFailure
  }

  commit(): void {
    if (!this.#sqlite.inTransaction) return
    try {
      const save = 'REPLACE INTO last_writes (kind, write_index) VALUES (?, ?)'
      for (const kind of this.#unsaved) this.#sql.run(save, kind, this.#lastWrites.get(kind))
      this.#unsaved.clear()
      this.#sql.run('COMMIT')
    } catch (error) {
      throw this.#abandon(error as Error)
    }
    for (const notice of this.#uncommitted.splice(0)) this.#announce(notice)
  }

  rollBack(): void {
    if (this.#sqlite.inTransaction) this.#sql.run('ROLLBACK')
    this.#uncommitted = []
    this.#unsaved.clear()
    this.#loadIndexes()
    this.#forgetWhatWasRead()
  }

  #forgetWhatWasRead(): void {
    this.tracker.wroteEverything()
    for (const observer of this.#observers) observer('everything')
  }

  #stamp(kinds: Iterable<string>, notice: Notice): void {
    this.#takeIndex(kinds)
    this.#uncommitted.push(notice)
    for (const observer of this.#observers) observer(notice)
  }

  #takeIndex(kinds: Iterable<string>): void {
    this.#index++
    this.tracker.wrote(this.#indexTable)
    for (const kind of kinds) {
      this.#unsaved.add(kind)
      this.#lastWrites.set(kind, this.#index)
    }
  }

  #abandon(error: Error): StoreFailure {
    this.rollBack()
    return (this.#lastFailure = new StoreFailure(error.message, { cause: error }))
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
