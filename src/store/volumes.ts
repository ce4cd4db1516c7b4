import { Secrets } from '../domain/secrets.ts'
import { MountFlags } from '../domain/volumes/mount-options.ts'
import { volumeKey, type StringMap, type Volume, type VolumeSummary } from '../domain/volumes/volume.ts'
import { decodeOwnJson, encodeJson } from '../lang/json/encode.ts'
import type { Range } from './range.ts'
import { RecordCache } from './record-cache.ts'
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

/** A volume with its guarded parts as plain data. */
interface Stored extends Omit<Volume, 'mountOptions' | 'secrets'> {
  mountOptions: { fsType: string; flags: readonly string[] | null } | null
  secrets: Readonly<StringMap>
}

/** How each field is stored, in the column of the same name in snake case. None can be left out. */
const STORED_AS: Record<keyof Stored, 'plain' | 'json'> = {
  namespace: 'plain',
  id: 'plain',
  name: 'plain',
  pluginId: 'plain',
  externalId: 'plain',
  accessMode: 'plain',
  attachmentMode: 'plain',
  resourceExhausted: 'plain',
  createTime: 'plain',
  modifyTime: 'plain',
  createIndex: 'plain',
  modifyIndex: 'plain',
  cloneId: 'plain',
  snapshotId: 'plain',
  capacity: 'plain',
  requestedMin: 'plain',
  requestedMax: 'plain',
  topologies: 'json',
  requestedTopologies: 'json',
  capabilities: 'json',
  mountOptions: 'json',
  parameters: 'json',
  context: 'json',
  health: 'json',
  secrets: 'json',
}
const FIELDS = Object.keys(STORED_AS) as (keyof Stored)[]

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

// A row comes out of SQLite several times faster as one JSON text than as columns.
const asJson = (field: keyof Stored): string =>
  STORED_AS[field] === 'json' ? `json(${columnOf(field)})` : columnOf(field)

const COLUMNS = FIELDS.map(columnOf).join()
const SELECT_ONE = `SELECT json_object(${FIELDS.map((field) => `'${field}', ${asJson(field)}`).join()}) FROM volumes WHERE namespace = ? AND id = ?`
// Setting the key, even to itself, would have SQLite look through all of the volume's claims.
const CHANGING = FIELDS.filter((field) => field !== 'namespace' && field !== 'id')
  .map(columnOf)
  .join()
const UPSERT = `INSERT INTO volumes (${COLUMNS}) VALUES (${COLUMNS.replace(/\w+/g, '?')})
  ON CONFLICT DO UPDATE SET (${CHANGING}) = (${CHANGING.replace(/\w+/g, 'excluded.$&')})`

const claimCount = (mode: string): string =>
  `(SELECT count(*) FROM claims c WHERE c.namespace = v.namespace AND c.volume_id = v.id AND c.mode = '${mode}')`

// A list's rows go without keys, which saves a third of their cost.
const LISTED = `json_array(namespace, id, name, plugin_id, external_id, access_mode, attachment_mode, json(topologies),
  resource_exhausted, create_time, modify_time, create_index, modify_index, ${claimCount('read')}, ${claimCount('write')})`

function listedOf(row: unknown[]): ListedVolume {
  return {
    namespace: row[0],
    id: row[1],
    name: row[2],
    pluginId: row[3],
    externalId: row[4],
    accessMode: row[5],
    attachmentMode: row[6],
    topologies: row[7],
    resourceExhausted: row[8],
    createTime: row[9],
    modifyTime: row[10],
    createIndex: row[11],
    modifyIndex: row[12],
    readers: row[13],
    writers: row[14],
  } as ListedVolume
}

const WANTED_ON_NODE = `id IN (SELECT asked.value FROM allocations a, json_each(a.record, '$.volumeIds') asked
  WHERE a.node_id >= :nodeId AND a.node_id < :nodeIdEnd AND a.is_wanted AND +a.namespace = scope)`

export class VolumeTable extends Table {
  readonly #recent = new RecordCache<Volume>(this.sql, 'volumes')

  get(namespace: string, id: string): Volume | undefined {
    const read = (): Volume | undefined => {
      const json = this.sql.value<string>(SELECT_ONE, namespace, id)
      return json === undefined ? undefined : volumeOf(decodeOwnJson(json))
    }
    return this.sql.tracker.readRow(volumeKey({ namespace, id }), () => this.#recent.get([namespace, id], read))
  }

  /** For a key that `keys` has just given. Its claims count as part of its row, since they never change without it. */
  listed(key: string): ListedVolume {
    const [namespace, id] = [key.slice(0, key.indexOf('.')), key.slice(key.indexOf('.') + 1)]
    const select = `SELECT ${LISTED} FROM volumes v WHERE namespace = ? AND id = ?`
    return listedOf(
      decodeOwnJson(this.sql.tracker.readRow(key, () => this.sql.value<string>(select, namespace, id)) ?? ''),
    )
  }

  list(query: VolumeQuery, range: Range): ListedVolume[] {
    return this.keys(query, range).map((key) => this.listed(key))
  }

  /** Each one's `volumeKey`, in order of namespace and ID. It seeks within each namespace, so no prefix or late page means a scan. */
  keys({ namespace, prefix = '', pluginId, nodeId }: VolumeQuery, { from, limit }: Range): string[] {
    const conditions = [
      "namespace = scope AND id >= max(:prefix, iif(scope = :fromNamespace, :fromId, '')) AND id < :prefixEnd",
      'scope >= :fromNamespace',
      ...(namespace === '*' ? [] : ['scope = :namespace']),
      ...(pluginId === undefined ? [] : ['plugin_id = :pluginId']),
      ...(nodeId === undefined ? [] : [WANTED_ON_NODE]),
    ]
    const keys = this.sql.value<string>(
      `SELECT json_group_array(key) FROM (SELECT scope || '.' || id AS key
       FROM (SELECT name AS scope FROM namespaces) CROSS JOIN volumes v ${pluginId ? 'INDEXED BY volumes_by_plugin' : ''}
       WHERE ${conditions.join(' AND ')} ORDER BY scope, id LIMIT :limit)`,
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
    return JSON.parse(keys ?? '[]') as string[]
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
    this.#recent.store([record.namespace, record.id], record, () => this.sql.run(UPSERT, valuesOf(record)))
    this.sql.tracker.wroteRow(volumeKey(record))
    this.ledger.changed({ kind: 'volume', namespace: record.namespace, id: record.id, record })
    return record
  }

  delete(record: Volume): void {
    this.sql.run('DELETE FROM volumes WHERE namespace = ? AND id = ?', record.namespace, record.id)
    this.sql.tracker.wroteRow(volumeKey(record))
    this.ledger.changed({ kind: 'volume', namespace: record.namespace, id: record.id, record, deleted: true })
  }
}

function volumeOf(stored: Stored): Volume {
  const { mountOptions: mount, secrets } = stored
  const mountOptions = mount && { fsType: mount.fsType, flags: mount.flags && new MountFlags(mount.flags) }
  return { ...stored, mountOptions, secrets: new Secrets(secrets) }
}

function valuesOf(volume: Volume): unknown[] {
  const { mountOptions: mount, secrets } = volume
  const mountOptions = mount && { fsType: mount.fsType, flags: mount.flags?.reveal() ?? null }
  const stored: Stored = { ...volume, mountOptions, secrets: secrets.reveal() }
  return FIELDS.map((field) => (STORED_AS[field] === 'json' ? encodeJson(stored[field]) : stored[field]))
}
