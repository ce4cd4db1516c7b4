import type { Draft, Policy } from '../../domain/acl/records.ts'
import { prefixEnd } from '../sql.ts'
import { Table, type Complete } from '../table.ts'
import { indexesOf, stamped, type IndexColumns } from './indexes.ts'

type Row = IndexColumns & Record<'name' | 'description' | 'rules' | 'workload', string>

export class PolicyTable extends Table {
  has(name: string): boolean {
    return this.sql.get('SELECT 1 FROM acl_policies WHERE name = ?', name) !== undefined
  }

  get(name: string): Policy | undefined {
    const row = this.sql.get<Row>('SELECT * FROM acl_policies WHERE name = ?', name)
    return row && policyOf(row)
  }

  list(prefix = ''): Policy[] {
    const select = 'SELECT * FROM acl_policies WHERE name >= ? AND name < ? ORDER BY name'
    return this.sql.all<Row>(select, prefix, prefixEnd(prefix)).map(policyOf)
  }

  put(draft: Draft<Policy>): Policy {
    const record = stamped(draft, this.get(draft.name), this.ledger.index)
    this.sql.run(
      'REPLACE INTO acl_policies VALUES (:name, :description, :rules, :workload, :createIndex, :modifyIndex)',
      {
        ...record,
        workload: JSON.stringify(record.workload),
      },
    )
    this.ledger.changed({ kind: 'policy', namespace: '', id: record.name, record })
    return record
  }

  delete(record: Policy): void {
    this.sql.run('DELETE FROM acl_policies WHERE name = ?', record.name)
    this.ledger.changed({ kind: 'policy', namespace: '', id: record.name, record, deleted: true })
  }
}

function policyOf(row: Row): Complete<Policy> {
  const { name, description, rules } = row
  return { name, description, rules, workload: JSON.parse(row.workload) as Policy['workload'], ...indexesOf(row) }
}
