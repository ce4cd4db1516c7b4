// What a plan means for the job's deployment: whether it starts one, ends one, or moves one on.
import { isDeepStrictEqual } from 'node:util'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import {
  DESCRIPTIONS,
  groupIn,
  isActive,
  isFinished,
  isOfVersion,
  runningDescription,
  strategyOf,
  withStatus,
  type Backlog,
  type Deployment,
  type DeploymentGroup,
} from '../../domain/deployments/deployment.ts'
import { healthOf } from '../../domain/deployments/health.ts'
import type { UpdateStrategy } from '../../domain/jobs/blocks/policies.ts'
import { runsOnEveryNode, type TaskGroup } from '../../domain/jobs/job.ts'
import type { Draft } from './draft.ts'

/** What planning one group found. */
export interface GroupRollout {
  group: TaskGroup
  /** The allocations that a deployment would have to see healthy. */
  total: number
  canaries: number
  /** The rollout brings allocations to a version that they are not at yet. */
  isNew: boolean
  /** Nothing is left to place or replace. */
  isSettled: boolean
  backlog?: Backlog
}

export function isMember({ deployment }: Draft, { deploymentId }: Allocation): boolean {
  return deployment !== undefined && deploymentId === deployment.id
}

/** How many more allocations may be out of service. One that is unhealthy halts the update. */
export function roomToRoll(draft: Draft, strategy: UpdateStrategy, staying: readonly Allocation[]): number {
  const awaited = staying.filter((allocation) => isMember(draft, allocation) && !healthOf(allocation))
  if (awaited.some((allocation) => healthOf(allocation) === false)) return 0
  return Math.max(0, strategy.MaxParallel - awaited.length)
}

/** Whether the job's version has been rolled out before, if only in a file from before deployments. */
export function hasRun({ job, latestDeployment }: Draft, allocations: readonly Allocation[]): boolean {
  if (latestDeployment && isOfVersion(latestDeployment, job)) return true
  return allocations.some(({ jobVersion }) => jobVersion === job.Version)
}

export function concludeRollout(draft: Draft, rollouts: readonly GroupRollout[]): void {
  const { job, plan, deployment, latestDeployment: latest } = draft
  if (latest && latest !== deployment && isActive(latest)) {
    plan.cancelled = withStatus(latest, 'cancelled', job.Stop ? DESCRIPTIONS.jobStopped : DESCRIPTIONS.newerVersion)
  }
  const next = deployment ? movedOn(draft, deployment, rollouts) : started(draft, rollouts)
  if (!next) return
  const hasSucceeded = isActive(next) && rollouts.every(({ isSettled }) => isSettled) && next.groups.every(isFinished)
  const concluded = hasSucceeded ? withStatus(next, 'successful', DESCRIPTIONS.successful) : next
  // A stored record has no undefined fields.
  if (!isDeepStrictEqual(JSON.parse(JSON.stringify(concluded)), deployment)) plan.deployment = concluded
}

function started({ job, now }: Draft, rollouts: readonly GroupRollout[]): Deployment | undefined {
  const counted = rollouts.filter(({ group, total }) => strategyOf(group) && (total > 0 || runsOnEveryNode(job)))
  if (!counted.some(({ isNew }) => isNew)) return undefined
  const deployment: Deployment = {
    id: '',
    namespace: job.Namespace,
    jobId: job.ID,
    jobVersion: job.Version,
    jobCreateIndex: job.CreateIndex,
    jobModifyIndex: job.ModifyIndex,
    jobSpecModifyIndex: job.JobModifyIndex,
    evalPriority: job.Priority,
    status: 'running',
    statusDescription: DESCRIPTIONS.running,
    groups: counted.map(newGroup),
    createTime: now,
    modifyTime: 0,
    createIndex: 0,
    modifyIndex: 0,
  }
  // A system job's deployment speaks of promotion only from its second evaluation on.
  return runsOnEveryNode(job) ? deployment : { ...deployment, statusDescription: runningDescription(deployment) }
}

function newGroup({ group: { Name, Update }, total, canaries, backlog }: GroupRollout): DeploymentGroup {
  return {
    name: Name,
    autoPromote: Update?.AutoPromote ?? false,
    autoRevert: Update?.AutoRevert ?? false,
    progressDeadline: Update?.ProgressDeadline ?? 0,
    desiredTotal: total,
    desiredCanaries: canaries,
    promoted: false,
    canaryIds: [],
    placed: 0,
    healthy: 0,
    unhealthy: 0,
    backlog,
  }
}

/** A system job's total follows its nodes, even once the deployment has ended. */
function movedOn({ job }: Draft, deployment: Deployment, rollouts: readonly GroupRollout[]): Deployment {
  const isSystem = runsOnEveryNode(job)
  const moved = rollouts.flatMap(({ group, total, canaries, backlog }) => {
    const before = groupIn(deployment, group.Name)
    if (!before) return []
    const desiredTotal = isSystem ? total : before.desiredTotal
    return { ...before, desiredTotal, desiredCanaries: before.desiredCanaries || canaries, backlog }
  })
  const groups = deployment.groups.map((before) => moved.find(({ name }) => name === before.name) ?? before)
  const next = { ...deployment, groups }
  return isSystem && next.status === 'running' ? { ...next, statusDescription: runningDescription(next) } : next
}
