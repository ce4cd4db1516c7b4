// What jobs and host volumes ask of a node, and a value for each of its variables that meets all of it.
import { constraintText } from '../../domain/jobs/blocks/placement.ts'
import { constraintJudge, isNodeTest } from '../../domain/jobs/constraints.ts'
import type { Constraint, Job, TaskGroup } from '../../domain/jobs/job.ts'
import { NODE_VARIABLES, nodeFacts, resolveTarget } from '../../domain/nodes/facts.ts'
import { DEFAULT_DATACENTER, type NodeIdentity } from '../../domain/nodes/node.ts'
import { ALL_POOLS, DEFAULT_POOL } from '../../domain/nodes/pool.ts'
import { memoised } from '../../lang/collections.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { isUuid } from '../../runtime/ids.ts'

/** Undefined is a variable that the node lacks. */
export type Value = string | undefined

export interface Requirement {
  /** A variable of the node, such as `${node.class}`. */
  target: string
  /** As a user would know it. Requirements with the same text are the same. */
  text: string
  holds(value: Value): boolean
  /** Values that are worth a try. */
  candidates: Value[]
  /** Whether no other value can meet it. */
  isExact: boolean
}

export const DATACENTER = '${node.datacenter}'
export const POOL = '${node.pool}'
export const CLASS = '${node.class}'
export const NAME = '${node.unique.name}'
export const ID = '${node.unique.id}'
export const HOSTNAME = '${attr.unique.hostname}'
/** No two nodes have the same value for one of these. */
export const UNIQUE = [NAME, ID, HOSTNAME, '${attr.unique.network.ip-address}']

const traits = { class: '', pool: DEFAULT_POOL, meta: {}, hostPlugins: {} }
const PLAIN_NODE = nodeFacts({ id: '', name: '', datacenter: DEFAULT_DATACENTER, traits } as NodeIdentity)
const LACKING = '${meta.}'

/** What a node has unless something else is wanted. An empty name or ID stands for one of its own. */
export function usualValue(target: string): Value {
  return UNIQUE.includes(target) ? '' : resolveTarget(target, PLAIN_NODE)
}

/** Whether a cluster's owner decides it. The signals are those that exist. */
export function isSettable(target: string): boolean {
  return (
    NODE_VARIABLES.has(target.slice(2, -1)) ||
    (/^\$\{(attr|meta)\..+\}$/.test(target) && target !== '${attr.os.signals}')
  )
}

/** Those that compare allocations, or two variables, are not met by choosing one value. */
export function isRequirement({ Operand, RTarget }: Constraint): boolean {
  return isNodeTest(Operand) && !RTarget.startsWith('${')
}

export function requirementOf(constraint: Constraint): Requirement {
  const { LTarget: target, Operand, RTarget } = constraint
  const judge = constraintJudge()
  const isEquality = /^(==?|is)$/.test(Operand)
  return {
    target,
    text: constraintText(constraint).trim(),
    holds: memoised((value) => judge({ ...constraint, LTarget: value ?? LACKING }, PLAIN_NODE)),
    candidates: isEquality ? [RTarget] : candidatesFor(constraint),
    isExact: isEquality || !isSettable(target) || (Operand === 'is_not_set' && !target.startsWith('${node.')),
  }
}

function candidatesFor({ Operand, RTarget }: Constraint): Value[] {
  if (Operand === 'regexp') return RTarget.replace(/[$^()\\]|\.[*+]/g, '').split('|')
  if (Operand.startsWith('set_contains')) return [RTarget, ...RTarget.split(',').map((item) => item.trim())]
  if (!/version|semver|[<>]/.test(Operand)) return [undefined, 'true', 'other']
  const numbers = RTarget.match(/\d+(\.\d+)*/g) ?? []
  return numbers.flatMap((number) =>
    [0, 1, -1].map((step) => number.replace(/\d+$/, (last) => String(Number(last) + step))),
  )
}

export function poolRequirement(pool: string): Requirement[] {
  if (pool === ALL_POOLS) return []
  return [{ ...requirementOf({ LTarget: POOL, Operand: '=', RTarget: pool }), text: `node_pool = "${pool}"` }]
}

export function requirementsOf(job: Job, group: TaskGroup, ofConstraint = requirementOf): Requirement[] {
  const { Datacenters } = job
  const datacenters: Requirement = {
    target: DATACENTER,
    text: `datacenters = ${JSON.stringify(Datacenters)}`,
    holds: (value = '') => Datacenters.some((glob) => matchesGlob(glob, value)),
    candidates: Datacenters.map((glob) => glob.replaceAll('*', '1')),
    isExact: !Datacenters.some((glob) => glob.includes('*')),
  }
  const constraints = [job, group, ...group.Tasks].flatMap(({ Constraints }) => Constraints ?? [])
  return [datacenters, ...poolRequirement(job.NodePool), ...constraints.filter(isRequirement).map(ofConstraint)]
}

/** For requirements of one target. `preferred` is taken if it will do. */
export function valueFor(
  requirements: readonly [Requirement, ...Requirement[]],
  preferred: Value,
  isFree: (value: Value) => boolean = () => true,
): { value: Value } | undefined {
  const [{ target }] = requirements
  const canBe = (value: Value): boolean =>
    value === preferred || (target === ID ? isUuid(value ?? '') : value !== undefined || !target.startsWith('${node.'))
  const meets = (value: Value): boolean =>
    requirements.every(({ holds }) => holds(value)) && canBe(value) && isFree(value)
  if (meets(preferred)) return { value: preferred }
  if (!isSettable(target) && !target.startsWith('host volume')) return undefined
  const union = requirements.flatMap(({ text, candidates }) =>
    text.includes(' set_contains') ? (candidates[0] ?? []) : [],
  )
  const candidates = [
    ...requirements.flatMap((requirement) => requirement.candidates),
    ...(union.length > 1 ? [union.join()] : []),
  ]
  const position = candidates.findIndex(meets)
  return position < 0 ? undefined : { value: candidates[position] }
}
