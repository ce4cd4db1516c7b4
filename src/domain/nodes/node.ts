import { millisOf } from '../../lang/duration.ts'
import type { StringMap } from '../volumes/volume.ts'

/** Times are in milliseconds, here and in every record of this folder. */
export interface NodeEvent {
  subsystem: 'Cluster' | 'Drain' | 'Storage'
  message: string
  details: StringMap | null
  time: number
  createIndex: number
}

export interface DrainSpec {
  /** In nanoseconds. 0 is no deadline, and a negative one has already passed. */
  deadline: number
  ignoreSystemJobs: boolean
}

export interface Drain extends DrainSpec {
  startedAt: number
  /** When whatever is left on the node is stopped. */
  forceAt: number | null
}

export interface LastDrain {
  status: 'draining' | 'complete' | 'canceled'
  accessor: string
  meta: StringMap | null
  startedAt: number
  updatedAt: number
}

/** Keys to set, and with `null` to take away. */
export type MetaChanges = Record<string, string | null>

/** A program that makes host volumes. */
export interface HostPlugin {
  version: string
  /** The size that it reports of every volume. Without one, it reports the minimum that was asked for. */
  capacity?: number
}

/** What a node offers to allocations. `cpu` is in MHz, over all its cores; `memory` and `disk` are in MB. */
export type NodeResources = Record<'cpu' | 'cores' | 'memory' | 'disk', number>

/** What sets a node apart from the machine that they all are. */
export interface NodeTraits {
  class: string
  pool: string
  /** As the node last reported it. */
  meta: MetaChanges
  /** Beside `mkdir`. */
  hostPlugins: Record<string, HostPlugin>
  /** Laid over the machine's. */
  attributes?: MetaChanges
  resources?: Partial<NodeResources>
  /** How many it has of each, by `vendor/type/model`. */
  devices?: Record<string, number>
  /** The address of each, beside `default`. */
  hostNetworks?: StringMap
  cniNetworks?: string[]
}

/** What constraints can ask of a node. */
export interface NodeIdentity {
  id: string
  name: string
  datacenter: string
  traits: NodeTraits
}

export interface Node extends NodeIdentity {
  /** One that misses its heartbeats is `disconnected` while an allocation's `lost_after` runs, and otherwise `down`. */
  status: 'ready' | 'down' | 'disconnected'
  statusUpdatedAt: number
  eligible: boolean
  selinuxLabel?: string
  /** From the node's configuration. */
  staticMeta: StringMap
  /** Set through the API. Like the configuration, it counts once the node has reported it. */
  dynamicMeta: MetaChanges
  drain: Drain | null
  lastDrain: LastDrain | null
  events: NodeEvent[]
  createIndex: number
  modifyIndex: number
}

/** A host volume as its node lists it. */
export interface NodeVolume {
  nodeId: string
  name: string
  /** Empty for a static one. */
  volumeId: string
  path: string
  readOnly: boolean
}

/** A change on a node that is yet to reach the servers: to a host volume, or else to its meta. */
export interface NodeChange {
  nodeId: string
  volume?: NodeVolume
  isRemoved?: boolean
}

/** The host volume plugin that every node has. */
export const MKDIR = 'mkdir'
export const DEFAULT_DATACENTER = 'dc1'

const KEPT_EVENTS = 10

export function takesAllocations({ status, eligible, drain }: Node): boolean {
  return status === 'ready' && eligible && drain === null
}

/** When a drain that is set now stops whatever is left. */
export function deadlineOf({ deadline }: DrainSpec, now: number): number | null {
  return deadline === 0 ? null : Math.floor(now) + Math.max(0, Math.ceil(millisOf(deadline)))
}

export function withEvents(node: Node, events: readonly NodeEvent[]): Node {
  return { ...node, events: [...node.events, ...events].slice(-KEPT_EVENTS) }
}
