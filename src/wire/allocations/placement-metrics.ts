import type { PlacementMetrics } from '../../domain/evaluations/evaluation.ts'
import { anything, float, int, map, record, slice, string, struct, type Of } from '../../lang/shape/shape.ts'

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
  ResourcesExhausted: map(anything),
  ScoreMetaData: slice(struct('structs.NodeScoreMeta', { NodeID: string, NormScore: float, Scores: record(float) })),
  Scores: map(float),
})

const NOMINAL_NANOSECONDS = 1000

/** Nodes are not scored: the chosen one is shown alone, with zero. */
export function metricsReply(metrics: PlacementMetrics, chosenNodeId?: string): Of<typeof metricsShape> {
  const { available, filtered } = metrics
  const nodesFiltered = total(filtered)
  return {
    AllocationTime: NOMINAL_NANOSECONDS,
    ClassExhausted: null,
    ClassFiltered: metrics.filteredClasses ?? (!available && metrics.evaluated > 1 ? {} : null),
    CoalescedFailures: metrics.coalesced,
    ConstraintFiltered: nodesFiltered > 0 ? filtered : null,
    DimensionExhausted: null,
    NodePool: metrics.pool,
    NodesAvailable: available,
    NodesEvaluated: metrics.evaluated,
    NodesExhausted: 0,
    NodesFiltered: nodesFiltered,
    NodesInPool: total(available ?? {}),
    QuotaExhausted: null,
    ResourcesExhausted: null,
    ScoreMetaData: chosenNodeId ? [{ NodeID: chosenNodeId, NormScore: 0, Scores: { binpack: 0 } }] : null,
    Scores: null,
  }
}

function total(counts: Record<string, number>): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0)
}
