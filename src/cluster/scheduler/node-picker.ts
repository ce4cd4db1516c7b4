// Chooses the node with the best score. Nomad breaks ties by chance; here nodes take turns, the emptiest first.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Reservation } from '../../domain/allocations/reservation.ts'
import type { PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { noNodes, type Obstacle } from '../../domain/refusals/placement.ts'
import type { Draft } from './draft.ts'
import { feasibility } from './feasibility.ts'
import { tally } from './metrics.ts'
import { preferencesOf, scorer } from './scores.ts'

/** Nomad looks at nodes until it has this many to choose from. */
const CHOICES = 2
/** With an affinity or a spread it looks at all. Only for the largest groups does that stop at so many in total. */
const PREFERRED_CHOICES = 1_000_000

/** An allocation that is placed keeps the reasons of only this many nodes that were passed over. */
const KEPT_OBSTACLES = 16
const LONGEST_KEPT_REASON = 1024

export interface Choice {
  chosen?: { node: NodeIdentity; reservation: Reservation }
  metrics: PlacementMetrics
  obstacles: Obstacle[]
}

/** Gives a function that finds a node for the allocation with an index, going on from where it last stopped. */
export function nodePicker(draft: Draft, group: TaskGroup): (index: number, previous?: Allocation) => Choice {
  const { job, candidates, available, occupancy } = draft
  const ring = candidates.toSorted((a, b) => occupancy.countOn(a.id) - occupancy.countOn(b.id))
  const tryNode = feasibility(draft, group)
  const scoreAfter = scorer(draft, group)
  const hasPreferences = Object.values(preferencesOf(job, group)).some(({ length }) => length > 0)
  const choices = hasPreferences ? PREFERRED_CHOICES / group.Count : CHOICES
  const { Sticky, Migrate } = group.EphemeralDisk
  const byId = new Map(Sticky || Migrate ? ring.map((node) => [node.id, node]) : [])
  const metricsOf = (passed: Obstacle[], suitable: number): PlacementMetrics => {
    return { pool: job.NodePool, available, evaluated: passed.length + suitable, ...tally(passed), coalesced: 0 }
  }
  let start = 0

  return (index, previous) => {
    const home = previous && byId.get(previous.nodeId)
    const atHome = home && tryNode(home, index)
    if (atHome && !('text' in atHome)) {
      return { chosen: { node: home, reservation: atHome }, metrics: metricsOf([], 1), obstacles: [] }
    }

    const scoreOf = scoreAfter(previous)
    const obstacles: Obstacle[] = []
    let best: { node: NodeIdentity; reservation: Reservation; score: number; position: number } | undefined
    let suitable = 0
    for (let step = 0; step < ring.length && suitable < choices; step++) {
      const position = (start + step) % ring.length
      const node = ring[position] as NodeIdentity
      const outcome = tryNode(node, index)
      if ('text' in outcome) {
        obstacles.push(outcome)
        continue
      }
      suitable++
      const score = scoreOf(node, outcome)
      if (!best || score > best.score) best = { node, reservation: outcome, score, position }
    }

    if (!best) return { metrics: metricsOf(obstacles, 0), obstacles: ring.length > 0 ? obstacles : [noNodes(group)] }
    start = best.position + 1
    const kept = obstacles.slice(0, KEPT_OBSTACLES).filter(({ text }) => text.length <= LONGEST_KEPT_REASON)
    return {
      chosen: { node: best.node, reservation: best.reservation },
      metrics: metricsOf(kept, suitable),
      obstacles: [],
    }
  }
}
