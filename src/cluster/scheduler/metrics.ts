// Sums up a search for a node, as Nomad reports it.
import type { PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { addTo } from '../../lang/collections.ts'

type Tally = Pick<PlacementMetrics, 'filtered' | 'filteredClasses' | 'exhausted' | 'exhaustedClasses'>

/** How many nodes were ruled out, and how many had no room, by reason and by class. */
export function tally(found: readonly Obstacle[]): Tally {
  const [filtered, exhausted] = [found.filter(({ shortage }) => !shortage), found.filter(({ shortage }) => shortage)]
  return {
    filtered: countBy(filtered, 'text') ?? {},
    filteredClasses: countBy(filtered, 'nodeClass'),
    exhausted: countBy(exhausted, 'text'),
    exhaustedClasses: countBy(exhausted, 'nodeClass'),
  }
}

/** The metrics of one search that failed, for all of the group's allocations that are `queued`. */
export function failureOf(metrics: PlacementMetrics, { Tasks }: TaskGroup, queued: number): PlacementMetrics {
  const { exhausted } = metrics
  const unplaced =
    exhausted &&
    Tasks.map(({ Name, Resources }) => ({
      task: Name,
      cpu: exhausted.cpu ? Resources.CPU * queued : 0,
      memory: exhausted.memory ? Resources.MemoryMB * queued : 0,
    }))
  return { ...metrics, unplaced, coalesced: queued - 1 }
}

function countBy(found: readonly Obstacle[], key: 'text' | 'nodeClass'): Record<string, number> | undefined {
  const counts = new Map<string, number>()
  for (const { [key]: value } of found) if (value) addTo(counts, value)
  return counts.size > 0 ? Object.fromEntries(counts) : undefined
}
