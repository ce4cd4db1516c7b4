import type { Draft, Token } from '../../domain/acl/records.ts'
import { rangeClause, type Range } from '../range.ts'
import { Table, type Complete } from '../table.ts'
import { indexesOf, stamped, type IndexColumns } from './indexes.ts'

type Row = IndexColumns &
  Record<'accessor' | 'name' | 'type' | 'policies' | 'role_ids' | 'create_time', string> &
  Record<'expiration_time' | 'node', string | null> &
  Record<'global' | 'expiration_ttl', number>

export class TokenTable extends Table {
  get(accessor: string): Token | undefined {
    const row = this.sql.get<Row>('SELECT * FROM acl_tokens WHERE accessor = ?', accessor)
    return row && tokenOf(row)
  }

  withSecret(secret: string): Token | undefined {
    const row = this.sql.get<Row>('SELECT * FROM acl_tokens WHERE secret = ?', secret)
    return row && tokenOf(row)
  }

  /** Empty for a token that is not stored. */
  secretOf({ accessor }: Token): string {
    return this.sql.column<string>('SELECT secret FROM acl_tokens WHERE accessor = ?', accessor)[0] ?? ''
  }

  secrets(): string[] {
    return this.sql.column<string>('SELECT lower(secret) FROM acl_tokens')
  }

  list(accessorPrefix: string, range: Range): Token[] {
    const { clause, values } = rangeClause(range, 'accessor')
    const select = `SELECT * FROM acl_tokens WHERE substr(accessor, 1, length(:prefix)) = :prefix ${clause}`
    return this.sql.all<Row>(select, { ...values, prefix: accessorPrefix }).map(tokenOf)
  }

  withExpiry(): Token[] {
    return this.sql.all<Row>('SELECT * FROM acl_tokens WHERE expiration_time IS NOT NULL').map(tokenOf)
  }

  put(draft: Draft<Token>, secret: string): Token {
    const record = stamped(draft, this.get(draft.accessor), this.ledger.index)
    this.sql.run(
      `REPLACE INTO acl_tokens VALUES (:accessor, :secret, :name, :type, :policies, :roleIds, :global, :createTime,
         :expirationTime, :expirationTtl, :node, :createIndex, :modifyIndex)`,
      {
        ...record,
        secret,
        policies: JSON.stringify(record.policies),
        roleIds: JSON.stringify(record.roleIds),
        global: Number(record.global),
      },
    )
    this.ledger.changed({ kind: 'token', namespace: '', id: record.accessor, record })
    return record
  }

  delete(record: Token): void {
    this.sql.run('DELETE FROM acl_tokens WHERE accessor = ?', record.accessor)
    this.ledger.changed({ kind: 'token', namespace: '', id: record.accessor, record, deleted: true })
  }

  /** The index of the write that bootstrapped ACLs, once there has been one. */
  bootstrapIndex(): number | undefined {
    return this.sql.column<number>('SELECT write_index FROM acl_bootstrap')[0]
  }

  markBootstrapped(): void {
    this.sql.run('INSERT INTO acl_bootstrap VALUES (?)', this.ledger.index)
  }
}

function tokenOf(row: Row): Complete<Token> {
  return {
    accessor: row.accessor,
    name: row.name,
    type: row.type,
    policies: JSON.parse(row.policies) as Token['policies'],
    roleIds: JSON.parse(row.role_ids) as string[],
    global: row.global === 1,
    createTime: row.create_time,
    expirationTime: row.expiration_time,
    expirationTtl: row.expiration_ttl,
    node: row.node,
    ...indexesOf(row),
  }
}
