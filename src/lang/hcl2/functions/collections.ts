import type { Budget } from '../../budget.ts'
import { compareBytes } from '../../go-text.ts'
import { isWhole } from '../numbers.ts'
import type { HclFunction } from '../scope.ts'
import { asSequence, commonType, convert, kindOf, typeOf } from '../types.ts'
import {
  distinct,
  fingerprint,
  isMapping,
  isNumber,
  isSequence,
  mapping,
  sequence,
  sortedEntries,
  wholeNumber,
} from '../values.ts'
import type { Mapping, Sequence, Value } from '../values.ts'
import {
  anyOrNull,
  anySequence,
  anyValue,
  fail,
  fixed,
  keyed,
  listOf,
  ordered,
  text,
  texts,
  uniform,
  variadic,
  whole,
} from './define.ts'
import type { Functions } from './define.ts'

const asLookup = (definition: HclFunction): HclFunction => ({ ...definition, isLookup: true })

export function collectionFunctions(budget: Budget): Functions {
  return {
    chunklist: fixed([uniform('list', 'list'), whole('size')], chunks),
    coalesce: variadic([], anyOrNull('vals'), (values) => {
      const { items } = asSequence(sequence('tuple', values), 'list', 'any')
      return items.find((item) => item !== null) ?? fail('no non-null arguments')
    }),
    coalescelist: variadic([], anyOrNull('vals'), (values) => {
      const lists = values.filter((value) => value !== null).map(ordered('vals').read)
      return lists.find(({ items }) => items.length > 0) ?? fail('no non-null arguments')
    }),
    compact: fixed([anySequence('list')], (list) => listOf(asSequence(list, 'list', 'string').items.filter(Boolean))),
    concat: variadic([], ordered('seqs'), concat),
    contains: fixed([anySequence('list'), anyValue('value')], ({ items }, value) =>
      items.map(fingerprint).includes(fingerprint(value)),
    ),
    distinct: fixed([uniform('list', 'list')], (items) => listOf(distinct(items))),
    element: asLookup(
      fixed([ordered('list'), whole('index')], ({ items }, index) =>
        items.length > 0
          ? (items.at(index % items.length) ?? null)
          : fail('cannot use element function with an empty list'),
      ),
    ),
    flatten: fixed([anySequence('list')], (list) => sequence('tuple', flattened(list))),
    index: asLookup(fixed([anyValue('collection'), anyValue('key')], itemAt)),
    keys: fixed([keyed('inputMap')], (map) =>
      sequenceLike(
        map,
        sortedEntries(map).map(([key]) => key),
      ),
    ),
    length: asLookup(fixed([anyValue('collection')], (value) => wholeNumber(lengthOf(value)))),
    lookup: asLookup(fixed([keyed('inputMap'), text('key'), anyValue('default')], lookup)),
    merge: variadic([], anyOrNull('maps'), merge),
    setintersection: variadic([uniform('first_set', 'set')], uniform('other_sets', 'set'), (others, first) =>
      intersection([first, ...others]),
    ),
    setproduct: variadic([], anySequence('sets'), (factors) => product(factors, budget)),
    setunion: variadic([uniform('first_set', 'set')], uniform('other_sets', 'set'), (others, first) =>
      asSequence(sequence('tuple', [first, ...others].flat()), 'set', 'any'),
    ),
    slice: fixed([ordered('list'), whole('start_index'), whole('end_index')], ({ kind, items }, start, end) => {
      if (start < 0 || start > end || end > items.length) fail('the indexes must be in order, and within the list')
      return sequence(kind, items.slice(start, end))
    }),
    sort: fixed([texts('list')], (items) => listOf(items.sort(compareBytes))),
    values: fixed([keyed('mapping')], (map) =>
      sequenceLike(
        map,
        sortedEntries(map).map(([, value]) => value),
      ),
    ),
    zipmap: fixed([texts('keys'), ordered('values')], (keys, { kind, items }) => {
      if (keys.length !== items.length) {
        fail(`number of keys (${keys.length}) does not match number of values (${items.length})`)
      }
      return mapping(
        kind === 'list' ? 'map' : 'object',
        keys.map((key, at) => [key, items[at] ?? null]),
      )
    }),
  }
}

