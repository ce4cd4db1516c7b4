import { NamespaceTable } from './acl/namespaces.ts'
import { PolicyTable } from './acl/policies.ts'
import { RoleTable } from './acl/roles.ts'
import { TokenTable } from './acl/tokens.ts'
import { AllocationTable } from './allocations.ts'
import { DispatchTokenTable } from './dispatch-tokens.ts'
import { ClaimTable } from './claims.ts'
import { ContentTable, DataVersionTable, HazardTable, WritableMountTable } from './contents.ts'
import { DeploymentTable } from './deployments.ts'
import { EvaluationTable } from './evaluations.ts'
import { NomadImages, StorageImages } from './images.ts'
import { HostVolumeTable, HostVolumeUseTable, StickyClaimTable } from './host-volumes.ts'
import { JobSummaryTable, JobTable } from './jobs.ts'
import { Ledger } from './ledger.ts'
import { NodePoolTable } from './node-pools.ts'
import { NodeReportTable } from './node-reports.ts'
import { NodeUsageTable } from './node-usage.ts'
import { NodeTable, NodeVolumeTable } from './nodes.ts'
import { openFile, openInMemory } from './open.ts'
import { OutputTable } from './outputs.ts'
import { OverviewQueries } from './overview.ts'
import { PluginInstanceTable, PluginTable } from './plugins.ts'
import { RemoteEffectTable } from './remote-effects.ts'
import { ScalingEventTable } from './scaling-events.ts'
import { ScalingPolicyTable } from './scaling-policies.ts'
import { ServiceTable } from './services.ts'
import { Sql } from './sql.ts'
import { StorageTables } from './storage.ts'
import { ExitRuleTable } from './exit-rules.ts'
import { UnmountTable } from './unmounts.ts'
import { VariableTable } from './variables.ts'
import { VolumeTable } from './volumes.ts'
import { WorkTable } from './work.ts'

const TABLES = {
  volumes: VolumeTable,
  claims: ClaimTable,
  unmounts: UnmountTable,
  plugins: PluginTable,
  instances: PluginInstanceTable,
  jobs: JobTable,
  summaries: JobSummaryTable,
  scalingEvents: ScalingEventTable,
  scalingPolicies: ScalingPolicyTable,
  deployments: DeploymentTable,
  evaluations: EvaluationTable,
  allocations: AllocationTable,
  services: ServiceTable,
  exitRules: ExitRuleTable,
  outputs: OutputTable,
  dispatchTokens: DispatchTokenTable,
  nodes: NodeTable,
  nodePools: NodePoolTable,
  nodeReports: NodeReportTable,
  nodeUsage: NodeUsageTable,
  nodeVolumes: NodeVolumeTable,
  hostVolumes: HostVolumeTable,
  hostVolumeUses: HostVolumeUseTable,
  stickyClaims: StickyClaimTable,
  variables: VariableTable,
  namespaces: NamespaceTable,
  policies: PolicyTable,
  roles: RoleTable,
  tokens: TokenTable,
  remoteEffects: RemoteEffectTable,
  contents: ContentTable,
  dataVersions: DataVersionTable,
  writableMounts: WritableMountTable,
  hazards: HazardTable,
  overview: OverviewQueries,
  storage: StorageTables,
  storageImages: StorageImages,
  images: NomadImages,
}

type Tables = { [Name in keyof typeof TABLES]: InstanceType<(typeof TABLES)[Name]> }

/** One world's state. Tables are changed only inside `ledger.write`. */
export interface Store extends Tables {
  ledger: Ledger
  work: WorkTable
  close(): void
}

/** Without a file, the store lives in memory. */
export function openStore(file?: string): Store {
  const database = file === undefined ? openInMemory() : openFile(file)
  const sql = new Sql(database.sqlite)
  const ledger = new Ledger(database.sqlite, sql)
  const work = new WorkTable(sql, ledger)
  const tables = Object.entries(TABLES).map(([name, Table]) => [name, new Table(sql, ledger, work)])
  return {
    ...(Object.fromEntries(tables) as Tables),
    ledger,
    work,
    close: () => database.close(ledger.index === 0),
  }
}
