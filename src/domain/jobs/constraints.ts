// Which nodes suit a job, leaving its volumes aside.
import { matchesGlob } from '../../lang/glob.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { compileRegexp } from '../../lang/regexp.ts'
import { meetsRequirement } from '../../lang/version.ts'
import { resolveTarget, type NodeFacts } from '../nodes/facts.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { poolIncludes } from '../nodes/pool.ts'
import { constraintText } from './blocks/placement.ts'
import type { Constraint, Job, TaskGroup } from './job.ts'

/** A side is undefined when it names something that the node does not have. */
type Test = (left: string | undefined, right: string | undefined) => boolean

const equal = whenBothSet((left, right) => left === right)
const unequal: Test = (left, right) => left !== right
const containsAll = whenBothSet((left, right) => members(right).every((item) => members(left).includes(item)))

const TESTS = new Map<string, Test>([
  ['=', equal],
  ['==', equal],
  ['is', equal],
  ['!=', unequal],
  ['not', unequal],
  ['<', whenBothSet((left, right) => order(left, right) < 0)],
  ['<=', whenBothSet((left, right) => order(left, right) <= 0)],
  ['>', whenBothSet((left, right) => order(left, right) > 0)],
  ['>=', whenBothSet((left, right) => order(left, right) >= 0)],
  ['is_set', (left) => left !== undefined],
  ['is_not_set', (left) => left === undefined],
  ['regexp', whenBothSet((left, right) => compileRegexp(right).test(left))],
  ['version', whenBothSet((left, right) => meetsRequirement(left, right, 'version'))],
  ['semver', whenBothSet((left, right) => meetsRequirement(left, right, 'semver'))],
  ['set_contains', containsAll],
  ['set_contains_all', containsAll],
  ['set_contains_any', whenBothSet((left, right) => members(right).some((item) => members(left).includes(item)))],
])

export function isNodeTest(operand: string): boolean {
  return TESTS.has(operand)
}

/** A node outside the job's datacenters or pool is not even counted as evaluated. */
export function isInScope(job: Job, { datacenter, traits }: NodeIdentity): boolean {
  return poolIncludes(job.NodePool, traits.pool) && job.Datacenters.some((glob) => matchesGlob(glob, datacenter))
}

/** The first reason why the group cannot run on the node, as a key of `ConstraintFiltered`. */
export function unmetConstraint(job: Job, group: TaskGroup, node: NodeFacts): string | undefined {
  const firstUnmet = ({ Constraints }: Pick<Job, 'Constraints'>): Constraint | undefined =>
    Constraints?.find((constraint) => !holds(constraint, node))

  const ofJob = firstUnmet(job)
  if (ofJob) return constraintText(ofJob)
  if (group.Tasks.some(({ Driver }) => node.Attributes[`driver.${Driver}`] !== '1')) return 'missing drivers'
  const ofGroup = [group, ...group.Tasks].map(firstUnmet).find(Boolean)
  return ofGroup && constraintText(ofGroup)
}

export function holdsOn(node: NodeFacts): (constraint: Constraint) => boolean {
  return (constraint) => holds(constraint, node)
}

function holds({ LTarget, Operand, RTarget }: Constraint, node: NodeFacts): boolean {
  const test = TESTS.get(Operand)
  // The operands that are left compare allocations with each other, and say nothing about a node alone.
  if (!test) return true
  try {
    return test(resolveTarget(LTarget, node), resolveTarget(RTarget, node))
  } catch {
    // The node's own value stood where a pattern or a version belongs, and is none.
    return false
  }
}

function whenBothSet(test: (left: string, right: string) => boolean): Test {
  return (left, right) => left !== undefined && right !== undefined && test(left, right)
}

function members(set: string): string[] {
  return set.split(',').map((item) => item.trim())
}

function order(left: string, right: string): number {
  const areNumbers = [left, right].every((text) => /^[+-]?\d+(\.\d+)?$/.test(text))
  return areNumbers ? Number(left) - Number(right) : compareBytes(left, right)
}
