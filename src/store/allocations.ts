import { isLive, isWanted, type Allocation } from '../domain/allocations/allocation.ts'
import type { Deployment } from '../domain/deployments/deployment.ts'
import type { Job } from '../domain/jobs/job.ts'
import { HistoryTable } from './history-table.ts'

export class AllocationTable extends HistoryTable<Allocation> {
  protected readonly name = 'allocations'

  /** Oldest first. */
  onNode(nodeId: string): Allocation[] {
    return this.select('WHERE node_id = ? ORDER BY rowid', nodeId)
  }

  unendedOn(nodeId: string): Allocation[] {
    return this.select("WHERE node_id = ? AND record ->> 'clientStatus' IN ('pending', 'running')", nodeId)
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

  /** Oldest first. */
  among(ids: readonly string[]): Allocation[] {
    if (ids.length <= 1) return ids.flatMap((id) => this.get(id) ?? [])
    return this.select('WHERE id IN (SELECT value FROM json_each(?)) ORDER BY rowid', JSON.stringify(ids))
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
