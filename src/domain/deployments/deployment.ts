// A deployment brings one version of a service or system job to its allocations, and counts how they fare.
import { millisOf } from '../../lang/duration.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { UpdateStrategy } from '../jobs/blocks/policies.ts'
import type { Job, TaskGroup } from '../jobs/job.ts'

/** The allocations that a rolling update has yet to replace, where nothing else is left to do in their group. */
export interface Backlog {
  count: number
  /** The lowest index among them. */
  from: number
  /** For a system job, how many nodes took allocations. One that turns ineligible causes no evaluation. */
  nodes?: number
}

export interface DeploymentGroup {
  name: string
  autoPromote: boolean
  autoRevert: boolean
  /** In nanoseconds. 0 is none. */
  progressDeadline: Int64
  desiredTotal: number
  desiredCanaries: number
  promoted: boolean
  /** Every canary that it has had, the stopped ones too. */
  canaryIds: string[]
  placed: number
  healthy: number
  unhealthy: number
  /** Absent until its first placement. */
  progressBy?: number
  backlog?: Backlog
}

export interface Deployment {
  id: string
  namespace: string
  jobId: string
  jobVersion: number
  jobCreateIndex: number
  jobModifyIndex: number
  jobSpecModifyIndex: number
  evalPriority: number
  status: 'running' | 'paused' | 'successful' | 'failed' | 'cancelled'
  statusDescription: string
  groups: DeploymentGroup[]
  /** An allocation has had its verdict, and the deployment has not yet acted on that. */
  needsReview?: boolean
  createTime: number
  /** When its counts last changed. Nomad puts it back to 0 at each change of status. */
  modifyTime: number
  createIndex: number
  modifyIndex: number
}

/** `evalId` is empty where there is no evaluation. */
export interface DeploymentWrite {
  evalId: string
  index: number
  revertedTo?: number
}

export const DESCRIPTIONS = {
  running: 'Deployment is running',
  needsPromotion: 'Deployment is running but requires manual promotion',
  needsAutoPromotion: 'Deployment is running pending automatic promotion',
  paused: 'Deployment is paused',
  successful: 'Deployment completed successfully',
  newerVersion: 'Cancelled due to newer version of job',
  jobStopped: 'Cancelled because job is stopped',
  progressDeadline: 'Failed due to progress deadline',
  unhealthy: 'Failed due to unhealthy allocations',
  markedFailed: 'Deployment marked as failed',
} as const

/** How the group is rolled out. Without a strategy it is replaced all at once, and no deployment counts it. */
export function strategyOf({ Update }: TaskGroup): UpdateStrategy | undefined {
  return Update?.MaxParallel ? Update : undefined
}

export function isActive({ status }: Deployment): boolean {
  return status === 'running' || status === 'paused'
}

export function isOfVersion({ jobVersion }: Deployment, job: Job): boolean {
  return jobVersion === job.Version
}

export function groupIn(deployment: Deployment | undefined, name: string): DeploymentGroup | undefined {
  return deployment?.groups.find((group) => group.name === name)
}

export function withStatus(
  deployment: Deployment,
  status: Deployment['status'],
  statusDescription: string,
): Deployment {
  return { ...deployment, status, statusDescription, modifyTime: 0 }
}

export function awaitsPromotion({ desiredCanaries, promoted }: DeploymentGroup): boolean {
  return desiredCanaries > 0 && !promoted
}

/** One group that must be promoted by hand keeps the others from promoting themselves. */
export function promotesItself({ groups }: Deployment): boolean {
  return groups.every(({ desiredCanaries, autoPromote }) => desiredCanaries === 0 || autoPromote)
}

export function runningDescription(deployment: Deployment): string {
  if (!deployment.groups.some(awaitsPromotion)) return DESCRIPTIONS.running
  return promotesItself(deployment) ? DESCRIPTIONS.needsAutoPromotion : DESCRIPTIONS.needsPromotion
}

export function isFinished(group: DeploymentGroup): boolean {
  return !awaitsPromotion(group) && group.healthy >= Math.max(group.desiredTotal, group.desiredCanaries)
}

/** When the group fails for lack of progress. Healthy canaries may wait for their promotion without end. */
export function deadlineOf(group: DeploymentGroup): number | undefined {
  const expected = awaitsPromotion(group) ? group.desiredCanaries : group.desiredTotal
  return group.healthy < expected ? group.progressBy : undefined
}

/** When the deployment must next be looked at. */
export function reviewTime(deployment: Deployment): number | undefined {
  if (!isActive(deployment)) return undefined
  if (deployment.needsReview) return 0
  const deadlines = deployment.groups.flatMap((group) => deadlineOf(group) ?? [])
  return deadlines.length > 0 ? deadlines.reduce((a, b) => Math.min(a, b)) : undefined
}

/** Gives the group its whole progress deadline again. */
export function withProgress(group: DeploymentGroup, now: number): DeploymentGroup {
  if (!group.progressDeadline) return group
  return { ...group, progressBy: Math.floor(now + millisOf(group.progressDeadline)) }
}
