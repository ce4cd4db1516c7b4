// Plans one group of a service or batch job, which wants one allocation for each index below its count.
import { isLive, isWanted, type Allocation, type StopReason } from '../../domain/allocations/allocation.ts'
import { rescheduleTime } from '../../domain/allocations/reschedule.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import { noUpdates, type GroupOutcome, type GroupUpdates } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { isOnLostNode, type Draft } from './draft.ts'
import { nodePicker } from './node-picker.ts'

/** What is to become of an existing allocation. */
interface Fate {
  counts: (keyof GroupUpdates)[]
  stop?: StopReason
  /** With `first`, it is stopped only if its replacement finds a node. */
  replace?: 'first' | 'after'
  delayUntil?: number
}

interface Vacancy {
  index: number
  previous?: Allocation
  /** How to stop `previous` once the vacancy is filled. */
  stop?: StopReason
}

export function planCounted(draft: Draft, group: TaskGroup, allocations: readonly Allocation[]): void {
  const { job, plan, occupancy } = draft
  const isEarlierRun = (allocation: Allocation): boolean =>
    job.Type === 'batch' && allocation.jobVersion < job.Version && !isLive(allocation)
  const wanted = allocations.filter((allocation) => isWanted(allocation) && !isEarlierRun(allocation))
  const updates = { ...noUpdates(), ignore: allocations.filter(isEarlierRun).length }
  const vacancies: Vacancy[] = []

  for (const allocation of wanted) {
    const { counts, stop, replace, delayUntil } = fateOf(draft, group, allocation)
    for (const count of counts) updates[count]++
    if (counts.includes('inPlace')) plan.inPlace.push(allocation)
    if (delayUntil !== undefined) plan.delayed.push({ allocation, until: delayUntil })
    if (stop && replace !== 'first') {
      plan.stops.push({ allocation, reason: stop })
      occupancy.remove(allocation)
    }
    if (replace)
      vacancies.push({ index: allocation.index, previous: allocation, stop: replace === 'first' ? stop : undefined })
  }

  const taken = new Set(wanted.map(({ index }) => index))
  for (let index = 0; index < group.Count; index++) {
    if (taken.has(index)) continue
    vacancies.push({ index })
    updates.place++
  }
  const isSpent = isDirectClaim(job) && job.CreateIndex > 0
  plan.outcomes.push({ group: group.Name, updates, ...fill(draft, group, isSpent ? [] : vacancies) })
}

function fateOf(draft: Draft, group: TaskGroup, allocation: Allocation): Fate {
  const isSurplus = allocation.index >= group.Count
  const isOutdated = allocation.jobVersion !== draft.job.Version
  const hasFailed = allocation.clientStatus === 'failed'
  if (allocation.clientStatus === 'complete' && !isOutdated) return { counts: ['ignore'] }
  if (!hasFailed && isOnLostNode(draft, allocation)) {
    return isSurplus
      ? { counts: ['stop'], stop: 'lost' }
      : { counts: ['stop', 'place'], stop: 'lost', replace: 'after' }
  }
  if (isSurplus) return { counts: ['stop'], stop: 'notNeeded' }
  if (allocation.transition.migrate) {
    return {
      counts: ['migrate'],
      stop: 'migrated',
      replace: allocation.transition.withoutReplacement ? undefined : 'after',
    }
  }
  if (isOutdated && draft.mustBeReplaced(allocation, group)) {
    return { counts: ['destructive'], stop: 'updated', replace: 'first' }
  }
  if (hasFailed) return fateOfFailed(draft, group, allocation)
  return { counts: [isOutdated ? 'inPlace' : 'ignore'] }
}

function fateOfFailed({ now }: Draft, group: TaskGroup, failed: Allocation): Fate {
  const due = failed.transition.forceReschedule ? now : rescheduleTime(failed, group.ReschedulePolicy)
  if (due !== undefined && due <= now) return { counts: ['stop', 'place'], stop: 'rescheduled', replace: 'first' }
  if (due === undefined || failed.followupEvalId) return { counts: ['ignore'] }
  return { counts: ['ignore', 'rescheduleLater'], delayUntil: due }
}

/** As in Nomad, the first vacancy that finds no node ends the search, and those after it are queued untried. */
function fill(draft: Draft, group: TaskGroup, vacancies: readonly Vacancy[]): Pick<GroupOutcome, 'queued' | 'failure'> {
  if (vacancies.length === 0) return { queued: 0 }
  const { plan, occupancy } = draft
  const pick = nodePicker(draft, group)
  for (const [position, { index, previous, stop }] of vacancies.entries()) {
    if (previous && stop) occupancy.remove(previous)
    const { node, metrics, obstacles } = pick(index)
    if (!node) {
      if (previous && stop) occupancy.add(previous)
      const queued = vacancies.length - position
      plan.obstacles.push(...obstacles)
      return { queued, failure: { ...metrics, coalesced: queued - 1 } }
    }
    if (previous && stop) plan.stops.push({ allocation: previous, reason: stop })
    plan.placements.push({ group, index, node, metrics, previous, isReschedule: stop === 'rescheduled' })
    occupancy.add({ group: group.Name, nodeId: node.id })
  }
  return { queued: 0 }
}
