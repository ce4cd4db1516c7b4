// From HCL items to rules, as they were written. Whether they make sense is for parse-rules.ts to say.
import { compareBytes } from '../../lang/go-text.ts'
import { HclError, select, type HclItem, type HclValue } from '../../lang/hcl/ast.ts'
import { parseHcl } from '../../lang/hcl/parse.ts'
import type { DetailedRule, LabelledRule, NamespaceRule, Rules, VariablePath } from './rules.ts'

const LABELLED_BLOCKS = ['namespace', 'host_volume', 'node_pool']
const SINGLE_BLOCKS = ['agent', 'node', 'operator', 'sentinel', 'quota', 'plugin']
export const BLOCKS = [...LABELLED_BLOCKS, ...SINGLE_BLOCKS]

export function readRules(text: string): Rules {
  const items = parseHcl(text)
  return {
    Agent: single(items, 'agent', readLevel),
    ExtraKeysHCL: extraKeys(items),
    HostVolumes: labelled(items, 'host_volume', readLabelled),
    Namespaces: labelled(items, 'namespace', readNamespace),
    Node: single(items, 'node', readLevel),
    NodePools: labelled(items, 'node_pool', readLabelled),
    Operator: single(items, 'operator', readDetailed),
    Plugin: single(items, 'plugin', readLevel),
    Quota: single(items, 'quota', readLevel),
    Raw: text,
    Sentinel: single(items, 'sentinel', readDetailed),
  }
}

function readNamespace(Name: string, body: HclItem[]): NamespaceRule {
  const Variables = single(body, 'variables', (inner) => ({ Paths: labelled(inner, 'path', readPath) }))
  return { ...readLabelled(Name, body), Variables }
}

function readLabelled(Name: string, body: HclItem[]): LabelledRule {
  return { Capabilities: readCapabilities(body), Name, ...readLevel(body) }
}

function readPath(PathSpec: string, body: HclItem[]): VariablePath {
  return { Capabilities: readCapabilities(body), PathSpec }
}

function readDetailed(body: HclItem[]): DetailedRule {
  return { Capabilities: readCapabilities(body), ...readLevel(body) }
}

/** When `policy` is set twice, the last one counts. */
function readLevel(body: HclItem[]): { Policy: string } {
  const levels = select(body, 'policy').map(({ value }) => textOf(value, 'policy must be a string'))
  return { Policy: levels.at(-1) ?? '' }
}

/** When `capabilities` is set twice, the lists add up. */
function readCapabilities(body: HclItem[]): string[] | null {
  const problem = 'capabilities must be a list of strings'
  const lists = select(body, 'capabilities').map(({ keys, value }) => {
    if (value.kind === 'list') return value.values.map((entry) => textOf(entry, problem))
    if (value.kind === 'object' && value.items.length === 0 && keys.length === 0) return []
    throw new HclError(value.at, problem)
  })
  return lists.length > 0 ? lists.flat() : null
}

function textOf(value: HclValue, problem: string): string {
  if (value.kind === 'list' || value.kind === 'object') throw new HclError(value.at, problem)
  return value.text
}

function bodyOf(value: HclValue, name: string): HclItem[] {
  if (value.kind !== 'object') throw new HclError(value.at, `${name} must be a block`)
  return value.items
}

/** A block that takes no label. Repeats of it merge, and a label reads as the name of a block inside it. */
function single<T>(items: HclItem[], name: string, read: (body: HclItem[]) => T): T | null {
  const blocks = select(items, name)
  if (blocks.length === 0) return null
  return read(blocks.flatMap((block) => (block.keys.length > 0 ? [block] : bodyOf(block.value, name))))
}

/**
 * Blocks that take a label. Nomad pairs labels and bodies by position, and takes each item of a block without a label
 * for a body of its own. Such a policy is always refused, but the refusal quotes the rule that results.
 */
function labelled<T>(items: HclItem[], name: string, read: (label: string, body: HclItem[]) => T): T[] | null {
  const blocks = select(items, name)
  const withLabel = blocks.filter(({ keys }) => keys.length > 0)
  const withoutLabel = blocks.filter(({ keys }) => keys.length === 0)
  const entries = [...withLabel, ...withoutLabel.flatMap(({ value }) => bodyOf(value, name))]
  const unpaired = blocks.length > entries.length ? withoutLabel[0] : undefined
  if (unpaired) throw new HclError(unpaired.at, `${name} needs a label, as in: ${name} "default" { … }`)

  const rules = entries.map((entry, position) => read(blocks[position]?.keys[0] ?? '', labelledBody(entry, name)))
  return rules.length > 0 ? rules : null
}

function labelledBody(entry: HclItem, name: string): HclItem[] {
  const { keys, value } = entry
  if (value.kind !== 'object' && value.kind !== 'list') return [entry]
  return keys.length === 2 ? [{ ...entry, keys: keys.slice(1) }] : bodyOf(value, name)
}

/** Unknown names, surplus labels, and repeats of a block that may stand only once. */
function extraKeys(items: HclItem[]): string[] | null {
  const unseen = new Set(SINGLE_BLOCKS)
  const extra = items.flatMap(({ keys }) => {
    const name = keys[0]?.toLowerCase() ?? ''
    if (LABELLED_BLOCKS.includes(name)) return keys.slice(2)
    return unseen.delete(name) ? keys.slice(1) : keys
  })
  return extra.length > 0 ? extra.sort(compareBytes) : null
}
