import { createHash } from 'node:crypto'
import type { Output } from '../domain/allocations/output.ts'
import { Table } from './table.ts'

/** The texts that tasks write to their logs. Each is kept once, however many tasks write it. It takes no index. */
export class OutputTable extends Table {
  get(id: string): Output {
    return JSON.parse(this.sql.value<string>('SELECT record FROM outputs WHERE id = ?', id) ?? '{}') as Output
  }

  /** In one query, so that more than fits in memory is refused. */
  among(ids: readonly string[]): Map<string, Output> {
    const select = 'SELECT id, record FROM outputs WHERE id IN (SELECT value FROM json_each(?))'
    const rows = this.sql.all<{ id: string; record: string }>(select, JSON.stringify(ids))
    return new Map(rows.map(({ id, record }) => [id, JSON.parse(record) as Output]))
  }

  /** Gives its ID, or nothing if it is empty. */
  add({ stdout, stderr }: Output): string | undefined {
    if (!stdout && !stderr) return undefined
    const record = JSON.stringify({ stdout, stderr })
    const id = createHash('sha256').update(record).digest('base64url').slice(0, 22)
    this.ledger.atomically(() => this.sql.run('INSERT OR IGNORE INTO outputs (id, record) VALUES (?, ?)', id, record))
    return id
  }
}
