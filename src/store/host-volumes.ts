import type { HostVolume, StickyClaim } from '../domain/host-volumes/host-volume.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import { stamped } from './acl/indexes.ts'
import { rangeClause, type Range } from './range.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

/** What is left out or empty does not narrow the list. */
export interface HostVolumeQuery {
  /** `*` spans all. */
  namespace: string
  /** Of the ID or the name. */
  prefix?: string
  idPrefix?: string
  nodeId?: string
  pool?: string
}

// The CLI finds every volume by such a prefix, so each half has an index.
const ID_OR_NAME = `rowid IN (SELECT rowid FROM host_volumes WHERE id >= :prefix AND id < :prefixEnd
  UNION ALL SELECT rowid FROM host_volumes WHERE name >= :prefix AND name < :prefixEnd)`

export class HostVolumeTable extends Table {
  get(namespace: string, id: string): HostVolume | undefined {
    return this.#select('WHERE namespace = ? AND id = ?', namespace, id)[0]
  }

  named(nodeId: string, name: string): HostVolume | undefined {
    return this.#select('WHERE node_id = ? AND name = ?', nodeId, name)[0]
  }

  list({ namespace, prefix = '', idPrefix = '', nodeId, pool }: HostVolumeQuery, range: Range): HostVolume[] {
    const { clause, values } = rangeClause(range)
    const conditions = [
      namespace === '*' ? 'TRUE' : 'namespace = :namespace',
      prefix && ID_OR_NAME,
      idPrefix && 'id >= :idPrefix AND id < :idPrefixEnd',
      nodeId && 'node_id = :nodeId',
      pool && 'pool = :pool',
    ]
    const bounds = { prefix, prefixEnd: prefixEnd(prefix), idPrefix, idPrefixEnd: prefixEnd(idPrefix) }
    // Left to itself, SQLite walks the whole namespace in order to spare the sorting.
    const where = `${prefix && 'NOT INDEXED'} WHERE ${conditions.filter(Boolean).join(' AND ')} ${clause}`
    return this.#select(where, { ...values, ...bounds, namespace, nodeId, pool })
  }

  put(volume: HostVolume): HostVolume {
    const { namespace, id, name, nodeId, pool } = volume
    const record = stamped(volume, this.get(namespace, id), this.ledger.index)
    this.sql.run(
      `INSERT INTO host_volumes (namespace, id, name, node_id, pool, record) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT (namespace, id) DO UPDATE SET (name, pool, record) = (excluded.name, excluded.pool, excluded.record)`,
      [namespace, id, name, nodeId, pool, encodeJson(record)],
    )
    this.ledger.changed({ kind: 'hostVolume', namespace, id, record })
    return record
  }

  delete(record: HostVolume): void {
    const { namespace, id } = record
    this.sql.run('DELETE FROM host_volumes WHERE namespace = ? AND id = ?', namespace, id)
    this.ledger.changed({ kind: 'hostVolume', namespace, id, record, deleted: true })
  }

  #select(clauses: string, ...values: unknown[]): HostVolume[] {
    const texts = this.sql.column<string>(`SELECT record FROM host_volumes ${clauses}`, ...values)
    return texts.map((text) => decodeOwnJson<HostVolume>(text))
  }
}

const IS_UNFINISHED = `EXISTS (SELECT 1 FROM allocations
  WHERE id = allocation_id AND (is_live OR record ->> 'clientStatus' IN ('pending', 'running', 'unknown')))`

/** Which allocations ask a node for a host volume. It says nothing that they do not, so it takes no index. */
export class HostVolumeUseTable extends Table {
  /** The IDs of those that have not ended, in order. One that asks twice stands twice, as on Nomad. */
  users({ nodeId, name }: Pick<HostVolume, 'nodeId' | 'name'>, { onlyWriters = false } = {}): string[] {
    const select = `SELECT allocation_id FROM host_volume_uses WHERE node_id = ? AND source = ?
      ${onlyWriters ? 'AND NOT is_read_only' : ''} AND ${IS_UNFINISHED} ORDER BY allocation_id`
    return this.sql.column(select, nodeId, name)
  }

  add(nodeId: string, source: string, allocationId: string, isReadOnly: boolean): void {
    const insert =
      'INSERT OR FAIL INTO host_volume_uses (node_id, source, allocation_id, is_read_only) VALUES (?, ?, ?, ?)'
    this.sql.run(insert, nodeId, source, allocationId, Number(isReadOnly))
  }

  forgetEnded(nodeId: string, source: string): void {
    this.sql.run(
      `DELETE FROM host_volume_uses WHERE node_id = ? AND source = ? AND NOT ${IS_UNFINISHED}`,
      nodeId,
      source,
    )
  }
}

/** What is empty does not narrow the list. */
export interface StickyClaimQuery {
  /** `*` spans all. */
  namespace: string
  prefix: string
  jobId: string
  group: string
  volumeName: string
}

const CLAIM_KEY = 'namespace, job_id, task_group, volume_id'

export class StickyClaimTable extends RecordTable<StickyClaim> {
  protected readonly name = 'sticky_claims'

  get(id: string): StickyClaim | undefined {
    return this.first('WHERE id = ?', id)
  }

  onVolume(key: Pick<StickyClaim, 'namespace' | 'jobId' | 'group' | 'volumeId'>): StickyClaim | undefined {
    return this.first(`WHERE (${CLAIM_KEY}) = (?, ?, ?, ?)`, key.namespace, key.jobId, key.group, key.volumeId)
  }

  ofJob(namespace: string, jobId: string): StickyClaim[] {
    return this.select('WHERE namespace = ? AND job_id = ?', namespace, jobId)
  }

  /** By namespace, job, group and volume. A range starts at the claim that it names, or else at its namespace. */
  list(query: StickyClaimQuery, { from, limit }: Range): StickyClaim[] {
    const { namespace, prefix, jobId, group, volumeName } = query
    const first = from && this.get(from.id)
    const start = first
      ? [first.namespace, first.jobId, first.group, first.volumeId]
      : [from?.namespace ?? '', '', '', '']
    const conditions = [
      `(${CLAIM_KEY}) >= (?, ?, ?, ?)`,
      namespace !== '*' && 'namespace = :namespace',
      prefix && 'id >= :prefix AND id < :end',
      jobId && 'job_id = :jobId',
      group && 'task_group = :group',
      volumeName && "record ->> 'volumeName' = :volumeName",
    ]
    const clauses = `WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY ${CLAIM_KEY} LIMIT :limit`
    return this.select(clauses, start, { ...query, end: prefixEnd(prefix), limit })
  }

  /** The claim takes the place of the group's earlier claim on the volume. */
  put(claim: Omit<StickyClaim, 'createIndex' | 'modifyIndex'>): void {
    const { namespace, jobId, group, volumeId, id } = claim
    const record = stamped(claim, this.onVolume(claim), this.ledger.index)
    this.save({ namespace, job_id: jobId, task_group: group, volume_id: volumeId }, { id }, record)
    this.ledger.changed({ kind: 'stickyClaim', namespace, id, record })
  }

  /** As on Nomad, this leaves the index of the claims as it was, and so wakes no blocking read. */
  deleteOfJob(namespace: string, jobId: string): void {
    this.sql.run('DELETE FROM sticky_claims WHERE namespace = ? AND job_id = ?', namespace, jobId)
  }

  delete(record: StickyClaim): void {
    this.sql.run('DELETE FROM sticky_claims WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'stickyClaim', namespace: record.namespace, id: record.id, record, deleted: true })
  }
}
