import type { Namespace, Policy, Role, Token } from '../domain/acl/records.ts'
import type { Allocation } from '../domain/allocations/allocation.ts'
import type { Claim } from '../domain/claims/claim.ts'
import type { Deployment } from '../domain/deployments/deployment.ts'
import type { Evaluation } from '../domain/evaluations/evaluation.ts'
import type { HostVolume, StickyClaim } from '../domain/host-volumes/host-volume.ts'
import type { Job } from '../domain/jobs/job.ts'
import type { ListedPolicy, ScalingEvent } from '../domain/jobs/scaling.ts'
import type { JobSummary } from '../domain/jobs/summary.ts'
import type { Node, NodeVolume } from '../domain/nodes/node.ts'
import type { NodePool } from '../domain/nodes/pool.ts'
import type { Plugin, PluginInstance } from '../domain/plugins/plugin.ts'
import type { ServiceRegistration } from '../domain/services/registration.ts'
import type { VariableMetadata } from '../domain/variables/variable.ts'
import type { Volume } from '../domain/volumes/volume.ts'

/** One record that a write stored or deleted. `namespace` is empty for kinds that have none. */
export interface ChangeTo<Kind extends string, Record> {
  kind: Kind
  namespace: string
  id: string
  /** As stored, or as it was before deletion. Nobody may alter it afterwards: listeners keep it. */
  record: Record
  deleted?: boolean
}

export type Change =
  | ChangeTo<'volume', Volume>
  | ChangeTo<'claim', Claim>
  | ChangeTo<'plugin', Plugin>
  | (ChangeTo<'instance', PluginInstance> & { replaced: PluginInstance | undefined })
  | ChangeTo<'job', Job>
  | ChangeTo<'summary', JobSummary>
  | ChangeTo<'version', Job>
  | ChangeTo<'scaling', ScalingEvent>
  | ChangeTo<'scalingPolicy', ListedPolicy>
  | ChangeTo<'deployment', Deployment>
  | ChangeTo<'evaluation', Evaluation>
  | ChangeTo<'allocation', Allocation>
  | (ChangeTo<'node', Node> & { isRoutine?: boolean })
  | ChangeTo<'service', ServiceRegistration>
  | ChangeTo<'nodePool', NodePool>
  | (ChangeTo<'nodeVolume', NodeVolume> & { replaced: NodeVolume | undefined })
  | ChangeTo<'hostVolume', HostVolume>
  | ChangeTo<'stickyClaim', StickyClaim>
  | ChangeTo<'variable', VariableMetadata>
  | ChangeTo<'namespace', Namespace>
  | ChangeTo<'policy', Policy>
  | ChangeTo<'role', Role>
  | ChangeTo<'token', Token>
export type Kind = Change['kind']

export interface Write {
  index: number
  /** The name that Nomad's event stream gives such a write, such as `CSIVolumeRegistered`. */
  cause: string
  changes: Change[]
}

/** `everything` follows a reset, a restore or a failed commit: whatever was read before is stale. */
export type Notice = Write | 'everything'
