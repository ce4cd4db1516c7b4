import { hasEnded, isLive, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import { noUpdates } from '../../domain/evaluations/evaluation.ts'
import { runsOnEveryNode, type Job, type TaskGroup } from '../../domain/jobs/job.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Cluster } from '../cluster.ts'
import { reconcileGroup } from './reconcile.ts'
import { isOnSilentNode, startDraft, type Draft, type Plan } from './draft.ts'
import { planEveryNode } from './every-node.ts'
import { concludeRollout } from './rollout.ts'

/** With `onlyNodeId`, places nothing anywhere else; a system job's other allocations are not even read. */
export function planJob(cluster: Cluster, job: Job, onlyNodeId?: string): Plan {
  const draft = startDraft(cluster, job, onlyNodeId)
  const allocations = allocationsToConsider(draft, onlyNodeId)
  const byGroup = groupBy(allocations, ({ group }) => group)

  for (const [name, ofGroup] of byGroup) {
    const isKept = job.TaskGroups.some((group) => group.Name === name && isToRun(job, group))
    if (isKept) for (const allocation of ofGroup.filter(isWanted)) draft.occupancy.add(allocation)
    else stopGroup(draft, name, ofGroup)
  }
  for (const group of job.TaskGroups) releaseSurplus(draft, group, byGroup.get(group.Name) ?? [])
  const rollouts = job.TaskGroups.flatMap((group) => {
    const planGroup = runsOnEveryNode(job) ? planEveryNode : reconcileGroup
    if (isToRun(job, group)) return planGroup(draft, group, byGroup.get(group.Name) ?? []) ?? []
    keepInOutcomes(draft, group.Name)
    return []
  })
  omitIdleGroups(draft)
  concludeRollout(draft, rollouts)
  return draft.plan
}

/** What a lower count gives up is free for every group, also for those that are planned first. */
function releaseSurplus({ room }: Draft, { Count }: TaskGroup, allocations: readonly Allocation[]): void {
  for (const each of allocations) if (each.index >= Count && isWanted(each) && !isCanary(each)) room.release(each)
}

function isToRun(job: Job, { Count }: TaskGroup): boolean {
  return !job.Stop && (Count > 0 || !runsOnEveryNode(job))
}

/** A system job's new allocations follow its ended ones, and a batch job's plan counts them. */
function allocationsToConsider({ store, job }: Draft, onlyNodeId: string | undefined): Allocation[] {
  if (job.Type === 'service') return store.allocations.wantedOf(job.Namespace, job.ID)
  if (!onlyNodeId) return store.allocations.ofJob(job.Namespace, job.ID)
  return store.allocations
    .onNode(onlyNodeId)
    .filter(({ namespace, jobId }) => namespace === job.Namespace && jobId === job.ID)
}

function stopGroup(draft: Draft, group: string, allocations: readonly Allocation[]): void {
  // A failed allocation that is left wanted keeps its place, and its delay, should the job be run again.
  const leavesFailed = draft.job.Type !== 'system' && !isDirectClaim(draft.job)
  const wanted = allocations.filter(leavesFailed ? isLive : isWanted)
  if (wanted.length === 0) return
  for (const allocation of wanted) {
    const isLost = !hasEnded(allocation) && allocation.clientStatus !== 'unknown' && isOnSilentNode(draft, allocation)
    draft.plan.stops.push({ allocation, reason: isLost ? 'lost' : 'notNeeded' })
  }
  draft.plan.outcomes.push({ group, updates: { ...noUpdates(), stop: wanted.length } })
}

/** A group that is not to run is still reported, with nothing queued. */
function keepInOutcomes({ job, plan }: Draft, group: string): void {
  const outcome = plan.outcomes.find((candidate) => candidate.group === group)
  if (outcome) outcome.queued = 0
  else plan.outcomes.push({ group, updates: job.Stop ? noUpdates() : undefined, queued: 0 })
}

/** Once any group has asked for a node, Nomad's `QueuedAllocations` leaves out those that have not. */
export function omitIdleGroups({ job, plan }: Draft): void {
  if (runsOnEveryNode(job)) return
  const placed = new Set(plan.placements.map(({ group }) => group.Name))
  const idle = plan.outcomes.filter(({ group, queued }) => !queued && !placed.has(group))
  if (idle.length < plan.outcomes.length) for (const outcome of idle) delete outcome.queued
}
