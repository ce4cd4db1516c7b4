// The evaluation that holds a job's place while some of its allocations find no node.
import { createHash } from 'node:crypto'
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import { runsOnEveryNode, type Job } from '../../domain/jobs/job.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { encodeJson } from '../../lang/json/encode.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { newEvaluation } from '../evaluations/queue.ts'
import { sleep } from '../work/queue.ts'
import { TOPICS, type Sleep } from '../work/waiters.ts'
import type { Plan } from './draft.ts'

export function leavesQueued({ outcomes }: Plan): boolean {
  return outcomes.some(({ queued = 0, failure }) => queued > 0 && failure)
}

/** What an evaluation keeps of its plan. */
export function resultOf({ outcomes }: Plan): Pick<Evaluation, 'outcomes'> {
  return { outcomes }
}

/** The blocked evaluation that follows `previous`, if its plan calls for one. It is not stored. */
export function blockedAfter(cluster: Cluster, previous: Evaluation, job: Job, plan: Plan): Evaluation | undefined {
  if (!leavesQueued(plan)) return undefined
  const { id, priority, jobModifyIndex, snapshotIndex } = previous
  return newEvaluation(cluster, job, 'queued-allocs', {
    ...resultOf(plan),
    status: 'blocked',
    statusDescription: 'created to place remaining allocations',
    previousEval: id,
    nodeId: runsOnEveryNode(job) ? plan.obstacles.find(({ shortage }) => shortage)?.shortage?.nodeId : undefined,
    priority,
    jobModifyIndex,
    snapshotIndex,
    escapesClass: namesSingleNodes(job),
  })
}

/** Lets a blocked evaluation sleep until something changes that could give its job room. */
export function block(cluster: Cluster, { id, priority, createIndex }: Evaluation, job: Job, plan: Plan): void {
  // The highest priority goes first, and then the oldest.
  const rank = createIndex - priority * 1e12
  sleep(cluster, 'blocked evaluation', id, { rank, ...awaitedBy(cluster.store, job, plan) })
}

function awaitedBy(store: Store, job: Job, { obstacles, outcomes }: Plan): Sleep {
  // A group that lacks a volume fits on no node, so nothing else matters until it can have that.
  const isOneGroup = outcomes.filter(({ failure }) => failure).length === 1
  const { heldVolume, missingVolume = heldVolume?.id } =
    obstacles.find((one) => one.heldVolume ?? one.missingVolume) ?? {}
  if (isOneGroup && missingVolume !== undefined) {
    const waitlist = heldVolume && `${job.Namespace}.${heldVolume.id}`
    return { waitlist, topics: [TOPICS.volume(job.Namespace, missingVolume)] }
  }

  const requests = job.TaskGroups.flatMap(({ Volumes }) => Object.values(Volumes ?? {}))
  const volumes = requests.flatMap((request) =>
    request?.Type === 'csi' ? TOPICS.volume(job.Namespace, request.Source) : [],
  )
  // A job that only lacks room, or a node that suits it, gains nothing from a change to its volumes.
  const topics = obstacles.some(({ pluginId, missingVolume }) => pluginId ?? missingVolume) ? volumes : []
  for (const { pluginId, isNodeFull, isHostVolume } of obstacles) {
    if (isHostVolume) topics.push(TOPICS.hostVolumes)
    if (pluginId) topics.push(TOPICS.plugin(pluginId))
    if (isNodeFull) topics.push(TOPICS.releases)
  }
  const room = awaitedRoom(store, job, obstacles)
  return { ...room, topics: [TOPICS.nodes, ...new Set(topics), ...room.topics] }
}

/** Room that comes free is news only once there is enough of it. Jobs that are alike, as children are, take turns at it. */
function awaitedRoom({ nodeUsage }: Store, job: Job, obstacles: readonly Obstacle[]): Sleep {
  const limits = new Map<string, { nodeId: string; resource: string; mostUsed: number }>()
  for (const { nodeId, resource, lacking } of obstacles.flatMap(({ shortage }) => shortage ?? [])) {
    const [topic, mostUsed] = [TOPICS.room(nodeId, resource), nodeUsage.get(nodeId, resource) - lacking]
    if (mostUsed > (limits.get(topic)?.mostUsed ?? -1)) limits.set(topic, { nodeId, resource, mostUsed })
  }
  if (limits.size === 0) return { topics: [] }

  const { Namespace, Type, Datacenters, NodePool, Constraints, TaskGroups } = job
  const reasons = [...new Set(obstacles.map(({ text }) => text))].sort()
  const likeness = [Namespace, Type, Datacenters, NodePool, Constraints, TaskGroups, reasons, [...limits].sort()]
  return {
    topics: [...limits.keys()],
    waitlist: createHash('sha256').update(encodeJson(likeness)).digest('base64'),
    isNews(topic) {
      const limit = limits.get(topic)
      return !limit || nodeUsage.get(limit.nodeId, limit.resource) <= limit.mostUsed
    },
  }
}

function namesSingleNodes(job: Job): boolean {
  const holders = [job, ...job.TaskGroups, ...job.TaskGroups.flatMap(({ Tasks }) => Tasks)]
  const targets = holders.flatMap(({ Constraints }) => Constraints ?? []).flatMap((c) => [c.LTarget, c.RTarget])
  return targets.some((target) => /^\$\{(node|attr|meta)\.unique\./.test(target))
}
