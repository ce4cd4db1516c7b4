// Who has a volume that somebody else wants, and how or when they let go of it.
import { allocationName, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { volumeIdOf, type Claim } from '../../domain/claims/claim.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import type { HostVolume } from '../../domain/host-volumes/host-volume.ts'
import { nextLaunchTime } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { formatTime } from '../../lang/time.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { jobOf } from '../jobs/versions.ts'
import { command, jobCommand, listed, quoted, type Advice } from './advice.ts'
import {
  endTime,
  hasEndlessPoststop,
  hasSuccessor,
  isStopping,
  isAwaitingNode,
  poststopTasks,
  releaseTime,
} from './forecast.ts'

/** `wanting` is the job that wants the volume, and `waiter` its allocation, if that has been placed. */
export function adviceOnClaim(cluster: Cluster, claim: Claim, wanting?: Job, waiter?: Allocation): Advice {
  const { store } = cluster
  const { allocationId, volumeId, namespace, nodeName } = claim
  const about = { volume: volumeId, node: nodeName }
  const holds = `Allocation ${allocationId} holds "${volumeId}" on ${nodeName}`
  if (claim.state === 'stuck') {
    const remedy = `${holds}, and its release is stuck (${claim.problem}). ${howToUnstick(claim)}`
    return { remedy, about, causedBy: { claim } }
  }

  const holder = store.allocations.get(allocationId)
  const job = holder && store.jobs.get(namespace, holder.jobId)
  const obstacle = holder && claim.state === 'held' && whyStopWouldNotEnd(cluster, holder)
  if (obstacle)
    return {
      remedy: holds + obstacle,
      about,
      causedBy: job && (isLive(holder) || !isAwaitingNode(store, holder)) ? { job } : { claim },
    }
  const isAtWork = holder && !isStopping(cluster, holder)
  if (isAtWork && job && wanting && areLaunchesOfOneJob(job, wanting) && outlastsPeriod(cluster, job, holder)) {
    const remedy = `${holds} for the earlier launch "${job.ID}", so launches pile up. Set prohibit_overlap = true, and stop that: ${jobCommand('stop', job)}.`
    return { remedy, about: { ...about, field: 'periodic' } }
  }
  const freeAt = releaseTime(cluster, claim, holder)
  const isPassedOn =
    job && !job.Stop && job.ID !== waiter?.jobId && freeAt !== undefined && hasSuccessor(cluster, job, claim)
  if (!holder || !job || (freeAt !== undefined && !isPassedOn)) {
    return {
      remedy: `${holds}, and ${isAtWork ? 'ends by itself' : 'is stopping'}. ${freeFrom(cluster, freeAt)}`,
      about,
      isUnderWay: true,
    }
  }
  if (isDirectClaim(job))
    return {
      remedy: `A direct claim holds "${volumeId}" on ${nodeName}. DELETE /_mock/claims/${allocationId} releases it.`,
      about,
    }
  if (job.ID === waiter?.jobId) return adviceWithinJob(store, claim, holder, waiter)
  return { remedy: `${holds} for the job "${job.ID}". Stop that: ${jobCommand('stop', job)}.`, about }
}

function areLaunchesOfOneJob(one: Job, other: Job): boolean {
  return !one.Dispatched && one.ParentID !== '' && one.ParentID === other.ParentID && one.ID !== other.ID
}

function outlastsPeriod(cluster: Cluster, { Namespace, ParentID }: Job, holder: Allocation): boolean {
  const parent = cluster.store.jobs.get(Namespace, ParentID)
  const nextLaunch = parent && nextLaunchTime(parent, holder.createTime)
  return nextLaunch !== undefined && nextLaunch < (endTime(cluster, holder) ?? Infinity)
}

/** For a volume that the waiter's own job holds. Releasing the claim would change nothing, since the job would take the volume again. */
function adviceWithinJob(store: Store, { namespace, volumeId }: Claim, holder: Allocation, waiter: Allocation): Advice {
  const takesOne = `"${volumeId}" takes one at a time`
  const advise = (remedy: string, field?: string): Advice => ({ remedy, about: { volume: volumeId, field } })
  if (isCanary(waiter) && !isCanary(holder)) {
    return advise(`A canary runs beside the allocation that it replaces, and ${takesOne}. Set canary = 0.`, 'canary')
  }
  const job = jobOf(store, waiter)
  const stop = jobCommand('stop', job)
  const requests = [holder, waiter].flatMap((each) =>
    csiVolumes(groupOf(jobOf(store, each), each)).filter((request) => volumeIdOf(request, each.index) === volumeId),
  )
  const inForce = store.volumes.get(namespace, volumeId)?.accessMode
  if (requests.every(({ AccessMode }) => AccessMode !== inForce)) {
    return advise(
      `"${volumeId}" stays in use as ${inForce}, which its first claim asked for, until it has none. Stop all that have it, and run them again with one mode.`,
    )
  }
  const rivals =
    holder.group === waiter.group
      ? `The job's own ${allocationName(holder)} on ${holder.nodeName} has the volume`
      : `The groups "${holder.group}" and "${waiter.group}" both ask for the volume`
  const share = `To share it, run ${stop}, and then the job again with access_mode = "multi-node-multi-writer".`
  return advise(`${rivals}, and ${takesOne}. Let only one allocation ask for it. ${share}`, 'access_mode')
}

/** Why stopping its job would not end the allocation, and what would. The text follows the name of its node. */
function whyStopWouldNotEnd(cluster: Cluster, allocation: Allocation): string | undefined {
  const { store } = cluster
  const { nodeId, nodeName } = allocation
  if (isAwaitingNode(store, allocation)) {
    const status = store.nodes.get(nodeId)?.status === 'down' ? 'was disconnected, and is down' : 'is disconnected'
    return `, which ${status}. ${adviceOnDisconnected(nodeName).remedy}`
  }
  if (!hasEndlessPoststop(cluster, allocation)) return undefined
  return `, where an exit rule keeps a poststop task from ending. ${howToEndPoststop(store, allocation)}`
}

export function howToEndPoststop(store: Store, allocation: Allocation): string {
  return `While that runs, end it with POST /_mock/allocations/${allocation.id}/exit and "task": ${quoted(poststopTasks(store, allocation))}.`
}

export function adviceOnDisconnected(nodeName: string): Advice {
  const remedy = `Bring the node back with PUT /_mock/nodes/${nodeName} and "status": "ready", or give it up with DELETE /_mock/nodes/${nodeName}.`
  return { remedy, sharedCause: `disconnected ${nodeName}` }
}

export function howToUnstick({ namespace, volumeId, nodeId }: Claim): string {
  return `Once that is mended, wait for the next try, or run ${command('volume detach', namespace, volumeId, nodeId)}.`
}

/** For a request that needs the volume to be free. A claim that stays comes before any that is leaving. */
export function hintOnClaims(cluster: Cluster, { namespace, id }: VolumeName): string {
  const { claims, allocations } = cluster.store
  const timeOf = (claim: Claim): number => releaseTime(cluster, claim, allocations.get(claim.allocationId)) ?? Infinity
  let last: { claim: Claim; time: number } | undefined
  for (const claim of claims.ofVolume(namespace, id)) {
    const time = timeOf(claim)
    if (!last || time > last.time) last = { claim, time }
    if (time === Infinity) break
  }
  return last ? adviceOnClaim(cluster, last.claim).remedy : ''
}

/** `users` are the IDs of the allocations in the way. */
export function adviceOnHostVolume(cluster: Cluster, { name }: HostVolume, users: readonly string[]): Advice {
  const { store } = cluster
  const about = { volume: name }
  const allocations = store.allocations.among(users)
  const staying = allocations.find((allocation) => endTime(cluster, allocation) === undefined)
  const obstacle = staying && whyStopWouldNotEnd(cluster, staying)
  if (obstacle) return { remedy: `"${name}" is in use on ${staying.nodeName}${obstacle}`, about }
  if (staying) {
    const stop = command('job stop', staying.namespace, staying.jobId)
    return { remedy: `The job "${staying.jobId}" uses "${name}" on ${staying.nodeName}. Stop that: ${stop}.`, about }
  }
  const freeAt = allocations.reduce((latest, allocation) => Math.max(latest, endTime(cluster, allocation) ?? 0), 0)
  const leaves = allocations.every((each) => isStopping(cluster, each)) ? 'is stopping' : 'ends by itself'
  return { remedy: `What uses "${name}" ${leaves}. ${freeFrom(cluster, freeAt)}`, about, isUnderWay: true }
}

export function adviceOnHostWriter(cluster: Cluster, job: Job, volume: HostVolume): Advice {
  const { hostVolumeUses, allocations } = cluster.store
  const writers = hostVolumeUses.users(volume, { onlyWriters: true })
  const isOwn = allocations.among(writers).every(({ jobId }) => jobId === job.ID)
  const advice = adviceOnHostVolume(cluster, volume, writers)
  const single = `"${volume.name}" is asked for as single-node-single-writer`
  if (!isOwn || (writers.length > 0 && advice.isUnderWay)) return { ...advice, remedy: `${single}. ${advice.remedy}` }
  const remedy = `${single}, so no two of the job's allocations can share it. Lower the count, or create one on another node.`
  return { remedy, about: { volume: volume.name, field: 'count' } }
}

/** For nodes that hold as many of the plugin's volumes as they can. */
export function adviceOnFullNodes(cluster: Cluster, plugin: string, nodes: readonly NodeIdentity[]): Advice {
  const { claims, allocations } = cluster.store
  const ids = new Set(nodes.map(({ id }) => id))
  const isUnderWay = claims
    .all()
    .filter(({ pluginId, nodeId }) => pluginId === plugin && ids.has(nodeId))
    .some((claim) => releaseTime(cluster, claim, allocations.get(claim.allocationId)) !== undefined)
  const remedy = `The plugin "${plugin}" takes no more volumes on ${listed(nodes.map(({ name }) => name))}. Stop a job that has one there, add a node, or raise the plugin's option maxVolumes.`
  return { remedy, isUnderWay, about: { plugin, node: nodes[0]?.name } }
}

function freeFrom({ clock }: Cluster, time = 0): string {
  if (time <= clock.now()) return 'The volume is free once the plugin has answered.'
  return `The volume is free at ${formatTime(time)}, so wait until it has no allocation.`
}
