// Volumes and snapshots as a storage provider knows them, apart from Nomad's registry.
import type { Int64 } from '../../lang/int64.ts'
import type { StringMap } from '../volumes/volume.ts'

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
  createdSeconds: number
  isReady: boolean
}
