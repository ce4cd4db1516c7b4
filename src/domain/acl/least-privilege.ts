// From the rights that requests needed to a policy that grants them all and has no line to spare.
import { groupBy } from '../../lang/collections.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { compareBytes } from '../../lang/go-text.ts'
import { variableLabel, type Level } from './grants.ts'
import { DEFAULT_NAMESPACE } from './records.ts'
import {
  ALL_NAMESPACES,
  narrowest,
  type CapabilityRight,
  type Clause,
  type LabelledClause,
  type LevelRight,
  type Right,
} from './rights.ts'
import { rulePathFor, type VariableRight, type VariableRule } from './variables.ts'

const WEAKEST_FIRST: Level[] = ['list', 'read', 'write']

export function leastPrivilege(rights: readonly Right[]): Clause[] {
  const inBlock = (block: CapabilityRight['block']): CapabilityRight[] =>
    rights.filter((right): right is CapabilityRight => right.block === block)
  const levels = rights.filter((right) => 'level' in right)
  return [
    ...withVariables(
      labelledClauses(placed(inBlock('namespace'))),
      rights.filter((right) => right.block === 'variables'),
    ),
    ...labelledClauses(inBlock('host_volume')),
    ...labelledClauses(inBlock('node_pool')),
    ...strongest(levels),
  ]
}

/** A right that may be held anywhere costs no line if another request needs it somewhere. */
function placed(rights: CapabilityRight[]): CapabilityRight[] {
  const fixed = rights.filter(({ anywhere }) => !anywhere)
  const unmet = rights.filter((right) => right.anywhere && !covers(fixed.map(narrowest), [right]))
  return [...fixed, ...unmet.map((right) => ({ ...right, label: DEFAULT_NAMESPACE }))]
}

function labelledClauses(rights: CapabilityRight[]): LabelledClause[] {
  const byLabel = groupBy(rights, ({ label }) => label)
  const everywhere = byLabel.get(ALL_NAMESPACES) ?? []
  const grantedEverywhere = fewestCapabilities(everywhere)

  return [...byLabel]
    .sort(([a], [b]) => compareBytes(a, b))
    .flatMap(([label, own]) => {
      const { block } = own[0]
      if (label === ALL_NAMESPACES) return { block, label, capabilities: grantedEverywhere }
      if (covers(grantedEverywhere, own)) return []
      // A namespace that has a block of its own gets nothing from "*", so the block must repeat what that grants.
      return { block, label, capabilities: fewestCapabilities([...own, ...everywhere]) }
    })
}

/** A block that is there only for its variables displaces "*" too, and so repeats it. */
function withVariables(namespaces: LabelledClause[], rights: VariableRight[]): LabelledClause[] {
  const byLabel = new Map(namespaces.map((clause) => [clause.label, clause]))
  const everywhere = byLabel.get(ALL_NAMESPACES)?.capabilities ?? []
  for (const [label, variables] of groupBy(variableRules(rights), ({ namespace }) => namespace)) {
    const { capabilities = everywhere } = byLabel.get(label) ?? {}
    byLabel.set(label, { block: 'namespace', label, capabilities, variables })
  }
  return [...byLabel.values()].sort((a, b) => compareBytes(a.label, b.label))
}

/** Only the closest rule counts for a variable, so each repeats what a wider one grants. `read` includes `list`. */
function variableRules(rights: VariableRight[]): (VariableRule & { namespace: string })[] {
  const named = new Set(rights.filter(({ byAnyRule }) => !byAnyRule).map(({ namespace }) => namespace))
  const searched = new Set(rights.filter(({ byAnyRule }) => byAnyRule).map(({ namespace }) => namespace))
  const needed = rights
    .filter(({ byAnyRule, namespace }) => !byAnyRule || !named.has(namespace))
    .map((right) => ({ ...right, path: rulePathFor(right.path) }))
    .map((right) => ({ ...right, label: variableLabel(right.namespace, right.path) }))
  const globs = needed.filter(({ label }) => label.includes('*'))

  return [...groupBy(needed, ({ label }) => label)]
    .sort(([a], [b]) => compareBytes(a, b))
    .flatMap(([label, own]) => {
      const wider = globs.filter((glob) => glob.label !== label && matchesGlob(glob.label, label))
      const capabilities = new Set([...own, ...wider].map(({ capability }) => capability))
      const isCovered = wider.length > 0 && capabilities.size === 1 && capabilities.has('list')
      // A search needs some rule under the namespace's own name.
      if (isCovered && !searched.has(own[0].namespace)) return []
      if (capabilities.has('read')) capabilities.delete('list')
      return { namespace: own[0].namespace, path: own[0].path, capabilities: [...capabilities].sort() }
    })
}

function covers(capabilities: string[], rights: CapabilityRight[]): boolean {
  return rights.every(({ anyOf }) => capabilities.some((held) => anyOf.length === 0 || anyOf.includes(held)))
}

/** Starts from the narrowest capability for each right, so that nothing broad is granted just to save a line. */
function fewestCapabilities(rights: CapabilityRight[]): string[] {
  let kept = [...new Set(rights.map(narrowest))].sort()
  for (const capability of kept) {
    const others = kept.filter((other) => other !== capability)
    if (covers(others, rights)) kept = others
  }
  return kept
}

function strongest(rights: LevelRight[]): LevelRight[] {
  const weakestFirst = rights.toSorted((a, b) => WEAKEST_FIRST.indexOf(a.level) - WEAKEST_FIRST.indexOf(b.level))
  const lastOfEachBlock = new Map(weakestFirst.map((right) => [right.block, right]))
  return [...lastOfEachBlock.values()].sort((a, b) => compareBytes(a.block, b.block))
}
