// What a group's `disconnect` block says of an allocation whose node misses its heartbeats.
import { millisOf } from '../../lang/duration.ts'
import type { TaskGroup } from '../jobs/job.ts'
import type { Allocation } from './allocation.ts'

export const UNKNOWN_DESCRIPTION = 'alloc is unknown since its node is disconnected'
/** Why its follow-up evaluation is cancelled. */
export const RECONNECTED = 'allocs reconnected'

const DEFAULT_KILL_TIMEOUT_MS = 5000

/** When it turned `unknown`, unless the scheduler has since taken it back. Its node may have reported meanwhile. */
export function unknownSince({ statusChanges }: Allocation): number | undefined {
  const last = statusChanges?.at(-1)
  return last?.status === 'unknown' ? last.time : undefined
}

export function withStatusChange(
  { statusChanges = [] }: Allocation,
  status: 'unknown' | 'running',
  now: number,
): Allocation['statusChanges'] {
  return [...statusChanges, { status, time: Math.floor(now) }]
}

/** When it is given up for lost, if its node stays silent. Without `lost_after` that is at once. */
export function lostTime(allocation: Allocation, { Disconnect }: TaskGroup, now: number): number {
  return (unknownSince(allocation) ?? Math.floor(now)) + Math.ceil(millisOf(Disconnect?.LostAfter ?? 0))
}

/** With `stop_on_client_after`, when a silent node is sure to have stopped its tasks by itself. */
export function stoppedOnClientTime({ Disconnect, Tasks }: TaskGroup, now: number): number | undefined {
  if (!Disconnect?.StopOnClientAfter) return undefined
  const killing = Math.max(DEFAULT_KILL_TIMEOUT_MS, ...Tasks.map(({ KillTimeout }) => millisOf(KillTimeout)))
  return now + millisOf(Disconnect.StopOnClientAfter) + killing
}

/** Whether an allocation that has reconnected runs on, in place of its replacement. No score is kept, so all are equal. */
export function outlastsStandIn(original: Allocation, standIn: Allocation, { Disconnect }: TaskGroup): boolean {
  if (standIn.clientStatus !== 'running' && standIn.clientStatus !== 'pending') return true
  if (standIn.jobVersion > original.jobVersion || Disconnect?.Reconcile === 'keep_replacement') return false
  return Disconnect?.Reconcile !== 'longest_running' || runningSince(original) <= runningSince(standIn)
}

function runningSince({ tasks }: Allocation): number {
  return Math.min(...tasks.map(({ startedAt }) => startedAt ?? Infinity))
}
