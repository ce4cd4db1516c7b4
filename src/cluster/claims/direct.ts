// Claims that a test makes and releases without writing a job. They take the same path as any job's.
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { hasEnded, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { isWriterMode } from '../../domain/claims/access-modes.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import { directClaimJob, isDirectClaim, useFor, type ClaimSpec } from '../../domain/claims/direct.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { Node } from '../../domain/nodes/node.ts'
import type { Refusal } from '../../domain/refusal.ts'
import * as refusals from '../../domain/refusals/claims.ts'
import type { Store } from '../../store/store.ts'
import { stopAllocation } from '../allocations/transitions.ts'
import type { Cluster } from '../cluster.ts'
import { adviceOnClaim } from '../diagnosis/holders.ts'
import { hintOnObstacles } from '../diagnosis/placement.ts'
import { stopJob, storeJob } from '../jobs/jobs.ts'
import { jobOf } from '../jobs/versions.ts'
import { requireNode } from '../nodes/nodes.ts'
import { carryOut } from '../scheduler/evaluate.ts'
import { planJob } from '../scheduler/plan.ts'
import { rivalClaim } from './admit.ts'
import { release } from './release.ts'

/** Whatever Nomad's scheduler would refuse, or leave waiting, is refused before anything is stored. */
export async function claimVolume(cluster: Cluster, spec: ClaimSpec): Promise<Claim> {
  const { store, ids, region } = cluster
  const namespace = spec.namespace || DEFAULT_NAMESPACE
  const node: Node | undefined = spec.node ? requireNode(store, spec.node) : undefined
  const volume = store.volumes.get(namespace, spec.volume)
  if (!volume) throw refusals.noVolumeToClaim(namespace, spec.volume)

  const use = useFor(spec, volume)
  const job = directClaimJob(`claim-${ids.uuid()}`, volume.id, use, { namespace, region })
  const plan = planJob(cluster, job, node?.id)
  if (plan.placements.length === 0)
    throw refusals.cannotPlace(plan.obstacles, hintOnObstacles(cluster, job, plan.obstacles))
  if (!use.readOnly && spec.accessMode && !isWriterMode(spec.accessMode)) throw refusals.readOnlyMode(spec.accessMode)
  const rival = rivalClaim(store, volume, spec.mode)
  if (rival) throw refusals.wouldWait(rival, adviceOnClaim(cluster, rival).remedy)

  const { stored, evaluation } = storeJob(cluster, job)
  if (evaluation) {
    store.work.remove('evaluation', evaluation.id)
    carryOut(cluster, evaluation, stored, plan)
  }
  await cluster.backgroundWork()
  return claimOrRefusal(cluster, stored, volume.id)
}

/** Ends the allocation's hold on its volumes. A job that still wants them gets another allocation, as after `alloc stop`. */
export function endClaims(cluster: Cluster, allocationId: string): void {
  const { store } = cluster
  const claims = store.claims.ofAllocation(allocationId)
  if (claims.length === 0) throw refusals.noSuchClaim(allocationId)
  const allocation = store.allocations.get(allocationId)
  if (!allocation || !isLive(allocation)) {
    // Under lag its node may not have got round to it yet.
    if (allocation && !hasEnded(allocation)) store.work.put('stop', allocationId, 'scheduled', { dueAt: 0 })
    const idle = claims.filter(({ state }) => state === 'stuck' || state === 'released')
    release(cluster, idle)
  } else if (isHeldByJob(store, allocationId)) {
    stopAllocation(cluster, allocation)
  } else {
    stopJob(cluster, allocation.namespace, allocation.jobId)
  }
}

/** Whether a task would be using the allocation's volumes, which it would not if they were claimed directly. */
export function isHeldByJob(store: Store, allocationId: string): boolean {
  const allocation = store.allocations.get(allocationId)
  return allocation !== undefined && isLive(allocation) && !isDirectClaim(jobOf(store, allocation))
}

function claimOrRefusal(cluster: Cluster, { Namespace, ID }: Job, volumeId: string): Claim {
  const { store } = cluster
  const [allocation] = store.allocations.ofJob(Namespace, ID)
  const claim = allocation?.clientStatus === 'running' && store.claims.get(allocation.id, volumeId)
  if (claim) return claim
  stopJob(cluster, Namespace, ID)
  throw whyNotRunning(allocation, volumeId)
}

function whyNotRunning(allocation: Allocation | undefined, volumeId: string): Refusal {
  if (allocation?.clientStatus === 'pending') return refusals.publishedElsewhere(volumeId)
  const failure = allocation?.tasks.flatMap(({ events }) => events).find(({ type }) => type.endsWith('Failure'))
  if (failure && 'message' in failure) return refusals.claimFailed(failure.message, allocation?.hint)
  return refusals.claimFailed(
    'the allocation ended before its volume was mounted',
    'Its node was drained or went down.',
  )
}
