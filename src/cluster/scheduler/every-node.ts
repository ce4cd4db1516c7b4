// Plans one group of a system job, which wants one allocation on each node that suits it.
import { isLive, isWanted, type Allocation, type StopReason } from '../../domain/allocations/allocation.ts'
import { noUpdates, type GroupUpdates, type PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { takesAllocations } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { isOnLostNode, type Draft } from './draft.ts'
import { feasibility, tally } from './feasibility.ts'

export function planEveryNode(draft: Draft, group: TaskGroup, allocations: readonly Allocation[]): void {
  const { store, job, plan, available, occupancy } = draft
  const wanted = allocations.filter(isWanted)
  if (wanted.length === 0 && Object.keys(available).length === 0) {
    plan.outcomes.push({ group: group.Name, queued: 0 })
    return
  }

  const updates = noUpdates()
  updates.ignore = store.allocations.countWanted(job.Namespace, job.ID, group.Name) - wanted.length
  const served = new Set(
    wanted.filter((allocation) => review(draft, group, allocation, updates)).map(({ nodeId }) => nodeId),
  )
  const latestOn = new Map(allocations.map((allocation) => [allocation.nodeId, allocation]))

  const obstacleOn = feasibility(draft, group)
  const obstacles: Obstacle[] = []
  const metrics: PlacementMetrics = { pool: '', available, evaluated: 1, filtered: {}, coalesced: 0 }
  for (const node of draft.candidates.filter(({ id }) => !served.has(id))) {
    const obstacle = obstacleOn(node, 0)
    if (obstacle) {
      obstacles.push(obstacle)
      continue
    }
    const previous = latestOn.get(node.id)
    plan.placements.push({ group, index: 0, node, metrics, previous })
    occupancy.add({ group: group.Name, nodeId: node.id })
    updates.place++
  }

  // Here Nomad counts as placed all that will be running, and reports a failure only if that is nothing.
  updates.place += updates.ignore + updates.inPlace
  const hasFailed = updates.place === 0 && obstacles.length > 0
  const failure = { ...metrics, available: null, evaluated: obstacles.length, filtered: tally(obstacles) }
  if (hasFailed) plan.obstacles.push(...obstacles)
  plan.outcomes.push({ group: group.Name, updates, queued: 0, failure: hasFailed ? failure : undefined })
}

/** Decides on an existing allocation. Says whether its node is thereby dealt with, and needs no new one. */
function review(draft: Draft, group: TaskGroup, allocation: Allocation, updates: GroupUpdates): boolean {
  const stop = (reason: StopReason): void => {
    draft.plan.stops.push({ allocation, reason })
    draft.occupancy.remove(allocation)
  }
  if (!isLive(allocation)) {
    draft.occupancy.remove(allocation)
    // A sysbatch job runs once on each node, however that ends, until its tasks are changed.
    const isDone = draft.job.Type === 'sysbatch' && !draft.mustBeReplaced(allocation, group)
    if (isDone) updates[allocation.jobVersion === draft.job.Version ? 'ignore' : 'inPlace']++
    return isDone
  }
  if (isOnLostNode(draft, allocation)) {
    stop('lost')
    return true
  }
  if (allocation.transition.migrate) {
    stop('tainted')
    updates.migrate++
    return true
  }

  const node = draft.nodeOf(allocation.nodeId)
  if (allocation.jobVersion === draft.job.Version) {
    updates.ignore++
  } else if (!node || !takesAllocations(node)) {
    stop('notNeeded')
    updates.stop++
  } else if (draft.mustBeReplaced(allocation, group)) {
    stop('updated')
    updates.destructive++
    return false
  } else {
    draft.plan.inPlace.push(allocation)
    updates.inPlace++
  }
  return true
}
