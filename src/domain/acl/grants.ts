// What a set of policies allows, once merged.
import { matchesGlob } from '../../lang/glob.ts'
import { compareBytes } from '../../lang/go-text.ts'
import type { LabelledRule, NamespaceRule, Rules } from './rules.ts'

/** The blocks with a single level that some emulated route asks for. */
export type Area = 'agent' | 'node' | 'plugin'
export type Level = 'list' | 'read' | 'write'

/** Capabilities by label, the closest labels first. A label that is denied holds `deny` alone. */
export type ByLabel = ReadonlyMap<string, ReadonlySet<string>>

export interface Grants {
  namespaces: ByLabel
  hostVolumes: ByLabel
  nodePools: ByLabel
  /** By `variableLabel`. Here `deny` is only the lack of the others. */
  variables: ByLabel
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
  const strongest = (block: 'Agent' | 'Node' | 'Plugin'): string | undefined =>
    STRONGEST_FIRST.find((level) => policies.some((rules) => rules[block]?.Policy === level))
  const namespaces = policies.flatMap(({ Namespaces }) => Namespaces ?? [])
  return {
    namespaces: unite(namespaces),
    variables: unite(namespaces.flatMap(variableRulesOf), false),
    hostVolumes: unite(policies.flatMap(({ HostVolumes }) => HostVolumes ?? [])),
    nodePools: unite(policies.flatMap(({ NodePools }) => NodePools ?? [])),
    levels: { agent: strongest('Agent'), node: strongest('Node'), plugin: strongest('Plugin') },
  }
}

/** Neither a namespace nor a path can hold it. */
export const LABEL_SEPARATOR = '\0'

export function variableLabel(namespace: string, path: string): string {
  return namespace + LABEL_SEPARATOR + path
}

function variableRulesOf({ Name, Variables }: NamespaceRule): Omit<LabelledRule, 'Policy'>[] {
  return (Variables?.Paths ?? []).map(({ PathSpec, Capabilities }) => ({
    Name: variableLabel(Name, PathSpec),
    Capabilities,
  }))
}

function unite(rules: Omit<LabelledRule, 'Policy'>[], denyWins = true): ByLabel {
  const byLabel = new Map<string, Set<string>>()
  for (const { Name, Capabilities } of rules) {
    const united = new Set([...(byLabel.get(Name) ?? []), ...(Capabilities ?? [])])
    byLabel.set(Name, denyWins && united.has('deny') ? new Set(['deny']) : united)
  }
  return new Map([...byLabel].sort(([a], [b]) => closestFirst(a, b)))
}

/** The glob that spells out most of a name is closest. Of two that spell out as much, the later in byte order is. */
function closestFirst(a: string, b: string): number {
  const spelled = (label: string): number => label.replaceAll('*', '').length
  return spelled(b) - spelled(a) || compareBytes(b, a)
}

/** A list asks about each of its records, and a large policy is mostly plain names. */
const globsAmong = new WeakMap<ByLabel, string[]>()

/** The one label that decides for a name: the name itself, or else the closest glob. */
export function decidingLabel(byLabel: ByLabel, name: string): string | undefined {
  if (byLabel.has(name) && !name.includes('*')) return name
  const globs = globsAmong.get(byLabel) ?? [...byLabel.keys()].filter((label) => label.includes('*'))
  globsAmong.set(byLabel, globs)
  return globs.find((label) => matchesGlob(label, name))
}

/** With none listed in `anyOf`, the question is whether there is any capability at all. */
function holds(capabilities: ReadonlySet<string> | undefined, anyOf: readonly string[]): boolean {
  if (!capabilities || capabilities.has('deny')) return false
  return anyOf.length > 0 ? anyOf.some((capability) => capabilities.has(capability)) : capabilities.size > 0
}

export function allowsIn(byLabel: ByLabel, name: string, anyOf: readonly string[]): boolean {
  const label = decidingLabel(byLabel, name)
  return label !== undefined && holds(byLabel.get(label), anyOf)
}

/** Whether any label grants one of the capabilities, even a label that matches nothing that exists. */
export function allowsSomewhere(byLabel: ByLabel, anyOf: readonly string[]): boolean {
  return [...byLabel.values()].some((capabilities) => holds(capabilities, anyOf))
}

export function allowsLevel(grants: Grants, area: Area, level: Level): boolean {
  return INCLUDED[area][grants.levels[area] ?? '']?.includes(level) ?? false
}
