import type { Int64 } from '../../lang/int64.ts'
import type { Constraint } from '../jobs/job.ts'
import type { Capability, StringMap } from '../volumes/volume.ts'

/** A dynamic host volume: a folder on one node, made or registered through the API. Times are in milliseconds. */
export interface HostVolume {
  namespace: string
  id: string
  /** What jobs ask for. No two volumes on a node share one, whatever their namespaces. */
  name: string
  pluginId: string
  nodeId: string
  pool: string
  hostPath: string
  /** Whether a plugin has ever made its folder, wherever `hostPath` has pointed since. */
  isProvisioned: boolean
  capacity: Int64
  requestedMin: Int64
  requestedMax: Int64
  /** An update that leaves them out empties them, and no job can then use the volume. */
  capabilities: Capability[] | null
  parameters: StringMap | null
  constraints: Constraint[] | null
  /** A volume is pending until its node has told the servers of it. */
  state: 'pending' | 'ready'
  createTime: number
  modifyTime: number
  createIndex: number
  modifyIndex: number
}

/** A volume as a client asks for it. With an `id` it is an update. */
export interface HostVolumeRequest extends Omit<
  HostVolume,
  'capabilities' | 'isProvisioned' | 'state' | 'createTime' | 'modifyTime'
> {
  capabilities: (Capability | null)[] | null
}

/** Ties a task group to a volume that one of its allocations was placed with. */
export interface StickyClaim {
  id: string
  namespace: string
  jobId: string
  group: string
  allocationId: string
  volumeId: string
  volumeName: string
  createIndex: number
  modifyIndex: number
}

export const HOST_ACCESS_MODES = [
  'single-node-writer',
  'single-node-reader-only',
  'single-node-single-writer',
  'single-node-multi-writer',
] as const

export const DEFAULT_CAPABILITY: Capability = { accessMode: 'single-node-writer', attachmentMode: 'file-system' }

/** What Nomad looks for when a new volume names no plugin. No node has it unless it is given one. */
export const UNNAMED_PLUGIN = 'default'

/** Where a node keeps the volumes that its plugins make. */
export const HOST_VOLUME_DIRECTORY = '/var/lib/nomad/host_volumes'
