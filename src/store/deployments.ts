import { reviewTime, type Deployment } from '../domain/deployments/deployment.ts'
import { HistoryTable } from './history-table.ts'

export class DeploymentTable extends HistoryTable<Deployment> {
  protected readonly name = 'deployments'

  latestOf(namespace: string, jobId: string): Deployment | undefined {
    return this.first('WHERE namespace = ? AND job_id = ? ORDER BY rowid DESC', namespace, jobId)
  }

  /** Those that are to be looked at by this time, the most urgent first. */
  due(time: number): Deployment[] {
    return this.select('WHERE due_at <= ? ORDER BY due_at, rowid', time)
  }

  nextDueTime(): number | undefined {
    return this.sql.value('SELECT min(due_at) FROM deployments WHERE due_at IS NOT NULL')
  }

  put(deployment: Deployment): Deployment {
    const record = this.stamped(deployment)
    this.#save(record)
    this.ledger.changed({ kind: 'deployment', namespace: record.namespace, id: record.id, record })
    return record
  }

  /** Nomad's API never shows whether a review is due, so this takes no index. */
  markReviewed(deployment: Deployment): Deployment {
    const record = { ...deployment, needsReview: undefined }
    this.ledger.atomically(() => this.#save(record))
    return record
  }

  delete(record: Deployment): void {
    this.sql.run('DELETE FROM deployments WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'deployment', namespace: record.namespace, id: record.id, record, deleted: true })
  }

  #save(record: Deployment): void {
    const { id, namespace, jobId, createIndex } = record
    this.save(
      { id, namespace, job_id: jobId, create_index: createIndex },
      { due_at: reviewTime(record) ?? null },
      record,
    )
  }
}
