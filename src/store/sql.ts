import type { Database, Statement } from 'better-sqlite3'
import { Tracker, type Part } from './tracker.ts'

interface Prepared {
  statement: Statement
  isRead: boolean
  tables: Part[]
}

/** Runs SQL, preparing each text once. Values are always bound, never spliced in. */
export class Sql {
  readonly tracker = new Tracker()
  readonly #sqlite: Database
  readonly #statements = new Map<string, Prepared>()
  /** For each table, whether deleting a row of another can delete its own. */
  readonly #cascades: Map<string, number>

  constructor(sqlite: Database) {
    this.#sqlite = sqlite
    const tables = sqlite.prepare("SELECT name, sql LIKE '%ON DELETE%' FROM sqlite_schema WHERE type = 'table'")
    this.#cascades = new Map(tables.raw().all() as [string, number][])
  }

  /** For a statement that is about to run. It counts as reading, or as writing, every table that it names. */
  prepared(sql: string): Statement {
    const { statement, isRead, tables } = this.#statements.get(sql) ?? this.#prepare(sql)
    if (isRead) this.tracker.read(tables)
    else this.tracker.wrote(tables)
    return statement
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).all(...values) as Row[]
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.prepared(sql)
      .pluck()
      .all(...values) as Value[]
  }

  /** The first column of the first row, unless that is NULL. */
  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return (
      (this.prepared(sql)
        .pluck()
        .get(...values) as Value | null) ?? undefined
    )
  }

  /** Like `all`, with every integer as a bigint: for columns that can pass 2^53. */
  exact<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql)
      .safeIntegers()
      .all(...values) as Row[]
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.prepared(sql).run(...values).changes
  }

  #prepare(sql: string): Prepared {
    const statement = this.#sqlite.prepare(sql)
    const words = new Set(sql.match(/\w+/g))
    const named = [...this.#cascades].filter(
      ([table, cascades]) => words.has(table) || (cascades && words.has('DELETE')),
    )
    const prepared = {
      statement,
      isRead: statement.readonly,
      tables: named.map(([table]) => this.tracker.partOfTable(table)),
    }
    this.#statements.set(sql, prepared)
    return prepared
  }
}

/** Every text that starts with `prefix` sorts before this, so `id >= prefix AND id < end` uses the index. */
export function prefixEnd(prefix: string): string {
  return `${prefix}\u{10ffff}\u{10ffff}`
}
