// The nodes that are inferred. A node takes on more requirements for as long as some values meet them all.
import type { NodeSpec } from '../../domain/nodes/spec.ts'
import { groupBy } from '../../lang/collections.ts'
import {
  CLASS,
  DATACENTER,
  HOSTNAME,
  ID,
  NAME,
  POOL,
  UNIQUE,
  usualValue,
  valueFor,
  type Value,
  type Requirement,
} from './requirements.ts'

export interface InferredNode {
  /** By target. */
  variables: Map<string, { requirements: [Requirement, ...Requirement[]]; value: Value }>
  staticVolumes: Set<string>
}

/** The requirements of one target that were not met together. */
export interface Conflict {
  requirements: [Requirement, ...Requirement[]]
  /** Whether no node anywhere could meet them. */
  isCertain: boolean
}

/** Every plan looks at every node. What does not fit on so many is taken to be met. */
const MOST_NODES = 100
const MOST_VARIABLES = 200
/** A repository does not say how large its nodes are. */
const UNLIMITED = { cpu: 2 ** 32, memory: 2 ** 32, disk: 2 ** 32 }

export function conflictAmong(requirements: readonly Requirement[]): Conflict | undefined {
  for (const [target, same] of groupBy(requirements, (requirement) => requirement.target)) {
    if (!valueFor(same, usualValue(target)))
      return { requirements: same, isCertain: same.some(({ isExact }) => isExact) }
  }
  return undefined
}

export class NodeSet {
  readonly nodes: InferredNode[] = []
  /** The node that has each value of a unique variable. */
  readonly #owners = new Map<string, InferredNode>()

  /** For requirements that do not conflict among themselves. They still can with a node that has the name which they ask for. */
  place(requirements: readonly Requirement[]): InferredNode | Conflict {
    const byTarget = [...groupBy(requirements, ({ target }) => target)]
    const fresh: InferredNode = { variables: new Map(), staticVolumes: new Set() }
    let unmet: Conflict['requirements'] | undefined
    for (const node of this.nodes.length < MOST_NODES ? [...this.nodes, fresh] : this.nodes) {
      const changes: InferredNode['variables'] = new Map()
      unmet = byTarget.find(([target, added]) => {
        const before = node.variables.get(target)
        if (!before && node !== fresh && node.variables.size >= MOST_VARIABLES) return true
        const all = [
          ...new Map(
            [...(before?.requirements ?? []), ...added].map((requirement) => [requirement.text, requirement]),
          ).values(),
        ] as Conflict['requirements']
        const isFree = (value: Value): boolean => (this.#owners.get(`${target} ${value}`) ?? node) === node
        const found = valueFor(all, before ? before.value : usualValue(target), isFree)
        if (found) changes.set(target, { requirements: all, ...found })
        return !found
      })?.[1]
      if (unmet) continue
      for (const [target, variable] of changes) {
        node.variables.set(target, variable)
        if (UNIQUE.includes(target) && variable.value) this.#owners.set(`${target} ${variable.value}`, node)
      }
      if (node === fresh) this.nodes.push(fresh)
      return node
    }
    return { requirements: unmet as Conflict['requirements'], isCertain: false }
  }
}

/** The variables that differ from a plain node's. */
export function chosenValues({ variables }: InferredNode): Map<string, Value> {
  const chosen = [...variables].filter(([target, { value }]) => target.startsWith('${') && value !== usualValue(target))
  return new Map(chosen.map(([target, { value }]) => [target, value]))
}

/** For a node whose name nobody has asked for, though some may have ruled names out. Its hostname is the same. */
export function nameFor({ variables }: InferredNode, isFree: (name: string) => boolean): string {
  const requirements = [NAME, HOSTNAME].flatMap((target) =>
    variables.get(target)?.value ? [] : (variables.get(target)?.requirements ?? []),
  )
  for (let number = 1; ; number++) {
    const name = number > 2 * MOST_NODES ? String(number) : `node-${number}`
    if (isFree(name) && (number > 2 * MOST_NODES || requirements.every(({ holds }) => holds(name)))) return name
  }
}

export function specOf(node: InferredNode, drivers: Iterable<string>): NodeSpec & { name?: string } {
  const values = chosenValues(node)
  const under = (prefix: string): [string, Value][] =>
    [...values].flatMap(([target, value]) =>
      target.startsWith(prefix) ? [[target.slice(prefix.length, -1), value]] : [],
    )
  return {
    name: values.get(NAME),
    id: values.get(ID),
    datacenter: values.get(DATACENTER),
    pool: values.get(POOL),
    class: values.get(CLASS),
    meta: Object.fromEntries(under('${meta.').flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]))),
    attributes: Object.fromEntries([
      ...[...drivers].map((driver) => [`driver.${driver}`, '1'] as const),
      ...under('${attr.').map(([key, value]) => [key, value ?? null] as const),
    ]),
    resources: UNLIMITED,
    hostVolumes: Object.fromEntries([...node.staticVolumes].map((name) => [name, {}])),
  }
}
