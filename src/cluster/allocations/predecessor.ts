// An allocation does not start while the one that it replaces still runs, on whichever node.
import { hasEnded, isOutOfContact, type Allocation } from '../../domain/allocations/allocation.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { sleep } from '../work/queue.ts'
import { TOPICS } from '../work/waiters.ts'

/** The allocation that this one waits for, if any. */
function awaitedPredecessor(store: Store, allocation: Allocation): Allocation | undefined {
  const previous = predecessorOfUnstarted(store, allocation)
  return previous && holdsBack(store, previous, allocation) ? previous : undefined
}

/** Puts the work off until the allocation's predecessor has ended. Says whether it had to. */
export function sleepsForPredecessor(cluster: Cluster, kind: 'start' | 'stop', allocation: Allocation): boolean {
  const awaited = awaitedPredecessor(cluster.store, allocation)
  if (awaited) sleep(cluster, kind, allocation.id, { topics: [TOPICS.node(awaited.nodeId)] })
  return awaited !== undefined
}

/** Until when an allocation that has yet to start has waited for its predecessor: `now`, if it still does. */
export function waitedUntil(store: Store, allocation: Allocation, now: number): number {
  const previous = predecessorOfUnstarted(store, allocation)
  if (!previous) return 0
  const end = holdsBack(store, previous, allocation)
    ? now
    : Math.max(0, ...previous.tasks.map(({ finishedAt }) => finishedAt ?? 0))
  return Math.floor(Math.min(end, now))
}

/** A node that has returned waits for an allocation of its own, unless the order to stop that came with the news that it is `lost`. */
function holdsBack({ nodes }: Store, previous: Allocation, { nodeId }: Allocation): boolean {
  if (!isOutOfContact(previous)) return !hasEnded(previous)
  if (previous.nodeId !== nodeId) return false
  const returnedAt = Math.floor(nodes.get(nodeId)?.statusUpdatedAt ?? 0)
  return previous.clientStatus === 'unknown' || previous.tasks.some(({ kill }) => kill && kill.since < returnedAt)
}

/** One that was placed beside an `unknown` allocation does not begin to wait when that reconnects. */
function predecessorOfUnstarted({ allocations }: Store, { id, previousId, tasks }: Allocation): Allocation | undefined {
  const previous = previousId && tasks.length === 0 ? allocations.get(previousId) : undefined
  return previous?.standInId === id ? undefined : previous
}
