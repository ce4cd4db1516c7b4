// Copies of tables, for checkpoints and reset. They go by the schema, so a new table needs nothing here.
import { Table } from './table.ts'

/** Every row of some tables, secrets included: keep it out of replies and logs. */
export type Image = ReadonlyMap<string, readonly unknown[][]>

export const EMPTY_IMAGE: Image = new Map()

abstract class Images extends Table {
  protected abstract readonly tables: readonly string[]

  capture(): Image {
    const rowsOf = (table: string): unknown[][] =>
      this.sql.prepared(`SELECT * FROM "${table}"`).safeIntegers().raw().all() as unknown[][]
    return new Map(this.tables.map((table) => [table, rowsOf(table)]))
  }

  protected tablesWhere(condition: string): string[] {
    return this.sql.column(`SELECT name FROM sqlite_schema WHERE type = 'table' AND ${condition}`)
  }

  protected replaceRows(image: Image): void {
    // Tables are emptied in the opposite order to their creation, so that no row outlives one that it refers to.
    for (const table of this.tables.toReversed()) this.sql.run(`DELETE FROM "${table}"`)
    for (const [table, rows] of image) {
      const insert =
        rows[0] && this.sql.prepared(`INSERT OR FAIL INTO "${table}" VALUES (${rows[0].map(() => '?').join()})`)
      for (const row of rows) insert?.run(row)
    }
  }
}

export class NomadImages extends Images {
  protected readonly tables = this.tablesWhere(
    "name NOT IN ('last_writes', 'remote_effects') AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'sim_*'",
  )

  restore(image: Image): void {
    this.ledger.replaceEverything(() => this.replaceRows(image))
  }
}

/** Of the simulated plugins' own tables, which only their driver copies. */
export class StorageImages extends Images {
  protected readonly tables = this.tablesWhere("name GLOB 'sim_*'")

  restore(image: Image): void {
    this.ledger.atomically(() => this.replaceRows(image))
  }
}
