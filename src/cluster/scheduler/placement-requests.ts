// Finds nodes for the allocations that a service or batch job lacks.
import type { Allocation, StopReason } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import type { GroupOutcome } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { memoised } from '../../lang/collections.ts'
import { jobReader } from '../jobs/versions.ts'
import type { Draft, Fallback } from './draft.ts'
import { nodePicker } from './node-picker.ts'

export interface PlacementRequest {
  index: number
  previous?: Allocation
  /** How to stop `previous` once its successor is placed. */
  stop?: StopReason
  isCanary?: boolean
  fallback?: Fallback
}

/** As in Nomad, the first request that finds no node ends the search, and those after it are queued untried. */
export function place(
  draft: Draft,
  currentGroup: TaskGroup,
  requests: readonly PlacementRequest[],
): Pick<GroupOutcome, 'queued' | 'failure'> {
  const { store, plan, occupancy } = draft
  const readJob = jobReader(store)
  const pickerOf = memoised((job: Draft['job']) => memoised((group: TaskGroup) => nodePicker({ ...draft, job }, group)))

  for (const [position, { index, previous, stop, isCanary, fallback }] of requests.entries()) {
    const job = previous && fallback ? readJob({ ...previous, jobVersion: fallback.jobVersion }) : draft.job
    const group = previous && fallback ? groupOf(job, previous) : currentGroup
    const pick = pickerOf(job)(group)
    if (previous && stop) occupancy.remove(previous)
    const { node, metrics, obstacles } = pick(index)
    if (!node) {
      if (previous && stop) occupancy.add(previous)
      const queued = requests.length - position
      plan.obstacles.push(...obstacles)
      return { queued, failure: { ...metrics, coalesced: queued - 1 } }
    }
    if (previous && stop) plan.stops.push({ allocation: previous, reason: stop })
    const isReschedule = stop === 'rescheduled'
    plan.placements.push({ group, index, node, metrics, previous, isReschedule, isCanary, fallback })
    occupancy.add({ group: group.Name, nodeId: node.id })
  }
  return { queued: 0 }
}
