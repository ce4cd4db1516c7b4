import { Table } from '../table.ts'

type Columns = Record<string, string | number | bigint | null>

/** A table that keeps each record as JSON in a column `record`, beside the columns that queries search by. */
export abstract class RecordTable<Stored> extends Table {
  protected abstract readonly name: string

  /** `clauses` is SQL of our own, from WHERE on; whatever users gave goes in `values`. */
  protected select(clauses: string, ...values: unknown[]): Stored[] {
    const texts = this.sql.column<string>(`SELECT record FROM ${this.name} ${clauses}`, ...values)
    return texts.map((text) => JSON.parse(text) as Stored)
  }

  protected first(clauses: string, ...values: unknown[]): Stored | undefined {
    return this.select(`${clauses} LIMIT 1`, ...values)[0]
  }

  protected exists(clauses: string, ...values: unknown[]): boolean {
    return this.sql.get(`SELECT 1 FROM ${this.name} ${clauses} LIMIT 1`, ...values) !== undefined
  }

  protected count(clauses: string, ...values: unknown[]): number {
    return this.sql.column<number>(`SELECT count(*) FROM ${this.name} ${clauses}`, ...values)[0] ?? 0
  }

  #upsertText: string | undefined

  /** Every call on a table must give the same columns. A row keeps its rowid, which is thus the order of creation. */
  protected upsert(columns: Columns, record: Stored): void {
    this.#upsertText ??= upsertText(this.name, [...Object.keys(columns), 'record'])
    this.sql.run(this.#upsertText, ...Object.values(columns), JSON.stringify(record))
  }

  /** The record with the index of the current write on it. */
  protected stamped<T extends { createIndex: number }>(record: T): T & { modifyIndex: number } {
    const { index } = this.ledger
    return { ...record, createIndex: record.createIndex || index, modifyIndex: index }
  }
}

function upsertText(table: string, columns: readonly string[]): string {
  return `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})
    ON CONFLICT DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join()}`
}
