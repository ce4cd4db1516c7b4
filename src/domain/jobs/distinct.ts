// The constraints that keep a job's allocations apart: `distinct_hosts` and `distinct_property`.
import { goQuote } from '../../lang/go-text.ts'
import { nodeFacts, resolveTarget } from '../nodes/facts.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { runsOnEveryNode, type Constraint, type Job } from './job.ts'

/** Limits how many allocations may run on nodes that have the same value. */
export interface DistinctRule {
  /** The group whose allocations count. Without one, all of the job's do. */
  group?: string
  allowed: number
  /** Undefined for a node that lacks the property, and so takes no allocation. */
  valueOn(node: NodeIdentity): string | undefined
  /** The key of `ConstraintFiltered` for a node that it rules out. */
  reason(value: string | undefined, used: number): string
}

export function comparesAllocations({ Operand }: Constraint): boolean {
  return Operand === 'distinct_hosts' || Operand === 'distinct_property'
}

/** In the order in which Nomad applies them. */
export function distinctRules(job: Job): DistinctRule[] {
  const scopes = [{ Name: undefined, Constraints: job.Constraints }, ...job.TaskGroups]
  const written = (operand: string): { group?: string; constraint: Constraint }[] =>
    scopes.flatMap(({ Name: group, Constraints }) =>
      (Constraints ?? []).filter(({ Operand }) => Operand === operand).map((constraint) => ({ group, constraint })),
    )
  const hosts = written('distinct_hosts').filter(({ constraint }) => constraint.RTarget !== 'false')
  return [
    ...(runsOnEveryNode(job) ? [] : hosts).map(({ group }) => distinctHosts(group)),
    ...written('distinct_property').map(({ group, constraint }) => distinctProperty(group, constraint)),
  ]
}

function distinctHosts(group: string | undefined): DistinctRule {
  return { group, allowed: 1, valueOn: ({ id }) => id, reason: () => 'distinct_hosts' }
}

function distinctProperty(group: string | undefined, { LTarget, RTarget }: Constraint): DistinctRule {
  return {
    group,
    allowed: Number(RTarget || 1),
    valueOn: (node) => resolveTarget(LTarget, nodeFacts(node)),
    reason: (value, used) =>
      value === undefined
        ? `missing property ${goQuote(LTarget)}`
        : `distinct_property: ${LTarget}=${value} used by ${used} allocs`,
  }
}
