import { prefixEnd } from '../sql.ts'
import { RecordTable } from './record-table.ts'

export interface HistoryQuery {
  /** `*` spans all. */
  namespace: string
  /** With a prefix the order is by ID; without, by age and then ID. */
  prefix?: string
  reverse?: boolean
  /** The first position that may be given. `createIndex` counts only without a prefix. */
  from?: { createIndex: number; id: string }
}

const CHUNK = 128

/** What allocations and evaluations share: a UUID, a job, and the way that they are listed. */
export abstract class HistoryTable<Stored extends { id: string; createIndex: number }> extends RecordTable<Stored> {
  get(id: string): Stored | undefined {
    return this.first('WHERE id = ?', id)
  }

  /** Oldest first. */
  ofJob(namespace: string, jobId: string): Stored[] {
    return this.select('WHERE namespace = ? AND job_id = ? ORDER BY rowid', namespace, jobId)
  }

  /** Reads a few rows at a time, so a page costs what it holds. */
  *list({ namespace, prefix = '', reverse = false, from }: HistoryQuery): Generator<Stored> {
    const [key, position] = prefix ? ['id', ':id'] : ['(create_index, id)', '(:createIndex, :id)']
    const [beyond, direction] = reverse ? ['<', 'DESC'] : ['>', 'ASC']
    const order = prefix ? `id ${direction}` : `create_index ${direction}, id ${direction}`
    const scope = `:namespace IN ('*', namespace) ${prefix ? 'AND id >= :prefix AND id < :end' : ''}`

    let bound = from ? `AND ${key} ${beyond}= ${position}` : ''
    for (let last = from; ; ) {
      const values = { namespace, prefix, end: prefixEnd(prefix), createIndex: last?.createIndex, id: last?.id }
      const chunk = this.select(`WHERE ${scope} ${bound} ORDER BY ${order} LIMIT ${CHUNK}`, values)
      yield* chunk
      if (chunk.length < CHUNK) return
      last = chunk.at(-1)
      bound = `AND ${key} ${beyond} ${position}`
    }
  }
}
