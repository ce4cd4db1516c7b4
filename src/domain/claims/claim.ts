import { posix } from 'node:path'
import type { TaskGroup, VolumeRequest } from '../jobs/job.ts'
import type { Capability, Volume } from '../volumes/volume.ts'

/** One way of mounting a volume, as a `volume` block asks for it. */
export interface Use extends Capability {
  readOnly: boolean
}

/**
 * `held` until its allocation ends; then `released`, and `unpublishing` while the plugin is called.
 * If that fails it is `stuck`, and still counts against the volume.
 */
export type ClaimState = 'held' | 'released' | 'unpublishing' | 'stuck'

/** An allocation's hold on a volume. It has all that a release needs, because a purge takes the allocation away. */
export interface Claim {
  namespace: string
  volumeId: string
  allocationId: string
  pluginId: string
  nodeId: string
  nodeName: string
  /** The plugin's own name for the node. */
  externalNodeId: string
  mode: 'read' | 'write'
  /** More than one where a group has several blocks for the same volume. */
  uses: [Use, ...Use[]]
  /** Where the node plugin mounts volumes: as the plugin sees it, and as the node does. */
  directory: { inPlugin: string; onNode: string }
  state: ClaimState
  /** What a release has to undo: the controller's part, and the node's. */
  attached: boolean
  mounted: boolean
  /** What failed, for one that is stuck. */
  problem?: string
  /** An attempt to unpublish it has failed. Unlike `problem`, this stays while the next is made. */
  hasFailed?: boolean
}

/** What a node has yet to unmount. It outlives the claim, and even the volume. */
export interface FailedUnmount {
  claim: Claim
  storageId: string
  /** How long it last waited, in milliseconds. */
  pause: number
  /** The plugin's error at the last try, if the plugin was there to be asked. */
  problem?: string
}

export function useOf({ AccessMode, AttachmentMode, ReadOnly }: VolumeRequest): Use {
  return { accessMode: AccessMode, attachmentMode: AttachmentMode, readOnly: ReadOnly }
}

/** The volume that a block means for the allocation with this index. */
export function volumeIdOf({ Source, PerAlloc }: VolumeRequest, index: number): string {
  return PerAlloc ? `${Source}[${index}]` : Source
}

/** The volumes that these blocks mean for all of the group's allocations. */
export function volumeIdsOf(requests: readonly VolumeRequest[], { Count }: TaskGroup): string[] {
  return requests.flatMap((request) =>
    Array.from({ length: request.PerAlloc ? Count : 1 }, (_, index) => volumeIdOf(request, index)),
  )
}

/** How CSI calls name the volume. One that was registered without an external ID goes by its own. */
export function storageIdOf({ externalId, id }: Pick<Volume, 'externalId' | 'id'>): string {
  return externalId || id
}

/** Shared by the node's claims that use the volume in the same way. In all paths, an ID such as `a/../b` is `b`. */
export function stagingPath({ directory, namespace, volumeId }: Claim, use: Use): string {
  return posix.join(directory.inPlugin, 'staging', namespace, volumeId, useName(use))
}

export function targetPath(claim: Claim, use: Use): string {
  return perAllocationPath(claim.directory.inPlugin, claim, use)
}

export function perAllocationPath(
  directory: string,
  { allocationId, volumeId }: Pick<Claim, 'allocationId' | 'volumeId'>,
  use: Use,
): string {
  return posix.join(directory, 'per-alloc', allocationId, volumeId, useName(use))
}

function useName({ readOnly, attachmentMode, accessMode }: Use): string {
  return `${readOnly ? 'ro' : 'rw'}-${attachmentMode}-${accessMode}`
}
