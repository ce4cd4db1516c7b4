import type { Draft, Namespace } from '../../domain/acl/records.ts'
import { prefixEnd } from '../sql.ts'
import { Table, type Complete } from '../table.ts'
import { indexesOf, stamped, type IndexColumns } from './indexes.ts'

type Row = IndexColumns & Record<'name' | 'description' | 'meta' | 'capabilities', string>

export class NamespaceTable extends Table {
  has(name: string): boolean {
    return this.sql.get('SELECT 1 FROM namespaces WHERE name = ?', name) !== undefined
  }

  get(name: string): Namespace | undefined {
    const row = this.sql.get<Row>('SELECT * FROM namespaces WHERE name = ?', name)
    return row && namespaceOf(row)
  }

  list(prefix = ''): Namespace[] {
    const select = 'SELECT * FROM namespaces WHERE name >= ? AND name < ? ORDER BY name'
    return this.sql.all<Row>(select, prefix, prefixEnd(prefix)).map(namespaceOf)
  }

  put(draft: Draft<Namespace>): Namespace {
    const record = stamped(draft, this.get(draft.name), this.ledger.index)
    this.sql.run(
      `INSERT INTO namespaces VALUES (:name, :description, :meta, :capabilities, :createIndex, :modifyIndex)
       ON CONFLICT DO UPDATE
       SET description = :description, meta = :meta, capabilities = :capabilities, modify_index = :modifyIndex`,
      { ...record, meta: JSON.stringify(record.meta), capabilities: JSON.stringify(record.capabilities) },
    )
    this.ledger.changed({ kind: 'namespace', namespace: '', id: record.name, record })
    return record
  }

  delete(record: Namespace): void {
    this.sql.run('DELETE FROM namespaces WHERE name = ?', record.name)
    this.ledger.changed({ kind: 'namespace', namespace: '', id: record.name, record, deleted: true })
  }
}

function namespaceOf(row: Row): Complete<Namespace> {
  return {
    name: row.name,
    description: row.description,
    meta: JSON.parse(row.meta) as Namespace['meta'],
    capabilities: JSON.parse(row.capabilities) as Namespace['capabilities'],
    ...indexesOf(row),
  }
}
