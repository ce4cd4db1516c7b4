import { anything, bool, float, int64, list, record, sizedInt, string, type Shape } from '../shape/shape.ts'
import { goTypeOf, isCollection, jsonTypeOfShape, zeroOf } from '../shape/types.ts'

/** A value as a filter sees it: with its Go type, and with any pointer followed. */
export interface Datum {
  shape: Shape
  value: unknown
  /** A nil slice or map acts as an empty one. A nil pointer has the value null. */
  isNil?: boolean
}

const BYTE_SLICE = /^\[\](uint8|byte)$/

export function datumOf(shape: Shape, value: unknown): Datum {
  if (value === undefined) return datumOf(shape, isCollection(shape) ? null : zeroOf(shape))
  if (shape.goType && BYTE_SLICE.test(shape.goType)) return bytesOf(value)
  if (shape.kind === 'converted' && keepsType(shape.from, value)) return datumOf(shape.from, value)
  if (value === null) return nilOf(shape)
  switch (shape.kind) {
    case 'nullable':
      return datumOf(shape.of, value)
    case 'any':
      return { shape: shapeOfValue(value, float), value }
    case 'either':
    case 'converted':
      return { shape: shapeOfValue(value, int64), value }
    default:
      return { shape, value }
  }
}

/** Most conversions only tidy a list, a map or a struct, so the shape that they start from still describes it. */
function keepsType(from: Shape, value: unknown): boolean {
  return value === null || jsonTypeOfShape(from) === (Array.isArray(value) ? 'array' : typeof value)
}

function nilOf(shape: Shape): Datum {
  const target = shape.kind === 'nullable' ? shape.of : shape
  if (isCollection(target)) return { shape: target, value: zeroOf(target), isNil: true }
  return { shape: anything, value: null, isNil: true }
}

/** JSON carries bytes as base64. */
function bytesOf(value: unknown): Datum {
  const bytes = typeof value === 'string' ? [...Buffer.from(value, 'base64')] : []
  return { shape: list(sizedInt(8, false)), value: bytes, isNil: bytes.length === 0 }
}

function shapeOfValue(value: unknown, numberShape: Shape): Shape {
  if (typeof value === 'string') return string
  if (typeof value === 'boolean') return bool
  if (typeof value !== 'object') return numberShape
  return Array.isArray(value) ? list(anything) : record(anything)
}

/** The name that Go's reflection gives to this sort of value. */
export function kindOf({ shape, value }: Datum): string {
  if (value === null) return 'invalid'
  if (shape.kind === 'time') return 'struct'
  if (shape.kind === 'float') return 'float64'
  if (shape.kind !== 'int') return shape.kind
  return shape.goType === 'int' ? 'int' : goTypeOf({ ...shape, goType: undefined })
}

/** The keys or indexes of a collection, each with its item; undefined for anything else. */
export function entriesOf({ shape, value }: Datum): [key: string | number, item: Datum][] | undefined {
  if (shape.kind === 'list') return (value as unknown[]).map((item, index) => [index, datumOf(shape.of, item)])
  if (shape.kind !== 'map') return undefined
  return Object.entries(value as object).map(([key, item]) => [key, datumOf(shape.of, item)])
}
