import { MountFlags, type MountOptions } from '../domain/mount-options.ts'
import { Secrets } from '../domain/secrets.ts'
import type { StringMap, Volume, VolumeSummary } from '../domain/volume.ts'
import { int64Of } from '../lang/int64.ts'
import { decodeOwnJson, encodeJson } from '../lang/json-encode.ts'
import type { Range } from './range.ts'
import { prefixEnd } from './sql.ts'
import { Table } from './table.ts'

export interface VolumeQuery {
  /** `*` spans all. */
  namespace: string
  prefix?: string
  pluginId?: string
  /** Only volumes that allocations ask for on a node whose ID starts so, whether or not they hold a claim. */
  nodeId?: string
}

export interface ListedVolume extends VolumeSummary {
  readers: number
  writers: number
}

type Columns<Text extends string, Integer extends string> = Record<Text, string> & Record<Integer, bigint>
type SummaryRow = { resource_exhausted: string | null } & Columns<
  'namespace' | 'id' | 'name' | 'plugin_id' | 'external_id' | 'access_mode' | 'attachment_mode' | 'topologies',
  'create_time' | 'modify_time' | 'create_index' | 'modify_index'
>
type ListedRow = SummaryRow & Columns<never, 'readers' | 'writers'>
type JsonColumn = 'requested_topologies' | 'capabilities' | 'mount_options' | 'parameters' | 'context' | 'health'
type VolumeRow = SummaryRow &
  Columns<'clone_id' | 'snapshot_id' | 'secrets' | JsonColumn, 'capacity' | 'requested_min' | 'requested_max'>

const SUMMARY_COLUMNS = `namespace, id, name, plugin_id, external_id, access_mode, attachment_mode, topologies,
  resource_exhausted, create_time, modify_time, create_index, modify_index`
const COLUMNS = `${SUMMARY_COLUMNS}, clone_id, snapshot_id, capacity, requested_min, requested_max,
  requested_topologies, capabilities, mount_options, parameters, context, health, secrets`
const UPSERT = `INSERT INTO volumes (${COLUMNS}) VALUES (${COLUMNS.replace(/\w+/g, '?')})
  ON CONFLICT DO UPDATE SET (${COLUMNS}) = (${COLUMNS.replace(/\w+/g, 'excluded.$&')})`

const claimCount = (mode: string): string =>
  `(SELECT count(*) FROM claims c WHERE c.namespace = v.namespace AND c.volume_id = v.id AND c.mode = '${mode}')`

const WANTED_ON_NODE = `id IN (SELECT asked.value FROM allocations a, json_each(a.record, '$.volumeIds') asked
  WHERE a.node_id >= :nodeId AND a.node_id < :nodeIdEnd AND a.is_wanted AND +a.namespace = scope)`

export class VolumeTable extends Table {
  get(namespace: string, id: string): Volume | undefined {
    const [row] = this.sql.exact<VolumeRow>('SELECT * FROM volumes WHERE namespace = ? AND id = ?', namespace, id)
    return row && volumeOf(row)
  }

  /** In order of namespace and ID. It seeks within each namespace, so neither a prefix nor a late page means a scan. */
  list({ namespace, prefix = '', pluginId, nodeId }: VolumeQuery, { from, limit }: Range): ListedVolume[] {
    const conditions = [
      "namespace = scope AND id >= max(:prefix, iif(scope = :fromNamespace, :fromId, '')) AND id < :prefixEnd",
      'scope >= :fromNamespace',
      ...(namespace === '*' ? [] : ['scope = :namespace']),
      ...(pluginId === undefined ? [] : ['plugin_id = :pluginId']),
      ...(nodeId === undefined ? [] : [WANTED_ON_NODE]),
    ]
    const rows = this.sql.exact<ListedRow>(
      `SELECT ${SUMMARY_COLUMNS}, ${claimCount('read')} AS readers, ${claimCount('write')} AS writers
       FROM (SELECT name AS scope FROM namespaces) CROSS JOIN volumes v ${pluginId ? 'INDEXED BY volumes_by_plugin' : ''}
       WHERE ${conditions.join(' AND ')} ORDER BY scope, id LIMIT :limit`,
      {
        namespace,
        prefix,
        prefixEnd: prefixEnd(prefix),
        pluginId,
        nodeId,
        nodeIdEnd: prefixEnd(nodeId ?? ''),
        fromNamespace: from?.namespace ?? '',
        fromId: from?.id ?? '',
        limit,
      },
    )
    return rows.map((row) =>
      Object.assign(summaryOf(row), { readers: Number(row.readers), writers: Number(row.writers) }),
    )
  }

