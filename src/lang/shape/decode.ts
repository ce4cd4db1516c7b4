// Fills a shape from JSON as Go's decoder fills a struct: keys match in any case, unknown keys are ignored, and
// whatever is missing or null has its zero value.
import { InputError } from '../input-error.ts'
import { parseInteger } from '../int64.ts'
import { parseJson, plainJson, type JsonNode } from '../json/parse.ts'
import { normaliseTime } from '../time.ts'
import type { Shape, StructShape } from './shape.ts'
import { goTypeOf, isCollection, jsonTypeOfShape, zeroOf } from './types.ts'

/** Where the decoder stands, as Go names it in an error: the innermost struct, and the fields that lead there. */
interface Place {
  struct: string
  path: string
  onIgnored: OnIgnored | undefined
}

/** Hears of a key that the struct at `path` lacks, unless its value is empty and so nothing is lost. */
type OnIgnored = (key: string, path: string, struct: StructShape) => void

export function decodeJson<T>(shape: Shape<T>, text: string, onIgnored?: OnIgnored): T {
  const node = parseJson(text)
  return decode(shape, node, undefined, { struct: '', path: '', onIgnored }) as T
}

/** `earlier` is what a duplicate key has already put here: lists, maps and structs merge into it. */
function decode(shape: Shape, node: JsonNode, earlier: unknown, place: Place): unknown {
  if (shape.kind === 'converted')
    return shape.convert(decode(named(shape.from, shape), node, undefined, place) as never)
  if (node === null) return shape.kind === 'nullable' || shape.kind === 'any' ? null : (earlier ?? zeroOf(shape))

  switch (shape.kind) {
    case 'any':
      return plainJson(node)
    case 'nullable':
      return decode(named(shape.of, shape), node, earlier ?? undefined, place)
    case 'either': {
      const option = shape.options.find((candidate) => jsonTypeOfShape(candidate) === jsonTypeOf(node))
      return option ? decode(option, node, undefined, place) : mismatch(jsonTypeOf(node), shape, place)
    }
    case 'time':
      if (typeof node !== 'string') throw new InputError('Time.UnmarshalJSON: input is not a JSON string')
      return normaliseTime(node)
  }

  if (jsonTypeOfShape(shape) !== jsonTypeOf(node)) mismatch(jsonTypeOf(node), shape, place)
  if (typeof node !== 'object') return node
  if (Array.isArray(node))
    return node.map((item, at) => decode(itemShape(shape), item, (earlier as unknown[] | undefined)?.[at], place))
  if ('number' in node) return decodeNumber(shape, node.number) ?? mismatch(`number ${node.number}`, shape, place)
  if (shape.kind === 'struct') return decodeStruct(shape, node.entries, earlier, place)
  const entries = node.entries.map(([key, item]) => [key, decode(itemShape(shape), item, undefined, place)])
  return { ...(earlier as object | undefined), ...Object.fromEntries(entries) } as unknown
}

function decodeNumber(shape: Shape, text: string): number | bigint | undefined {
  if (shape.kind === 'int') return parseInteger(text, shape.bits, shape.signed)
  return Number.isFinite(Number(text)) ? Number(text) : undefined
}

function decodeStruct(shape: StructShape, entries: [string, JsonNode][], earlier: unknown, place: Place): unknown {
  const value = (earlier ?? zeroOf(shape)) as Record<string, unknown>
  const struct = shape.name.slice(shape.name.indexOf('.') + 1) || place.struct
  const { onIgnored } = place
  for (const [key, node] of entries) {
    const name = Object.hasOwn(shape.fields, key) ? key : fieldInAnyCase(shape, key)
    const field = name === undefined ? undefined : shape.fields[name]
    if (name === undefined || !field) {
      if (!isEmpty(node)) onIgnored?.(key, place.path.slice(1), shape)
      continue
    }
    const path = [place.path, ...(field.goParents ?? []), name].join('.')
    value[name] = decode(field, node, value[name], { struct, path, onIgnored })
  }
  return value
}

function isEmpty(node: JsonNode): boolean {
  if (typeof node !== 'object' || node === null) return !node
  if (Array.isArray(node)) return node.length === 0
  return 'number' in node ? Number(node.number) === 0 : node.entries.every(([, item]) => isEmpty(item))
}

function fieldInAnyCase({ fields }: StructShape, key: string): string | undefined {
  const folded = key.toUpperCase().toLowerCase()
  return Object.keys(fields).find((name) => name.length === key.length && name.toLowerCase() === folded)
}

function itemShape(shape: Shape): Shape {
  return isCollection(shape) ? shape.of : shape
}

function named(inner: Shape, { goType }: Shape): Shape {
  return goType ? { ...inner, goType } : inner
}

function jsonTypeOf(node: NonNullable<JsonNode>): string {
  if (typeof node !== 'object') return typeof node === 'string' ? 'string' : 'bool'
  if (Array.isArray(node)) return 'array'
  return 'number' in node ? 'number' : 'object'
}

function mismatch(found: string, shape: Shape, { struct, path }: Place): never {
  const target = path ? `struct field ${struct}${path}` : 'value'
  const wanted = shape.kind === 'int' ? 'integer in range, with no point or exponent' : jsonTypeOfShape(shape)
  throw new InputError(
    `json: cannot unmarshal ${found} into Go ${target} of type ${goTypeOf(shape)}`,
    `Expected a JSON ${wanted} ${path ? `in ${path.slice(1)}` : 'at the top'}.`,
  )
}
