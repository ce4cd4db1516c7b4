import type { Plugin } from '../../domain/plugin.ts'
import type { ChangeTo } from '../changes.ts'
import type { Ledger } from '../ledger.ts'
import type { Sql } from '../sql.ts'
import { ClaimTable } from './claims.ts'
import { PluginTable } from './plugins.ts'

export type WorkloadChange = ChangeTo<'plugin', Plugin>

export interface WorkloadTables {
  plugins: PluginTable
  claims: ClaimTable
}

export function workloadTables(sql: Sql, ledger: Ledger): WorkloadTables {
  return { plugins: new PluginTable(sql, ledger), claims: new ClaimTable(sql, ledger) }
}
