// Turns a plan into allocations, and tells their nodes what to do. Runs inside a write.
import { hasEnded, STOP_REASONS, type Allocation, type AllocationChange } from '../../domain/allocations/allocation.ts'
import { RECONNECTED, UNKNOWN_DESCRIPTION, withStatusChange } from '../../domain/allocations/disconnect.ts'
import { historyAfter } from '../../domain/allocations/reschedule.ts'
import { volumeIdOf } from '../../domain/claims/claim.ts'
import { isActive, isOfVersion, type Deployment } from '../../domain/deployments/deployment.ts'
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import { groupBy } from '../../lang/collections.ts'
import { scheduleStop } from '../allocations/stop.ts'
import type { Cluster } from '../cluster.ts'
import { callOff, enqueue } from '../evaluations/queue.ts'
import { claimHostVolumes } from '../host-volumes/claims.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { markStable } from '../jobs/stability.ts'
import { schedule } from '../work/queue.ts'
import type { Placement, Plan } from './draft.ts'

export function applyPlan(cluster: Cluster, evaluation: Evaluation, job: Job, plan: Plan): void {
  const { store } = cluster
  const allocModifyIndex = store.ledger.index
  const deploymentId = saveDeployments(cluster, evaluation, job, plan)
  const changes = new Map<string, AllocationChange>()
  const amend = (before: Allocation, fields: Partial<Allocation>): void => {
    changes.set(before.id, { before, after: { ...(changes.get(before.id)?.after ?? before), ...fields } })
  }

  for (const { allocation, reason } of plan.stops) {
    const clientStatus = reason === 'lost' ? 'lost' : allocation.clientStatus
    amend(allocation, {
      desiredStatus: 'stop',
      desiredDescription: STOP_REASONS[reason],
      clientStatus,
      allocModifyIndex,
    })
    if (!hasEnded(allocation)) scheduleStop(cluster, allocation.id)
  }
  // In a new deployment, an allocation that is updated in place is judged again.
  const membership = deploymentId ? { deploymentId, deploymentStatus: undefined, healthWatch: undefined } : {}
  for (const allocation of plan.inPlace) {
    amend(allocation, { jobVersion: job.Version, evalId: evaluation.id, allocModifyIndex, ...membership })
  }
  const now = cluster.clock.now()
  for (const allocation of plan.disconnects) {
    const statusChanges = withStatusChange(allocation, 'unknown', now)
    amend(allocation, {
      clientStatus: 'unknown',
      clientDescription: UNKNOWN_DESCRIPTION,
      statusChanges,
      allocModifyIndex,
    })
  }
  for (const allocation of plan.reconnects) {
    amend(allocation, {
      statusChanges: withStatusChange(allocation, 'running', now),
      followupEvalId: '',
      allocModifyIndex,
    })
  }
  for (const id of new Set(plan.reconnects.map(({ followupEvalId }) => followupEvalId))) {
    callOff(cluster, id, 'canceled', RECONNECTED)
  }
  for (const delayed of groupBy(plan.delayed, ({ trigger, until }) => `${trigger} ${until}`).values()) {
    const [{ trigger, until: waitUntil }] = delayed
    const { id } = enqueue(cluster, job, trigger, {
      statusDescription: `created for delayed ${trigger === 'max-disconnect-timeout' ? 'disconnect timeout' : 'rescheduling'}`,
      previousEval: evaluation.id,
      jobModifyIndex: job.ModifyIndex,
      snapshotIndex: evaluation.modifyIndex,
      waitUntil,
    })
    for (const { allocation } of delayed) amend(allocation, { followupEvalId: id, allocModifyIndex })
  }
  const placed = plan.placements.map((placement) => {
    const after = newAllocation(cluster, evaluation, job, placement, deploymentId)
    if (placement.previous)
      amend(placement.previous, placement.isStandIn ? { standInId: after.id } : { nextId: after.id })
    return { after, group: placement.group }
  })

  saveAllocations(cluster, [...changes.values(), ...placed])
  claimHostVolumes(cluster, placed)
  for (const { after } of placed) schedule(cluster, 'start', after.id)
}

/** Gives the ID of the deployment that the plan's allocations join, if there is one. */
function saveDeployments({ store, ids }: Cluster, { priority }: Evaluation, job: Job, plan: Plan): string | undefined {
  const { deployments } = store
  const before = deployments.latestOf(job.Namespace, job.ID)
  if (plan.cancelled) deployments.put(plan.cancelled)
  const named = (deployment: Deployment): Deployment =>
    deployment.id ? deployment : { ...deployment, id: ids.uuid(), evalPriority: priority }
  const after = plan.deployment ? deployments.put(named(plan.deployment)) : before
  if (!after || !isOfVersion(after, job)) return undefined
  const wasOver = after.id === before?.id && !isActive(before)
  if (after.status === 'successful' && !wasOver) markStable(store, job, true)
  return isActive(after) ? after.id : undefined
}

function newAllocation(
  { store, clock, ids }: Cluster,
  evaluation: Evaluation,
  job: Job,
  placement: Placement,
  deploymentId: string | undefined,
): Allocation {
  const { group, index, node, reservation, metrics, previous, isReschedule, isCanary, fallback } = placement
  const now = clock.now()
  const policy = group.ReschedulePolicy
  return {
    id: ids.uuid(),
    namespace: job.Namespace,
    jobId: job.ID,
    jobType: job.Type,
    jobVersion: fallback?.jobVersion ?? job.Version,
    group: group.Name,
    index,
    nodeId: node.id,
    nodeName: node.name,
    reservation,
    evalId: evaluation.id,
    volumeIds: [...new Set(csiVolumes(group).map((request) => volumeIdOf(request, index)))],
    desiredStatus: 'run',
    desiredDescription: '',
    clientStatus: 'pending',
    clientDescription: '',
    transition: {},
    tasks: [],
    deploymentId: fallback ? fallback.deploymentId : deploymentId,
    deploymentStatus: isCanary
      ? { canary: true, healthy: null, time: null, modifyIndex: store.ledger.index }
      : undefined,
    previousId: previous?.id ?? '',
    nextId: '',
    followupEvalId: '',
    reschedules: previous && isReschedule && policy ? historyAfter(previous, policy, now) : [],
    metrics,
    createTime: now,
    modifyTime: now,
    createIndex: 0,
    modifyIndex: 0,
    allocModifyIndex: store.ledger.index,
  }
}
