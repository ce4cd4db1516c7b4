// What a shape is to Go and to JSON: the name of its type in each, and its zero value.
import { ZERO_TIME } from '../time.ts'
import type { Shape, StructShape } from './shape.ts'

export function isCollection(shape: Shape): shape is Extract<Shape, { kind: 'list' | 'map' }> {
  return shape.kind === 'list' || shape.kind === 'map'
}

export function goTypeOf(shape: Shape): string {
  if (shape.goType) return shape.goType
  switch (shape.kind) {
    case 'int':
      return `${shape.signed ? '' : 'u'}int${shape.bits}`
    case 'float':
      return 'float64'
    case 'time':
      return 'time.Time'
    case 'list':
      return `[]${goTypeOf(shape.of)}`
    case 'map':
      return `map[string]${goTypeOf(shape.of)}`
    case 'struct':
      return shape.name
    case 'nullable':
      return (isCollection(shape.of) ? '' : '*') + goTypeOf(shape.of)
    case 'converted':
      return goTypeOf(shape.from)
    case 'any':
    case 'either':
      return 'interface {}'
    default:
      return shape.kind
  }
}

/** The JSON type that a shape is written as. */
export function jsonTypeOfShape(shape: Shape): string {
  switch (shape.kind) {
    case 'int':
    case 'float':
      return 'number'
    case 'time':
      return 'string'
    case 'list':
      return 'array'
    case 'map':
    case 'struct':
      return 'object'
    case 'nullable':
      return jsonTypeOfShape(shape.of)
    case 'converted':
      return jsonTypeOfShape(shape.from)
    default:
      return shape.kind
  }
}

export function zeroOf<T>(shape: Shape<T>): T {
  return zero(shape) as T
}

function zero(shape: Shape): unknown {
  switch (shape.kind) {
    case 'string':
      return ''
    case 'bool':
      return false
    case 'int':
    case 'float':
      return 0
    case 'time':
      return ZERO_TIME
    case 'list':
      return []
    case 'map':
      return {}
    case 'struct':
      return zeroStruct(shape)
    case 'converted':
      return shape.convert(zero(shape.from) as never)
    default:
      return null
  }
}

function zeroStruct({ fields }: StructShape): Record<string, unknown> {
  const value: Record<string, unknown> = {}
  // An optional field is set to undefined, and not left out, so that it keeps its place in the order of keys.
  for (const name in fields) {
    const field = fields[name] as Shape
    value[name] = field.optional ? undefined : zero(field)
  }
  return value
}
