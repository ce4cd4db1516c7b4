import type { Namespace, Policy, Role, Token } from '../../domain/acl/records.ts'
import type { ChangeTo } from '../changes.ts'
import type { Ledger } from '../ledger.ts'
import type { Sql } from '../sql.ts'
import { NamespaceTable } from './namespaces.ts'
import { PolicyTable } from './policies.ts'
import { RoleTable } from './roles.ts'
import { TokenTable } from './tokens.ts'

export type AclChange =
  ChangeTo<'namespace', Namespace> | ChangeTo<'policy', Policy> | ChangeTo<'role', Role> | ChangeTo<'token', Token>

export interface AclTables {
  namespaces: NamespaceTable
  policies: PolicyTable
  roles: RoleTable
  tokens: TokenTable
}

export function aclTables(sql: Sql, ledger: Ledger): AclTables {
  return {
    namespaces: new NamespaceTable(sql, ledger),
    policies: new PolicyTable(sql, ledger),
    roles: new RoleTable(sql, ledger),
    tokens: new TokenTable(sql, ledger),
  }
}
