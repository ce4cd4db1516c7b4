import { NamespaceTable } from './acl/namespaces.ts'
import { PolicyTable } from './acl/policies.ts'
import { RoleTable } from './acl/roles.ts'
import { TokenTable } from './acl/tokens.ts'
import { AllocationTable } from './allocations.ts'
import { DispatchTokenTable, LaunchTable } from './children.ts'
import { ClaimTable } from './claims.ts'
import { DeploymentTable } from './deployments.ts'
import { EvaluationTable } from './evaluations.ts'
import { NomadImages, StorageImages } from './images.ts'
import { HostVolumeTable, HostVolumeUseTable, StickyClaimTable } from './host-volumes.ts'
import { JobSummaryTable, JobTable } from './jobs.ts'
import { Ledger } from './ledger.ts'
import { NodePoolTable } from './node-pools.ts'
import { NodeReportTable } from './node-reports.ts'
import { NodeTable, NodeVolumeTable } from './nodes.ts'
import { openFile, openInMemory } from './open.ts'
import { OverviewQueries } from './overview.ts'
import { PluginInstanceTable, PluginTable } from './plugins.ts'
import { ProbeTable } from './probes.ts'
import { RemoteEffectTable } from './remote-effects.ts'
import { ScalingEventTable } from './scaling-events.ts'
import { ScalingPolicyTable } from './scaling-policies.ts'
import { Sql } from './sql.ts'
import { StorageTables } from './storage.ts'
import { ExitRuleTable, TaskTimerTable } from './tasks.ts'
import { UnmountTable } from './unmounts.ts'
import { VolumeTable } from './volumes.ts'

const TABLES = {
  volumes: VolumeTable,
  claims: ClaimTable,
  unmounts: UnmountTable,
  plugins: PluginTable,
  instances: PluginInstanceTable,
  probes: ProbeTable,
  jobs: JobTable,
  summaries: JobSummaryTable,
  scalingEvents: ScalingEventTable,
  scalingPolicies: ScalingPolicyTable,
  deployments: DeploymentTable,
  evaluations: EvaluationTable,
  allocations: AllocationTable,
  taskTimers: TaskTimerTable,
  exitRules: ExitRuleTable,
  launches: LaunchTable,
  dispatchTokens: DispatchTokenTable,
  nodes: NodeTable,
  nodePools: NodePoolTable,
  nodeReports: NodeReportTable,
  nodeVolumes: NodeVolumeTable,
  hostVolumes: HostVolumeTable,
  hostVolumeUses: HostVolumeUseTable,
  stickyClaims: StickyClaimTable,
  namespaces: NamespaceTable,
  policies: PolicyTable,
  roles: RoleTable,
  tokens: TokenTable,
  remoteEffects: RemoteEffectTable,
  overview: OverviewQueries,
  storage: StorageTables,
  storageImages: StorageImages,
  images: NomadImages,
}

type Tables = { [Name in keyof typeof TABLES]: InstanceType<(typeof TABLES)[Name]> }

/** One world's state. Tables are changed only inside `ledger.write`. */
export interface Store extends Tables {
  ledger: Ledger
  close(): void
}

/** Without a file, the store lives in memory. */
export function openStore(file?: string): Store {
  const database = file === undefined ? openInMemory() : openFile(file)
  const sql = new Sql(database.sqlite)
  const ledger = new Ledger(database.sqlite, sql)
  const tables = Object.entries(TABLES).map(([name, Table]) => [name, new Table(sql, ledger)])
  return {
    ...(Object.fromEntries(tables) as Tables),
    ledger,
    close: () => database.close(ledger.index === 0),
  }
}
