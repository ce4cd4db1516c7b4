// The tables of the simulated plugins. Their writes take no index, since Nomad knows nothing of them.
import type { LaunchOptions } from '../domain/plugins/options.ts'
import type { Attachment, Disk, StoredSnapshot } from '../domain/plugins/storage.ts'
import { Secrets } from '../domain/secrets.ts'
import type { Capability, StringMap } from '../domain/volumes/volume.ts'
import { int64Of, type Int64 } from '../lang/int64.ts'
import { Table, type Complete } from './table.ts'

interface DiskRow {
  id: string
  name: string
  bytes: bigint
  source_snapshot: string
  source_volume: string
  topologies: string
  parameters: string
  capabilities: string
  context: string
}

interface SnapshotRow {
  id: string
  name: string
  volume: string
  bytes: bigint
  created_seconds: bigint
  ready_at: bigint
}

interface Mount {
  volume: string
  endpoint: string
  path: string
}

export class StorageTables extends Table {
  options(endpoint: string): LaunchOptions | undefined {
    return this.cached(endpoint, () => {
      const row = this.sql.get<{ options: string; required_secrets: string }>(
        'SELECT options, required_secrets FROM sim_endpoints WHERE id = ?',
        endpoint,
      )
      if (!row) return undefined
      const requiredSecrets = new Secrets(JSON.parse(row.required_secrets) as StringMap)
      return { ...(JSON.parse(row.options) as LaunchOptions), requiredSecrets }
    })
  }

  putEndpoint(plugin: string, id: string, node: string, given: LaunchOptions): void {
    const { requiredSecrets = Secrets.NONE, ...options } = given
    const sql = 'REPLACE INTO sim_endpoints (id, plugin, node, options, required_secrets) VALUES (?, ?, ?, ?, ?)'
    this.#change(sql, id, plugin, node, JSON.stringify(options), JSON.stringify(requiredSecrets.reveal()))
  }

  /** The endpoint's mounts go with it. */
  deleteEndpoint(endpoint: string): void {
    this.#change('DELETE FROM sim_mounts WHERE endpoint = ?', endpoint)
    this.#change('DELETE FROM sim_endpoints WHERE id = ?', endpoint)
  }

  runsOn(plugin: string, node: string): boolean {
    return this.sql.get('SELECT 1 FROM sim_endpoints WHERE plugin = ? AND node = ?', plugin, node) !== undefined
  }

  /** A number that the plugin has never had. */
  nextSerial(plugin: string): number {
    const sql = 'INSERT INTO sim_serials VALUES (?, 1) ON CONFLICT DO UPDATE SET last = last + 1 RETURNING last'
    return this.ledger.atomically(() => this.sql.column<number>(sql, plugin)[0] ?? 0)
  }

  pluginsWithDisks(): string[] {
    return this.sql.column('SELECT DISTINCT plugin FROM sim_volumes')
  }

  disk(plugin: string, id: string): Disk | undefined {
    return this.cached(JSON.stringify([plugin, id]), () => this.#disks('WHERE plugin = ? AND id = ?', plugin, id)[0])
  }

  /** Without reading the rest of it, which may be large. */
  diskBytes(plugin: string, id: string): Int64 | undefined {
    const sql = 'SELECT bytes FROM sim_volumes WHERE plugin = ? AND id = ?'
    return this.sql.exact<{ bytes: bigint }>(sql, plugin, id).map(({ bytes }) => int64Of(bytes))[0]
  }

  diskNamed(plugin: string, name: string): Disk | undefined {
    return this.#disks('INDEXED BY sim_volumes_by_name WHERE plugin = ? AND name = ? LIMIT 1', plugin, name)[0]
  }

  /** In order of ID, from `from` on. A negative limit is none. */
  disks(plugin: string, from: string, limit: number): Disk[] {
    return this.#disks('WHERE plugin = ? AND id >= ? ORDER BY id LIMIT ?', plugin, from, limit)
  }

  /** Exact up to 8 PiB. */
  usedBytes(plugin: string): number {
    return this.sql.column<number>('SELECT total(bytes) FROM sim_volumes WHERE plugin = ?', plugin)[0] ?? 0
  }

  /** The disks that were cloned from this one, or restored from a snapshot of it. */
  copiesOf(plugin: string, id: string): Disk[] {
    const clauses = `INDEXED BY sim_clones
      WHERE plugin = :plugin AND source_volume <> '' AND source_volume = :id
      UNION ALL SELECT * FROM sim_volumes INDEXED BY sim_restores
      WHERE plugin = :plugin AND source_snapshot <> ''
      AND source_snapshot IN (SELECT id FROM sim_snapshots WHERE plugin = :plugin AND volume = :id)`
    return this.#disks(clauses, { plugin, id })
  }

  /** Of a disk that is there already, only the size and the context change. */
  putDisk(plugin: string, { id, name, bytes, source, topologies, parameters, capabilities, context }: Disk): void {
    this.#change(
      `INSERT INTO sim_volumes
       (plugin, id, name, bytes, source_snapshot, source_volume, topologies, parameters, capabilities, context)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET bytes = excluded.bytes, context = excluded.context`,
      ...[plugin, id, name, bytes, source.snapshotId, source.volumeId],
      ...[topologies, parameters, capabilities, context].map((value) => JSON.stringify(value)),
    )
  }

