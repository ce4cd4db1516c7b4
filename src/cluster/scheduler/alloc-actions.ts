// What is to become of each allocation that a service or batch job has.
import type { Allocation, StopReason } from '../../domain/allocations/allocation.ts'
import { rescheduleTime } from '../../domain/allocations/reschedule.ts'
import { isCanary } from '../../domain/deployments/health.ts'
import type { GroupUpdates } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { isOnLostNode, type Draft } from './draft.ts'
import { isMember } from './rollout.ts'

export interface AllocAction {
  counts: (keyof GroupUpdates)[]
  stop?: StopReason
  /** With `first`, it is stopped only if its replacement finds a node. */
  replace?: 'first' | 'after'
  delayUntil?: number
  /** It cannot run the job's new version. The rest of its action holds until its turn comes to be `REPLACED`. */
  isOutdated?: boolean
}

export const REPLACED: AllocAction = { counts: ['destructive'], stop: 'updated', replace: 'first' }

const IGNORED: AllocAction = { counts: ['ignore'] }
const NOT_NEEDED: AllocAction = { counts: ['stop'], stop: 'notNeeded' }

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
  const hasFailed = clientStatus === 'failed'
  const isLost = !hasFailed && isOnLostNode(draft, allocation)
  const isAbandoned = isCanary(allocation) && (!isMember(draft, allocation) || draft.deployment?.status === 'failed')
  if (isSurplus || isAbandoned) return isLost ? { counts: ['stop'], stop: 'lost' } : NOT_NEEDED
  // A canary that has to leave its node gets no successor of its own: the deployment lacks one, and places another.
  if (isCanary(allocation) && (isLost || transition.migrate)) return { counts: [], stop: isLost ? 'lost' : 'migrated' }
  if (isLost) return { counts: ['stop', 'place'], stop: 'lost', replace: 'after' }
  if (transition.migrate) {
    return { counts: ['migrate'], stop: 'migrated', replace: transition.withoutReplacement ? undefined : 'after' }
  }

  const action = hasFailed ? actionForFailed(draft, group, allocation) : IGNORED
  if (action.replace || isCurrent) return action
  if (mustBeReplaced(allocation)) return { ...action, isOutdated: true }
  return hasFailed ? action : { counts: ['inPlace'] }
}

function actionForFailed(draft: Draft, group: TaskGroup, failed: Allocation): AllocAction {
  const { store, now, deployment } = draft
  const { reschedule, forceReschedule } = failed.transition
  const status = isMember(draft, failed) ? deployment?.status : undefined
  // A deployment that is under way decides for itself whether its allocation gets another try.
  if (status && status !== 'failed' && !reschedule) return IGNORED

  // Its follow-up may be brought forward, when the clock has been set back.
  const followUp = store.evaluations.get(failed.followupEvalId)
  const isFollowedUp = followUp?.status === 'pending' && !store.work.get('evaluation', followUp.id)
  const due = forceReschedule || isFollowedUp ? now : rescheduleTime(failed, group.ReschedulePolicy)
  if (due !== undefined && due <= now) {
    return status === 'failed' ? { counts: [] } : { counts: ['stop', 'place'], stop: 'rescheduled', replace: 'first' }
  }
  if (due === undefined || failed.followupEvalId) return IGNORED
  return { counts: ['ignore', 'rescheduleLater'], delayUntil: due }
}
