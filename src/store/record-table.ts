import { RecordCache } from './record-cache.ts'
import { Table } from './table.ts'

type Columns = Record<string, string | number | bigint | null>

/** A table that keeps each record as JSON in a column `record`, beside the columns that queries search by. */
export abstract class RecordTable<Stored> extends Table {
  protected abstract readonly name: string
  /** The columns of its key, for a table whose records are read by `one`. */
  protected readonly key: readonly string[] | undefined
  #cache: RecordCache<Stored> | undefined
  #byKey: string | undefined
  #statements: ReturnType<typeof savingStatements> | undefined

  /** `clauses` is SQL of our own, from WHERE on; whatever users gave goes in `values`. */
  protected select(clauses: string, ...values: unknown[]): Stored[] {
    const texts = this.sql.column<string>(`SELECT record FROM ${this.name} ${clauses}`, ...values)
    return texts.map((text) => JSON.parse(text) as Stored)
  }

  protected first(clauses: string, ...values: unknown[]): Stored | undefined {
    const text = this.sql.value<string>(`SELECT record FROM ${this.name} ${clauses} LIMIT 1`, ...values)
    return text === undefined ? undefined : (JSON.parse(text) as Stored)
  }

  /** The record with these values in its `key`. Its readers share it, so none may change it. */
  protected one(...key: string[]): Stored | undefined {
    return this.#recent.get(key, () => this.first(this.#whereKey, key))
  }

  protected remove(...key: string[]): void {
    this.#recent.store(key, undefined, () => this.sql.run(`DELETE FROM ${this.name} ${this.#whereKey}`, key))
  }

  protected exists(clauses: string, ...values: unknown[]): boolean {
    return this.sql.get(`SELECT 1 FROM ${this.name} ${clauses} LIMIT 1`, ...values) !== undefined
  }

  protected count(clauses: string, ...values: unknown[]): number {
    return this.sql.column<number>(`SELECT count(*) FROM ${this.name} ${clauses}`, ...values)[0] ?? 0
  }

  /**
   * Stores a record. `fixed` are the columns that never change, its key among them; every call on a table gives the same.
   * A row keeps its rowid, which is thus the order of creation.
   */
  protected save(fixed: Columns, changing: Columns, record: Stored): void {
    const { update, insert } = (this.#statements ??= savingStatements(this.name, Object.keys(fixed), [
      ...Object.keys(changing),
      'record',
    ]))
    const values = [...Object.values(changing), JSON.stringify(record), ...Object.values(fixed)]
    const write = (): void => void (this.sql.run(update, values) || this.sql.run(insert, values))
    if (this.key)
      this.#recent.store(
        this.key.map((column) => String(fixed[column])),
        record,
        write,
      )
    else write()
  }

  /** The record with the index of the current write on it. */
  protected stamped<T extends { createIndex: number }>(record: T): T & { modifyIndex: number } {
    const { index } = this.ledger
    return { ...record, createIndex: record.createIndex || index, modifyIndex: index }
  }

  get #recent(): RecordCache<Stored> {
    return (this.#cache ??= new RecordCache(this.sql, this.name))
  }

  get #whereKey(): string {
    return (this.#byKey ??= `WHERE ${this.key?.map((column) => `${column} = ?`).join(' AND ')}`)
  }
}

/**
 * Not an upsert, and OR FAIL: a statement that SQLite may have to undo by itself keeps a journal, whose cost grows with
 * the size of the write around it. The ledger undoes the whole write anyway.
 */
function savingStatements(table: string, fixed: string[], changing: string[]): { update: string; insert: string } {
  const bound = (columns: string[]): string[] => columns.map((column) => `${column} = ?`)
  const all = [...changing, ...fixed]
  return {
    update: `UPDATE OR FAIL ${table} SET ${bound(changing).join()} WHERE ${bound(fixed).join(' AND ')}`,
    insert: `INSERT OR FAIL INTO ${table} (${all.join()}) VALUES (${all.map(() => '?').join()})`,
  }
}
