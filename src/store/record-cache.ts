import { RETAINED } from '../lang/limits.ts'
import type { Sql } from './sql.ts'
import type { Derived, Part } from './tracker.ts'

const MOST_RECORDS = 512

type Key = readonly (string | number)[]

/**
 * The records of one table that were last read or stored, by their keys. One piece of work reads the same few many times
 * over, and decoding them was most of its cost. Any write to the table that does not go through `store` empties this.
 * Readers share a record, so none may change it.
 */
export class RecordCache<Stored> {
  readonly #sql: Sql
  readonly #table: Part[]
  #records: Derived<Map<string, Stored | undefined>> | undefined
  #bytes = 0

  constructor(sql: Sql, table: string) {
    this.#sql = sql
    this.#table = [sql.tracker.partOfTable(table)]
  }

  get(parts: Key, read: () => Stored | undefined): Stored | undefined {
    const key = textOf(parts)
    const { value: records } = this.#current()
    if (records.has(key)) return records.get(key)
    const { bytesMoved } = this.#sql
    const record = read()
    this.#add(records, key, record, this.#sql.bytesMoved - bytesMoved)
    return record
  }

  /** `write` changes this one record and no other. Without a record, it deletes it. */
  store(parts: Key, record: Stored | undefined, write: () => void): void {
    const current = this.#current()
    const { bytesMoved, tracker } = this.#sql
    write()
    current.heldAt = tracker.now
    this.#add(current.value, textOf(parts), record, this.#sql.bytesMoved - bytesMoved)
  }

  #current(): Derived<Map<string, Stored | undefined>> {
    const { tracker } = this.#sql
    tracker.read(this.#table)
    if (this.#records && tracker.holds(this.#records)) return this.#records
    this.#bytes = 0
    return (this.#records = { value: new Map(), parts: this.#table, heldAt: tracker.now })
  }

  #add(records: Map<string, Stored | undefined>, key: string, record: Stored | undefined, bytes: number): void {
    if (records.size >= MOST_RECORDS || this.#bytes + bytes > RETAINED.bytes) {
      records.clear()
      this.#bytes = 0
    }
    records.set(key, record)
    this.#bytes += bytes + key.length
  }
}

/** The lengths keep two keys from giving one text. JSON would be slower. */
function textOf(parts: Key): string {
  return String(parts.reduce((text, part) => `${String(text).length} ${text}${part}`))
}
