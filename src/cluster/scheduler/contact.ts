// Whether the servers are in contact with an allocation, which comes before all else that a plan asks of it.
import { hasEnded, type Allocation } from '../../domain/allocations/allocation.ts'
import { lostTime, unknownSince } from '../../domain/allocations/disconnect.ts'
import { runsOnEveryNode, type TaskGroup } from '../../domain/jobs/job.ts'
import type { Draft } from './draft.ts'

/** One that is `reconnecting` has been reported by its node again, and is yet to be taken back by a plan. */
export type Contact = 'connected' | 'disconnecting' | 'unknown' | 'reconnecting' | 'lost'

export function contactWith(draft: Draft, group: TaskGroup, allocation: Allocation): Contact {
  const status = draft.nodeOf(allocation.nodeId)?.status ?? 'down'
  const { clientStatus } = allocation
  if (clientStatus === 'unknown') {
    return status === 'down' || lostTime(allocation, group, draft.now) <= draft.now ? 'lost' : 'unknown'
  }
  if (status === 'ready' || hasEnded(allocation)) {
    return unknownSince(allocation) === undefined ? 'connected' : 'reconnecting'
  }
  return clientStatus === 'running' && turnsUnknown(draft, group, status === 'disconnected') ? 'disconnecting' : 'lost'
}

/** Without `lost_after` it is lost at its job's next evaluation, which for a service comes at once. */
function turnsUnknown({ job }: Draft, { Disconnect }: TaskGroup, isNodeDisconnected: boolean): boolean {
  if (runsOnEveryNode(job)) return isNodeDisconnected
  return Disconnect?.LostAfter ? isNodeDisconnected : Disconnect?.Replace === false
}
