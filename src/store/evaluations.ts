import type { Evaluation } from '../domain/evaluations/evaluation.ts'
import { HistoryTable } from './history-table.ts'

export class EvaluationTable extends HistoryTable<Evaluation> {
  protected readonly name = 'evaluations'

  /** Oldest first. */
  blocked(): Evaluation[] {
    return this.select("WHERE id IN (SELECT subject FROM work WHERE kind = 'blocked evaluation') ORDER BY rowid")
  }

  blockedOf(namespace: string, jobId: string): Evaluation | undefined {
    return this.first("WHERE namespace = ? AND job_id = ? AND status = 'blocked'", namespace, jobId)
  }

  pendingOf(namespace: string, jobId: string): Evaluation[] {
    return this.select("WHERE namespace = ? AND job_id = ? AND status = 'pending'", namespace, jobId)
  }

  anyUnfinished(namespace: string, jobId: string): boolean {
    return this.exists("WHERE namespace = ? AND job_id = ? AND status IN ('pending', 'blocked')", namespace, jobId)
  }

  put(evaluation: Evaluation): Evaluation {
    const record = this.stamped(evaluation)
    const { id, namespace, jobId, status, createIndex } = record
    this.save({ id, namespace, job_id: jobId, create_index: createIndex }, { status }, record)
    this.ledger.changed({ kind: 'evaluation', namespace, id, record })
    return record
  }

  delete(record: Evaluation): void {
    this.sql.run('DELETE FROM evaluations WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'evaluation', namespace: record.namespace, id: record.id, record, deleted: true })
  }
}
