// How well a node suits an allocation, by the scores that Nomad reports. Each lies between -1 and 1, and their mean counts.
import { RESOURCES, type Reservation } from '../../domain/allocations/reservation.ts'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Affinity, Spread } from '../../domain/jobs/blocks/placement.ts'
import { constraintJudge } from '../../domain/jobs/constraints.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import { nodeFacts, resolveTarget, resourcesOf, type NodeFacts } from '../../domain/nodes/facts.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import { LimitError } from '../../lang/budget.ts'
import { addTo, memoised } from '../../lang/collections.ts'
import type { Draft } from './draft.ts'

export function preferencesOf(job: Job, group: TaskGroup): { affinities: Affinity[]; spreads: Spread[] } {
  return {
    affinities: [job, group, ...group.Tasks].flatMap(({ Affinities }) => Affinities ?? []),
    spreads: [job, group].flatMap(({ Spreads }) => Spreads ?? []),
  }
}

type Score = (node: NodeIdentity, reservation: Reservation) => number

/** Gives a function to call before each placement, with the allocation that it follows. */
export function scorer(draft: Draft, group: TaskGroup): (previous?: Allocation) => Score {
  const { job, room } = draft
  const { affinities, spreads } = preferencesOf(job, group)
  const factsOf = memoised(nodeFacts)
  const siblings = RESOURCES.group({ namespace: job.Namespace, jobId: job.ID, group: group.Name })
  const affinityOf = affinityScorer(affinities, factsOf)
  const spreadsNow = spreadScorer(draft, group, spreads, factsOf, siblings)

  return (previous) => {
    const failedOn = previous?.clientStatus === 'failed' ? [previous.nodeId] : []
    failedOn.push(...(previous?.reschedules.map(({ previousNodeId }) => previousNodeId) ?? []))
    const spreadOf = spreadsNow()
    return (node, reservation) => {
      const count = room.used(node.id, siblings)
      const scores = [binpack(draft, node, reservation)]
      if (count > 0) scores.push(-(count + 1) / group.Count)
      if (failedOn.includes(node.id)) scores.push(-1)
      if (affinities.length > 0) scores.push(affinityOf(node))
      const spread = spreadOf(node)
      if (spread !== 0) scores.push(spread)
      return scores.reduce((sum, score) => sum + score) / scores.length
    }
  }
}

/** The fuller node wins. One that was given no size counts as empty, so the choice among those does not drift. */
function binpack({ room }: Draft, { id, traits }: NodeIdentity, reservation: Reservation): number {
  if (!traits.resources) return 0
  const offered = resourcesOf(traits)
  const free = (name: 'cpu' | 'memory'): number => 1 - (room.used(id, name) + reservation[name]) / offered[name]
  return (20 - 10 ** free('cpu') - 10 ** free('memory')) / 18
}

function affinityScorer(
  affinities: Affinity[],
  factsOf: (node: NodeIdentity) => NodeFacts,
): (node: NodeIdentity) => number {
  const total = affinities.reduce((sum, { Weight }) => sum + Math.abs(Weight), 0)
  const holds = constraintJudge()
  return memoised((node) => {
    try {
      return affinities.reduce((sum, each) => sum + (holds(each, factsOf(node)) ? each.Weight : 0), 0) / total
    } catch (error) {
      // A preference that is too costly to judge keeps no job from running.
      if (error instanceof LimitError) return 0
      throw error
    }
  })
}

function spreadScorer(
  { store, room, candidates, nodeOf }: Draft,
  group: TaskGroup,
  spreads: Spread[],
  factsOf: (node: NodeIdentity) => NodeFacts,
  siblings: string,
): () => (node: NodeIdentity) => number {
  if (spreads.length === 0) return () => () => 0
  const nodes = new Map(candidates.map((node) => [node.id, node]))
  for (const id of store.nodeUsage.nodesUsing(siblings)) {
    const closed = !nodes.has(id) && nodeOf(id)
    if (closed) nodes.set(id, closed)
  }
  const totalWeight = spreads.reduce((sum, { Weight }) => sum + Weight, 0)
  const rules = spreads.map((spread) => ({
    valueOn: memoised((node: NodeIdentity) => resolveTarget(spread.Attribute, factsOf(node))),
    boostBy: spread.SpreadTarget?.length ? targetBoost(spread, group.Count, totalWeight) : evenBoost,
  }))

  return () => {
    const boosts = rules.map(({ valueOn, boostBy }) => {
      const counts = new Map<string, number>()
      for (const node of nodes.values()) {
        const value = valueOn(node)
        if (value !== undefined) addTo(counts, value, room.used(node.id, siblings))
      }
      return { valueOn, boost: boostBy(counts) }
    })
    return (node) =>
      boosts.reduce((sum, { valueOn, boost }) => {
        const value = valueOn(node)
        return sum + (value === undefined ? -1 : boost(value))
      }, 0)
  }
}

/** From the allocations that each value of the attribute has, to the score of a node with one value. */
type Boost = (counts: ReadonlyMap<string, number>) => (value: string) => number

const evenBoost: Boost = (counts) => {
  const [least, most] = [Math.min(...counts.values()), Math.max(...counts.values())]
  return (value) => {
    const count = counts.get(value) ?? 0
    if (most === 0) return 0
    if (count > least) return least === 0 ? -1 : (least - count) / least
    if (least === most) return -1
    return least === 0 ? 1 : (most - least) / least
  }
}

/** What the targets leave over is the share of each other value, as is that of the target `*`. */
function targetBoost({ SpreadTarget, Weight }: Spread, total: number, totalWeight: number): Boost {
  const shares = new Map(SpreadTarget?.map(({ Value, Percent }) => [Value, Percent]))
  const rest = 100 - [...shares.values()].reduce((sum, percent) => sum + percent, 0)
  if (rest > 0) shares.set('*', rest)
  return (counts) => (value) => {
    const desired = ((shares.get(value) ?? shares.get('*') ?? 0) / 100) * total
    return desired === 0 ? -1 : ((desired - (counts.get(value) ?? 0) - 1) / desired) * (Weight / totalWeight)
  }
}
