// Copies of the whole store, for checkpoints and reset. They go by the schema, so a new table needs nothing here.
import { Table } from './table.ts'

/** Every row of every table, secrets included: keep it out of replies and logs. */
export type Image = ReadonlyMap<string, readonly unknown[][]>

export const EMPTY_IMAGE: Image = new Map()

export class Images extends Table {
  readonly #tables = this.sql.column<string>(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'last_writes' AND name NOT GLOB 'sqlite_*'",
  )

  capture(): Image {
    const rowsOf = (table: string): unknown[][] =>
      this.sql.prepared(`SELECT * FROM "${table}"`).safeIntegers().raw().all() as unknown[][]
    return new Map(this.#tables.map((table) => [table, rowsOf(table)]))
  }

  restore(image: Image): void {
    this.ledger.replaceEverything(() => {
      // Tables are emptied in the opposite order to their creation, so that no row outlives one that it refers to.
      for (const table of this.#tables.toReversed()) this.sql.run(`DELETE FROM "${table}"`)
      for (const [table, rows] of image) {
        const insert =
          rows[0] && this.sql.prepared(`INSERT OR FAIL INTO "${table}" VALUES (${rows[0].map(() => '?').join()})`)
        for (const row of rows) insert?.run(row)
      }
    })
  }
}
