import type { Plugin } from '../../domain/plugin.ts'
import { Table } from '../table.ts'

export class PluginTable extends Table {
  get(id: string): Plugin | undefined {
    const row = this.sql.get<{ record: string }>('SELECT record FROM plugins WHERE id = ?', id)
    return row && (JSON.parse(row.record) as Plugin)
  }

  put(record: Plugin): void {
    this.sql.run('REPLACE INTO plugins (id, record) VALUES (?, ?)', record.id, JSON.stringify(record))
    this.ledger.changed({ kind: 'plugin', namespace: '', id: record.id, record })
  }
}
