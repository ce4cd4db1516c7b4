// Plans one group of a service or batch job, which wants one allocation for each index below its count.
import { isLive, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import { awaitsPromotion, groupIn, strategyOf } from '../../domain/deployments/deployment.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import { noUpdates, type GroupUpdates } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { memoised } from '../../lang/collections.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Draft, Fallback } from './draft.ts'
import { actionFor, actionsForDoubles, REPLACED, type AllocAction } from './alloc-actions.ts'
import { replacementTest } from './feasibility.ts'
import { allotIndexes } from './indexes.ts'
import { hasRun, roomToRoll, type GroupRollout } from './rollout.ts'
import { place, type PlacementRequest } from './placement-requests.ts'

export function reconcileGroup(draft: Draft, group: TaskGroup, allocations: readonly Allocation[]): GroupRollout {
  const { job, plan, deployment } = draft
  const isEarlierRun = (allocation: Allocation): boolean =>
    job.Type === 'batch' && allocation.jobVersion < job.Version && !isLive(allocation)
  const wanted = allocations.filter((allocation) => isWanted(allocation) && !isEarlierRun(allocation))
  const regular = wanted.filter((allocation) => !isCanary(allocation))
  const doubles = actionsForDoubles(draft, group, regular)
  const indexes = allotIndexes(
    group.Count,
    regular.filter((allocation) => !doubles.has(allocation)),
  )
  const mustBeReplaced = replacementTest(draft, group)
  const actions = new Map(
    wanted.map((each) => [
      each,
      doubles.get(each) ?? actionFor(draft, group, each, indexes.surplus.has(each), mustBeReplaced),
    ]),
  )
  const those = (test: (action: AllocAction) => unknown): Allocation[] =>
    wanted.filter((each) => test(actions.get(each) as AllocAction))
  const outdated = those(({ isOutdated }) => isOutdated).sort((a, b) => a.index - b.index)
  const replacements = those(({ counts }) => counts.includes('place')).length

  // Until its canaries are promoted a group stays as it is, and so it does while its deployment is paused or has failed.
  const canaries = desiredCanaries(draft, group, outdated)
  const isHalted = deployment !== undefined && deployment.status !== 'running'
  const isHeld = canaries > 0 || isHalted
  const missing = isHeld ? [] : indexes.missing
  const staying = those(({ stop }) => !stop)
  const strategy = strategyOf(group)
  const room = strategy ? roomToRoll(draft, strategy, staying) - replacements - missing.length : Infinity
  const batch = isHeld ? [] : outdated.slice(0, Math.max(0, room))
  for (const allocation of batch) actions.set(allocation, REPLACED)

  const updates = { ...noUpdates(), place: missing.length }
  const earlierRuns = allocations.filter(isEarlierRun)
  updates[group.Count > 0 ? 'ignore' : 'stop'] = earlierRuns.length
  if (job.Type === 'batch')
    updates.ignore += allocations.filter((each) => isLostForGood(each) && !isEarlierRun(each)).length
  if (group.Count === 0) {
    for (const allocation of earlierRuns.filter(isWanted)) plan.stops.push({ allocation, reason: 'notNeeded' })
  }
  const newCanaries = isHalted || outdated.length === 0 ? [] : canaryIndexes(canaries, staying, outdated)
  updates.canary = newCanaries.length
  const released = memoised((of: TaskGroup) => lastReleased(draft, of))
  const requests: PlacementRequest[] = [
    ...applyActions(draft, actions, updates).map(({ previous, stop, isStandIn }) => ({
      index: indexes.after(previous),
      previous,
      stop,
      isStandIn,
      isCanary: isCanary(previous),
      fallback: canaries > 0 && !isCanary(previous) ? (released(group) ?? previous) : undefined,
    })),
    ...missing.map((index) => ({ index })),
    ...newCanaries.map((index) => ({ index, isCanary: true })),
  ]
  const isSpent = isDirectClaim(job) && job.CreateIndex > 0
  const placed = place(draft, group, isSpent ? [] : requests)
  plan.outcomes.push({ group: group.Name, updates, ...placed })

  const rest = outdated.slice(batch.length)
  const isOrderly = !isHeld && !placed.queued && rest.every((each) => isLive(each) && !indexes.doubled.has(each))
  const changed = outdated.length + updates.inPlace
  return {
    group,
    total: changed + replacements + indexes.missing.length,
    canaries,
    isNew: changed > 0 || !hasRun(draft, wanted),
    isSettled: changed + requests.length + indexes.missing.length + updates.rescheduleLater === 0,
    backlog: isOrderly && rest[0] ? { count: rest.length, from: rest[0].index } : undefined,
  }
}

function isLostForGood({ clientStatus, nextId }: Allocation): boolean {
  return clientStatus === 'lost' && !nextId
}

/** 0 once they are promoted. A group has canaries only if some of its allocations are to be replaced. */
function desiredCanaries({ deployment }: Draft, group: TaskGroup, outdated: readonly Allocation[]): number {
  const state = groupIn(deployment, group.Name)
  if (state && awaitsPromotion(state)) return state.desiredCanaries
  return state?.promoted || outdated.length === 0 ? 0 : (strategyOf(group)?.Canary ?? 0)
}

/** The version of the latest deployment in which the group had no canaries, or had them promoted. */
function lastReleased({ store, job }: Draft, { Name }: TaskGroup): Fallback | undefined {
  const newestFirst = store.deployments.ofJob(job.Namespace, job.ID).sort((a, b) => b.createIndex - a.createIndex)
  const released = newestFirst.find((deployment) => {
    const state = groupIn(deployment, Name)
    return state && !awaitsPromotion(state) && store.jobs.version(job.Namespace, job.ID, deployment.jobVersion)
  })
  return released && { jobVersion: released.jobVersion, deploymentId: released.id }
}

/** The canaries that are lacking take the names of the allocations that they are to replace, and then free ones. */
function canaryIndexes(desired: number, staying: readonly Allocation[], outdated: readonly Allocation[]): number[] {
  const canaries = staying.filter(isCanary)
  const lacking = Math.min(desired, LIMITS.allocationsPerJob) - canaries.length
  if (lacking <= 0) return []
  const named = new Set(canaries.map(({ index }) => index))
  const chosen = new Set(outdated.map(({ index }) => index).filter((index) => !named.has(index)))
  const taken = new Set(staying.map(({ index }) => index))
  for (let index = 0; chosen.size < lacking; index++) if (!taken.has(index)) chosen.add(index)
  return [...chosen].slice(0, lacking)
}

/** Puts the actions into the plan and its counts, and gives the allocations that are to be replaced. */
function applyActions(
  { plan, occupancy }: Draft,
  actions: ReadonlyMap<Allocation, AllocAction>,
  updates: GroupUpdates,
): ({ previous: Allocation } & Pick<PlacementRequest, 'stop' | 'isStandIn'>)[] {
  return [...actions].flatMap(([allocation, { counts, stop, replace, delays = [] }]) => {
    for (const count of counts) updates[count]++
    if (counts.includes('inPlace')) plan.inPlace.push(allocation)
    if (counts.includes('disconnect')) plan.disconnects.push(allocation)
    if (counts.includes('reconnect')) plan.reconnects.push(allocation)
    for (const delay of delays) plan.delayed.push({ allocation, ...delay })
    if (stop && replace !== 'first') {
      plan.stops.push({ allocation, reason: stop })
      occupancy.remove(allocation)
    }
    return replace
      ? { previous: allocation, stop: replace === 'first' ? stop : undefined, isStandIn: replace === 'beside' }
      : []
  })
}
