import type { PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import { float, int, map, record, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import { NO_RESOURCES, resourcesShape } from './resources.ts'

export const metricsShape = struct('structs.AllocMetric', {
  AllocationTime: int,
  ClassExhausted: map(int),
  ClassFiltered: map(int),
  CoalescedFailures: int,
  ConstraintFiltered: map(int),
  DimensionExhausted: map(int),
  NodePool: string,
  NodesAvailable: map(int),
  NodesEvaluated: int,
  NodesExhausted: int,
  NodesFiltered: int,
  NodesInPool: int,
  QuotaExhausted: slice(string),
  ResourcesExhausted: map(resourcesShape),
  ScoreMetaData: slice(struct('structs.NodeScoreMeta', { NodeID: string, NormScore: float, Scores: record(float) })),
  Scores: map(float),
})

const NOMINAL_NANOSECONDS = 1000

/** Scores are not kept: the chosen node is shown alone, with zero. */
export function metricsReply(metrics: PlacementMetrics, chosenNodeId?: string): Of<typeof metricsShape> {
  const { available, filtered, exhausted, unplaced } = metrics
  const nodesFiltered = total(filtered)
  return {
    AllocationTime: NOMINAL_NANOSECONDS,
    ClassExhausted: metrics.exhaustedClasses ?? null,
    ClassFiltered: metrics.filteredClasses ?? (!available && metrics.evaluated > 1 ? {} : null),
    CoalescedFailures: metrics.coalesced,
    ConstraintFiltered: nodesFiltered > 0 ? filtered : null,
    DimensionExhausted: exhausted ?? null,
    NodePool: metrics.pool,
    NodesAvailable: available,
    NodesEvaluated: metrics.evaluated,
    NodesExhausted: total(exhausted ?? {}),
    NodesFiltered: nodesFiltered,
    NodesInPool: total(available ?? {}),
    QuotaExhausted: null,
    ResourcesExhausted: unplaced
      ? Object.fromEntries(
          unplaced.map(({ task, cpu, memory }) => [task, { ...NO_RESOURCES, CPU: cpu, MemoryMB: memory }]),
        )
      : null,
    ScoreMetaData: chosenNodeId ? [{ NodeID: chosenNodeId, NormScore: 0, Scores: { binpack: 0 } }] : null,
    Scores: null,
  }
}

function total(counts: Record<string, number>): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0)
}
