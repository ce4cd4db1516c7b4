import type { PlacementMetrics } from '../evaluations/evaluation.ts'
import type { Reservation } from './reservation.ts'
import type { TaskState } from './task-states.ts'

export type ClientStatus = 'pending' | 'running' | 'complete' | 'failed' | 'lost' | 'unknown'

/** What an operator or a drain asked for. Nomad shows `null` for whatever nobody set. */
export interface Transition {
  migrate?: boolean
  withoutReplacement?: boolean
  noShutdownDelay?: boolean
  reschedule?: boolean
  forceReschedule?: boolean
}

/** One step in a chain of failed allocations. */
export interface Reschedule {
  time: number
  /** In nanoseconds. */
  delay: number
  previousId: string
  previousNodeId: string
}

/** What a deployment knows of an allocation. `time` is that of the verdict. */
export interface DeploymentStatus {
  canary: boolean
  healthy: boolean | null
  time: number | null
  modifyIndex: number
}

/** The verdict that an allocation gets `at` a time, unless its tasks change first. It has been watched `since`. */
export interface HealthWatch {
  since: number
  at: number
  healthy: boolean
}

export interface Allocation {
  id: string
  namespace: string
  jobId: string
  jobType: string
  jobVersion: number
  group: string
  /** The number in its name, which also picks a `per_alloc` volume. */
  index: number
  nodeId: string
  nodeName: string
  reservation: Reservation
  evalId: string
  /** The CSI volumes that it asks for, whether or not it holds them. */
  volumeIds: string[]
  desiredStatus: 'run' | 'stop'
  desiredDescription: string
  clientStatus: ClientStatus
  clientDescription: string
  transition: Transition
  /** Empty until its node has its volumes, or has given up on them. */
  tasks: TaskState[]
  /** What is shown meanwhile, once its node has reported it unhealthy. */
  unstartedTasks?: TaskState[]
  deploymentId?: string
  /** A canary has it from the start, and any other from its verdict on. */
  deploymentStatus?: DeploymentStatus
  healthWatch?: HealthWatch
  previousId: string
  nextId: string
  /** The replacement that was placed while it was `unknown`. Unlike `nextId`, that leaves it wanted. */
  standInId?: string
  /** Each time that it turned `unknown`, and that the scheduler took it back. */
  statusChanges?: { status: 'unknown' | 'running'; time: number }[]
  followupEvalId: string
  reschedules: Reschedule[]
  metrics: PlacementMetrics
  /** Why it failed, and the fix. */
  hint?: string
  createTime: number
  modifyTime: number
  createIndex: number
  modifyIndex: number
  /** The last write by the scheduler, as opposed to the node. */
  allocModifyIndex: number
}

export interface AllocationChange {
  /** Absent for a new allocation. */
  before?: Allocation
  after: Allocation
}

/** The scheduler's reasons for stopping an allocation. */
export const STOP_REASONS = {
  notNeeded: 'alloc not needed due to job update',
  updated: 'alloc is being updated due to job update',
  migrated: 'alloc is being migrated',
  tainted: 'alloc not needed as node is tainted',
  lost: 'alloc is lost since its node is down',
  rescheduled: '',
  failedUnseen: 'alloc was rescheduled because it failed',
  reconnected: 'alloc not needed due to disconnected client reconnect',
} as const

export type StopReason = keyof typeof STOP_REASONS

export function allocationName({ jobId, group, index }: Allocation): string {
  return `${jobId}.${group}[${index}]`
}

export function hasEnded({ clientStatus }: Allocation): boolean {
  return clientStatus === 'complete' || clientStatus === 'failed' || clientStatus === 'lost'
}

/** The scheduler has set its status, for want of a report by its node. Its tasks are as they were last seen. */
export function isOutOfContact({ clientStatus }: Allocation): boolean {
  return clientStatus === 'lost' || clientStatus === 'unknown'
}

/** Whether the scheduler has not stopped it. A failed one is wanted until it is replaced. */
export function isWanted({ desiredStatus, nextId }: Allocation): boolean {
  return desiredStatus === 'run' && !nextId
}

export function isLive(allocation: Allocation): boolean {
  return isWanted(allocation) && !hasEnded(allocation)
}
