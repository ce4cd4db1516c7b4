// Types, and the conversions that HCL makes by itself. Each conversion that fails throws an `InputError`.
import { InputError } from '../input-error.ts'
import { formatNumber, parseNumber, type HclNumber } from './numbers.ts'
import {
  isMapping,
  isNumber,
  isSequence,
  mapping,
  sequence,
  type Mapping,
  type Sequence,
  type Value,
} from './values.ts'

export type Type =
  | 'string'
  | 'number'
  | 'bool'
  | 'any'
  | { kind: 'list' | 'set' | 'map'; of: Type }
  | { kind: 'tuple'; items: Type[] }
  | { kind: 'object'; fields: Map<string, Type> }

type CollectionType = Exclude<Type, string>

export function typeOf(value: Value): Type {
  if (value === null) return 'any'
  if (typeof value !== 'object') return typeof value === 'string' ? 'string' : 'bool'
  if (value.kind === 'number') return 'number'
  if (isSequence(value)) {
    const items = value.items.map(typeOf)
    return value.kind === 'tuple' ? { kind: 'tuple', items } : { kind: value.kind, of: commonType(items) ?? 'any' }
  }
  const fields = new Map([...value.entries].map(([key, item]) => [key, typeOf(item)]))
  if (value.kind === 'object') return { kind: 'object', fields }
  return { kind: 'map', of: commonType([...fields.values()]) ?? 'any' }
}

function typeName(type: Type): string {
  if (typeof type === 'string') return type === 'any' ? 'any single type' : type
  return 'of' in type ? `${type.kind} of ${typeName(type.of)}` : type.kind
}

/** The name of a value's type, without a walk through the value. */
export function kindOf(value: Value): string {
  return isSequence(value) || isMapping(value) ? value.kind : typeName(typeOf(value))
}

function partsOf(type: CollectionType): Type[] {
  return 'of' in type ? [type.of] : type.kind === 'tuple' ? type.items : [...type.fields.values()]
}

/** The type to which values of all these types convert, if there is one. */
export function commonType(given: Type[]): Type | undefined {
  const types = given.filter((type) => type !== 'any')
  const [first = 'any'] = types
  if (types.every((type) => type === first)) return first
  const collections = types.filter((type) => typeof type !== 'string')
  if (collections.length === 0) return types.includes('string') ? 'string' : undefined
  const keyed = collections.filter(({ kind }) => kind === 'map' || kind === 'object')
  if (collections.length < types.length || (keyed.length > 0 && keyed.length < types.length)) return undefined
  if (typeof first === 'object' && !('of' in first) && collections.every((type) => hasSameParts(type, first))) {
    return commonStructure(first, collections)
  }
  const of = commonType(collections.flatMap(partsOf))
  const isSet = collections.some(({ kind }) => kind === 'set') && collections.every(({ kind }) => kind !== 'list')
  return of && { kind: keyed.length > 0 ? 'map' : isSet ? 'set' : 'list', of }
}

function hasSameParts(a: CollectionType, b: CollectionType): boolean {
  if (a.kind === 'tuple' && b.kind === 'tuple') return a.items.length === b.items.length
  if (a.kind !== 'object' || b.kind !== 'object') return false
  return a.fields.size === b.fields.size && [...a.fields.keys()].every((name) => b.fields.has(name))
}

/** For tuples of one length, or objects with the same attributes. */
function commonStructure(first: CollectionType, types: CollectionType[]): Type | undefined {
  const partAt = (type: CollectionType, name: string, at: number): Type =>
    (type.kind === 'object' ? type.fields.get(name) : partsOf(type)[at]) ?? 'any'
  const names = first.kind === 'object' ? [...first.fields.keys()] : partsOf(first).map(() => '')
  const parts = names.map((name, at) => commonType(types.map((type) => partAt(type, name, at))))
  if (!parts.every((part) => part !== undefined)) return undefined
  if (first.kind === 'tuple') return { kind: 'tuple', items: parts }
  return { kind: 'object', fields: new Map(parts.map((part, at) => [names[at] ?? '', part])) }
}

function mismatch(type: Type, value: Value): InputError {
  if (value === null) return new InputError('null value is not allowed')
  return new InputError(`${typeName(type)} required, but have ${kindOf(value)}`)
}

export function asString(value: Value): string {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value)
  if (isNumber(value)) return formatNumber(value)
  throw mismatch('string', value)
}

export function asNumber(value: Value): HclNumber {
  if (isNumber(value)) return value
  if (typeof value === 'string') return parseNumber(value)
  throw mismatch('number', value)
}

export function asBool(value: Value): boolean {
  if (typeof value === 'boolean') return value
  if (typeof value !== 'string') throw mismatch('bool', value)
  if (['true', '1', 'false', '0'].includes(value)) return value === 'true' || value === '1'
  const advice = /^(true|false)$/i.test(value) ? `; to convert from string, use lowercase "${value.toLowerCase()}"` : ''
  throw new InputError(`a bool is required${advice}`)
}

export function asSequence(value: Value, kind: 'list' | 'set', of: Type): Sequence {
  if (!isSequence(value)) throw mismatch({ kind, of }, value)
  return sequence(kind, convertAll(value.items, of, String))
}

export function asMap(value: Value, of: Type): Mapping {
  if (!isMapping(value)) throw mismatch({ kind: 'map', of }, value)
  const keys = [...value.entries.keys()]
  const items = convertAll([...value.entries.values()], of, (at) => JSON.stringify(keys[at]))
  return mapping(
    'map',
    keys.map((key, at) => [key, items[at] ?? null]),
  )
}

/** Null is of every type. */
export function convert(value: Value, type: Type): Value {
  if (value === null || type === 'any') return value
  if (typeof type === 'string') return { string: asString, number: asNumber, bool: asBool }[type](value)
  if ('of' in type) return type.kind === 'map' ? asMap(value, type.of) : asSequence(value, type.kind, type.of)
  if (type.kind === 'tuple') {
    if (!isSequence(value) || value.kind !== 'tuple' || value.items.length !== type.items.length) {
      throw new InputError(`a tuple of length ${type.items.length} is required`)
    }
    return sequence(
      'tuple',
      type.items.map((item, at) => convert(value.items[at] ?? null, item)),
    )
  }
  if (!isMapping(value)) throw mismatch(type, value)
  const entries = [...type.fields].map(([name, field]) => {
    const item = value.entries.get(name)
    if (item === undefined) throw new InputError(`attribute "${name}" is required`)
    return [name, within(`attribute "${name}"`, () => convert(item, field))] as const
  })
  return mapping('object', entries)
}

function convertAll(items: readonly Value[], wanted: Type, keyAt: (at: number) => string): Value[] {
  const type = wanted === 'any' ? commonType(items.map(typeOf)) : wanted
  if (!type) throw new InputError('all elements must have the same type')
  return items.map((item, at) => within(`element ${keyAt(at)}`, () => convert(item, type)))
}

function within(place: string, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    if (error instanceof InputError) error.message = `${place}: ${error.message}`
    throw error
  }
}
