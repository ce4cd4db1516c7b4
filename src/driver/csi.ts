// The line between Nomad and a storage plugin, shaped like the CSI specification's calls.
import type { ControllerCapability, NodeCapability } from '../domain/plugins/capabilities.ts'
import type { Rpc } from '../domain/plugins/grpc.ts'
import type { PluginRole } from '../domain/plugins/plugin.ts'
import type { AttachedVolume, ContentSource, Snapshot, StorageVolume } from '../domain/plugins/storage.ts'
import type { Secrets } from '../domain/secrets.ts'
import type { MountOptions } from '../domain/volumes/mount-options.ts'
import type { Capability, StringMap } from '../domain/volumes/volume.ts'
import type { Int64 } from '../lang/int64.ts'

/** One running copy of a plugin. The copies of a plugin share its storage. */
export interface Endpoint {
  plugin: string
  id: string
  /** Nomad's own ID of the node that it runs on. */
  nodeId?: string
  role?: PluginRole
}

/** Where a call goes. */
export interface CallTarget extends Endpoint {
  /** Nomad's ID of the volume that the call is about, which the plugin is never told. */
  volume?: string
  namespace?: string
  /** For the calls that mount and unmount a volume: the allocation, if its tasks can write to that. */
  writer?: string
  /** Set for a host volume plugin, with the size that it reports if that is fixed. */
  host?: { capacity?: number }
}

/** What a plugin says of itself when Nomad first asks. */
export interface Fingerprint {
  provider: string
  version: string
  /** Empty when it has no controller service. */
  capabilities: ControllerCapability[]
  nodeCapabilities?: NodeCapability[]
  /** VOLUME_ACCESSIBILITY_CONSTRAINTS. A node may report a topology without it. */
  requiresTopologies?: boolean
  /** From NodeGetInfo, as are the next two. */
  externalNodeId?: string
  /** 0 is no limit. */
  maxVolumes: number
  topology: StringMap | null
  /** Whether it really mounts, so that a failed NodeUnpublishVolume leaves a folder that Nomad cannot remove. */
  mounts?: boolean
  /** Why a real driver is unhealthy, as Nomad describes it. */
  problem?: string
  /** Those of FINGERPRINT_RPCS that fail, with the error's text. */
  failures: Record<string, string>
}

export interface VolumeCapability extends Capability {
  mountOptions: MountOptions | null
}

/** 0 is unset. */
export interface CapacityRange {
  requiredBytes: Int64
  limitBytes: Int64
}

export interface PageRequest {
  /** 0 is all. */
  maxEntries: number
  startingToken: string
}

export interface Page<Entry> {
  entries: Entry[]
  nextToken: string
}

interface OnVolume {
  volumeId: string
}

interface WithSecrets extends OnVolume {
  secrets: Secrets
}

interface Staging extends WithSecrets {
  publishContext: StringMap
  context?: StringMap
  /** Empty where the node lacks STAGE_UNSTAGE_VOLUME. */
  stagingPath: string
  capability: VolumeCapability
}

interface Expansion extends WithSecrets {
  range: CapacityRange
  /** How the volume is in use, if it is. */
  capability?: VolumeCapability
}

interface Calls {
  CreateVolume(request: {
    name: string
    range: CapacityRange
    capabilities: VolumeCapability[]
    parameters: StringMap
    secrets: Secrets
    source: ContentSource
    topologies: { required: StringMap[]; preferred: StringMap[] } | null
  }): StorageVolume
  DeleteVolume(request: WithSecrets): void
  ValidateVolumeCapabilities(
    request: WithSecrets & { capabilities: VolumeCapability[]; parameters: StringMap; context: StringMap },
  ): {
    /** Empty when the plugin confirms nothing, which is no error. `message` may then say why. */
    confirmed: VolumeCapability[]
    message?: string
  }
  ListVolumes(request: PageRequest): Page<AttachedVolume>
  ControllerExpandVolume(request: Expansion): {
    bytes: Int64
    nodeExpansionRequired: boolean
  }
  ControllerPublishVolume(
    request: WithSecrets & { nodeId: string; capability: VolumeCapability; readonly: boolean; context: StringMap },
  ): { publishContext: StringMap }
  ControllerUnpublishVolume(request: WithSecrets & { nodeId: string }): void

  CreateSnapshot(request: WithSecrets & { name: string; parameters: StringMap }): Snapshot
  DeleteSnapshot(request: { snapshotId: string; secrets: Secrets }): void
  /** Nomad never narrows the list by `snapshotId` or `volumeId`, but other clients do. */
  ListSnapshots(request: PageRequest & { secrets: Secrets; snapshotId?: string; volumeId?: string }): Page<Snapshot>

  NodeStageVolume(request: Staging): void
  NodeUnstageVolume(request: OnVolume & { stagingPath: string }): void
  NodePublishVolume(request: Staging & { targetPath: string; readonly: boolean }): void
  NodeUnpublishVolume(request: OnVolume & { targetPath: string }): void
  NodeExpandVolume(request: Expansion & { volumePath: string; stagingPath?: string }): { bytes: Int64 }
}

export type CsiRequest<R extends Rpc> = Parameters<Calls[R]>[0]
export type CsiResponse<R extends Rpc> = ReturnType<Calls[R]>
