import type { ChangeTo } from '../changes.ts'
import type { Ledger } from '../ledger.ts'
import type { Sql } from '../sql.ts'
import { NamespaceTable } from './namespaces.ts'

export type AclChange = ChangeTo<'namespace', { name: string }>

export interface AclTables {
  namespaces: NamespaceTable
}

export function aclTables(sql: Sql, ledger: Ledger): AclTables {
  return { namespaces: new NamespaceTable(sql, ledger) }
}
