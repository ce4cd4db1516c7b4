// No data is stored, but its descent is: which version of whose data each disk and snapshot holds.
import type { Claim } from '../claims/claim.ts'
import type { VolumeName } from '../volumes/volume.ts'

/** An allocation's mount of a volume for writing. A forced deregistration drops its claim, and leaves the mount. */
export type WritableMount = Pick<Claim, 'namespace' | 'volumeId' | 'allocationId' | 'nodeName'>

export interface ContentKey {
  plugin: string
  kind: 'disk' | 'snapshot'
  /** The disk's or snapshot's ID in storage. */
  id: string
}

/** What is known of one disk or snapshot. */
export interface Content extends ContentKey {
  /** The name that the plugin was asked to give it. */
  name?: string
  /** The volume that last named the disk, or that the snapshot was taken of. */
  volume?: VolumeName
  /** Nomad had the plugin make it, and has not asked for its deletion. Any other disk is somebody else's to delete. */
  isCreated: boolean
  /** What it was copied from, which may be gone. */
  source?: Omit<ContentKey, 'plugin'>
  /** Absent while it is empty. */
  versionId?: number
  /** The version was written to this disk, and did not come with a copy. */
  isWrittenHere?: boolean
  /** The version has been copied from this disk, so the next write makes another. */
  isCopied?: boolean
  /** The volumes that have been reported as a second writer of the disk, by `volumeKey`. */
  secondWriters?: string[]
}

/** The data that a disk had between two copies. It includes the data of the version that it was written on top of. */
export interface DataVersion {
  id: number
  parentId?: number
  /** The version that its disk was filled with, if that was a copy. */
  originId?: number
  /** The volume that it was written to. Absent for a disk of the starting world, until a volume names that. */
  volume?: VolumeName
  /** Nothing has been written on top of it, to the same disk or the same volume. */
  isLatest: boolean
  /** The starting world had it. */
  isGiven?: boolean
}
