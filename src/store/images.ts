// Copies of tables, for checkpoints and reset. They go by the schema, so a new table needs nothing here.
import { deserialize, serialize } from 'node:v8'
import { roughSize } from '../lang/json/size.ts'
import { Table } from './table.ts'

/**
 * Every row of some tables, secrets included: keep it out of replies and logs. It is in batches of bytes, which are
 * small and off the heap.
 */
export type Image = readonly { table: string; rows: Buffer }[]

export const EMPTY_IMAGE: Image = []

const BATCH_BYTES = 1024 * 1024
const SMALL_BATCH_BYTES = 8 * 1024

/** The small batches that have been restored, since a suite restores the same ones after every test. */
const decoded = new WeakMap<Buffer, unknown[][]>()

export function sizeOfImage(image: Image): number {
  return image.reduce((sum, { rows }) => sum + rows.length, 0)
}

function rowsOf(batch: Buffer): unknown[][] {
  const rows = decoded.get(batch) ?? (deserialize(batch) as unknown[][])
  if (batch.length <= SMALL_BATCH_BYTES) decoded.set(batch, rows)
  return rows
}

abstract class Images extends Table {
  protected abstract readonly tables: readonly string[]
  #whichHaveRows: string | undefined

  capture(): Image {
    return this.tables.flatMap((table) => [...this.#batchesOf(table)].map((rows) => ({ table, rows })))
  }

  *#batchesOf(table: string): Generator<Buffer> {
    const batch: unknown[] = []
    let bytes = 0
    for (const row of this.sql.prepared(`SELECT * FROM "${table}"`).safeIntegers().raw().iterate()) {
      batch.push(row)
      bytes += roughSize(row)
      if (bytes < BATCH_BYTES) continue
      yield serialize(batch.splice(0))
      bytes = 0
    }
    if (batch.length > 0) yield serialize(batch)
  }

  /** Most are empty in a test's world, and one question costs less than emptying each. */
  #tablesWithRows(): string[] {
    this.#whichHaveRows ??= `SELECT json_array(${this.tables.map((table) => `EXISTS (SELECT 1 FROM "${table}")`).join()})`
    const haveRows = JSON.parse(this.sql.value<string>(this.#whichHaveRows) ?? '[]') as number[]
    return this.tables.filter((_, at) => haveRows[at])
  }

  protected tablesWhere(condition: string): string[] {
    return this.sql.column(`SELECT name FROM sqlite_schema WHERE type = 'table' AND ${condition}`)
  }

  protected replaceRows(image: Image): void {
    // Tables are emptied in the opposite order to their creation, so that no row outlives one that it refers to.
    for (const table of this.#tablesWithRows().toReversed()) this.sql.run(`DELETE FROM "${table}"`)
    for (const { table, rows: batch } of image) {
      const rows = rowsOf(batch)
      const insert =
        rows[0] && this.sql.prepared(`INSERT OR FAIL INTO "${table}" VALUES (${rows[0].map(() => '?').join()})`)
      for (const row of rows) insert?.run(row)
      this.sql.tracker.bytesWritten += batch.length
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
