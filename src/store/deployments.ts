import { reviewTime, type Deployment } from '../domain/deployments/deployment.ts'
import { HistoryTable } from './history-table.ts'
import type { Ledger } from './ledger.ts'
import type { Sql } from './sql.ts'
import type { WorkTable } from './work.ts'

export class DeploymentTable extends HistoryTable<Deployment> {
  protected readonly name = 'deployments'
  readonly #work: WorkTable

  constructor(sql: Sql, ledger: Ledger, work: WorkTable) {
    super(sql, ledger)
    this.#work = work
  }

  latestOf(namespace: string, jobId: string): Deployment | undefined {
    return this.first('WHERE namespace = ? AND job_id = ? ORDER BY rowid DESC', namespace, jobId)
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
    this.save({ id, namespace, job_id: jobId, create_index: createIndex }, {}, record)
    const dueAt = reviewTime(record)
    if (dueAt === undefined) this.#work.remove('deployment', id)
    else this.#work.put('deployment', id, 'scheduled', { dueAt, rank: createIndex })
  }
}
