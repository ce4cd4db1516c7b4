import { roughSize } from '../lang/json/size.ts'
import type { Ledger } from './ledger.ts'
import type { Sql } from './sql.ts'

/** A record that is built from columns. Optional fields must be named too, so that none is forgotten in its table. */
export type Complete<Stored> = Stored & Record<keyof Stored, unknown>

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
}
