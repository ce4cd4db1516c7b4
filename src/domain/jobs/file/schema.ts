// The words in which blocks/ states what a job file may hold, and what becomes of it in the JSON that clients submit.
import { parseDuration } from '../../../lang/duration.ts'
import type { Schema, ScopedBlock } from '../../../lang/hcl2/body.ts'
import { wholeBetween } from '../../../lang/hcl2/numbers.ts'
import { asBool, asMap, asNumber, asSequence, asString } from '../../../lang/hcl2/types.ts'
import { isNumber, type Value } from '../../../lang/hcl2/values.ts'
import { InputError } from '../../../lang/input-error.ts'
import { int64Of } from '../../../lang/int64.ts'
import type { Json } from '../../../lang/shape/shape.ts'

export type Struct = Record<string, Json>

/** Converts an argument's value, or throws an `InputError`. */
export type Reader = (value: Value) => Json

export type Field = {
  /** In the file. By default it is the field's name in snake case: `max_parallel` for `MaxParallel`. */
  name?: string
  /** What the field holds when the file does not set it. Undefined leaves it out. */
  unset: Json | undefined
  /** What `Canonicalize` puts in place of `unset`. */
  usual?: Json
  /** `Canonicalize` turns an empty list or map into null. */
  dropsEmpty?: boolean
} & (
  | { kind: 'argument'; read: Reader; required?: boolean }
  | { kind: 'label' | 'constant' }
  /** `usuallyPresent` has `Canonicalize` add an empty block where there is none. */
  | { kind: 'block'; of: BlockType; usuallyPresent?: boolean }
  | { kind: 'blocks'; of: BlockType }
  /** A block whose names are the user's own. Without `read` it takes any value, and nested blocks. */
  | { kind: 'map'; read?: Reader; alsoArgument?: boolean }
)

/** Rules that span fields. A field in lower case is for these alone, and is no part of the result. */
export interface Rules {
  finish?(struct: Struct, block: ScopedBlock, canonical: boolean): void
  canonicalize?(struct: Struct): void
}

export interface BlockType extends Rules {
  /** In the order of the JSON, each with its name in the file. */
  fields: (Field & { key: string; name: string })[]
  hasLabel: boolean
  schema: Schema
}

export function block(given: Record<string, Field>, rules: Rules = {}): BlockType {
  const fields = Object.entries(given)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, field]) => ({ ...field, key, name: field.name ?? snakeCase(key) }))
  const namesOf = (test: (field: Field) => boolean | undefined): string[] => fields.filter(test).map(({ name }) => name)
  const blockTypes = fields.flatMap((field) =>
    'of' in field || field.kind === 'map' ? [[field.name, 'of' in field && field.of.hasLabel] as const] : [],
  )
  const schema = {
    attributes: namesOf((field) => field.kind === 'argument' || (field.kind === 'map' && field.alsoArgument)),
    required: namesOf((field) => field.kind === 'argument' && field.required),
    blocks: new Map([...blockTypes, ['dynamic', true]]),
  }
  return { ...rules, fields, hasLabel: fields.some(({ kind }) => kind === 'label'), schema }
}

function snakeCase(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase()
}

function argument(read: Reader, unset: Json): Field {
  return { kind: 'argument', read, unset }
}

export function integer(bits: number, signed: boolean): Field {
  const most = 2n ** BigInt(signed ? bits - 1 : bits) - 1n
  return argument((value) => int64Of(wholeBetween(asNumber(value), signed ? -most - 1n : 0n, most)), 0)
}

export const readStrings: Reader = (value) => asSequence(value, 'list', 'string').items.map(asString)

export const readStringMap: Reader = (value) =>
  Object.fromEntries([...asMap(value, 'string').entries].map(([key, item]) => [key, asString(item)]))

/** A number counts as nanoseconds. */
function readDuration(value: Value): Json {
  if (isNumber(value)) return int64Of(wholeBetween(value, -(2n ** 63n), 2n ** 63n - 1n))
  if (typeof value === 'string') return parseDuration(value)
  throw new InputError('a duration such as "30s" is required')
}

export const string = argument(asString, '')
export const bool = argument(asBool, false)
export const int = integer(64, true)
export const duration = argument(readDuration, 0)
export const strings = argument(orNull(readStrings), null)
export const label: Field = { kind: 'label', unset: '' }
export const stringMap: Field = { kind: 'map', read: asString, unset: null }
export const freeForm: Field = { kind: 'map', unset: null }
/** `meta` and `env` may also be written as an argument, whose keys can then hold dots. */
export const stringMapOrArgument: Field = { kind: 'map', read: asString, alsoArgument: true, unset: null }

export function orNull(read: Reader): Reader {
  return (value) => (value === null ? null : read(value))
}

export function listOf(item: Field): Field {
  const read = item.kind === 'argument' ? item.read : asString
  return argument(
    orNull((value) => asSequence(value, 'list', 'any').items.map(read)),
    null,
  )
}

/** Null when it is not set. Nomad takes `null` for any such argument but a duration. */
export function optional(field: Field, usual?: Json): Field {
  if (field.kind !== 'argument' || field.read === readDuration) return { ...field, unset: null, usual }
  return { ...field, read: orNull(field.read), unset: null, usual }
}

export function usually(field: Field, usual: Json): Field {
  return { ...field, usual }
}

/** The field has this value with or without `Canonicalize`, unless the file sets it. */
export function preset(field: Field, value: Json): Field {
  return { ...optional(field), unset: value, usual: undefined }
}

export function required(field: Field): Field {
  return field.kind === 'argument' ? { ...field, required: true } : field
}

export function named(name: string, field: Field): Field {
  return { ...field, name }
}

export function droppingEmpty(field: Field): Field {
  return { ...field, dropsEmpty: true }
}

/** A field that no job file can set. */
export function constant(unset: Json, usual?: Json): Field {
  return { kind: 'constant', unset, usual }
}

export function one(of: BlockType, { usuallyPresent = false } = {}): Field {
  return { kind: 'block', of, usuallyPresent, unset: null }
}

export function many(name: string, of: BlockType): Field {
  return { kind: 'blocks', name, of, unset: null }
}

export function structsIn(value: Json | undefined): Struct[] {
  return [value ?? []].flat() as Struct[]
}

export function nullIfEmpty(items: Json[]): Json {
  return items.length > 0 ? items : null
}

/** Blocks with a label, as a map from that label. The last of two wins. */
export function byName(blocks: Json | undefined): Json {
  return blocks ? Object.fromEntries(structsIn(blocks).map((each) => [each.Name as string, each])) : null
}
