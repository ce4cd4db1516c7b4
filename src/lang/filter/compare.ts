import type { Budget } from '../budget.ts'
import { goQuote } from '../go-text.ts'
import { InputError } from '../input-error.ts'
import { compileRegexp, searchSteps, type Pattern } from '../regexp.ts'
import type { Shape } from '../shape/shape.ts'
import { goTypeOf, isCollection } from '../shape/types.ts'
import { includesText } from '../substrings.ts'
import { datumOf, kindOf, type Datum } from './datum.ts'
import { operandFor } from './operand.ts'
import type { Comparison, Operator } from './syntax.ts'

const CHARACTERS_PER_STEP = 50
const NO_COMPARISON = 'unable to find suitable primitive comparison function for'

/** Makes the test of one comparison. It is given undefined for a map's missing key, which counts as empty and nil. */
export function compileComparison(comparison: Comparison): (datum: Datum | undefined, budget: Budget) => boolean {
  const { operator, negated } = comparison
  const test = TESTS[operator](comparison)
  const whenMissing = operator === 'empty' || operator === 'nil'
  return (datum, budget) => (datum ? test(datum, budget) : whenMissing) !== negated
}

const TESTS: Record<Operator, (comparison: Comparison) => (datum: Datum, budget: Budget) => boolean> = {
  equals({ operand }) {
    const read = operandReader(operand)
    return ({ shape, value }) => {
      const wanted = read(shape)
      if (wanted === undefined) throw new InputError(`${NO_COMPARISON} matching`)
      return value === wanted
    }
  },

  contains(comparison) {
    const { operand } = comparison
    return (datum, budget) => {
      const { shape, value } = datum
      budget.spend(
        typeof value === 'string' ? value.length / CHARACTERS_PER_STEP : Array.isArray(value) ? value.length : 0,
      )
      if (typeof value === 'string' && shape.kind === 'string') return includesText(value, operand)
      if (shape.kind === 'map') return Object.hasOwn(value as object, operand)
      if (shape.kind === 'list') return listHolds(shape.of, value as unknown[], operand)
      // Nomad complains of the operand before it complains of the operator.
      operandFor(shape, operand)
      throw unsuited('in/contains', datum, comparison)
    }
  },

  matches({ operand }) {
    let pattern: Pattern | undefined
    return (datum, budget) => {
      const text = textOf(datum)
      pattern ??= compilePattern(operand, budget)
      budget.spend(searchSteps(pattern, text.length))
      return pattern.test(text)
    }
  },

  empty: (comparison) => (datum, budget) => {
    const { shape, value } = datum
    if (shape.kind === 'string') return value === ''
    if (!isCollection(shape)) throw unsuited('is-empty', datum, comparison)
    const { length } = Array.isArray(value) ? value : Object.keys(value as object)
    budget.spend(length)
    return length === 0
  },

  nil: (comparison) => (datum) => {
    const isScalar = ['string', 'bool', 'int', 'float'].includes(datum.shape.kind)
    if (isScalar) throw unsuited('is-nil', datum, comparison)
    return datum.isNil === true
  },
}

/** Reads the operand once for a field, and not once for each record. */
function operandReader(text: string): (shape: Shape) => unknown {
  let last: { shape: Shape; operand: unknown } | undefined
  return (shape) => {
    if (last?.shape !== shape) last = { shape, operand: operandFor(shape, text) }
    return last.operand
  }
}

function listHolds(itemShape: Shape, items: unknown[], text: string): boolean {
  if (itemShape.kind === 'any') return items.some((item) => isSpelled(datumOf(itemShape, item), text))
  const wanted = operandFor(itemShape.kind === 'nullable' ? itemShape.of : itemShape, text)
  if (wanted === undefined) throw new InputError(`${NO_COMPARISON} "in" comparison`)
  return items.includes(wanted)
}

/** In a list of mixed types, an item that the text cannot be read as is passed over. */
function isSpelled({ shape, value }: Datum, text: string): boolean {
  try {
    return operandFor(shape, text) === value
  } catch {
    return false
  }
}

function textOf({ shape, value }: Datum): string {
  if (shape.kind === 'string') return value as string
  const type = value === null ? 'nil' : goTypeOf(shape)
  if (type === '[]uint8') return Buffer.from(value as number[]).toString()
  throw new InputError(`value of type ${type} is not convertible to []byte`)
}

function compilePattern(source: string, budget: Budget): Pattern {
  try {
    return compileRegexp(source, budget)
  } catch (error) {
    throw new InputError(`failed to compile regular expression ${goQuote(source)}: ${(error as Error).message}`)
  }
}

function unsuited(operation: string, datum: Datum, { selector }: Comparison): InputError {
  const field = goQuote(selector.text)
  return new InputError(`cannot perform ${operation} operations on type ${kindOf(datum)} for selector: ${field}`)
}
