// The descent of data, and its hazards. Writes to these tables take no index, since Nomad knows nothing of them.
import type { Claim } from '../domain/claims/claim.ts'
import type { Content, ContentKey, DataVersion, WritableMount } from '../domain/hazards/contents.ts'
import type { Hazard } from '../domain/hazards/hazard.ts'
import type { VolumeName } from '../domain/volumes/volume.ts'
import { RETAINED } from '../lang/limits.ts'
import { RecordTable } from './record-table.ts'
import { Table } from './table.ts'

const BY_KEY = 'WHERE plugin = ? AND kind = ? AND id = ?'

export class ContentTable extends RecordTable<Content> {
  protected readonly name = 'contents'

  get({ plugin, kind, id }: ContentKey): Content | undefined {
    return this.first(BY_KEY, plugin, kind, id)
  }

  /** Oldest first. */
  all(): Content[] {
    return this.select('ORDER BY rowid')
  }

  snapshotsOf({ plugin, id }: ContentKey): Content[] {
    return this.select("WHERE plugin = ? AND kind = 'snapshot' AND record ->> '$.source.id' = ?", plugin, id)
  }

  anyHolding(versionId: number): boolean {
    return this.exists('WHERE version_id = ?', versionId)
  }

  /** Says whether it was new. One that is known stays as it is. */
  add(content: Content): boolean {
    const { plugin, kind, id, versionId = null } = content
    const insert = 'INSERT OR IGNORE INTO contents VALUES (?, ?, ?, ?, ?)'
    return this.sql.run(insert, plugin, kind, id, versionId, JSON.stringify(content)) > 0
  }

  put(content: Content): void {
    const { plugin, kind, id, versionId = null } = content
    this.save({ plugin, kind, id }, { version_id: versionId }, content)
  }

  delete({ plugin, kind, id }: ContentKey): void {
    this.sql.run(`DELETE FROM contents ${BY_KEY}`, plugin, kind, id)
  }
}

export class DataVersionTable extends RecordTable<DataVersion> {
  protected readonly name = 'data_versions'

  get(id: number | undefined): DataVersion | undefined {
    return id === undefined ? undefined : this.first('WHERE id = ?', id)
  }

  hasChildren(id: number): boolean {
    return this.exists('WHERE parent_id = ?', id)
  }

  /** Gives its ID. */
  add(version: Omit<DataVersion, 'id'>): number {
    const id = (this.sql.value<number>('SELECT max(id) FROM data_versions') ?? 0) + 1
    this.put({ ...version, id })
    return id
  }

  put(version: DataVersion): void {
    this.save({ id: version.id }, { parent_id: version.parentId ?? null }, version)
  }

  delete(id: number): void {
    this.sql.run('DELETE FROM data_versions WHERE id = ?', id)
  }
}

const OF_DISK = 'WHERE plugin = ? AND disk = ?'

/** The mounts through which tasks can write to a disk. */
export class WritableMountTable extends Table {
  /** The volumes that the disk may be mounted through, found without reading each of their mounts. */
  volumesOf({ plugin, id }: ContentKey): VolumeName[] {
    const next = `SELECT namespace, volume_id AS id FROM writable_mounts ${OF_DISK} AND (namespace, volume_id) >= (?, ?)
      ORDER BY namespace, volume_id LIMIT 1`
    const volumes: VolumeName[] = []
    for (;;) {
      const last = volumes.at(-1)
      // The least ID after the last one. With `>`, SQLite would step through all of that volume's mounts.
      const volume = this.sql.get<VolumeName>(next, plugin, id, last?.namespace ?? '', last ? `${last.id}\0` : '')
      if (!volume) return volumes
      volumes.push(volume)
    }
  }

  /** Any one writer of the disk through this volume, on any node but that one. */
  writer({ plugin, id }: ContentKey, volume: VolumeName, exceptNodeId = ''): WritableMount | undefined {
    return this.sql.get(
      `SELECT w.namespace, w.volume_id AS volumeId, w.allocation_id AS allocationId,
         coalesce(c.record, a.record) ->> 'nodeName' AS nodeName
       FROM writable_mounts w LEFT JOIN claims c USING (allocation_id, volume_id)
       LEFT JOIN allocations a ON a.id = w.allocation_id
       ${OF_DISK} AND w.namespace = ? AND w.volume_id = ? AND w.node_id <> ?
       AND iif(c.record IS NULL, a.record ->> 'clientStatus' IN ('pending', 'running', 'unknown'), c.record ->> 'mounted')
       LIMIT 1`,
      [plugin, id, volume.namespace, volume.id, exceptNodeId],
    )
  }

  add({ plugin, id }: ContentKey, { namespace, volumeId, allocationId, nodeId }: Claim): void {
    const insert = 'INSERT OR IGNORE INTO writable_mounts VALUES (?, ?, ?, ?, ?, ?)'
    this.sql.run(insert, plugin, id, namespace, volumeId, allocationId, nodeId)
  }

  delete({ plugin, id }: ContentKey, volume: VolumeName, allocationId: string): void {
    const sql = `DELETE FROM writable_mounts ${OF_DISK} AND namespace = ? AND volume_id = ? AND allocation_id = ?`
    this.sql.run(sql, plugin, id, volume.namespace, volume.id, allocationId)
  }

  deleteAll({ plugin, id }: ContentKey): void {
    this.sql.run(`DELETE FROM writable_mounts ${OF_DISK}`, plugin, id)
  }
}

export class HazardTable extends RecordTable<Hazard> {
  protected readonly name = 'hazards'

  /** Oldest first. */
  all(): Hazard[] {
    return this.select('ORDER BY rowid')
  }

  /** Keeps as many as the journal keeps requests. */
  add(hazard: Hazard): void {
    this.sql.run('INSERT INTO hazards VALUES (?)', JSON.stringify(hazard))
    this.sql.run('DELETE FROM hazards WHERE rowid <= last_insert_rowid() - ?', RETAINED.entries)
  }
}
