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

/** What constraints can ask of a node. */
export interface NodeIdentity {
  id: string
  name: string
  datacenter: string
}

export interface Node extends NodeIdentity {
  status: 'ready' | 'down'
  statusUpdatedAt: number
  eligible: boolean
  selinuxLabel?: string
  drain: Drain | null
  lastDrain: LastDrain | null
  events: NodeEvent[]
  createIndex: number
  modifyIndex: number
}

export const DEFAULT_DATACENTER = 'dc1'
export const NODE_POOLS = ['all', 'default']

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
