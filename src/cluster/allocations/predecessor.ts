// An allocation does not start while the one that it replaces still runs, on whichever node.
import { hasEnded, type Allocation } from '../../domain/allocations/allocation.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { sleep } from '../work/queue.ts'
import { TOPICS } from '../work/waiters.ts'

/** The allocation that this one waits for, if any. */
export function awaitedPredecessor(store: Store, allocation: Allocation): Allocation | undefined {
  const previous = predecessorOfUnstarted(store, allocation)
  // A node that returns has still to stop both, although the servers have given them up.
  const areLostTogether =
    previous?.nodeId === allocation.nodeId &&
    [previous, allocation].every(({ clientStatus }) => clientStatus === 'lost')
  return previous && (isKnownToRun(previous) || areLostTogether) ? previous : undefined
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
  const end = isKnownToRun(previous) ? now : Math.max(0, ...previous.tasks.map(({ finishedAt }) => finishedAt ?? 0))
  return Math.floor(Math.min(end, now))
}

function isKnownToRun(allocation: Allocation): boolean {
  return !hasEnded(allocation) && allocation.clientStatus !== 'unknown'
}

/** One that was placed beside an `unknown` allocation does not begin to wait when that reconnects. */
function predecessorOfUnstarted({ allocations }: Store, { id, previousId, tasks }: Allocation): Allocation | undefined {
  const previous = previousId && tasks.length === 0 ? allocations.get(previousId) : undefined
  return previous?.standInId === id ? undefined : previous
}
