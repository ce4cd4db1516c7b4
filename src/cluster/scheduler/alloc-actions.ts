// What is to become of each allocation that a service or batch job has.
import type { Allocation, StopReason } from '../../domain/allocations/allocation.ts'
import { lostTime, outlastsStandIn, stoppedOnClientTime } from '../../domain/allocations/disconnect.ts'
import { rescheduleTime, standInTime } from '../../domain/allocations/reschedule.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import type { Evaluation, GroupUpdates } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { contactWith } from './contact.ts'
import type { Draft, FollowUp } from './draft.ts'
import { isMember } from './rollout.ts'

export interface AllocAction {
  counts: (keyof GroupUpdates)[]
  stop?: StopReason
  /** With `first`, it is stopped only if its replacement finds a node. With `beside`, it is not stopped. */
  replace?: 'first' | 'after' | 'beside'
  delays?: { until: number; trigger: FollowUp }[]
  /**
   * The allocation cannot run the job's new version. The rest of its action holds until its turn comes to be
   * `REPLACED`.
   */
  isOutdated?: boolean
}

export const REPLACED: AllocAction = { counts: ['destructive'], stop: 'updated', replace: 'first' }

const IGNORED: AllocAction = { counts: ['ignore'] }
const NOT_NEEDED: AllocAction = { counts: ['stop'], stop: 'notNeeded' }
const LOST: AllocAction = { counts: ['stop'], stop: 'lost' }

export function actionFor(
  draft: Draft,
  group: TaskGroup,
  allocation: Allocation,
  isSurplus: boolean,
  mustBeReplaced: (allocation: Allocation) => boolean,
): AllocAction {
  const { transition, clientStatus } = allocation
  const isCurrent = allocation.jobVersion === draft.job.Version
  if (clientStatus === 'complete' && isCurrent) return IGNORED
  const contact = contactWith(draft, group, allocation)
  const isLost = contact === 'lost'
  const isAbandoned = isCanary(allocation) && (!isMember(draft, allocation) || draft.deployment?.status === 'failed')
  if (isSurplus || isAbandoned) return isLost ? LOST : NOT_NEEDED
  if (contact === 'disconnecting') return actionForDisconnecting(draft, group, allocation)
  const migrates = transition.migrate && contact !== 'unknown'
  // A canary that has to leave its node gets no successor of its own: the deployment lacks one, and places another.
  if (isCanary(allocation) && (isLost || migrates)) return { counts: [], stop: isLost ? 'lost' : 'migrated' }
  if (isLost) return actionForLost(draft, group)
  if (migrates) {
    return { counts: ['migrate'], stop: 'migrated', replace: transition.withoutReplacement ? undefined : 'after' }
  }

  const hasFailed = clientStatus === 'failed'
  if (hasFailed && contact === 'reconnecting')
    return { counts: ['stop', 'place'], stop: 'failedUnseen', replace: 'after' }
  if (contact === 'unknown' && getsStandInNow(draft, allocation)) return { counts: ['place'], replace: 'beside' }
  const action = hasFailed ? actionForFailed(draft, group, allocation) : IGNORED
  const counted = contact === 'reconnecting' ? (['reconnect'] as const) : []
  if (action.replace || isCurrent) return { ...action, counts: [...action.counts, ...counted] }
  if (mustBeReplaced(allocation)) return { ...action, counts: [...action.counts, ...counted], isOutdated: true }
  return hasFailed ? action : { counts: ['inPlace', ...counted] }
}

/**
 * An allocation that got a replacement while it was `unknown` shares its place in the count with that. This gives the
 * action for whichever of the two is left out of the count.
 */
export function actionsForDoubles(
  draft: Draft,
  group: TaskGroup,
  allocations: readonly Allocation[],
): Map<Allocation, AllocAction> {
  const actions = new Map<Allocation, AllocAction>()
  const originals = allocations.filter(({ standInId }) => standInId)
  const newest = new Map(originals.length > 0 ? allocations.map((each) => [each.index, each]) : [])
  for (const original of originals) {
    const standIn = newest.get(original.index)
    const contact = contactWith(draft, group, original)
    if (!standIn || standIn === original || contact === 'connected') continue
    if (contact === 'lost') actions.set(original, LOST)
    else if (contact !== 'reconnecting') actions.set(original, original.index < group.Count ? IGNORED : NOT_NEEDED)
    else if (original.clientStatus === 'failed' || !outlastsStandIn(original, standIn, group))
      actions.set(original, NOT_NEEDED)
    else actions.set(standIn, { counts: ['stop'], stop: 'reconnected' })
  }
  return actions
}

function actionForLost({ now }: Draft, group: TaskGroup): AllocAction {
  const until = stoppedOnClientTime(group, now)
  if (until !== undefined) return { ...LOST, delays: [{ until, trigger: 'alloc-failure' }] }
  return { counts: ['stop', 'place'], stop: 'lost', replace: 'after' }
}

/** Its replacement follows the `reschedule` block, as a failed one's does. */
function actionForDisconnecting(draft: Draft, group: TaskGroup, allocation: Allocation): AllocAction {
  const timeout = { until: lostTime(allocation, group, draft.now), trigger: 'max-disconnect-timeout' } as const
  const isReplaced = group.Disconnect?.Replace && !isHeldByDeployment(draft, allocation)
  const until = isReplaced ? standInTime(allocation, group.ReschedulePolicy, draft.now) : undefined
  if (until === undefined) return { counts: ['disconnect', 'ignore'], delays: [timeout] }
  return {
    counts: ['disconnect', 'ignore', 'rescheduleLater'],
    delays: [timeout, { until, trigger: 'alloc-reschedule' }],
  }
}

/** Only its own follow-up places one, so there is no second try. A batch job's follow-up does nothing. */
function getsStandInNow(draft: Draft, unknown: Allocation): boolean {
  return draft.job.Type === 'service' && followUpUnderWay(draft, unknown)?.triggeredBy === 'alloc-reschedule'
}

/** A deployment that is under way decides for itself whether its allocation gets another try. */
function isHeldByDeployment(draft: Draft, allocation: Allocation): boolean {
  return isMember(draft, allocation) && draft.deployment?.status !== 'failed' && !allocation.transition.reschedule
}

/** The allocation's follow-up, if that is the evaluation which is being planned. */
function followUpUnderWay({ store }: Draft, { followupEvalId }: Allocation): Evaluation | undefined {
  const followUp = store.evaluations.get(followupEvalId)
  return followUp?.status === 'pending' && !store.work.get('evaluation', followUp.id) ? followUp : undefined
}

function actionForFailed(draft: Draft, group: TaskGroup, failed: Allocation): AllocAction {
  const { now, deployment } = draft
  if (isHeldByDeployment(draft, failed)) return IGNORED

  // The failed allocation's follow-up may be brought forward, when the clock has been set back.
  const isDue = failed.transition.forceReschedule || followUpUnderWay(draft, failed)
  const due = isDue ? now : rescheduleTime(failed, group.ReschedulePolicy)
  if (due !== undefined && due <= now) {
    const isGivenUp = isMember(draft, failed) && deployment?.status === 'failed'
    return isGivenUp ? { counts: [] } : { counts: ['stop', 'place'], stop: 'rescheduled', replace: 'first' }
  }
  if (due === undefined || failed.followupEvalId) return IGNORED
  return { counts: ['ignore', 'rescheduleLater'], delays: [{ until: due, trigger: 'alloc-reschedule' }] }
}
