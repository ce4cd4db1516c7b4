// Chooses nodes in turn, the emptiest first. Nomad's own choice is partly random; this one is the same on every run.
import type { Allocation } from '../../../domain/allocation.ts'
import type { PlacementMetrics } from '../../../domain/evaluation.ts'
import { wantsDistinctHosts } from '../../../domain/job/constraints.ts'
import type { TaskGroup } from '../../../domain/job/job.ts'
import type { NodeIdentity } from '../../../domain/node.ts'
import { noNodes, unmet, type Obstacle } from '../../../domain/refusals/placement.ts'
import { addTo } from '../../../lang/collections.ts'
import type { Draft } from './draft.ts'
import { feasibility, tally } from './feasibility.ts'

/** Nomad looks at nodes until it has this many to choose from. */
const CHOICES = 2

/** An allocation that is placed keeps the reasons of only this many nodes that were passed over. */
const KEPT_OBSTACLES = 16

const NOT_DISTINCT = unmet('distinct_hosts')

/** How many of a job's allocations each node will have, in all and by group. */
export class Occupancy {
  readonly #counts = new Map<string, number>()

  add({ nodeId, group }: Pick<Allocation, 'nodeId' | 'group'>, amount = 1): void {
    addTo(this.#counts, nodeId, amount)
    addTo(this.#counts, `${nodeId}/${group}`, amount)
  }

  remove(allocation: Allocation): void {
    this.add(allocation, -1)
  }

  on(nodeId: string, group?: string): number {
    return this.#counts.get(group === undefined ? nodeId : `${nodeId}/${group}`) ?? 0
  }
}

export interface Choice {
  node?: NodeIdentity
  metrics: PlacementMetrics
  obstacles: Obstacle[]
}

/** Gives a function that finds a node for the allocation with an index, going on from where it last stopped. */
export function nodePicker(draft: Draft, group: TaskGroup, occupancy: Occupancy): (index: number) => Choice {
  const { job, candidates, available } = draft
  const ring = candidates.toSorted((a, b) => occupancy.on(a.id) - occupancy.on(b.id))
  const obstacleOn = feasibility(draft, group)
  const distinct = wantsDistinctHosts(job, group)
  const isShared = ({ id }: NodeIdentity): boolean =>
    distinct !== undefined && occupancy.on(id, distinct === 'group' ? group.Name : undefined) > 0
  let start = 0

  return (index) => {
    const suitable: number[] = []
    const obstacles: Obstacle[] = []
    for (let step = 0; step < ring.length && suitable.length < CHOICES; step++) {
      const position = (start + step) % ring.length
      const node = ring[position] as NodeIdentity
      const obstacle = obstacleOn(node, index) ?? (isShared(node) ? NOT_DISTINCT : undefined)
      if (obstacle) obstacles.push(obstacle)
      else suitable.push(position)
    }

    const [chosen] = suitable
    const counted = chosen === undefined ? obstacles : obstacles.slice(0, KEPT_OBSTACLES)
    const evaluated = counted.length + suitable.length
    const metrics = { pool: job.NodePool, available, evaluated, filtered: tally(counted), coalesced: 0 }
    if (chosen === undefined) return { metrics, obstacles: ring.length > 0 ? obstacles : [noNodes()] }
    start = chosen + 1
    return { node: ring[chosen], metrics, obstacles: [] }
  }
}
