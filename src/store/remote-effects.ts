// Writes to this table take no index, since Nomad knows nothing of it.
import type { RemoteEffect } from '../domain/plugins/remote.ts'
import { Table } from './table.ts'

export class RemoteEffectTable extends Table {
  plugins(): string[] {
    return this.sql.column('SELECT DISTINCT plugin FROM remote_effects')
  }

  /** Newest first, which is an order in which they can be undone. */
  list(plugin: string): RemoteEffect[] {
    return this.sql.all(
      'SELECT kind, name, node, request FROM remote_effects WHERE plugin = ? ORDER BY rowid DESC',
      plugin,
    )
  }

  has(plugin: string, { kind, name }: Pick<RemoteEffect, 'kind' | 'name'>): boolean {
    const sql = 'SELECT 1 FROM remote_effects WHERE plugin = ? AND kind = ? AND name = ?'
    return this.sql.value(sql, plugin, kind, name) !== undefined
  }

  put(plugin: string, { kind, name, node, request }: RemoteEffect): void {
    const sql = `INSERT INTO remote_effects (plugin, kind, name, node, request) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET request = excluded.request`
    this.ledger.atomically(() => this.sql.run(sql, plugin, kind, name, node, request))
  }

  delete(plugin: string, { kind, name }: Pick<RemoteEffect, 'kind' | 'name'>): void {
    const sql = 'DELETE FROM remote_effects WHERE plugin = ? AND kind = ? AND name = ?'
    this.ledger.atomically(() => this.sql.run(sql, plugin, kind, name))
  }
}
