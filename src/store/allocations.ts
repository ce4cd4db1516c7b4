import { isLive, isWanted, type Allocation } from '../domain/allocations/allocation.ts'
import { HistoryTable } from './history-table.ts'

/**
 * What an allocation's node has yet to do: `start` it, go on `starting` it, `wait` for a claim to come free,
 * `retry` at a set time, or `stop` it. Nomad's API never shows this, so a change takes no index.
 */
export type Duty = 'start' | 'starting' | 'wait' | 'retry' | 'stop'

export class AllocationTable extends HistoryTable<Allocation> {
  protected readonly name = 'allocations'

  /** Oldest first. */
  onNode(nodeId: string): Allocation[] {
    return this.select('WHERE node_id = ? ORDER BY rowid', nodeId)
  }

  /** Those of a job that the scheduler has not stopped, failed ones included. */
  wantedOf(namespace: string, jobId: string): Allocation[] {
    return this.select('WHERE namespace = ? AND job_id = ? AND is_wanted = 1 ORDER BY rowid', namespace, jobId)
  }

  countWanted(namespace: string, jobId: string, group: string): number {
    return this.count(
      'WHERE namespace = ? AND job_id = ? AND is_wanted = 1 AND task_group = ?',
      namespace,
      jobId,
      group,
    )
  }

  anyLive(namespace: string, jobId: string): boolean {
    return this.exists('WHERE namespace = ? AND job_id = ? AND is_wanted = 1 AND is_live = 1', namespace, jobId)
  }

  withDuty(duty: Duty): Allocation[] {
    return this.select('WHERE duty = ? ORDER BY rowid', duty)
  }

  nextRetryAt(): number | undefined {
    return this.sql.column<number | null>("SELECT min(retry_at) FROM allocations WHERE duty = 'retry'")[0] ?? undefined
  }

  setDuty(id: string, duty: Duty | null, retryAt: number | null = null): void {
    this.sql.run('UPDATE OR FAIL allocations SET duty = ?, retry_at = ? WHERE id = ?', duty, retryAt, id)
  }

  /** Hands out again the starts that are due for a retry. */
  restartDue(now: number): void {
    this.sql.run("UPDATE allocations SET duty = 'start' WHERE duty = 'retry' AND retry_at <= ?", now)
  }

  restartInterrupted(): void {
    this.sql.run("UPDATE allocations SET duty = 'start' WHERE duty = 'starting'")
  }

  put(allocation: Allocation): Allocation {
    const record = this.stamped(allocation)
    const { id, namespace, jobId, group, nodeId, createIndex } = record
    this.save(
      { id, namespace, job_id: jobId, task_group: group, node_id: nodeId, create_index: createIndex },
      { job_version: record.jobVersion, is_wanted: Number(isWanted(record)), is_live: Number(isLive(record)) },
      record,
    )
    this.ledger.changed({ kind: 'allocation', namespace, id, record })
    return record
  }

  delete(record: Allocation): void {
    this.sql.run('DELETE FROM allocations WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'allocation', namespace: record.namespace, id: record.id, record, deleted: true })
  }
}
