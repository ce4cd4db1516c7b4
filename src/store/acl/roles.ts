import type { Draft, Role } from '../../domain/acl/records.ts'
import { prefixEnd } from '../sql.ts'
import { Table, type Complete } from '../table.ts'
import { indexesOf, stamped, type IndexColumns } from './indexes.ts'

type Row = IndexColumns & Record<'id' | 'name' | 'description' | 'policies', string>

export class RoleTable extends Table {
  get(id: string): Role | undefined {
    const row = this.sql.get<Row>('SELECT * FROM acl_roles WHERE id = ?', id)
    return row && roleOf(row)
  }

  named(name: string): Role | undefined {
    const row = this.sql.get<Row>('SELECT * FROM acl_roles WHERE name = ?', name)
    return row && roleOf(row)
  }

  /** Those of the roles that still exist, in the order given. */
  among(ids: readonly string[]): Role[] {
    return ids.flatMap((id) => this.get(id) ?? [])
  }

  list(idPrefix = ''): Role[] {
    const select = 'SELECT * FROM acl_roles WHERE id >= ? AND id < ? ORDER BY id'
    return this.sql.all<Row>(select, idPrefix, prefixEnd(idPrefix)).map(roleOf)
  }

  put(draft: Draft<Role>): Role {
    const record = stamped(draft, this.get(draft.id), this.ledger.index)
    this.sql.run('REPLACE INTO acl_roles VALUES (:id, :name, :description, :policies, :createIndex, :modifyIndex)', {
      ...record,
      policies: JSON.stringify(record.policies),
    })
    this.ledger.changed({ kind: 'role', namespace: '', id: record.id, record })
    return record
  }

  delete(record: Role): void {
    this.sql.run('DELETE FROM acl_roles WHERE id = ?', record.id)
    this.ledger.changed({ kind: 'role', namespace: '', id: record.id, record, deleted: true })
  }
}

function roleOf(row: Row): Complete<Role> {
  const { id, name, description } = row
  return { id, name, description, policies: JSON.parse(row.policies) as string[], ...indexesOf(row) }
}
