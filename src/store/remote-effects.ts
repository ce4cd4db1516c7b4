// Writes to this table take no index, since Nomad knows nothing of it.
import type { RemoteEffect } from '../domain/plugins/remote.ts'
import { Table } from './table.ts'

export class RemoteEffectTable extends Table {
  plugins(): string[] {
    return this.sql.column('SELECT DISTINCT plugin FROM remote_effects')
  }

  /** Newest first, which is an order in which they can be undone. */
  list(plugin: string): RemoteEffect[] {
    return this.#select('WHERE plugin = ? ORDER BY rowid DESC', plugin)
  }

  get(plugin: string, { kind, name }: Pick<RemoteEffect, 'kind' | 'name'>): RemoteEffect | undefined {
    return this.#select('WHERE plugin = ? AND kind = ? AND name = ?', plugin, kind, name)[0]
  }

  put(plugin: string, { kind, name, node, request, isAdopted }: RemoteEffect): void {
    const sql = `INSERT INTO remote_effects (plugin, kind, name, node, request, is_adopted) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET request = excluded.request, is_adopted = excluded.is_adopted`
    this.ledger.atomically(() => this.sql.run(sql, plugin, kind, name, node, request, Number(isAdopted)))
  }

  delete(plugin: string, { kind, name }: Pick<RemoteEffect, 'kind' | 'name'>): void {
    const sql = 'DELETE FROM remote_effects WHERE plugin = ? AND kind = ? AND name = ?'
    this.ledger.atomically(() => this.sql.run(sql, plugin, kind, name))
  }

  #select(clause: string, ...values: string[]): RemoteEffect[] {
    const sql = `SELECT kind, name, node, request, is_adopted AS isAdopted FROM remote_effects ${clause}`
    return this.sql.all<RemoteEffect>(sql, ...values).map((row) => ({ ...row, isAdopted: Boolean(row.isAdopted) }))
  }
}
