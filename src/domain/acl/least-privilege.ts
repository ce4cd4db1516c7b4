// From the rights that requests needed to a policy that grants them all and has no line to spare.
import { groupBy } from '../../lang/collections.ts'
import { compareBytes } from '../../lang/go-text.ts'
import type { Level } from './grants.ts'
import { DEFAULT_NAMESPACE } from './records.ts'
import { ALL_NAMESPACES, narrowest, type CapabilityRight, type Clause, type LevelRight, type Right } from './rights.ts'

const WEAKEST_FIRST: Level[] = ['list', 'read', 'write']

export function leastPrivilege(rights: readonly Right[]): Clause[] {
  const inBlock = (block: CapabilityRight['block']): CapabilityRight[] =>
    rights.filter((right): right is CapabilityRight => right.block === block)
  const levels = rights.filter((right) => 'level' in right)
  return [
    ...labelledClauses(placed(inBlock('namespace'))),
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

function labelledClauses(rights: CapabilityRight[]): Clause[] {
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
