// Finds nodes for the allocations that a service or batch job lacks.
import type { Allocation, StopReason } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import type { GroupOutcome } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { withNearestMiss } from '../../domain/refusals/room.ts'
import { memoised } from '../../lang/collections.ts'
import { jobReader } from '../jobs/versions.ts'
import { occupy, type Draft, type Fallback } from './draft.ts'
import { failureOf } from './metrics.ts'
import { nodePicker } from './node-picker.ts'

export interface PlacementRequest {
  index: number
  previous?: Allocation
  /** How to stop `previous` once its successor is placed. */
  stop?: StopReason
  /** `previous` is `unknown`, and stays. */
  isStandIn?: boolean
  isCanary?: boolean
  fallback?: Fallback
}

/** As in Nomad, the first request that finds no node ends the search, and those after it are queued untried. */
export function place(
  draft: Draft,
  currentGroup: TaskGroup,
  requests: readonly PlacementRequest[],
): Pick<GroupOutcome, 'queued' | 'failure'> {
  const { store, plan, occupancy, room } = draft
  const readJob = jobReader(store)
  const pickerOf = memoised((job: Draft['job']) => memoised((group: TaskGroup) => nodePicker({ ...draft, job }, group)))

  for (const [position, { index, previous, stop, isStandIn, isCanary, fallback }] of inTurn(requests).entries()) {
    const job = previous && fallback ? readJob({ ...previous, jobVersion: fallback.jobVersion }) : draft.job
    const group = previous && fallback ? groupOf(job, previous) : currentGroup
    const pick = pickerOf(job)(group)
    const leaving = stop && previous
    if (leaving) {
      occupancy.remove(leaving)
      room.release(leaving)
    }
    const { chosen, metrics, obstacles } = pick(index, previous)
    if (!chosen) {
      if (leaving) {
        occupancy.add(leaving)
        room.keep(leaving)
      }
      const queued = requests.length - position
      plan.obstacles.push(...withNearestMiss(obstacles))
      return { queued, failure: failureOf(metrics, group, queued) }
    }
    if (leaving) plan.stops.push({ allocation: leaving, reason: stop })
    const isReschedule = stop === 'rescheduled' || isStandIn
    plan.placements.push({ group, index, ...chosen, metrics, previous, isReschedule, isStandIn, isCanary, fallback })
    occupy(draft, group, chosen)
  }
  return { queued: 0 }
}

/** Where not all fit, the order decides. Nomad begins with the updates, from the lowest index. */
function inTurn(requests: readonly PlacementRequest[]): PlacementRequest[] {
  const updates = requests.filter(({ stop }) => stop === 'updated').sort((a, b) => a.index - b.index)
  return [...updates, ...requests.filter(({ stop }) => stop !== 'updated')]
}
