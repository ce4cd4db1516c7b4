import { roughSize } from '../lang/json/size.ts'
import type { Ledger } from './ledger.ts'
import type { Sql } from './sql.ts'

/** What every table works with: `sql` to reach its rows, and `ledger` to announce what it changes. */
export abstract class Table {
  protected readonly sql: Sql
  protected readonly ledger: Ledger

  constructor(sql: Sql, ledger: Ledger) {
    this.sql = sql
    this.ledger = ledger
  }

  /** For a record that most requests read and few write. Its readers share it, so none may change it. */
  protected cached<T>(key: string, read: () => T): T {
    return this.ledger.memo.get(this, key, read, roughSize)
  }

  /** Lowers a column to `most` in the rows that meet `condition`, which is SQL of our own. It takes no index. */
  protected clamp(table: string, column: string, most: number, condition = 'TRUE'): void {
    const above = `WHERE ${condition} AND ${column} > :most`
    if (!this.sql.get(`SELECT 1 FROM ${table} ${above}`, { most })) return
    this.ledger.atomically(() => this.sql.run(`UPDATE ${table} SET ${column} = :most ${above}`, { most }))
  }
}
