// Plans one group of a system job, which wants one allocation on each node that suits it.
import { hasEnded, isLive, isWanted, type Allocation, type StopReason } from '../../domain/allocations/allocation.ts'
import { groupIn, strategyOf } from '../../domain/deployments/deployment.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import { noUpdates, type GroupUpdates, type PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { takesAllocations } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { withNearestMiss } from '../../domain/refusals/room.ts'
import { groupBy } from '../../lang/collections.ts'
import { occupy, type Draft, type Placement } from './draft.ts'
import { contactWith } from './contact.ts'
import { feasibility, replacementTest } from './feasibility.ts'
import { failureOf, tally } from './metrics.ts'
import { hasRun, isMember, roomToRoll, type GroupRollout } from './rollout.ts'

/** Gives nothing for a group that has neither a node to try nor an allocation. */
export function planEveryNode(
  draft: Draft,
  group: TaskGroup,
  allocations: readonly Allocation[],
): GroupRollout | undefined {
  const { store, job, plan, available } = draft
  const wanted = allocations.filter(isWanted)
  if (wanted.length === 0 && Object.keys(available).length === 0) {
    plan.outcomes.push({ group: group.Name, queued: 0 })
    return undefined
  }

  const updates = noUpdates()
  updates.ignore = store.allocations.countWanted(job.Namespace, job.ID, group.Name) - wanted.length
  const mustBeReplaced = replacementTest(draft, group)
  const verdicts = groupBy(wanted, (allocation) => review(draft, group, allocation, mustBeReplaced, updates))
  const outdated = verdicts.get('outdated') ?? []
  for (const allocation of outdated) draft.room.release(allocation)
  const { nodes, obstacles } = openNodes(draft, group, verdicts.get('served') ?? [])
  // Here Nomad counts as placed all that will be running, and reports a failure only if that is nothing.
  updates.place = nodes.length + updates.ignore + updates.inPlace

  // One whose node no longer suits the job has no replacement to wait for.
  const nodeIds = new Set(nodes.map(({ node }) => node.id))
  const replaceable = outdated.filter(({ nodeId }) => nodeIds.has(nodeId))
  const { room, canaries } = paceOf(draft, group, wanted.filter(isLive), replaceable.length > 0 ? updates.place : 0)
  const rest = new Set(replaceable.slice(room))
  for (const allocation of outdated) if (!rest.has(allocation)) plan.stops.push({ allocation, reason: 'updated' })

  const outdatedOn = new Map(replaceable.map((allocation) => [allocation.nodeId, allocation]))
  const latestOn = new Map(allocations.map((allocation) => [allocation.nodeId, allocation]))
  const metrics: PlacementMetrics = { pool: '', available, evaluated: 1, filtered: {}, coalesced: 0 }
  for (const { node, reservation } of nodes) {
    const replaced = outdatedOn.get(node.id)
    if (replaced && rest.has(replaced)) continue
    const previous = latestOn.get(node.id)
    plan.placements.push({ group, index: 0, node, reservation, metrics, previous, isCanary: replaced && canaries > 0 })
  }

  updates.canary = canaries
  const hasFailed = updates.place === 0 && obstacles.length > 0
  // Nomad leaves out a sysbatch job's allocations that have ended, even those that it runs again.
  if (job.Type === 'sysbatch') updates.place = Math.max(0, updates.place - wanted.filter(hasEnded).length)
  const unfit = { ...metrics, available: null, evaluated: obstacles.length, ...tally(obstacles) }
  // Nodes without room are always reported, and then in place of the others, by the metrics of the first.
  const full = obstacles.filter(({ shortage }) => shortage)
  const noRoom = full[0] && failureOf({ ...metrics, pool: job.NodePool, ...tally([full[0]]) }, group, full.length)
  if (noRoom ?? hasFailed) plan.obstacles.push(...(noRoom ? withNearestMiss(full) : obstacles))
  const queued = full.length + (canaries > 0 ? rest.size : 0)
  plan.outcomes.push({ group: group.Name, updates, queued, failure: noRoom ?? (hasFailed ? unfit : undefined) })
  // A node whose allocation is stopped for another reason gets its next one from a whole plan.
  const isOrderly = canaries === 0 && plan.stops.every(({ reason }) => reason === 'updated')
  return {
    group,
    total: updates.place,
    canaries,
    isNew: outdated.length + updates.inPlace > 0 || !hasRun(draft, allocations),
    isSettled: nodes.length + updates.inPlace === 0,
    backlog: rest.size > 0 && isOrderly ? { count: rest.size, from: 0, nodes: draft.candidates.length } : undefined,
  }
}

