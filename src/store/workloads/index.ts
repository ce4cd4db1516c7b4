import type { Job } from '../../domain/job/job.ts'
import type { Plugin, PluginInstance } from '../../domain/plugins/plugin.ts'
import type { Claim } from '../../domain/volumes/claim.ts'
import type { Allocation } from '../../domain/workloads/allocation.ts'
import type { Evaluation } from '../../domain/workloads/evaluation.ts'
import type { JobSummary } from '../../domain/workloads/job-summary.ts'
import type { Node } from '../../domain/workloads/node.ts'
import type { ChangeTo } from '../changes.ts'
import type { Ledger } from '../ledger.ts'
import type { Sql } from '../sql.ts'
import { AllocationTable } from './allocations.ts'
import { ClaimTable } from './claims.ts'
import { EvaluationTable } from './evaluations.ts'
import { JobSummaryTable, JobTable } from './jobs.ts'
import { NodeTable } from './nodes.ts'
import { PluginInstanceTable, PluginTable } from './plugins.ts'

export type WorkloadChange =
  | ChangeTo<'node', Node>
  | ChangeTo<'job', Job>
  | ChangeTo<'summary', JobSummary>
  | ChangeTo<'evaluation', Evaluation>
  | ChangeTo<'allocation', Allocation>
  | ChangeTo<'plugin', Plugin>
  | (ChangeTo<'instance', PluginInstance> & { replaced: PluginInstance | undefined })
  | ChangeTo<'claim', Claim>

export interface WorkloadTables {
  nodes: NodeTable
  jobs: JobTable
  summaries: JobSummaryTable
  evaluations: EvaluationTable
  allocations: AllocationTable
  plugins: PluginTable
  instances: PluginInstanceTable
  claims: ClaimTable
}

export function workloadTables(sql: Sql, ledger: Ledger): WorkloadTables {
  return {
    nodes: new NodeTable(sql, ledger),
    jobs: new JobTable(sql, ledger),
    summaries: new JobSummaryTable(sql, ledger),
    evaluations: new EvaluationTable(sql, ledger),
    allocations: new AllocationTable(sql, ledger),
    plugins: new PluginTable(sql, ledger),
    instances: new PluginInstanceTable(sql, ledger),
    claims: new ClaimTable(sql, ledger),
  }
}
