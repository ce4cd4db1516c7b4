// The tables of the simulated plugins. Their writes take no index, since Nomad knows nothing of them.
import type { PluginOptions } from '../domain/plugins/options.ts'
import type { Snapshot, StorageVolume } from '../domain/plugins/storage.ts'
import { Secrets } from '../domain/secrets.ts'
import type { StringMap } from '../domain/volumes/volume.ts'
import { int64Of } from '../lang/int64.ts'
import { Table } from './table.ts'

interface VolumeRow {
  id: string
  bytes: bigint
  source_snapshot: string
  source_volume: string
  topologies: string
}

interface SnapshotRow {
  id: string
  volume: string
  bytes: bigint
  created_seconds: bigint
}

export class StorageTables extends Table {
  options(endpoint: string): PluginOptions | undefined {
    const row = this.sql.get<{ options: string; required_secrets: string }>(
      'SELECT options, required_secrets FROM sim_endpoints WHERE id = ?',
      endpoint,
    )
    if (!row) return undefined
    const requiredSecrets = new Secrets(JSON.parse(row.required_secrets) as StringMap)
    return { ...(JSON.parse(row.options) as PluginOptions), requiredSecrets }
  }

  putEndpoint(endpoint: string, { requiredSecrets = Secrets.NONE, ...options }: PluginOptions): void {
    const values = [endpoint, JSON.stringify(options), JSON.stringify(requiredSecrets.reveal())]
    this.#change('REPLACE INTO sim_endpoints (id, options, required_secrets) VALUES (?, ?, ?)', values)
  }

  deleteEndpoint(endpoint: string): void {
    this.#change('DELETE FROM sim_endpoints WHERE id = ?', [endpoint])
  }

  volume(plugin: string, id: string): StorageVolume | undefined {
    return this.sql
      .exact<VolumeRow>('SELECT * FROM sim_volumes WHERE plugin = ? AND id = ?', plugin, id)
      .map(volumeOf)[0]
  }

  /** In order of ID, from `from` on. A negative limit is none. */
  volumes(plugin: string, from: string, limit: number): StorageVolume[] {
    const sql = 'SELECT * FROM sim_volumes WHERE plugin = ? AND id >= ? ORDER BY id LIMIT ?'
    return this.sql.exact<VolumeRow>(sql, plugin, from, limit).map(volumeOf)
  }

  putVolume(plugin: string, { id, bytes, source, topologies }: StorageVolume): void {
    this.#change(
      `INSERT INTO sim_volumes (plugin, id, bytes, source_snapshot, source_volume, topologies) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET bytes = excluded.bytes`,
      [plugin, id, bytes, source.snapshotId, source.volumeId, JSON.stringify(topologies)],
    )
  }

  deleteVolume(plugin: string, id: string): void {
    this.#change('DELETE FROM sim_volumes WHERE plugin = ? AND id = ?', [plugin, id])
  }

  /** In the order that they were attached. */
  attachedNodes(plugin: string, volume: string): string[] {
    return this.sql.column(
      'SELECT node FROM sim_attachments WHERE plugin = ? AND volume = ? ORDER BY rowid',
      plugin,
      volume,
    )
  }

  attach(plugin: string, volume: string, node: string): void {
    this.#change('INSERT OR IGNORE INTO sim_attachments (plugin, volume, node) VALUES (?, ?, ?)', [
      plugin,
      volume,
      node,
    ])
  }

  detach(plugin: string, volume: string, node: string): void {
    this.#change('DELETE FROM sim_attachments WHERE plugin = ? AND volume = ? AND node = ?', [plugin, volume, node])
  }

  snapshot(plugin: string, id: string): Snapshot | undefined {
    const sql = 'SELECT * FROM sim_snapshots WHERE plugin = ? AND id = ?'
    return this.sql.exact<SnapshotRow>(sql, plugin, id).map(snapshotOf)[0]
  }

  /** In order of ID, from `from` on. A negative limit is none. */
  snapshots(plugin: string, from: string, limit: number): Snapshot[] {
    const sql = 'SELECT * FROM sim_snapshots WHERE plugin = ? AND id >= ? ORDER BY id LIMIT ?'
    return this.sql.exact<SnapshotRow>(sql, plugin, from, limit).map(snapshotOf)
  }

  putSnapshot(plugin: string, { id, volumeId, bytes, createdSeconds }: Snapshot): void {
    const sql = 'INSERT INTO sim_snapshots (plugin, id, volume, bytes, created_seconds) VALUES (?, ?, ?, ?, ?)'
    this.#change(sql, [plugin, id, volumeId, bytes, createdSeconds])
  }

  deleteSnapshot(plugin: string, id: string): void {
    this.#change('DELETE FROM sim_snapshots WHERE plugin = ? AND id = ?', [plugin, id])
  }

  #change(sql: string, values: unknown[]): void {
    this.ledger.atomically(() => this.sql.run(sql, values))
  }
}

function volumeOf(row: VolumeRow): StorageVolume {
  return {
    id: row.id,
    bytes: int64Of(row.bytes),
    source: { snapshotId: row.source_snapshot, volumeId: row.source_volume },
    topologies: JSON.parse(row.topologies) as StringMap[],
    context: {},
  }
}

function snapshotOf(row: SnapshotRow): Snapshot {
  return {
    id: row.id,
    volumeId: row.volume,
    bytes: int64Of(row.bytes),
    createdSeconds: Number(row.created_seconds),
    isReady: true,
  }
}
