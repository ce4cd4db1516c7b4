// When a failed allocation is replaced, by its group's `reschedule` block.
import { millisOf } from '../../lang/duration.ts'
import type { ReschedulePolicy } from '../jobs/blocks/policies.ts'
import type { Allocation, Reschedule } from './allocation.ts'

const KEPT_WHEN_UNLIMITED = 6

/** When the allocation is due to be replaced; never, once the policy's attempts are used up. */
export function rescheduleTime(failed: Allocation, policy: ReschedulePolicy | null): number | undefined {
  return timeAfter(Math.max(...failed.tasks.map(({ finishedAt }) => finishedAt ?? 0)), failed, policy)
}

/** When an allocation that turns `unknown` now is due to get a replacement beside it. */
export function standInTime(unknown: Allocation, policy: ReschedulePolicy | null, now: number): number | undefined {
  return timeAfter(now, unknown, policy)
}

function timeAfter(start: number, allocation: Allocation, policy: ReschedulePolicy | null): number | undefined {
  if (!policy || !hasAttemptsLeft(allocation, policy, start)) return undefined
  return start + millisOf(nextDelay(allocation.reschedules, policy))
}

export function hasAttemptsLeft(allocation: Allocation, policy: ReschedulePolicy | null, now: number): boolean {
  if (!policy) return false
  return policy.Unlimited || recentAttempts(allocation, policy, now) < policy.Attempts
}

/** Whether the allocation is yet to be replaced, or an attempt that led to it still counts against the policy. */
export function isStillRescheduling(failed: Allocation, policy: ReschedulePolicy | null, now: number): boolean {
  return !!policy && (rescheduleTime(failed, policy) !== undefined || recentAttempts(failed, policy, now) > 0)
}

function recentAttempts({ reschedules }: Allocation, { Interval }: ReschedulePolicy, now: number): number {
  return reschedules.filter(({ time }) => now - time < millisOf(Interval)).length
}

/** The history that the replacement carries on. */
export function historyAfter(failed: Allocation, policy: ReschedulePolicy, time: number): Reschedule[] {
  const delay = nextDelay(failed.reschedules, policy)
  const history = [...failed.reschedules, { time, delay, previousId: failed.id, previousNodeId: failed.nodeId }]
  return history.slice(-Math.max(policy.Attempts, KEPT_WHEN_UNLIMITED))
}

function nextDelay(history: readonly Reschedule[], { Delay, DelayFunction, MaxDelay }: ReschedulePolicy): number {
  const [last, beforeLast] = history.toReversed().map(({ delay }) => delay)
  if (last === undefined || DelayFunction === 'constant') return Number(Delay)
  const grown = DelayFunction === 'exponential' ? last * 2 : last + (beforeLast ?? 0)
  return MaxDelay > 0 ? Math.min(grown, Number(MaxDelay)) : grown
}
