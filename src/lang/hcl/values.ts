// What the items of HCL 1 mean once they are read as data, as Nomad's CLI reads a volume spec.
// An error names a key but never its value, which might be a secret.
import { readFloat, readInteger } from '../go-numbers.ts'
import { parseBool } from '../go-text.ts'
import { int64Of, MAX_INT64, type Int64 } from '../int64.ts'
import { checkNesting, HclError, type HclItem, type HclList, type HclLiteral, type HclValue } from './ast.ts'

/** A key with all that was given for it. The blocks of one name have become a list of objects. */
export interface Field {
  name: string
  value: HclValue
}

/** By the type of a value: what may replace it, when its key comes again. */
const REPLACEMENTS: Record<HclLiteral['kind'], HclLiteral['kind'][]> = {
  string: ['string', 'integer', 'float', 'bool'],
  integer: ['integer', 'string'],
  float: ['float', 'integer'],
  bool: ['bool', 'integer', 'string'],
}

let withoutExponent: Intl.NumberFormat | undefined

/** One item for each key. A repeated block or list adds to the earlier one, and a repeated scalar replaces it. */
export function merged(items: HclItem[], depth = 0): HclItem[] {
  const labelled = new Set(items.filter(({ keys }) => keys.length > 1).map(({ keys }) => keys[0]?.toLowerCase()))
  const byName = new Map<string, HclItem>()
  for (const { keys, value: given, at } of items) {
    checkNesting(depth, at)
    const [name = '', ...labels] = keys
    if (labels.length === 0 && labelled.has(name.toLowerCase())) {
      throw new HclError(at, `${name}: it has a label elsewhere, and none here`)
    }
    const content = labels.length > 0 ? [{ keys: labels, value: given, at }] : given.kind === 'object' && given.items
    const value = content ? blockOf(content, given) : given
    const earlier = byName.get(name)?.value
    const result = earlier ? repeated(name, earlier, value, depth) : checked(name, value, depth)
    byName.set(name, { keys: [name], value: result, at })
  }
  return [...byName.values()]
}

/** An empty block adds nothing to the list. */
function blockOf(items: HclItem[], { at }: HclValue): HclList {
  return { kind: 'list', values: items.length > 0 ? [{ kind: 'object', items, at }] : [], at }
}

function checked(name: string, value: HclValue, depth: number): HclValue {
  if (value.kind === 'object') return { ...value, items: merged(value.items, depth + 1) }
  if (value.kind === 'list') return { ...value, values: value.values.map((item) => checked(name, item, depth)) }
  scalarOf({ name, value })
  return value
}

/** The first value settles the type: after `a = "x"`, `a = 010` is the text "010". */
function repeated(name: string, earlier: HclValue, later: HclValue, depth: number): HclValue {
  if (earlier.kind === 'list' && later.kind === 'list') {
    for (const value of later.values) earlier.values.push(checked(name, value, depth))
    return earlier
  }
  if ('text' in earlier && 'text' in later && REPLACEMENTS[earlier.kind].includes(later.kind)) {
    return checked(name, { ...later, kind: earlier.kind }, depth)
  }
  throw new HclError(later.at, `${name}: it was given before, with another type of value`)
}

/** A boolean counts as 1 or 0, and a number that starts with 0 is octal. */
function scalarOf(field: Field): string | Int64 {
  const { name, value } = field
  const text = writtenText(field)
  if (value.kind === 'string') return text
  const read =
    value.kind === 'bool' ? parseBool(text) : value.kind === 'float' ? readFloat(text) : readInteger(text, true)
  if (read === undefined || typeof read === 'string') {
    throw new HclError(value.at, `${name}: not a valid ${value.kind}; put it in quotes`)
  }
  return typeof read === 'boolean' ? Number(read) : read
}

/** A scalar as it stands in the file. */
export function writtenText({ name, value }: Field): string {
  if ('text' in value) return value.text
  throw new HclError(value.at, `${name}: expected a string`)
}

/** A scalar by what it means: `0750` is "488", `4.0` is "4", `1e3` is "1000" and `true` is "1". */
export function convertedText(field: Field): string {
  const scalar = scalarOf(field)
  if (typeof scalar !== 'number' || field.value.kind !== 'float') return String(scalar)
  withoutExponent ??= new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 21 })
  return withoutExponent.format(scalar)
}

export function convertedInteger(field: Field): Int64 {
  const scalar = scalarOf(field)
  const read = typeof scalar === 'string' ? readInteger(scalar || '0', true) : scalar
  if (typeof read === 'string' || read > MAX_INT64 || read < -MAX_INT64) {
    throw new HclError(field.value.at, `${field.name}: expected a whole number`)
  }
  return int64Of(typeof read === 'number' ? Math.trunc(read) : read)
}

/** The entries of every object that the value holds, in lists of any depth. */
export function convertedEntries({ name, value }: Field): [string, string][] {
  if (value.kind === 'list') return value.values.flatMap((item) => convertedEntries({ name, value: item }))
  return membersOf({ name, value }).map(([key, member]) => [key, convertedText(member)])
}

export function elementsOf({ name, value }: Field): Field[] {
  if (value.kind === 'list') return value.values.map((item) => ({ name, value: item }))
  throw new HclError(value.at, `${name}: expected a block or a list`)
}

export function membersOf({ name, value }: Field): [string, Field][] {
  if (value.kind !== 'object') throw new HclError(value.at, `${name}: expected a block`)
  return value.items.map(({ keys: [key = ''], value: member }) => [key, { name: `${name}.${key}`, value: member }])
}

/** The key that is spelled exactly so, or else the first that differs only in letter case. */
export function fieldOf(mergedItems: HclItem[], name: string): Field | undefined {
  const found =
    mergedItems.find(({ keys }) => keys[0] === name) ??
    mergedItems.find(({ keys }) => keys[0]?.toLowerCase() === name.toLowerCase())
  return found && { name: name.toLowerCase(), value: found.value }
}
