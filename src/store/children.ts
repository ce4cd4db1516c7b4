// What is kept about the children of jobs, beside the jobs themselves. Nomad's API shows none of it, so it takes no index.
import type { Job } from '../domain/jobs/job.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

export interface Launch {
  namespace: string
  jobId: string
  dueAt: number | null
}

const LAUNCHES = 'SELECT namespace, job_id AS jobId, due_at AS dueAt FROM launches'

/** The next launch of each periodic job that is in force. */
export class LaunchTable extends Table {
  all(): Launch[] {
    return this.sql.all(LAUNCHES)
  }

  due(now: number): (Launch & { dueAt: number })[] {
    return this.sql.all(`${LAUNCHES} WHERE due_at <= ? ORDER BY due_at`, now)
  }

  dueTimeOf({ Namespace, ID }: Job): number | undefined {
    return this.sql.value('SELECT due_at FROM launches WHERE namespace = ? AND job_id = ?', Namespace, ID)
  }

  nextDueTime(): number | undefined {
    return this.sql.value('SELECT min(due_at) FROM launches WHERE due_at IS NOT NULL')
  }

  put({ Namespace, ID }: Job, dueAt: number | undefined): void {
    this.sql.run('REPLACE INTO launches (namespace, job_id, due_at) VALUES (?, ?, ?)', Namespace, ID, dueAt ?? null)
  }

  delete({ Namespace, ID }: Job): void {
    this.sql.run('DELETE FROM launches WHERE namespace = ? AND job_id = ?', Namespace, ID)
  }

  /** Whether a job whose ID starts so is not yet dead. */
  anyUnfinished(namespace: string, prefix: string): boolean {
    const select = `SELECT 1 FROM jobs INDEXED BY unfinished_jobs
      WHERE namespace = ? AND id >= ? AND id < ? AND status <> 'dead' LIMIT 1`
    return this.sql.get(select, namespace, prefix, prefixEnd(prefix)) !== undefined
  }
}

/** The idempotency tokens of dispatched jobs. Each lasts as long as its job. */
export class DispatchTokenTable extends Table {
  childId({ Namespace, ID }: Job, token: string): string | undefined {
    const select = 'SELECT job_id FROM dispatch_tokens WHERE namespace = ? AND parent_id = ? AND token = ?'
    return this.sql.value(select, Namespace, ID, token)
  }

  add({ Namespace, ID, ParentID, DispatchIdempotencyToken }: Job): void {
    const insert = 'INSERT INTO dispatch_tokens (namespace, job_id, parent_id, token) VALUES (?, ?, ?, ?)'
    this.sql.run(insert, Namespace, ID, ParentID, DispatchIdempotencyToken)
  }
}
