import { Table } from './table.ts'

/** The allocations whose plugins are yet to be probed. Nomad's API never shows this, so a change takes no index. */
export class ProbeTable extends Table {
  put(allocationId: string, dueAt: number): void {
    this.sql.run('REPLACE INTO probes (allocation_id, due_at) VALUES (?, ?)', allocationId, dueAt)
  }

  /** Gives those that are due, oldest first, and marks them as taken. */
  take(now: number): string[] {
    const due = this.sql.column<string>(
      'SELECT allocation_id FROM probes WHERE due_at <= ? ORDER BY due_at, rowid',
      now,
    )
    if (due.length > 0)
      this.ledger.atomically(() => this.sql.run('UPDATE probes SET due_at = NULL WHERE due_at <= ?', now))
    return due
  }

  taken(): string[] {
    return this.sql.column('SELECT allocation_id FROM probes WHERE due_at IS NULL')
  }

  /** One that has been asked for again meanwhile stays. */
  finish(allocationId: string): void {
    this.sql.run('DELETE FROM probes WHERE allocation_id = ? AND due_at IS NULL', allocationId)
  }

  nextDueTime(): number | undefined {
    return this.sql.value('SELECT min(due_at) FROM probes')
  }

  bringForward(latest: number): void {
    this.clamp('probes', 'due_at', latest)
  }
}
