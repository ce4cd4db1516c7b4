import type { Evaluation } from '../domain/evaluations/evaluation.ts'
import { HistoryTable } from './history-table.ts'

export class EvaluationTable extends HistoryTable<Evaluation> {
  protected readonly name = 'evaluations'

  /** The oldest that is ready to run. */
  nextDue(now: number): Evaluation | undefined {
    return this.first("WHERE status = 'pending' AND wait_until <= ? ORDER BY wait_until, rowid", now)
  }

  nextWaitUntil(): number | undefined {
    return this.first("WHERE status = 'pending' ORDER BY wait_until")?.waitUntil
  }

  /** In the order in which they get their turn. */
  blockedIds(): string[] {
    return this.sql.column("SELECT id FROM evaluations WHERE status = 'blocked' ORDER BY priority DESC, rowid")
  }

  blockedOf(namespace: string, jobId: string): Evaluation | undefined {
    return this.first("WHERE namespace = ? AND job_id = ? AND status = 'blocked'", namespace, jobId)
  }

  anyUnfinished(namespace: string, jobId: string): boolean {
    return this.exists("WHERE namespace = ? AND job_id = ? AND status IN ('pending', 'blocked')", namespace, jobId)
  }

  put(evaluation: Evaluation): Evaluation {
    const record = this.stamped(evaluation)
    const { id, namespace, jobId, status, priority, waitUntil = 0, createIndex } = record
    const fixed = {
      id,
      namespace,
      job_id: jobId,
      priority,
      wait_until: Math.floor(waitUntil),
      create_index: createIndex,
    }
    this.save(fixed, { status }, record)
    this.ledger.changed({ kind: 'evaluation', namespace, id, record })
    return record
  }

  delete(record: Evaluation): void {
    this.sql.run('DELETE FROM evaluations WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'evaluation', namespace: record.namespace, id: record.id, record, deleted: true })
  }
}
