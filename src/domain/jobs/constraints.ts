// Which nodes suit a job, leaving its volumes aside.
import { Budget, CHARACTERS_PER_STEP, STEPS } from '../../lang/budget.ts'
import { memoised } from '../../lang/collections.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { compileRegexp, compileSteps, searchSteps } from '../../lang/regexp.ts'
import { meetsRequirement, type VersionScheme } from '../../lang/version.ts'
import { driversOf, nodeFacts, resolveTarget, type NodeFacts } from '../nodes/facts.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import { poolIncludes } from '../nodes/pool.ts'
import { constraintText } from './blocks/placement.ts'
import type { Constraint, Job, TaskGroup } from './job.ts'

/** A side is undefined when it names something that the node does not have. */
type Test = (right: string | undefined, budget: Budget) => (left: string | undefined) => boolean

const equal = whenBothSet((right) => (left) => left === right)
const unequal: Test = (right) => (left) => left !== right
const ordered = (holds: (order: number) => boolean): Test => whenBothSet((right) => (left) => holds(order(left, right)))
const required = (scheme: VersionScheme): Test =>
  whenBothSet((right, budget) => (left) => {
    budget.spend(right.length)
    return meetsRequirement(left, right, scheme)
  })
const contains = (howMany: 'all' | 'any'): Test =>
  whenBothSet((right) => {
    const wanted = members(right)
    return (left) => {
      const found = [...members(left)].filter((item) => wanted.has(item))
      return found.length >= (howMany === 'all' ? wanted.size : 1)
    }
  })
const matches = whenBothSet((right, budget) => {
  const pattern = compileRegexp(right, budget)
  return (left) => {
    budget.spend(searchSteps(pattern, left.length))
    return pattern.test(left)
  }
})

const TESTS = new Map<string, Test>([
  ['=', equal],
  ['==', equal],
  ['is', equal],
  ['!=', unequal],
  ['not', unequal],
  ['<', ordered((order) => order < 0)],
  ['<=', ordered((order) => order <= 0)],
  ['>', ordered((order) => order > 0)],
  ['>=', ordered((order) => order >= 0)],
  ['is_set', () => (left) => left !== undefined],
  ['is_not_set', () => (left) => left === undefined],
  ['regexp', matches],
  ['version', required('version')],
  ['semver', required('semver')],
  ['set_contains', contains('all')],
  ['set_contains_all', contains('all')],
  ['set_contains_any', contains('any')],
])

export function isNodeTest(operand: string): boolean {
  return TESTS.has(operand)
}

/** A node outside the job's datacenters or pool is not even counted as evaluated. */
export function inScopeOf(job: Job): (node: NodeIdentity) => boolean {
  const isListed = memoised((datacenter: string) => job.Datacenters.some((glob) => matchesGlob(glob, datacenter)))
  return ({ datacenter, traits }) => poolIncludes(job.NodePool, traits.pool) && isListed(datacenter)
}

/** Says whether a constraint holds on a node. Past its budget it throws a `LimitError`. */
export type Judge = (constraint: Constraint, node: NodeFacts) => boolean

/** For one request or plan. It reads each pattern or set once, and judges each value once, however many nodes have it. */
export function constraintJudge(budget = new Budget('checking the constraints')): Judge {
  const read = (text = ''): void => budget.spend(text.length / CHARACTERS_PER_STEP)
  const verdicts = memoised((test: Test) =>
    memoised((right: string | undefined) => {
      read(right)
      const holds = test(right, budget)
      return memoised((left: string | undefined) => {
        read(left)
        return holds(left)
      })
    }),
  )
  return ({ LTarget, Operand, RTarget }, node) => {
    budget.spend(STEPS.light)
    const test = TESTS.get(Operand)
    // The operands that are left compare allocations with each other, and say nothing about a node alone.
    if (!test) return true
    try {
      return verdicts(test)(resolveTarget(RTarget, node))(resolveTarget(LTarget, node))
    } catch (error) {
      if (budget.isSpent) throw error
      // The node's own value stood where a pattern or a version belongs, and is none.
      return false
    }
  }
}

/** Validation compiles each pattern, and a job may hold thousands. One that is wrong is left for it to report. */
export function requireReadablePatterns(constraints: readonly Constraint[]): void {
  const budget = new Budget('reading the constraints')
  for (const { Operand, RTarget } of constraints) if (Operand === 'regexp') budget.spend(compileSteps(RTarget))
}

/** Gives the first reason why a group cannot run on a node, as a key of `ConstraintFiltered`. */
export function unmetConstraints(
  job: Job,
  budget?: Budget,
): (group: TaskGroup, node: NodeIdentity) => string | undefined {
  const holds = constraintJudge(budget)
  const [factsOf, driversOn, textOf] = [memoised(nodeFacts), memoised(driversOf), memoised(constraintText)]
  const firstUnmet = (constraints: readonly Constraint[], node: NodeIdentity): string | undefined => {
    const unmet = constraints.find((constraint) => !holds(constraint, factsOf(node)))
    return unmet && textOf(unmet)
  }
  const ofJob = memoised((node: NodeIdentity) => firstUnmet(job.Constraints ?? [], node))
  const demandsOf = memoised((group: TaskGroup) => ({
    drivers: [...new Set(group.Tasks.map(({ Driver }) => Driver))],
    constraints: [group, ...group.Tasks].flatMap(({ Constraints }) => Constraints ?? []),
  }))
  return (group, node) => {
    const { drivers, constraints } = demandsOf(group)
    const hasDrivers = drivers.every((name) => driversOn(node.traits).includes(name))
    return ofJob(node) ?? (hasDrivers ? firstUnmet(constraints, node) : 'missing drivers')
  }
}

function whenBothSet(test: (right: string, budget: Budget) => (left: string) => boolean): Test {
  return (right, budget) => {
    const holds = right === undefined ? undefined : test(right, budget)
    return (left) => left !== undefined && holds !== undefined && holds(left)
  }
}

function members(set: string): Set<string> {
  return new Set(set.split(',').map((item) => item.trim()))
}

function order(left: string, right: string): number {
  const areNumbers = [left, right].every((text) => /^[+-]?\d+(\.\d+)?$/.test(text))
  return areNumbers ? Number(left) - Number(right) : compareBytes(left, right)
}
