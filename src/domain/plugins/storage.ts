// Volumes and snapshots as a storage provider knows them, apart from Nomad's registry.
import type { Int64 } from '../../lang/int64.ts'
import type { Capability, StringMap } from '../volumes/volume.ts'

/** What a volume was filled from. At most one is set. */
export interface ContentSource {
  snapshotId: string
  volumeId: string
}

export interface StorageVolume {
  id: string
  bytes: Int64
  source: ContentSource
  topologies: StringMap[]
  /** What the plugin wants to be told again whenever the volume is published. */
  context: StringMap
}

export interface AttachedVolume extends StorageVolume {
  /** The plugin's own IDs of the nodes that it is attached to. */
  nodes: string[]
  /** Reported by plugins with the capability VOLUME_CONDITION. */
  condition?: { isAbnormal: boolean; message: string }
}

export interface Snapshot {
  id: string
  volumeId: string
  bytes: Int64
  /** Whatever a real driver says, which may lie outside any calendar. */
  createdSeconds: Int64
  isReady: boolean
}

/** A volume as the simulated plugin keeps it. One that was made elsewhere has no name, parameters or capabilities. */
export interface Disk extends StorageVolume {
  name: string
  parameters: StringMap
  capabilities: Capability[]
}

export interface Attachment {
  node: string
  /** Which of the node's device names it has. */
  slot: number
  /** How it was asked for, such as `read-only file-system`. */
  use: string
}

export interface StoredSnapshot extends Omit<Snapshot, 'isReady'> {
  name: string
  /** By the emulated clock. 0 is at once. */
  readyAt: number
}
