import type { Evaluation } from '../domain/evaluations/evaluation.ts'
import { HistoryTable } from './history-table.ts'

type Unfinished = 'pending' | 'blocked'

export class EvaluationTable extends HistoryTable<Evaluation> {
  protected readonly name = 'evaluations'

  /** The oldest that is ready to run. */
  nextPending(now: number): Evaluation | undefined {
    return this.first("WHERE status = 'pending' AND due_at <= ? ORDER BY due_at, rowid", now)
  }

  /** Of those that have been woken, the one whose turn it is. */
  nextBlocked(now: number): Evaluation | undefined {
    return this.first("WHERE status = 'blocked' AND due_at <= ? ORDER BY due_at, priority DESC, rowid", now)
  }

  nextDueTime(status: Unfinished): number | undefined {
    return this.sql.value(`SELECT min(due_at) FROM evaluations WHERE status = '${status}'`)
  }

  withStatus(status: Unfinished): Evaluation[] {
    return this.select(`WHERE status = '${status}'`)
  }

  blockedIds(): string[] {
    return this.sql.column("SELECT id FROM evaluations WHERE status = 'blocked'")
  }

  /** Makes it due by then, unless it is due sooner. Nomad's API never shows this, so it takes no index. */
  makeDue(id: string, dueAt: number): void {
    this.sql.run('UPDATE OR FAIL evaluations SET due_at = min(:dueAt, coalesce(due_at, :dueAt)) WHERE id = :id', {
      id,
      dueAt,
    })
  }

  /** For a blocked one that was tried in vain. */
  clearDue(id: string): void {
    this.sql.run('UPDATE OR FAIL evaluations SET due_at = NULL WHERE id = ?', id)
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