/** Decides on an existing allocation. Its node is `served` if it needs no new one. */
function review(
  draft: Draft,
  group: TaskGroup,
  allocation: Allocation,
  mustBeReplaced: (allocation: Allocation) => boolean,
  updates: GroupUpdates,
): 'served' | 'ended' | 'outdated' {
  const stop = (reason: StopReason): 'served' => {
    draft.plan.stops.push({ allocation, reason })
    draft.occupancy.remove(allocation)
    return 'served'
  }
  if (!isLive(allocation)) {
    draft.occupancy.remove(allocation)
    if (draft.job.Type !== 'sysbatch') return 'ended'
    // A sysbatch job runs once on each node, however that ends, until its tasks are changed.
    const runsAgain = mustBeReplaced(allocation)
    updates[runsAgain ? 'destructive' : allocation.jobVersion === draft.job.Version ? 'ignore' : 'inPlace']++
    return runsAgain ? 'outdated' : 'served'
  }
  const contact = contactWith(draft, group, allocation)
  // A drain's order comes first, even on a node that is silent.
  if (allocation.transition.migrate) {
    updates.migrate++
    return stop('tainted')
  }
  if (contact === 'lost') return stop('lost')
  if (contact === 'disconnecting' || contact === 'unknown') {
    // No evaluation is set for its `lost_after`, so it is lost only at whichever comes next.
    if (contact === 'disconnecting') draft.plan.disconnects.push(allocation)
    updates[contact === 'unknown' ? 'ignore' : 'disconnect']++
    return 'served'
  }
  if (contact === 'reconnecting') {
    draft.plan.reconnects.push(allocation)
    updates.reconnect++
  }
  const node = draft.nodeOf(allocation.nodeId)
  if (allocation.jobVersion === draft.job.Version || node?.drain) {
    updates.ignore++
    return 'served'
  }

  if (!node || !takesAllocations(node)) {
    updates.stop++
    return stop('notNeeded')
  }
  if (mustBeReplaced(allocation)) {
    draft.occupancy.remove(allocation)
    updates.destructive++
    return 'outdated'
  }
  draft.plan.inPlace.push(allocation)
  updates.inPlace++
  return 'served'
}

/** The nodes that are to get an allocation of the job's version, now or later, and why the others are not. */
function openNodes(
  draft: Draft,
  group: TaskGroup,
  served: readonly Allocation[],
): { nodes: Pick<Placement, 'node' | 'reservation'>[]; obstacles: Obstacle[] } {
  const taken = new Set(served.map(({ nodeId }) => nodeId))
  const tryNode = feasibility(draft, group)
  const nodes: Pick<Placement, 'node' | 'reservation'>[] = []
  const obstacles: Obstacle[] = []
  for (const node of draft.candidates.filter(({ id }) => !taken.has(id))) {
    const outcome = tryNode(node, 0)
    if ('text' in outcome) {
      obstacles.push(outcome)
    } else {
      nodes.push({ node, reservation: outcome })
      occupy(draft, group, { node, reservation: outcome })
    }
  }
  return { nodes, obstacles }
}

/**
 * How many allocations may be replaced now. Here `canary` is a percentage of the `total` that is being updated, and a
 * canary replaces its node's allocation. As on Nomad, a pause does not hold a system job back.
 */
function paceOf(
  draft: Draft,
  group: TaskGroup,
  live: readonly Allocation[],
  total: number,
): { room: number; canaries: number } {
  const strategy = strategyOf(group)
  if (!strategy) return { room: Infinity, canaries: 0 }
  if (draft.deployment?.status === 'failed') return { room: 0, canaries: 0 }
  const share = Math.min(Math.ceil((total * strategy.Canary) / 100), total, strategy.MaxParallel)
  if (share === 0 || groupIn(draft.deployment, group.Name)?.promoted) {
    return { room: roomToRoll(draft, strategy, live), canaries: 0 }
  }
  const placed = live.filter((allocation) => isCanary(allocation) && isMember(draft, allocation))
  return { room: Math.max(0, share - placed.length), canaries: share }
}
