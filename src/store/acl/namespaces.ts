import { Table } from '../table.ts'

export class NamespaceTable extends Table {
  has(name: string): boolean {
    return this.sql.get('SELECT 1 FROM namespaces WHERE name = ?', name) !== undefined
  }

  put(record: { name: string }): void {
    this.sql.run('INSERT OR IGNORE INTO namespaces (name) VALUES (?)', record.name)
    this.ledger.changed({ kind: 'namespace', namespace: '', id: record.name, record })
  }
}
