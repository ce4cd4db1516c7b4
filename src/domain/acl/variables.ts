// The `variables` rules of a namespace block. Nomad matches a rule's namespace and path as one glob, so a rule under
// `namespace "*"` can be closer than one under the namespace's own name.
import { decidingLabel, variableLabel, type ByLabel } from './grants.ts'

export interface VariableRight {
  block: 'variables'
  namespace: string
  /** For a list, a glob. */
  path: string
  capability: 'read' | 'write' | 'list' | 'destroy'
  /** For a search, which asks for no capability: any rule for the namespace will do. */
  byAnyRule?: boolean
}

export interface VariableRule {
  path: string
  capabilities: readonly string[]
}

/** Unlike in other blocks, `deny` takes nothing away that another rule with the same label grants. */
export function allowsOnVariable(rules: ByLabel, right: VariableRight): boolean {
  const { namespace, path, capability, byAnyRule } = right
  if (byAnyRule) return [...rules.keys()].some((label) => namespace === '*' || label.startsWith(namespace))
  return rules.get(decidingLabel(rules, variableLabel(namespace, path)) ?? '')?.has(capability) ?? false
}

/** A rule's path that covers this one. A rule's cannot start with a slash, and HCL would read some signs its own way. */
export function rulePathFor(path: string): string {
  return path.replace(/^\/|[^\w~/*.-]+/g, '*')
}