  size(): number {
    return this.sql.get<{ size: number }>('SELECT count(*) AS size FROM volumes')?.size ?? 0
  }

  anyIn(namespace: string): boolean {
    return this.sql.get('SELECT 1 FROM volumes WHERE namespace = ? LIMIT 1', namespace) !== undefined
  }

  /** Stamps the volume with the index of the write, and returns it as stored. */
  put(volume: Volume): Volume {
    const { index } = this.ledger
    const record = { ...volume, modifyIndex: index }
    this.sql.run(UPSERT, valuesOf(record))
    this.ledger.changed({ kind: 'volume', namespace: record.namespace, id: record.id, record })
    return record
  }

  delete(record: Volume): void {
    this.sql.run('DELETE FROM volumes WHERE namespace = ? AND id = ?', record.namespace, record.id)
    this.ledger.changed({ kind: 'volume', namespace: record.namespace, id: record.id, record, deleted: true })
  }
}

/** In the order of COLUMNS. */
function valuesOf(volume: Volume): unknown[] {
  const { mountOptions } = volume
  return [
    volume.namespace,
    volume.id,
    volume.name,
    volume.pluginId,
    volume.externalId,
    volume.accessMode,
    volume.attachmentMode,
    JSON.stringify(volume.topologies),
    volume.resourceExhausted,
    volume.createTime,
    volume.modifyTime,
    volume.createIndex,
    volume.modifyIndex,
    volume.cloneId,
    volume.snapshotId,
    volume.capacity,
    volume.requestedMin,
    volume.requestedMax,
    JSON.stringify(volume.requestedTopologies),
    JSON.stringify(volume.capabilities),
    JSON.stringify(mountOptions && { fsType: mountOptions.fsType, flags: mountOptions.flags?.reveal() ?? null }),
    JSON.stringify(volume.parameters),
    JSON.stringify(volume.context),
    encodeJson(volume.health),
    JSON.stringify(volume.secrets.reveal()),
  ]
}

function summaryOf(row: SummaryRow): VolumeSummary {
  return {
    namespace: row.namespace,
    id: row.id,
    name: row.name,
    pluginId: row.plugin_id,
    externalId: row.external_id,
    accessMode: row.access_mode,
    attachmentMode: row.attachment_mode,
    topologies: JSON.parse(row.topologies) as Volume['topologies'],
    resourceExhausted: row.resource_exhausted,
    createTime: int64Of(row.create_time),
    modifyTime: int64Of(row.modify_time),
    createIndex: Number(row.create_index),
    modifyIndex: Number(row.modify_index),
  }
}

function volumeOf(row: VolumeRow): Volume {
  return Object.assign(summaryOf(row), {
    cloneId: row.clone_id,
    snapshotId: row.snapshot_id,
    capacity: int64Of(row.capacity),
    requestedMin: int64Of(row.requested_min),
    requestedMax: int64Of(row.requested_max),
    requestedTopologies: JSON.parse(row.requested_topologies) as Volume['requestedTopologies'],
    capabilities: JSON.parse(row.capabilities) as Volume['capabilities'],
    mountOptions: mountOptionsOf(row.mount_options),
    parameters: JSON.parse(row.parameters) as Volume['parameters'],
    context: JSON.parse(row.context) as Volume['context'],
    health: decodeOwnJson<Volume['health']>(row.health),
    secrets: new Secrets(JSON.parse(row.secrets) as StringMap),
  })
}

function mountOptionsOf(json: string): MountOptions | null {
  const stored = JSON.parse(json) as { fsType: string; flags: string[] | null } | null
  return stored && { fsType: stored.fsType, flags: stored.flags && new MountFlags(stored.flags) }
}
