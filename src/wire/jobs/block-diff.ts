// The differences between two values of a job's block, in the form that `nomad job plan` prints.
import { isDeepStrictEqual } from 'node:util'
import { compareBytes } from '../../lang/go-text.ts'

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

/** A block before and after; missing on the side where it does not exist. */
export type Pair<T = object> = [before: T | null | undefined, after: T | null | undefined]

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

export function fieldOf<T = object>([before, after]: Pair, name: string): Pair<T> {
  return [before, after].map((block) => (block as Record<string, unknown> | null | undefined)?.[name]) as Pair<T>
}

/** The block's plain fields, changed or not, and the entries of its `Meta` and `Env`. */
export function fieldDiffs(pair: Pair, without: readonly string[] = []): FieldDiff[] {
  const fieldsOf = (block: Pair[0]): [string, string][] =>
    Object.entries(block ?? {}).flatMap(([name, value]) => {
      if (without.includes(name)) return []
      return typeof value !== 'object' || name === 'Meta' || name === 'Env' ? leaves(value, name) : []
    })
  return compareFields(fieldsOf(pair[0]), fieldsOf(pair[1]))
}

/** Nothing if the block did not change. Otherwise all of its fields, and the blocks within it that changed. */
export function objectDiffs(Name: string, pair: Pair, without: readonly string[] = []): ObjectDiff[] {
  const fields = fieldDiffs(pair, without)
  const inner = Object.keys({ ...pair[0], ...pair[1] })
    .filter((name) => !without.includes(name) && name !== 'Meta' && name !== 'Env')
    .flatMap((name) => blockDiffs(name, fieldOf(pair, name)))
  if (!fields.some(isChange) && inner.length === 0) return []
  return [{ Fields: orNull(fields), Name, Objects: orNull(inner), Type: diffType(pair) }]
}

/** A field that holds one block, a list of blocks, or a list of texts. */
export function blockDiffs(name: string, pair: Pair<unknown>): ObjectDiff[] {
  const sample = pair[0] ?? pair[1]
  if (typeof sample !== 'object' || diffType(pair) === 'None') return []
  if (!Array.isArray(sample)) return objectDiffs(name, pair as Pair)
  const [before = [], after = []] = pair.map((items) => (Array.isArray(items) ? (items as unknown[]) : []))
  if ([...before, ...after].every((item) => typeof item !== 'object')) return setDiffs(name, before, after)
  const length = Math.max(before.length, after.length)
  return Array.from({ length }, (_, at) => objectDiffs(name, [before[at], after[at]] as Pair)).flat()
}

/** A driver's config has no fixed fields, so every value in it is named by its path: `args[0]`. */
export function configDiffs(pair: Pair): ObjectDiff[] {
  if (diffType(pair) === 'None') return []
  const [before = [], after = []] = pair.map((config) =>
    Object.entries(config ?? {}).flatMap(([name, value]) => leaves(value, name)),
  )
  return [{ Fields: orNull(compareFields(before, after)), Name: 'Config', Objects: null, Type: diffType(pair) }]
}

function setDiffs(Name: string, before: unknown[], after: unknown[]): ObjectDiff[] {
  const [old, current] = [new Set(before.map(String)), new Set(after.map(String))]
  const added = [...current].filter((item) => !old.has(item)).map((item) => fieldDiff(Name, '', item))
  const others = [...old].map((item) => fieldDiff(Name, item, current.has(item) ? item : ''))
  const isShrunk = others.some(isChange)
  if (added.length === 0 && !isShrunk) return []
  const Type = !isShrunk ? 'Added' : added.length > 0 ? 'Edited' : 'Deleted'
  return [{ Fields: [...added, ...others], Name, Objects: null, Type }]
}

function leaves(value: unknown, path: string): [string, string][] {
  if (value === null || value === undefined) return []
  if (typeof value !== 'object') return [[path, String(value)]]
  return Object.entries(value).flatMap(([key, item]) => leaves(item, `${path}[${key}]`))
}

function compareFields(before: [string, string][], after: [string, string][]): FieldDiff[] {
  const [old, current] = [new Map(before), new Map(after)]
  const names = [...new Set([...old.keys(), ...current.keys()])].sort(compareBytes)
  return names.map((name) => fieldDiff(name, old.get(name) ?? '', current.get(name) ?? ''))
}

function fieldDiff(Name: string, Old: string, New: string): FieldDiff {
  return { Annotations: null, Name, New, Old, Type: diffType([Old, New]) }
}
