import { CHARACTERS_PER_STEP, LimitError } from '../budget.ts'
import { compareBytes } from '../go-text.ts'
import { LIMITS } from '../limits.ts'
import { compare, formatNumber, isWhole, numberOf, type HclNumber } from './numbers.ts'

/**
 * Values share their parts, so ten lines can make a list of a billion items in no time and no memory. Each collection
 * therefore knows its full size, in steps, and whatever walks through one pays that first.
 */
interface Measured {
  size: number
  depth: number
}

/** The items of a list or a set are of one type; a tuple's need not be. */
export interface Sequence extends Measured {
  kind: 'tuple' | 'list' | 'set'
  items: readonly Value[]
}

export interface Mapping extends Measured {
  kind: 'object' | 'map'
  entries: ReadonlyMap<string, Value>
}

export type Value = null | boolean | string | HclNumber | Sequence | Mapping

const STEPS_PER_ITEM = 2
const STEPS_PER_LONG_NUMBER = 300
const SHORT_NUMBER = 2n ** 64n

export function isNumber(value: Value): value is HclNumber {
  return typeof value === 'object' && value?.kind === 'number'
}

export function isSequence(value: Value): value is Sequence {
  return typeof value === 'object' && value !== null && 'items' in value
}

export function isMapping(value: Value): value is Mapping {
  return typeof value === 'object' && value !== null && 'entries' in value
}

export function sizeOfText(length: number): number {
  return 1 + length / CHARACTERS_PER_STEP
}

export function sizeOf(value: Value): number {
  if (typeof value === 'string') return sizeOfText(value.length)
  if (value === null || typeof value === 'boolean') return 1
  if (value.kind !== 'number') return value.size
  return isWhole(value) && value.numerator < SHORT_NUMBER && value.numerator > -SHORT_NUMBER ? 1 : STEPS_PER_LONG_NUMBER
}

function measure(parts: Iterable<Value>): Measured {
  const measured = { size: 1, depth: 1 }
  for (const part of parts) {
    measured.size += STEPS_PER_ITEM + sizeOf(part)
    if (isSequence(part) || isMapping(part)) measured.depth = Math.max(measured.depth, part.depth + 1)
  }
  if (measured.depth <= LIMITS.nesting) return measured
  throw new LimitError(`a value is nested deeper than the limit of ${LIMITS.nesting} levels`)
}

export function sequence(kind: Sequence['kind'], given: readonly Value[]): Sequence {
  const items = kind === 'set' ? sortedSet(given) : given
  const { size, depth } = measure(items)
  return { kind, items, size, depth }
}

/** The last of two equal keys wins. */
export function mapping(kind: Mapping['kind'], given: Iterable<readonly [string, Value]>): Mapping {
  const entries = new Map(given)
  const { size, depth } = measure(entries.values())
  return { kind, entries, size: size + measure(entries.keys()).size, depth }
}

export function wholeNumber(value: number): HclNumber {
  return numberOf(BigInt(value))
}

export function sortedEntries({ entries }: Mapping): [string, Value][] {
  return [...entries].sort(([a], [b]) => compareBytes(a, b))
}

/** What a loop goes through. A set's members are their own keys. */
export function keysAndValues(collection: Sequence | Mapping): [key: Value, value: Value][] {
  if (isMapping(collection)) return sortedEntries(collection)
  return collection.items.map((item, at) => [collection.kind === 'set' ? item : wholeNumber(at), item])
}

/** A text that two values share only if they are equal. A list never equals a tuple, nor a map an object. */
export function fingerprint(value: Value): string {
  if (value === null || typeof value !== 'object') return JSON.stringify(value)
  if (value.kind === 'number') return formatNumber(value)
  const parts = isSequence(value) ? value.items : sortedEntries(value).flat()
  return `${value.kind}(${parts.map(fingerprint).join()})`
}

function byFingerprint(values: readonly Value[]): Map<string, Value> {
  return new Map(values.map((value) => [fingerprint(value), value]))
}

export function distinct(values: readonly Value[]): Value[] {
  return [...byFingerprint(values).values()]
}

function sortedSet(values: readonly Value[]): Value[] {
  const members = [...byFingerprint(values)].sort(([x, a], [y, b]) => compareMembers(a, b) || (x < y ? -1 : 1))
  return members.map(([, value]) => value)
}

/** Sets of strings and of numbers are sorted. The language promises only a steady order for others. */
function compareMembers(a: Value, b: Value): number {
  if (typeof a === 'string' && typeof b === 'string') return compareBytes(a, b)
  return isNumber(a) && isNumber(b) ? compare(a, b) : 0
}
