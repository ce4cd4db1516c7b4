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
}
