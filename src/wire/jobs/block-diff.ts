// The differences between two values of a job's block, in the form that `nomad job plan` prints.
// diff-layout.ts says, in these words, what Nomad shows of each block.
import { isDeepStrictEqual } from 'node:util'
import { CHARACTERS_PER_STEP, STEPS, type Budget } from '../../lang/budget.ts'
import { groupBy } from '../../lang/collections.ts'
import { compareBytes, goFloat } from '../../lang/go-text.ts'

export type DiffType = 'Added' | 'Deleted' | 'Edited' | 'None'

export interface FieldDiff {
  Annotations: string[] | null
  Name: string
  New: string
  Old: string
  Type: DiffType
}

export interface ObjectDiff {
  Fields: FieldDiff[] | null
  Name: string
  Objects: ObjectDiff[] | null
  Type: DiffType
}

type Block = Record<string, unknown>

/** A block before and after; missing on the side where it does not exist. */
export type Pair<T = object> = [before: T | null | undefined, after: T | null | undefined]

/** Gives the differences in one field of the block that holds it. */
export type Part = (owner: Pair, budget: Budget) => ObjectDiff[]

/** What is shown of a block: its plain fields, changed or not, and those of its parts that changed. */
export interface Layout {
  /** Plain fields that are left out. */
  without?: readonly string[]
  /** Maps whose entries count among its fields, as `Meta[key]`. */
  maps?: readonly string[]
  /** Rewrites the block, where Nomad shows it otherwise than the API has it. */
  view?(block: Block): Block
  onlyChanges?: boolean
  /** The block counts as edited even if all that changed is left out. */
  tellsHiddenChanges?: boolean
  parts?: readonly Part[]
}

/** Tells which of a list's blocks before is which after. */
export type Matching = (before: Block[], after: Block[], budget: Budget) => Pair<Block>[]

const TYPES_IN_ORDER: DiffType[] = ['Edited', 'Added', 'Deleted', 'None']
const LONGEST_ORDERED_LIST = 12

export function diffType([before, after]: Pair<unknown>): DiffType {
  if (isDeepStrictEqual(before ?? '', after ?? '')) return 'None'
  if (!before) return 'Added'
  return after ? 'Edited' : 'Deleted'
}

export function orNull<T>(items: T[]): T[] | null {
  return items.length > 0 ? items : null
}

export function isChange({ Type }: { Type: DiffType }): boolean {
  return Type !== 'None'
}

function both<From, To>([before, after]: Pair<From>, change: (side: NonNullable<From>) => To): Pair<To> {
  return [before ? change(before) : undefined, after ? change(after) : undefined]
}

function fieldOf<T = object>(pair: Pair, name: string): Pair<T> {
  return both(pair, (block) => (block as Block)[name] as T)
}

export function fieldDiffs(pair: Pair, { without = [], maps = [], onlyChanges }: Layout, budget: Budget): FieldDiff[] {
  const [before, after] = both(pair, (block) => {
    const shown = Object.entries(block).filter(
      ([name, value]) => maps.includes(name) || (typeof value !== 'object' && !without.includes(name)),
    )
    return leavesOf(shown, budget)
  })
  const fields = compareFields(before, after)
  return onlyChanges ? fields.filter(isChange) : fields
}

export function partDiffs(pair: Pair, { parts = [] }: Layout, budget: Budget): ObjectDiff[] {
  return parts.flatMap((part) => part(pair, budget))
}

function objectDiffs(Name: string, given: Pair, layout: Layout, budget: Budget): ObjectDiff[] {
  const pair = both(given, (block) => layout.view?.(block as Block) ?? block)
  const Type = diffType(pair)
  if (Type === 'None') return []
  const [fields, inner] = [fieldDiffs(pair, layout, budget), partDiffs(pair, layout, budget)]
  if (Type === 'Edited' && !layout.tellsHiddenChanges && ![...fields, ...inner].some(isChange)) return []
  return [{ Fields: orNull(fields), Name, Objects: orNull(inner), Type }]
}

/** A field that holds one block. */
export function block(field: string, layout: Layout = {}, name = field): Part {
  return (owner, budget) => objectDiffs(name, fieldOf(owner, field), layout, budget)
}

/** A field that holds a list or a map of blocks. */
export function blocks(field: string, name: string, match: Matching, layout: Layout = {}): Part {
  return (owner, budget) => {
    const [before, after] = both(fieldOf<Block>(owner, field), (all) => Object.values(all).filter(Boolean) as Block[])
    const pairs = match(before ?? [], after ?? [], budget)
    return inNomadsOrder(pairs.flatMap((pair) => objectDiffs(name, pair, layout, budget)))
  }
}

