// A filter's value is text until it meets a field. Then it is read as Go's strconv reads the field's type.
import { readFloat, readInteger, type Problem } from '../go-numbers.ts'
import { goQuote, parseBool } from '../go-text.ts'
import { InputError } from '../input-error.ts'
import type { Shape } from '../shape/shape.ts'

/** The operand as a value of the shape; undefined for a shape that has no literals. */
export function operandFor(shape: Shape, text: string): unknown {
  switch (shape.kind) {
    case 'string':
      return text
    case 'bool':
      return accepted('ParseBool', text, parseBool(text) ?? 'invalid syntax')
    case 'int':
      return accepted(shape.signed ? 'ParseInt' : 'ParseUint', text, readInteger(text, shape.signed))
    case 'float':
      return accepted('ParseFloat', text, readFloat(text))
    default:
      return undefined
  }
}

function accepted<T>(parser: string, text: string, result: T | Problem): T {
  if (typeof result !== 'string') return result
  throw new InputError(
    `error getting match value in expression: strconv.${parser}: parsing ${goQuote(text)}: ${result}`,
  )
}
