// Holds ordinary data to a shape, strictly: for what users write to the emulator itself, where a typo should be told.
// An error names keys but never a value, which might be a secret.
import { InputError } from '../input-error.ts'
import { int64Of } from '../int64.ts'
import { unknownName } from '../suggest.ts'
import { fromTimestamp, normaliseTime } from '../time.ts'
import type { Shape, StructShape } from './shape.ts'
import { jsonTypeOfShape } from './types.ts'

export type Path = readonly (string | number)[]

export class ShapeError extends InputError {
  readonly path: Path
  readonly problem: string

  constructor(path: Path, problem: string) {
    super(path.length ? `${formatPath(path)}: ${problem}` : problem)
    this.path = path
    this.problem = problem
  }
}

const EXPECTED: Record<string, string> = {
  string: 'a string',
  bool: 'true or false',
  number: 'a number',
  array: 'a list',
  object: 'an object',
}

export function check<T>(shape: Shape<T>, value: unknown, path: Path = []): T {
  return checkValue(shape, value, path) as T
}

export function formatPath(path: Path): string {
  return path.map((step, at) => (typeof step === 'number' ? `[${step}]` : at ? `.${step}` : step)).join('')
}

function checkValue(shape: Shape, value: unknown, path: Path): unknown {
  if (shape.kind === 'any') return value
  if (shape.kind === 'nullable') return value === null ? null : checkValue(shape.of, value, path)
  if (shape.kind === 'converted') {
    const checked = checkValue(shape.from, value, path)
    return placed(path, () => shape.convert(checked as never))
  }

  if (shape.kind === 'string' && shape.choices && typeof value !== 'string') {
    throw new ShapeError(path, `expected one of ${shape.choices.join(', ')}`)
  }

  const options = shape.kind === 'either' ? shape.options : [shape]
  const match = options.find((option) => jsonTypeOfShape(option) === jsonTypeOf(value))
  if (!match) {
    const expected = options.map((option) => EXPECTED[jsonTypeOfShape(option)]).join(' or ')
    const needsQuotes = expected === EXPECTED.string && typeof value !== 'object'
    throw new ShapeError(path, `expected ${expected}${needsQuotes ? '; put it in quotes' : ''}`)
  }
  return match === shape ? checkContent(shape, value, path) : checkValue(match, value, path)
}

/** `value` is already known to be of the shape's JSON type. */
function checkContent(shape: Shape, value: unknown, path: Path): unknown {
  switch (shape.kind) {
    case 'string':
      if (shape.choices?.includes(value as string) === false) {
        throw new ShapeError(path, unknownName('value', value as string, shape.choices))
      }
      return value
    case 'int':
      return checkInteger(shape, value as number | bigint, path)
    case 'time':
      return placed(path, () => normaliseTime(fromTimestamp(value as string)))
    case 'list':
      return (value as unknown[]).map((item, at) => checkValue(shape.of, item, [...path, at]))
    case 'map':
      return Object.fromEntries(
        Object.entries(value as object).map(([key, item]) => [key, checkValue(shape.of, item, [...path, key])]),
      )
    case 'struct':
      return checkStruct(shape, value as Record<string, unknown>, path)
    default:
      return value
  }
}

function checkInteger(shape: Extract<Shape, { kind: 'int' }>, value: number | bigint, path: Path): unknown {
  const { min = shape.signed ? -(2n ** 63n) : 0, max = 2n ** 63n - 1n } = shape
  const isWhole = typeof value === 'bigint' || Number.isInteger(value)
  if (!isWhole || value < min || value > max)
    throw new ShapeError(path, `expected a whole number from ${min} to ${max}`)
  return int64Of(value)
}

function checkStruct({ fields }: StructShape, value: Record<string, unknown>, path: Path): unknown {
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(fields, key))
  if (unknown !== undefined) throw new ShapeError([...path, unknown], unknownName('key', unknown, Object.keys(fields)))

  const checked: Record<string, unknown> = {}
  for (const [key, field] of Object.entries(fields)) {
    // In YAML a key with nothing after it is null, which can only mean that it was left out.
    const isAbsent = value[key] === undefined || (value[key] === null && field.kind !== 'nullable')
    if (!isAbsent) checked[key] = checkValue(field, value[key], [...path, key])
    else if (!field.optional) throw new ShapeError(path, `missing key "${key}"`)
  }
  return checked
}

function jsonTypeOf(value: unknown): string {
  if (value === null) return 'null'
  if (Array.isArray(value)) return 'array'
  return typeof value === 'boolean' ? 'bool' : typeof value === 'bigint' ? 'number' : typeof value
}

/** Runs a parser, and says where in the data its complaint belongs. */
function placed<T>(path: Path, parse: () => T): T {
  try {
    return parse()
  } catch (error) {
    if (error instanceof ShapeError) throw new ShapeError([...path, ...error.path], error.problem)
    throw error instanceof InputError ? new ShapeError(path, error.message) : error
  }
}