  deleteDisk(plugin: string, id: string): void {
    this.#change('DELETE FROM sim_attachments WHERE plugin = ? AND volume = ?', plugin, id)
    this.#change('DELETE FROM sim_volumes WHERE plugin = ? AND id = ?', plugin, id)
  }

  /** In the order that they were made. */
  attachments(plugin: string, volume: string): Attachment[] {
    const sql = 'SELECT node, slot, use FROM sim_attachments WHERE plugin = ? AND volume = ? ORDER BY rowid'
    return this.sql.all(sql, plugin, volume)
  }

  slotsInUse(plugin: string, node: string): number[] {
    return this.sql.column('SELECT slot FROM sim_attachments WHERE plugin = ? AND node = ?', plugin, node)
  }

  attach(plugin: string, volume: string, { node, slot, use }: Attachment): void {
    const sql = 'INSERT INTO sim_attachments (plugin, volume, node, slot, use) VALUES (?, ?, ?, ?, ?)'
    this.#change(sql, plugin, volume, node, slot, use)
  }

  detach(plugin: string, volume: string, node: string): void {
    this.#change('DELETE FROM sim_attachments WHERE plugin = ? AND volume = ? AND node = ?', plugin, volume, node)
  }

  mountedNodes(plugin: string, volume: string): string[] {
    return this.sql.column('SELECT DISTINCT node FROM sim_mounts WHERE plugin = ? AND volume = ?', plugin, volume)
  }

  mount(plugin: string, node: string, { volume, endpoint, path }: Mount): void {
    const sql = 'REPLACE INTO sim_mounts (plugin, volume, endpoint, path, node) VALUES (?, ?, ?, ?, ?)'
    this.#change(sql, plugin, volume, endpoint, path, node)
  }

  unmount(plugin: string, { volume, endpoint, path }: Mount): void {
    const sql = 'DELETE FROM sim_mounts WHERE plugin = ? AND volume = ? AND endpoint = ? AND path = ?'
    this.#change(sql, plugin, volume, endpoint, path)
  }

  snapshot(plugin: string, id: string): StoredSnapshot | undefined {
    return this.#snapshots('WHERE plugin = ? AND id = ?', plugin, id)[0]
  }

  snapshotNamed(plugin: string, name: string): StoredSnapshot | undefined {
    return this.#snapshots('INDEXED BY sim_snapshots_by_name WHERE plugin = ? AND name = ? LIMIT 1', plugin, name)[0]
  }

  snapshotIdsOf(plugin: string, volume: string): string[] {
    return this.sql.column('SELECT id FROM sim_snapshots WHERE plugin = ? AND volume = ?', plugin, volume)
  }

  /** In order of ID, from `from` on; with `volume`, only those of it. A negative limit is none. */
  snapshots(plugin: string, from: string, limit: number, volume = ''): StoredSnapshot[] {
    const clauses = "WHERE plugin = :plugin AND id >= :from AND :volume IN ('', volume) ORDER BY id LIMIT :limit"
    return this.#snapshots(clauses, { plugin, from, limit, volume })
  }

  putSnapshot(plugin: string, { id, name, volumeId, bytes, createdSeconds, readyAt }: StoredSnapshot): void {
    this.#change(
      'INSERT INTO sim_snapshots (plugin, id, name, volume, bytes, created_seconds, ready_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[plugin, id, name, volumeId, bytes, createdSeconds, readyAt],
    )
  }

  markSnapshotReady(plugin: string, id: string): void {
    this.#change('UPDATE sim_snapshots SET ready_at = 0 WHERE plugin = ? AND id = ?', plugin, id)
  }

  deleteSnapshot(plugin: string, id: string): void {
    this.#change('DELETE FROM sim_snapshots WHERE plugin = ? AND id = ?', plugin, id)
  }

  #disks(clauses: string, ...values: unknown[]): Disk[] {
    return this.sql.exact<DiskRow>(`SELECT * FROM sim_volumes ${clauses}`, ...values).map(diskOf)
  }

  #snapshots(clauses: string, ...values: unknown[]): StoredSnapshot[] {
    return this.sql.exact<SnapshotRow>(`SELECT * FROM sim_snapshots ${clauses}`, ...values).map(snapshotOf)
  }

  #change(sql: string, ...values: unknown[]): void {
    this.ledger.atomically(() => this.sql.run(sql, values))
  }
}

function diskOf(row: DiskRow): Complete<Disk> {
  return {
    id: row.id,
    name: row.name,
    bytes: int64Of(row.bytes),
    source: { snapshotId: row.source_snapshot, volumeId: row.source_volume },
    topologies: JSON.parse(row.topologies) as StringMap[],
    parameters: JSON.parse(row.parameters) as StringMap,
    capabilities: JSON.parse(row.capabilities) as Capability[],
    context: JSON.parse(row.context) as StringMap,
  }
}

function snapshotOf(row: SnapshotRow): Complete<StoredSnapshot> {
  return {
    id: row.id,
    name: row.name,
    volumeId: row.volume,
    bytes: int64Of(row.bytes),
    createdSeconds: Number(row.created_seconds),
    readyAt: Number(row.ready_at),
  }
}
