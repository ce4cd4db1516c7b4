import { isLive, isWanted, type Allocation } from '../domain/allocations/allocation.ts'
import type { Deployment } from '../domain/deployments/deployment.ts'
import type { Job } from '../domain/jobs/job.ts'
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

  /** Oldest first. */
  ofDeployment({ id, namespace, jobId }: Deployment): Allocation[] {
    return this.ofJob(namespace, jobId).filter(({ deploymentId }) => deploymentId === id)
  }

  /** The first of a group's live ones, from an index on, that run another version of the job. */
  outdated({ Namespace, ID, Version }: Job, group: string, from: number, limit: number): Allocation[] {
    return this.select(
      `INDEXED BY live_allocations WHERE namespace = ? AND job_id = ? AND task_group = ? AND is_live AND position >= ?
       AND job_version <> ? ORDER BY position, rowid LIMIT ?`,
      [Namespace, ID, group, from, Version, limit],
    )
  }

  /** Those whose health is to be judged by this time. */
  verdictsDue(time: number): Allocation[] {
    return this.select('INDEXED BY due_verdicts WHERE verdict_at <= ? ORDER BY rowid', time)
  }

  nextVerdictTime(): number | undefined {
    return this.sql.value('SELECT min(verdict_at) FROM allocations WHERE verdict_at IS NOT NULL')
  }

  withDuty(duty: Duty): Allocation[] {
    return this.select('WHERE duty = ? ORDER BY rowid', duty)
  }

  /** Of these allocations, those that have this duty. */
  withDutyAmong(duty: Duty, ids: readonly string[]): Allocation[] {
    return this.select(
      'WHERE id IN (SELECT value FROM json_each(?)) AND +duty = ? ORDER BY rowid',
      JSON.stringify(ids),
      duty,
    )
  }

  /** Those with this duty whose time for it has come. */
  due(duty: Duty, now: number): Allocation[] {
    return this.select('INDEXED BY allocations_by_duty WHERE duty = ? AND retry_at <= ? ORDER BY rowid', duty, now)
  }

  nextDueTime(duty: Duty): number | undefined {
    return this.sql.value('SELECT min(retry_at) FROM allocations WHERE duty = ?', duty)
  }

  setDuty(id: string, duty: Duty | null, dueAt = 0): void {
    this.sql.run('UPDATE OR FAIL allocations SET duty = ?, retry_at = ? WHERE id = ?', duty, dueAt, id)
  }

  /** Makes every such duty due by `latest`. */
  bringForward(duty: Duty, latest: number): void {
    this.clamp(this.name, 'retry_at', latest, `duty = '${duty}'`)
  }

  put(allocation: Allocation): Allocation {
    const record = this.stamped(allocation)
    const { id, namespace, jobId, group, nodeId, createIndex } = record
    this.save(
      {
        id,
        namespace,
        job_id: jobId,
        task_group: group,
        position: record.index,
        node_id: nodeId,
        create_index: createIndex,
      },
      {
        job_version: record.jobVersion,
        is_wanted: Number(isWanted(record)),
        is_live: Number(isLive(record)),
        verdict_at: record.healthWatch?.at ?? null,
      },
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