/** A field that holds a list of texts, whose order and repetitions do not count. */
export function texts(field: string, { evenUnchanged = false } = {}): Part {
  return (owner, budget) => {
    const [before, after] = both(fieldOf<unknown>(owner, field), (items) => new Set([items].flat().map(String)))
    const [old, current] = [before ?? new Set<string>(), after ?? new Set<string>()]
    budget.spend((old.size + current.size) * STEPS.light)
    const added = [...current]
      .filter((item) => !old.has(item))
      .sort(compareBytes)
      .map((item) => fieldDiff(field, '', item))
    const others = [...old].sort(compareBytes).map((item) => fieldDiff(field, item, current.has(item) ? item : ''))
    const [grew, shrank] = [added.length > 0, others.some(isChange)]
    if (!grew && !shrank && !(evenUnchanged && old.size > 0)) return []
    const Type = grew && shrank ? 'Edited' : grew ? 'Added' : shrank ? 'Deleted' : 'None'
    return [{ Fields: [...added, ...others], Name: field, Objects: null, Type }]
  }
}

/** A field whose keys are the user's own, as a driver's config. Every value in it is named by its path: `args[0]`. */
export function freeForm(field: string, { name = field, onlyChanges = false } = {}): Part {
  return (owner, budget) => {
    const pair = both(fieldOf(owner, field), (map) => (Object.keys(map).length > 0 ? map : undefined))
    const Type = diffType(pair)
    if (Type === 'None') return []
    const [before, after] = both(pair, (map) => leavesOf(Object.entries(map), budget, goFloat))
    const fields = compareFields(before, after).filter((each) => !onlyChanges || isChange(each))
    return [{ Fields: orNull(fields), Name: name, Objects: null, Type }]
  }
}

export const byPosition: Matching = (before, after) =>
  Array.from({ length: Math.max(before.length, after.length) }, (_, at) => [before[at], after[at]])

export function byKey(keyOf: (block: Block) => unknown): Matching {
  return (before, after) => {
    const [old, current] = [groupBy(before, keyOf), groupBy(after, keyOf)]
    return [...new Set([...old.keys(), ...current.keys()])].map((key) => [
      old.get(key)?.at(-1),
      current.get(key)?.at(-1),
    ])
  }
}

/** Every value below the entries, by its path. A path repeats the keys above it, so this can be far more than the job. */
function leavesOf(
  entries: [string, unknown][],
  budget: Budget,
  spell: (value: number) => string = String,
): Map<string, string> {
  const leaves = new Map<string, string>()
  function add(path: string, value: unknown): void {
    if (value === null || value === undefined) return
    const text = typeof value === 'object' ? '' : typeof value === 'number' ? spell(value) : String(value)
    budget.spend(STEPS.light + (path.length + text.length) / CHARACTERS_PER_STEP)
    if (typeof value !== 'object') leaves.set(path, text)
    else for (const [key, item] of Object.entries(value)) add(`${path}[${key}]`, item)
  }
  for (const [name, value] of entries) add(name, value)
  return leaves
}

function compareFields(...[old, current]: Pair<Map<string, string>>): FieldDiff[] {
  const names = [...new Set([...(old?.keys() ?? []), ...(current?.keys() ?? [])])].sort(compareBytes)
  return names.map((name) => fieldDiff(name, old?.get(name) ?? '', current?.get(name) ?? ''))
}

function fieldDiff(Name: string, Old: string, New: string): FieldDiff {
  return { Annotations: null, Name, New, Old, Type: diffType([Old, New]) }
}

/**
 * Nomad moves a block ahead of its neighbour if it has fewer parts, or as many and any field that is less. So two can
 * each belong before the other, and then they swap places. Its order of a long list is left to chance, and here that is
 * by type alone.
 */
function inNomadsOrder(diffs: ObjectDiff[]): ObjectDiff[] {
  if (diffs.length > LONGEST_ORDERED_LIST) return diffs.sort((a, b) => rankOf(a) - rankOf(b))
  const ordered: ObjectDiff[] = []
  for (const diff of diffs) ordered.splice(ordered.findLastIndex((other) => !goesBefore(diff, other)) + 1, 0, diff)
  return ordered
}

function rankOf({ Type }: { Type: DiffType }): number {
  return TYPES_IN_ORDER.indexOf(Type)
}

function goesBefore(a: ObjectDiff, b: ObjectDiff): boolean {
  if (a.Name !== b.Name || a.Type !== b.Type) return (compareBytes(a.Name, b.Name) || rankOf(a) - rankOf(b)) < 0
  const isLess = (x: FieldDiff, y: FieldDiff): boolean =>
    (compareBytes(x.Name, y.Name) || compareBytes(x.Old, y.Old) || compareBytes(x.New, y.New)) < 0
  const lengthOf = (list: unknown[] | null): number => list?.length ?? 0
  const byLength = lengthOf(a.Fields) - lengthOf(b.Fields) || lengthOf(a.Objects) - lengthOf(b.Objects)
  if (byLength !== 0) return byLength < 0
  if (hasLess(a.Fields, b.Fields, isLess)) return true
  // To compare what is inside them Nomad sorts that too, and so `Check` then comes before `Tags`.
  for (const diff of [a, b]) diff.Objects &&= inNomadsOrder(diff.Objects)
  return hasLess(a.Objects, b.Objects, goesBefore)
}

/** Whether any item of the first list is less than its counterpart in the second, which is as long. */
function hasLess<T>(first: T[] | null, second: T[] | null, isLess: (a: T, b: T) => boolean): boolean {
  return first?.some((item, at) => isLess(item, second?.[at] ?? item)) ?? false
}
