// Where a job's allocations will be once the plan so far is carried out, and which nodes that closes to more of them.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { DistinctRule } from '../../domain/jobs/distinct.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { notDistinct, unmet, type Obstacle } from '../../domain/refusals/placement.ts'
import { addTo, memoised } from '../../lang/collections.ts'

/** One that is yet to be placed has no ID. */
type Occupant = Pick<Allocation, 'nodeId' | 'group'> & { id?: string }

export interface Occupancy {
  add(occupant: Occupant): void
  remove(occupant: Occupant): void
  countOn(nodeId: string): number
  hasLeft(allocationId: string): boolean
  /** The first distinct rule that one more allocation of the group on the node would break. */
  obstacleOn(nodeId: string, group: string): Obstacle | undefined
}

export function trackOccupancy(rules: DistinctRule[], nodeOf: (id: string) => NodeIdentity | undefined): Occupancy {
  const byNode = new Map<string, number>()
  const left = new Set<string | undefined>()
  const tallies = rules.map((rule) => ({
    rule,
    byValue: new Map<string | undefined, number>(),
    valueOn: memoised((nodeId: string) => {
      const node = nodeOf(nodeId)
      return node && rule.valueOn(node)
    }),
  }))
  const talliesOf = memoised((group: string) => tallies.filter(({ rule }) => (rule.group ?? group) === group))

  function count({ id, nodeId, group }: Occupant, amount: number): void {
    if (amount < 0) left.add(id)
    else left.delete(id)
    addTo(byNode, nodeId, amount)
    for (const { byValue, valueOn } of talliesOf(group)) addTo(byValue, valueOn(nodeId), amount)
  }

  return {
    add: (occupant) => count(occupant, 1),
    remove: (occupant) => count(occupant, -1),
    countOn: (nodeId) => byNode.get(nodeId) ?? 0,
    hasLeft: (allocationId) => left.has(allocationId),
    obstacleOn(nodeId, group) {
      for (const { rule, byValue, valueOn } of talliesOf(group)) {
        const value = valueOn(nodeId)
        const used = byValue.get(value) ?? 0
        if (value === undefined) return unmet(rule.reason(value, used))
        if (used >= rule.allowed) return notDistinct(rule.reason(value, used))
      }
      return undefined
    },
  }
}
