import type { ScalingEvent } from '../domain/jobs/scaling.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import { Table } from './table.ts'

const KEPT_EVENTS = 20
const OF_GROUP = 'FROM scaling_events WHERE namespace = :namespace AND job_id = :jobId AND task_group = :group'

/** Scaling events go with their job. */
export class ScalingEventTable extends Table {
  /** Newest first. */
  ofGroup(namespace: string, jobId: string, group: string): ScalingEvent[] {
    const texts = this.sql.column<string>(`SELECT record ${OF_GROUP} ORDER BY rowid DESC`, { namespace, jobId, group })
    return texts.map((text) => decodeOwnJson<ScalingEvent>(text))
  }

  add(event: Omit<ScalingEvent, 'createIndex'>): void {
    const record = { ...event, createIndex: this.ledger.index }
    const { namespace, jobId, group } = record
    this.sql.run('INSERT INTO scaling_events VALUES (?, ?, ?, ?)', namespace, jobId, group, encodeJson(record))
    this.sql.run(
      `DELETE FROM scaling_events WHERE rowid IN (SELECT rowid ${OF_GROUP} ORDER BY rowid DESC LIMIT -1 OFFSET :kept)`,
      { namespace, jobId, group, kept: KEPT_EVENTS },
    )
    this.ledger.changed({ kind: 'scaling', namespace, id: jobId, record })
  }
}
