// When allocations that are being stopped give back what they hold.
import { hasEnded, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import type { GroupRun } from '../../domain/allocations/group.ts'
import { endOfStop } from '../../domain/allocations/lifecycle.ts'
import { usageOf } from '../../domain/allocations/reservation.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { claimKey } from '../../domain/work.ts'
import { expectedStop } from '../allocations/exit-rules.ts'
import { groupRun } from '../allocations/tasks.ts'
import type { Cluster } from '../cluster.ts'
import { jobOf } from '../jobs/versions.ts'

/** When the claim is due to be gone. Never, if it is stuck or its allocation goes on. */
export function releaseTime(cluster: Cluster, claim: Claim, holder: Allocation | undefined): number | undefined {
  if (claim.state === 'stuck') return undefined
  if (claim.state !== 'held' || !holder) return cluster.store.work.get('release', claimKey(claim))?.dueAt ?? 0
  const end = endTime(cluster, holder)
  return end && end + cluster.worldLag
}

/** When the tasks of an allocation that is being stopped are due to have been killed. */
export function endTime(cluster: Cluster, allocation: Allocation): number | undefined {
  const told = allocation.clientStatus === 'unknown' ? undefined : stopTime(cluster, allocation)
  if (told === undefined) return undefined
  const time = Math.max(told, Math.floor(cluster.clock.now()))
  if (hasEnded(allocation)) return time
  const job = jobOf(cluster.store, allocation)
  const run: GroupRun = {
    ...groupRun(cluster, allocation, job),
    time,
    planExit: () => undefined,
    planStop: (task) => expectedStop(cluster, job, task),
  }
  return endOfStop(run, allocation.tasks)
}

/** When its node is told to stop it. 0 is at once, or already. */
function stopTime({ store, worldLag }: Cluster, allocation: Allocation): number | undefined {
  const { id, namespace, jobId } = allocation
  if (!isLive(allocation)) return store.work.get('stop', id)?.dueAt ?? 0
  if (!store.jobs.get(namespace, jobId)?.Stop) return undefined
  const times = store.evaluations
    .pendingOf(namespace, jobId)
    .map((each) => store.work.get('evaluation', each.id)?.dueAt ?? 0)
  const [first = 0] = times.sort((a, b) => a - b)
  return first && first + worldLag
}

/** Whether the allocations that are stopping on the node give back as much as is lacking. */
export function isRoomComing(
  cluster: Cluster,
  { nodeId, resource, lacking }: NonNullable<Obstacle['shortage']>,
): boolean {
  const stopping = cluster.store.allocations.unendedOn(nodeId).filter((each) => stopTime(cluster, each) !== undefined)
  const usages = stopping.flatMap((each) => [...usageOf(each)])
  return usages.reduce((sum, [name, amount]) => sum + (name === resource ? amount : 0), 0) >= lacking
}
