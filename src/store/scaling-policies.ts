import type { ListedPolicy } from '../domain/jobs/scaling.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

export class ScalingPolicyTable extends Table {
  get(id: string): ListedPolicy | undefined {
    return this.#select('id = ?', id)[0]
  }

  ofJob(namespace: string, jobId: string): ListedPolicy[] {
    return this.#select('namespace = ? AND job_id = ?', namespace, jobId)
  }

  /** The namespace `*` spans all. */
  list(namespace: string, prefix: string): ListedPolicy[] {
    const scope = `:namespace IN ('*', namespace) ${prefix && 'AND id >= :prefix AND id < :end'}`
    return this.#select(scope, { namespace, prefix, end: prefixEnd(prefix) })
  }

  put(record: ListedPolicy): void {
    const { ID: id, Target } = record
    this.sql.run(
      'REPLACE INTO scaling_policies VALUES (?, ?, ?, ?)',
      id,
      Target.Namespace,
      Target.Job,
      encodeJson(record),
    )
    this.ledger.changed({ kind: 'scalingPolicy', namespace: Target.Namespace, id, record })
  }

  delete(record: ListedPolicy): void {
    const { ID: id, Target } = record
    this.sql.run('DELETE FROM scaling_policies WHERE id = ?', id)
    this.ledger.changed({ kind: 'scalingPolicy', namespace: Target.Namespace, id, record, deleted: true })
  }

  #select(condition: string, ...values: unknown[]): ListedPolicy[] {
    const texts = this.sql.column<string>(
      `SELECT record FROM scaling_policies WHERE ${condition} ORDER BY id`,
      ...values,
    )
    return texts.map((text) => decodeOwnJson<ListedPolicy>(text))
  }
}
