// A rolling update has an evaluation for each batch. If each read all of the job's allocations, the cost would be
// their square. So while the update goes well, a batch is planned from the backlog that the plan before it left.
// Whatever else befalls the job has an evaluation of its own, and the last batch is followed by a whole plan.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { groupIn, isFinished, strategyOf, type Backlog } from '../../domain/deployments/deployment.ts'
import { noUpdates } from '../../domain/evaluations/evaluation.ts'
import { distinctRules } from '../../domain/jobs/distinct.ts'
import { runsOnEveryNode, type Job, type TaskGroup } from '../../domain/jobs/job.ts'
import type { Cluster } from '../cluster.ts'
import { isOnSilentNode, startDraft, type Draft, type Plan } from './draft.ts'
import { planEveryNode } from './every-node.ts'
import { concludeRollout, type GroupRollout } from './rollout.ts'
import { place } from './placement-requests.ts'
import { omitIdleGroups } from './plan.ts'

/** Gives nothing where it takes a whole plan. */
export function planNextBatch(cluster: Cluster, job: Job): Plan | undefined {
  const draft = startDraft(cluster, job)
  if (!isGoingWell(draft)) return undefined
  const rollouts: GroupRollout[] = []
  for (const group of job.TaskGroups) {
    const { backlog, desiredTotal: total = 0 } = groupIn(draft.deployment, group.Name) ?? {}
    const batch = backlog ? nextBatch(draft, group, backlog) : []
    if (backlog && !replaceBatch(draft, group, batch, backlog, total)) return undefined
    if (!backlog) leaveAlone(draft, group)

    const count = (backlog?.count ?? 0) - batch.length
    const rest = count > 0 ? { ...backlog, count, from: batch.at(-1)?.index ?? 0 } : undefined
    rollouts.push({ group, total, canaries: 0, isNew: false, isSettled: !backlog, backlog: rest })
  }
  omitIdleGroups(draft)
  concludeRollout(draft, rollouts)
  return draft.plan
}

function isGoingWell({ store, job, deployment }: Draft): boolean {
  if (deployment?.status !== 'running' || !deployment.groups.some(({ backlog }) => backlog)) return false
  if (distinctRules(job).length > 0 || store.evaluations.blockedOf(job.Namespace, job.ID)) return false
  return deployment.groups.every((group) => (group.backlog ? group.healthy === group.placed : isFinished(group)))
}

function nextBatch({ store, job }: Draft, group: TaskGroup, { count, from }: Backlog): Allocation[] {
  return store.allocations.outdated(job, group.Name, from, Math.min(count, strategyOf(group)?.MaxParallel ?? 0))
}

/** Says whether all of the batch could simply be replaced. */
function replaceBatch(draft: Draft, group: TaskGroup, batch: Allocation[], backlog: Backlog, total: number): boolean {
  const { job, plan, candidates } = draft
  const isOrdinary = (allocation: Allocation): boolean =>
    !allocation.transition.migrate && !isOnSilentNode(draft, allocation) && draft.mustBeReplaced(allocation, group)
  if (batch.length === 0 || !batch.every(isOrdinary)) return false
  const placedBefore = plan.placements.length

  if (runsOnEveryNode(job)) {
    if (backlog.nodes !== candidates.length) return false
    const nodeIds = new Set(batch.map(({ nodeId }) => nodeId))
    const ownPlan = { ...plan, outcomes: [] }
    planEveryNode({ ...draft, plan: ownPlan, candidates: candidates.filter(({ id }) => nodeIds.has(id)) }, group, batch)
    const updates = { ...noUpdates(), destructive: backlog.count, ignore: total - backlog.count, place: total }
    plan.outcomes.push({ group: group.Name, updates, queued: 0 })
  } else {
    // Where the other allocations run is not read, so the nodes take turns by the batch's first index.
    const turn = (batch[0]?.index ?? 0) % (candidates.length || 1)
    const inTurn = [...candidates.slice(turn), ...candidates.slice(0, turn)]
    const requests = batch.map((previous) => ({ index: previous.index, previous, stop: 'updated' as const }))
    const updates = { ...noUpdates(), destructive: batch.length, ignore: group.Count - batch.length }
    plan.outcomes.push({ group: group.Name, updates, ...place({ ...draft, candidates: inTurn }, group, requests) })
  }
  return plan.placements.length - placedBefore === batch.length
}

function leaveAlone({ store, job, plan }: Draft, { Name }: TaskGroup): void {
  const ignore = store.allocations.countWanted(job.Namespace, job.ID, Name)
  const updates = { ...noUpdates(), ignore, place: runsOnEveryNode(job) ? ignore : 0 }
  plan.outcomes.push({ group: Name, updates, queued: 0 })
}
