import type { Database, Statement } from 'better-sqlite3'
import { LimitError } from '../lang/budget.ts'
import { inMiB, LIMITS } from '../lang/limits.ts'
import { Tracker, type Part } from './tracker.ts'

/** Records can be larger than the reply that is made of them, so that is refused first. */
export const MOST_QUERY_BYTES = 2 * LIMITS.dataBytes

interface Prepared {
  statement: Statement
  isRead: boolean
  tables: Part[]
}

/** For each table, itself and those whose rows can go with its own. */
type Schema = Map<string, Set<string>>

function readSchema(sqlite: Database): Schema {
  const names = sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all() as string[]
  const links = sqlite
    .prepare(
      `SELECT key."table" AS parent, child.name AS child FROM sqlite_schema child, pragma_foreign_key_list(child.name) key
       WHERE child.sql LIKE '%ON DELETE%'`,
    )
    .all() as { parent: string; child: string }[]
  const withDependents = (name: string): Set<string> => {
    const tables = new Set([name])
    for (const table of tables) for (const { parent, child } of links) if (parent === table) tables.add(child)
    return tables
  }
  return new Map(names.map((name) => [name, withDependents(name)]))
}

/** Runs SQL, preparing each text once. Values are always bound, never spliced in. */
export class Sql {
  readonly tracker = new Tracker()
  /** Roughly how much `value` has read and `run` has written, since only texts count. */
  bytesMoved = 0
  readonly #sqlite: Database
  readonly #statements = new Map<string, Prepared>()
  readonly #schema: Schema
  #isLarge = false
  /** Until so much has been written, the database cannot have become large. */
  #nextMeasure = 0

  constructor(sqlite: Database) {
    this.#sqlite = sqlite
    this.#schema = readSchema(sqlite)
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
    return this.#rows(this.prepared(sql), values)
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.#rows(this.prepared(sql).pluck(), values)
  }

  /** The first column of the first row, unless that is NULL. */
  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    const statement = this.prepared(sql).pluck()
    const value = (statement.get(...values) as Value | null) ?? undefined
    this.bytesMoved += textLength(value)
    return value
  }

  /** Like `all`, with every integer as a bigint: for columns that can pass 2^53. */
  exact<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#rows(this.prepared(sql).safeIntegers(), values)
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    const { changes } = this.prepared(sql).run(...values)
    const bytes = changes > 0 ? textLength(values) : 0
    this.tracker.bytesWritten += bytes
    this.bytesMoved += bytes
    return changes
  }

  /** All the rows at once is quicker, but from a large database they might not fit in memory. */
  #rows<Row>(statement: Statement, values: unknown[]): Row[] {
    if (this.tracker.bytesWritten >= this.#nextMeasure) this.#measure()
    if (!this.#isLarge) return statement.all(...values) as Row[]
    const rows: Row[] = []
    let bytes = 0
    for (const row of statement.iterate(...values)) {
      bytes += textLength(row)
      if (bytes > MOST_QUERY_BYTES) {
        throw new LimitError(`the records to read are larger than the limit of ${inMiB(MOST_QUERY_BYTES)}`)
      }
      rows.push(row as Row)
    }
    return rows
  }

  get storedBytes(): number {
    const [pages, pageBytes] = ['page_count', 'page_size'].map((name) => this.#sqlite.pragma(name, { simple: true }))
    return Number(pages) * Number(pageBytes)
  }

  #measure(): void {
    const room = MOST_QUERY_BYTES - this.storedBytes
    this.#isLarge = room < 0
    this.#nextMeasure = this.#isLarge ? Infinity : this.tracker.bytesWritten + room
  }

  #prepare(sql: string): Prepared {
    // SQLite compiles a statement again each time that a bare parameter of LIMIT is bound.
    const statement = this.#sqlite.prepare(sql.replace(/LIMIT (?=[?:])/g, 'LIMIT +'))
    const words = new Set(sql.match(/\w+/g))
    const deletes = words.has('DELETE') || words.has('REPLACE')
    const named = [...this.#schema].filter(([table]) => words.has(table))
    const touched = new Set(named.flatMap(([table, withDependents]) => (deletes ? [...withDependents] : table)))
    const prepared = {
      statement,
      isRead: statement.readonly,
      tables: [...touched].map((table) => this.tracker.partOfTable(table)),
    }
    this.#statements.set(sql, prepared)
    return prepared
  }
}

/** Of a row, or of the values for one. */
function textLength(value: unknown): number {
  if (typeof value === 'string') return value.length
  if (value === null || typeof value !== 'object' || ArrayBuffer.isView(value)) return 0
  let length = 0
  for (const item of Array.isArray(value) ? value : Object.values(value)) length += textLength(item)
  return length
}

/** Every text that starts with `prefix` sorts before this, so `id >= prefix AND id < end` uses the index. */
export function prefixEnd(prefix: string): string {
  return `${prefix}\u{10ffff}\u{10ffff}`
}
