// The evaluation that holds a job's place while some of its allocations find no node.
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { hintsOf } from '../../domain/refusals/placement.ts'
import type { Cluster } from '../cluster.ts'
import { newEvaluation } from '../evaluations/queue.ts'
import { sleep } from '../work/queue.ts'
import { TOPICS, type Sleep } from '../work/waiters.ts'
import type { Plan } from './draft.ts'

export function leavesQueued({ outcomes }: Plan): boolean {
  return outcomes.some(({ queued = 0, failure }) => queued > 0 && failure)
}

/** What an evaluation keeps of its plan. */
export function resultOf({ outcomes, obstacles }: Plan): Pick<Evaluation, 'outcomes' | 'hint'> {
  return { outcomes, hint: hintsOf(obstacles) || undefined }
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
  sleep(cluster, 'blocked evaluation', id, { rank, ...awaitedBy(job, plan) })
}

function awaitedBy(job: Job, { obstacles, outcomes }: Plan): Sleep {
  // A group that lacks a volume fits on no node, so nothing else matters until it can have that.
  const isOneGroup = outcomes.filter(({ failure }) => failure).length === 1
  const { heldVolume, missingVolume = heldVolume?.id } =
    obstacles.find((one) => one.heldVolume ?? one.missingVolume) ?? {}
  if (isOneGroup && missingVolume !== undefined) {
    const waitlist = heldVolume && `${job.Namespace}.${heldVolume.id}`
    return { waitlist, topics: [TOPICS.volume(job.Namespace, missingVolume)] }
  }

  const requests = job.TaskGroups.flatMap(({ Volumes }) => Object.values(Volumes ?? {}))
  const topics = requests.map((request) =>
    request?.Type === 'csi' ? TOPICS.volume(job.Namespace, request.Source) : TOPICS.hostVolumes,
  )
  for (const { pluginId, isNodeFull } of obstacles) {
    if (pluginId) topics.push(TOPICS.plugin(pluginId))
    if (isNodeFull) topics.push(TOPICS.releases)
  }
  return { topics: [TOPICS.nodes, ...new Set(topics)] }
}

function namesSingleNodes(job: Job): boolean {
  const holders = [job, ...job.TaskGroups, ...job.TaskGroups.flatMap(({ Tasks }) => Tasks)]
  const targets = holders.flatMap(({ Constraints }) => Constraints ?? []).flatMap((c) => [c.LTarget, c.RTarget])
  return targets.some((target) => /^\$\{(node|attr|meta)\.unique\./.test(target))
}
