// Chooses nodes in turn, the emptiest first. Nomad's own choice is partly random; this one is the same on every run.
import type { PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { noNodes, type Obstacle } from '../../domain/refusals/placement.ts'
import type { Draft } from './draft.ts'
import { feasibility, tally } from './feasibility.ts'

/** Nomad looks at nodes until it has this many to choose from. */
const CHOICES = 2

/** An allocation that is placed keeps the reasons of only this many nodes that were passed over. */
const KEPT_OBSTACLES = 16
const LONGEST_KEPT_REASON = 1024

export interface Choice {
  node?: NodeIdentity
  metrics: PlacementMetrics
  obstacles: Obstacle[]
}

/** Gives a function that finds a node for the allocation with an index, going on from where it last stopped. */
export function nodePicker(draft: Draft, group: TaskGroup): (index: number) => Choice {
  const { job, candidates, available, occupancy } = draft
  const ring = candidates.toSorted((a, b) => occupancy.countOn(a.id) - occupancy.countOn(b.id))
  const obstacleOn = feasibility(draft, group)
  let start = 0

  return (index) => {
    const suitable: number[] = []
    const obstacles: Obstacle[] = []
    for (let step = 0; step < ring.length && suitable.length < CHOICES; step++) {
      const position = (start + step) % ring.length
      const node = ring[position] as NodeIdentity
      const obstacle = obstacleOn(node, index)
      if (obstacle) obstacles.push(obstacle)
      else suitable.push(position)
    }

    const [chosen] = suitable
    const counted =
      chosen === undefined
        ? obstacles
        : obstacles.slice(0, KEPT_OBSTACLES).filter(({ text }) => text.length <= LONGEST_KEPT_REASON)
    const evaluated = counted.length + suitable.length
    const metrics = { pool: job.NodePool, available, evaluated, ...tally(counted), coalesced: 0 }
    if (chosen === undefined) return { metrics, obstacles: ring.length > 0 ? obstacles : [noNodes()] }
    start = chosen + 1
    return { node: ring[chosen], metrics, obstacles: [] }
  }
}
