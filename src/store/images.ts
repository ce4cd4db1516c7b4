// Copies of the whole store, for checkpoints and reset. They go by the schema, so a new table needs nothing here.
import type { Ledger } from './ledger.ts'
import type { Sql } from './sql.ts'

/** Every row of every table, secrets included: keep it out of replies and logs. */
export type Image = ReadonlyMap<string, readonly unknown[][]>

export const EMPTY_IMAGE: Image = new Map()

export interface Images {
  capture(): Image
  restore(image: Image): void
}

export function images(sql: Sql, ledger: Ledger): Images {
  const tables = (): string[] =>
    sql.column(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'last_writes' AND name NOT GLOB 'sqlite_*'",
    )
  const columnsOf = (table: string): string[] =>
    sql.column("SELECT '\"' || name || '\"' FROM pragma_table_info(?)", table)

  function rowsOf(table: string): unknown[][] {
    const select = sql.prepared(`SELECT ${columnsOf(table).join()} FROM "${table}"`)
    return select.safeIntegers().raw().all() as unknown[][]
  }

  function fill(table: string, rows: readonly unknown[][]): void {
    const columns = columnsOf(table)
    const insert = sql.prepared(`INSERT INTO "${table}" (${columns.join()}) VALUES (${columns.map(() => '?').join()})`)
    for (const row of rows) insert.run(row)
  }

  return {
    capture: () => new Map(tables().map((table) => [table, rowsOf(table)])),
    restore: (image) =>
      ledger.replaceEverything(() => {
        sql.pragma('defer_foreign_keys = ON')
        for (const table of tables()) sql.run(`DELETE FROM "${table}"`)
        for (const [table, rows] of image) fill(table, rows)
      }),
  }
}
