// What a set of policies allows, once merged.
import { compareBytes } from '../../lang/go-text.ts'
import type { Capability } from './capabilities.ts'
import type { Rules } from './rules.ts'

/** The blocks with a single level that some emulated route asks for. */
export type Area = 'agent' | 'node' | 'plugin'
export type Level = 'list' | 'read' | 'write'

export interface Grants {
  /** Capabilities by label, the closest labels first. A label that is denied holds `deny` alone. */
  namespaces: ReadonlyMap<string, ReadonlySet<string>>
  levels: Record<Area, string | undefined>
}

const STRONGEST_FIRST = ['deny', 'write', 'read', 'list']

// On Nomad, plugin `write` includes nothing, and since it is the stronger level it displaces `read` and `list`.
const INCLUDED: Record<Area, Record<string, Level[]>> = {
  agent: { read: ['read'], write: ['read', 'write'] },
  node: { read: ['read'], write: ['read', 'write'] },
  plugin: { list: ['list'], read: ['list', 'read'] },
}

export function mergeRules(policies: readonly Rules[]): Grants {
  const byLabel = new Map<string, Set<string>>()
  for (const { Name, Capabilities } of policies.flatMap(({ Namespaces }) => Namespaces ?? [])) {
    const united = new Set([...(byLabel.get(Name) ?? []), ...(Capabilities ?? [])])
    byLabel.set(Name, united.has('deny') ? new Set(['deny']) : united)
  }
  const strongest = (block: 'Agent' | 'Node' | 'Plugin'): string | undefined =>
    STRONGEST_FIRST.find((level) => policies.some((rules) => rules[block]?.Policy === level))

  return {
    namespaces: new Map([...byLabel].sort(([a], [b]) => closestFirst(a, b))),
    levels: { agent: strongest('Agent'), node: strongest('Node'), plugin: strongest('Plugin') },
  }
}

/** The glob that spells out most of a name is closest. Of two that spell out as much, the later in byte order is. */
function closestFirst(a: string, b: string): number {
  const spelled = (label: string): number => label.replaceAll('*', '').length
  return spelled(b) - spelled(a) || compareBytes(b, a)
}

/** The one label that decides for a namespace: its own name, or else the closest glob. */
export function decidingLabel({ namespaces }: Grants, namespace: string): string | undefined {
  if (namespaces.has(namespace) && !namespace.includes('*')) return namespace
  for (const label of namespaces.keys()) if (matchesGlob(label, namespace)) return label
  return undefined
}

function matchesGlob(glob: string, name: string): boolean {
  const [start = '', ...middle] = glob.split('*')
  const end = middle.pop()
  if (end === undefined || !name.startsWith(start)) return false
  let position = start.length
  for (const part of middle) {
    const found = name.indexOf(part, position)
    if (found < 0) return false
    position = found + part.length
  }
  return name.slice(position).endsWith(end)
}

/** Without a capability, the question is whether `capabilities` holds any at all. */
function holds(capabilities: ReadonlySet<string> | undefined, capability: Capability | undefined): boolean {
  if (!capabilities || capabilities.has('deny')) return false
  return capability ? capabilities.has(capability) : capabilities.size > 0
}

export function allowsIn(grants: Grants, namespace: string, capability?: Capability): boolean {
  const label = decidingLabel(grants, namespace)
  return label !== undefined && holds(grants.namespaces.get(label), capability)
}

/** Whether any label grants the capability, even one that matches no namespace that exists. */
export function allowsSomewhere(grants: Grants, capability?: Capability): boolean {
  return [...grants.namespaces.values()].some((capabilities) => holds(capabilities, capability))
}

export function allowsLevel(grants: Grants, area: Area, level: Level): boolean {
  return INCLUDED[area][grants.levels[area] ?? '']?.includes(level) ?? false
}
