import type { Database, Statement } from 'better-sqlite3'

/** Runs SQL, preparing each text once. Values are always bound, never spliced in. */
export class Sql {
  readonly #sqlite: Database
  readonly #statements = new Map<string, Statement>()

  constructor(sqlite: Database) {
    this.#sqlite = sqlite
  }

  prepared(sql: string): Statement {
    let statement = this.#statements.get(sql)
    if (!statement) this.#statements.set(sql, (statement = this.#sqlite.prepare(sql)))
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
}

/** Every text that starts with `prefix` sorts before this, so `id >= prefix AND id < end` uses the index. */
export function prefixEnd(prefix: string): string {
  return `${prefix}\u{10ffff}\u{10ffff}`
}
