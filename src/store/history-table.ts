import { rangeClause, type Range } from './range.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'

/** What allocations, evaluations and deployments share: a UUID, a job, and the way that they are listed. */
export abstract class HistoryTable<Stored> extends RecordTable<Stored> {
  protected override readonly key = ['id']

  get(id: string): Stored | undefined {
    return this.one(id)
  }

  /** Oldest first. */
  all(): Stored[] {
    return this.select('ORDER BY rowid')
  }

  /** Oldest first. */
  ofJob(namespace: string, jobId: string): Stored[] {
    return this.select('WHERE namespace = ? AND job_id = ? ORDER BY rowid', namespace, jobId)
  }

  /** The namespace `*` spans all. */
  page(namespace: string, prefix: string, range: Range): Stored[] {
    const { clause, values } = rangeClause(range)
    const scope = `:namespace IN ('*', namespace) ${prefix && 'AND id >= :prefix AND id < :end'}`
    return this.select(`WHERE ${scope} ${clause}`, { ...values, namespace, prefix, end: prefixEnd(prefix) })
  }
}
