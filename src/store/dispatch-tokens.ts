import type { Job } from '../domain/jobs/job.ts'
import { Table } from './table.ts'

/** The idempotency tokens of dispatched jobs. Each lasts as long as its job, and takes no index. */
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
