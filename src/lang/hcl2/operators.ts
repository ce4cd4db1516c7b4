// What the operators do to values: arithmetic, comparison, logic, and `a.b` and `a[b]`.
import { blaming, Diagnostic, span, type Range } from './diagnostic.ts'
import { add, compare, divide, isWhole, multiply, negate, remainder, type HclNumber } from './numbers.ts'
import { asBool, asNumber, asString, kindOf } from './types.ts'
import { fingerprint, isMapping, isSequence, type Value } from './values.ts'

export interface Operand {
  value: Value
  range: Range
}

const ON_NUMBERS: Record<string, (a: HclNumber, b: HclNumber) => Value> = {
  '+': add,
  '-': (a, b) => add(a, negate(b)),
  '*': multiply,
  '/': divide,
  '%': remainder,
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
}

function operandAs<T>(read: (value: Value) => T, side: string, { value, range }: Operand): T {
  const detail = (problem: string): string => `Unsuitable value for ${side} operand: ${problem}.`
  return blaming(range, 'Invalid operand', detail, () => read(value))
}

export function applyUnary(operator: string, operand: Operand): Value {
  return operator === '!' ? !operandAs(asBool, 'unary', operand) : negate(operandAs(asNumber, 'unary', operand))
}

/** Both sides of `&&` and `||` must be valid, whatever the first is. */
export function applyBinary(operator: string, left: Operand, right: Operand): Value {
  if (operator === '==' || operator === '!=') {
    return (fingerprint(left.value) === fingerprint(right.value)) === (operator === '==')
  }
  const onNumbers = ON_NUMBERS[operator]
  if (!onNumbers) {
    const [a, b] = [operandAs(asBool, 'left', left), operandAs(asBool, 'right', right)]
    return operator === '&&' ? a && b : a || b
  }
  const [a, b] = [operandAs(asNumber, 'left', left), operandAs(asNumber, 'right', right)]
  const detail = (problem: string): string => `Error during operation: ${problem}.`
  return blaming(span(left.range, right.range), 'Operation failed', detail, () => onNumbers(a, b))
}

export function attributeOf(target: Value, name: string, range: Range): Value {
  if (target === null) {
    const detail = 'This value is null, so it does not have any attributes.'
    throw new Diagnostic(range, 'Attempt to get attribute from null value', detail)
  }
  const found = isMapping(target) ? target.entries.get(name) : undefined
  if (found !== undefined) return found
  const kind = kindOf(target)
  if (kind === 'map') {
    throw new Diagnostic(range, 'Missing map element', `This map does not have an element with the key "${name}".`)
  }
  const detail = isMapping(target)
    ? `This object does not have an attribute named "${name}".`
    : isSequence(target)
      ? 'This value does not have any attributes.'
      : `Can't access attributes on a primitive-typed value (${kind}).`
  throw new Diagnostic(range, 'Unsupported attribute', detail)
}

export function elementOf(target: Value, key: Value, range: Range): Value {
  const fail = (detail: string): never => {
    throw new Diagnostic(range, 'Invalid index', detail)
  }
  const noSuch = 'The given key does not identify an element in this collection value'
  const keyAs = <T>(read: (value: Value) => T): T =>
    blaming(
      range,
      'Invalid index',
      (problem) => `${noSuch}: ${problem}.`,
      () => read(key),
    )

  let found: Value | undefined
  if (isMapping(target)) found = target.entries.get(keyAs(asString))
  else if (!isSequence(target)) fail('This value does not have any indices.')
  else if (target.kind === 'set') fail('Elements of a set are identified only by their value, and have no index.')
  else {
    const index = keyAs(asNumber)
    found = isWhole(index) ? target.items[Number(index.numerator)] : undefined
  }
  return found === undefined ? fail(`${noSuch}.`) : found
}
