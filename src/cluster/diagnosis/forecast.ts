// When allocations give back what they hold, because they are being stopped or their batch work ends.
import { hasEnded, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf, type GroupRun } from '../../domain/allocations/group.ts'
import { endOfRun, endOfStop, phaseOf, startTasks } from '../../domain/allocations/lifecycle.ts'
import { usageOf } from '../../domain/allocations/reservation.ts'
import { volumeIdOf, type Claim } from '../../domain/claims/claim.ts'
import { isLongRunning, type Job } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { claimKey } from '../../domain/work.ts'
import { roughSize } from '../../lang/json/size.ts'
import type { Store } from '../../store/store.ts'
import { expectedPlans } from '../allocations/exit-rules.ts'
import { groupRun } from '../allocations/tasks.ts'
import type { Cluster } from '../cluster.ts'
import { jobOf } from '../jobs/versions.ts'
import { emptyPlan } from '../scheduler/draft.ts'
import { planJob } from '../scheduler/plan.ts'

/** When the claim is due to be gone. Never, if it is stuck or its allocation goes on. */
export function releaseTime(cluster: Cluster, claim: Claim, holder: Allocation | undefined): number | undefined {
  if (claim.state === 'stuck') return undefined
  if (claim.state !== 'held' || !holder) return cluster.store.work.get('release', claimKey(claim))?.dueAt ?? 0
  const end = endTime(cluster, holder)
  return end && end + cluster.worldLag
}

/** When the allocation's tasks are due to have ended. Never, if they run on, or something holds up their end. */
export function endTime(cluster: Cluster, allocation: Allocation): number | undefined {
  const end = isAwaitingNode(cluster.store, allocation) ? undefined : forecastEnd(cluster, allocation)
  return end === Infinity ? undefined : end
}

export function isStopping(cluster: Cluster, allocation: Allocation): boolean {
  return stopTime(cluster, allocation) !== undefined
}

export function hasEndlessPoststop(cluster: Cluster, allocation: Allocation): boolean {
  const hasTurn = isStopping(cluster, allocation) || isInPoststop(cluster.store, allocation)
  return hasTurn && forecastEnd(cluster, allocation) === Infinity
}

export function poststopTasks(store: Store, allocation: Allocation): string[] {
  const { Tasks } = groupOf(jobOf(store, allocation), allocation)
  return Tasks.filter((task) => phaseOf(task) === 'poststop').map(({ Name }) => Name)
}

export function isInPoststop(store: Store, allocation: Allocation): boolean {
  const names = poststopTasks(store, allocation)
  return allocation.tasks.some(({ name, startedAt }) => names.includes(name) && startedAt !== null)
}

/** Whether the allocation stays as it is until its node is back or given up, whatever is done to its job. */
export function isAwaitingNode({ nodes }: Store, allocation: Allocation): boolean {
  const { clientStatus, nodeId } = allocation
  return clientStatus === 'unknown' || (!hasEnded(allocation) && nodes.get(nodeId)?.status === 'disconnected')
}

export function allocationsAwaitingNodes(store: Store): Allocation[] {
  const silent = store.nodes.all().filter(({ status }) => status !== 'ready')
  return silent.flatMap(({ id }) => store.allocations.onNode(id)).filter((each) => isAwaitingNode(store, each))
}

/** `Infinity` if a task never ends, and nothing for a service that is not being stopped. Takes the node to be ready. */
function forecastEnd(cluster: Cluster, allocation: Allocation): number | undefined {
  const told = stopTime(cluster, allocation)
  const time = Math.max(told ?? 0, Math.floor(cluster.clock.now()))
  if (hasEnded(allocation)) return time
  if (told === undefined && isLongRunning({ Type: allocation.jobType })) return undefined
  const { tasks } = allocation
  const job = jobOf(cluster.store, allocation)
  const run: GroupRun = { ...groupRun(cluster, allocation, job), ...expectedPlans(cluster, job), time }
  if (told !== undefined) return endOfStop(run, tasks).ended
  if (tasks.length > 0) return endOfRun(run, tasks)
  const started = { ...run, time: Math.max(time, cluster.store.work.get('start', allocation.id)?.dueAt ?? 0) }
  return endOfRun(started, startTasks(started))
}

/** When the node is told to stop the allocation. 0 is at once, or already. */
function stopTime(cluster: Cluster, allocation: Allocation): number | undefined {
  const { store, worldLag } = cluster
  if (!isLive(allocation)) return store.work.get('stop', allocation.id)?.dueAt ?? 0
  const job = store.jobs.get(allocation.namespace, allocation.jobId)
  const time = job && evaluationTime(store, job)
  if (!job || time === undefined || !(job.Stop || nextPlanOf(cluster, job).stops.has(allocation.id))) return undefined
  return time && time + worldLag
}

/** When the scheduler next looks at the job, leaving aside follow-ups that wait for a time of their own. */
export function evaluationTime({ evaluations, work }: Store, { Namespace, ID }: Job): number | undefined {
  const blocked = evaluations.blockedOf(Namespace, ID)
  const pending = evaluations.pendingOf(Namespace, ID).filter(({ waitUntil }) => !waitUntil)
  const due = [
    blocked && work.get('blocked evaluation', blocked.id),
    ...pending.map(({ id }) => work.get('evaluation', id)),
  ]
  return due.flatMap((each) => each?.dueAt ?? []).sort((a, b) => a - b)[0]
}

/** Whether the job has another allocation that takes the volume next and keeps it, or is about to get one. */
export function hasSuccessor(cluster: Cluster, job: Job, { volumeId, allocationId }: Claim): boolean {
  const { store } = cluster
  const plan = evaluationTime(store, job) === undefined ? undefined : nextPlanOf(cluster, job)
  const goesOn = (other: Allocation): boolean =>
    other.id !== allocationId && isLive(other) && endTime(cluster, other) === undefined
  return (
    (isLongRunning(job) && !!plan?.volumeIds.has(volumeId)) ||
    store.allocations
      .wantedOf(job.Namespace, job.ID)
      .some((other) => goesOn(other) && other.volumeIds.includes(volumeId))
  )
}

/** The allocations that the job's next evaluation stops, and the volumes of those that it places. Cached, since each allocation asks. */
function nextPlanOf(cluster: Cluster, { Namespace, ID }: Job): Record<'stops' | 'volumeIds', Set<string>> {
  const { jobs, ledger } = cluster.store
  const read = (): ReturnType<typeof nextPlanOf> => {
    const job = jobs.get(Namespace, ID)
    const { stops, placements } = job ? planJob(cluster, job) : emptyPlan()
    const volumeIds = placements.flatMap(({ group, index }) => csiVolumes(group).map((each) => volumeIdOf(each, index)))
    return { stops: new Set(stops.map(({ allocation }) => allocation.id)), volumeIds: new Set(volumeIds) }
  }
  return ledger.memo.get(nextPlanOf, `${Namespace}.${ID}`, read, ({ stops, volumeIds }) =>
    roughSize([...stops, ...volumeIds]),
  )
}

/** Whether the allocations that are due to end on the node give back as much as is lacking. */
export function isRoomComing(
  cluster: Cluster,
  { nodeId, resource, lacking }: NonNullable<Obstacle['shortage']>,
): boolean {
  const stopping = cluster.store.allocations.unendedOn(nodeId).filter((each) => endTime(cluster, each) !== undefined)
  const usages = stopping.flatMap((each) => [...usageOf(each)])
  return usages.reduce((sum, [name, amount]) => sum + (name === resource ? amount : 0), 0) >= lacking
}
