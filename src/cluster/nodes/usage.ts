// Keeps the count of what is in use on each node in step with its allocations. Runs inside a write.
import { hasEnded, type Allocation } from '../../domain/allocations/allocation.ts'
import { usageOf } from '../../domain/allocations/reservation.ts'
import { jobKey } from '../../domain/work.ts'
import { addTo, groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'

/** `before` is absent for a new allocation, and `after` for one that is deleted. */
export function countUsage(
  { nodeUsage }: Store,
  changes: readonly { before?: Allocation; after?: Allocation }[],
): void {
  const freed = changes.flatMap(({ before, after }) => (takesRoom(before) && !takesRoom(after) ? before : []))
  for (const [nodeId, allocations] of groupBy(freed, ({ nodeId }) => nodeId)) {
    for (const [resource, amount] of sumOf(allocations)) nodeUsage.free(nodeId, resource, amount)
  }
  const taken = changes.flatMap(({ before, after }) => (takesRoom(after) && !takesRoom(before) ? after : []))
  for (const allocations of groupBy(taken, (each) => each.nodeId + jobKey(each)).values()) {
    const [first] = allocations
    for (const [resource, amount] of sumOf(allocations)) nodeUsage.take(first.nodeId, resource, amount, jobKey(first))
  }
}

function takesRoom(allocation: Allocation | undefined): allocation is Allocation {
  return allocation !== undefined && !hasEnded(allocation)
}

function sumOf(allocations: readonly Allocation[]): Map<string, number> {
  const sums = new Map<string, number>()
  for (const [resource, amount] of allocations.flatMap(usageOf)) if (amount > 0) addTo(sums, resource, amount)
  return sums
}