function sequenceLike({ kind }: Mapping, items: Value[]): Sequence {
  return sequence(kind === 'map' ? 'list' : 'tuple', items)
}

function chunks(items: readonly Value[], size: number): Value {
  if (size < 0) fail('the size argument must be positive')
  const each = size || items.length || 1
  const length = Math.ceil(items.length / each)
  return listOf(Array.from({ length }, (_, at) => listOf(items.slice(at * each, (at + 1) * each))))
}

function concat(lists: Sequence[]): Value {
  if (lists.length === 0) fail('at least one argument is required')
  const all = sequence(
    'tuple',
    lists.flatMap(({ items }) => items),
  )
  const type = lists.every(({ kind }) => kind === 'list') ? commonType(lists.map(typeOf)) : undefined
  return type ? convert(all, type) : all
}

function flattened(value: Value): Value[] {
  return isSequence(value) ? value.items.flatMap(flattened) : [value]
}

/** Unlike Terraform's, Nomad's `index` takes a key and gives the item. */
function itemAt(collection: Value, key: Value): Value {
  let found: Value | undefined
  if (isMapping(collection) && collection.kind === 'map') {
    found = typeof key === 'string' ? collection.entries.get(key) : fail('key for map must be string')
  } else {
    const { items } = ordered('collection').read(collection)
    found = isNumber(key) && isWhole(key) ? items[Number(key.numerator)] : fail('key for list must be number')
  }
  return found === undefined ? fail('invalid index') : found
}

/** Unlike Terraform's, Nomad's `length` takes no string and no object. */
function lengthOf(value: Value): number {
  if (isSequence(value)) return value.items.length
  if (isMapping(value) && value.kind === 'map') return value.entries.size
  return fail('collection must be a list, a map or a tuple')
}

function lookup({ kind, entries }: Mapping, key: string, fallback: Value): Value {
  const found = entries.get(key)
  if (found !== undefined) return found
  const [sample = null] = entries.values()
  const isOfScalars = kind === 'map' && !isSequence(sample) && !isMapping(sample)
  return isOfScalars ? convert(fallback, typeOf(sample)) : fallback
}

function merge(values: Value[]): Value {
  const maps = values
    .filter((value) => value !== null)
    .map((value) => (isMapping(value) ? value : fail(`arguments must be maps or objects, got "${kindOf(value)}"`)))
  const entries = maps.flatMap((map) => [...map.entries])
  const kinds = new Set(entries.map(([, value]) => kindOf(value)))
  const isMap = maps.length > 0 && maps.every(({ kind }) => kind === 'map') && kinds.size <= 1
  return mapping(isMap ? 'map' : 'object', entries)
}

function intersection(sets: (readonly Value[])[]): Value {
  const type = commonType(sets.flat().map(typeOf)) ?? fail('given sets must all have compatible element types')
  const common = sets
    .map((items) => items.map((item) => convert(item, type)))
    .reduce((kept, items) => {
      const present = new Set(items.map(fingerprint))
      return kept.filter((item) => present.has(fingerprint(item)))
    })
  return sequence('set', common)
}

function product(factors: Sequence[], budget: Budget): Value {
  if (factors.length < 2) fail('at least two arguments are required')
  let rows: Value[][] = [[]]
  for (const [at, factor] of factors.entries()) {
    const { items } = asSequence(factor, 'list', 'any')
    budget.spend(rows.length * (factor.size + items.length * at) * factors.length)
    rows = rows.flatMap((row) => items.map((item) => [...row, item]))
  }
  const kind = factors.some((factor) => factor.kind === 'set') ? 'set' : 'list'
  return sequence(
    kind,
    rows.map((row) => sequence('tuple', row)),
  )
}
