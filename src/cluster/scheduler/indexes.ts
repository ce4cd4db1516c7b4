// The numbers in a group's allocation names. A promoted canary has the same as an allocation that it is to replace.
import type { Allocation } from '../../domain/allocations/allocation.ts'

export interface Indexes {
  /** The allocations that the count has no room for. */
  surplus: Set<Allocation>
  /** Those that share their index with a newer one, and stay until they are replaced since the count has grown. */
  doubled: Set<Allocation>
  /** The indexes for new allocations. */
  missing: number[]
  /** The index for an allocation's replacement. Ask once for each. */
  after(allocation: Allocation): number
}

/** `allocations` are the oldest first. */
export function allotIndexes(count: number, allocations: readonly Allocation[]): Indexes {
  // One of an old version may have been replaced since its namesake, the canary, was placed.
  const within = allocations.filter(({ index }) => index < count).sort((a, b) => a.jobVersion - b.jobVersion)
  const newest = new Map(within.map((allocation) => [allocation.index, allocation]))
  const namesakes = within.filter((allocation) => newest.get(allocation.index) !== allocation)
  const excess = Math.max(0, within.length - count)
  const doubled = new Set(namesakes.slice(excess))

  const free = Array.from({ length: count }, (_, index) => index).filter((index) => !newest.has(index))
  const missing = free.splice(0, count - within.length)
  return {
    surplus: new Set([...allocations.filter(({ index }) => index >= count), ...namesakes.slice(0, excess)]),
    doubled,
    missing,
    after: (allocation) => (doubled.has(allocation) ? free.shift() : undefined) ?? allocation.index,
  }
}
