import type { Budget } from '../../budget.ts'
import { add, compare, floor, fromFloat, MOST_DIGITS, negate, numberOf, toFloat, type HclNumber } from '../numbers.ts'
import type { HclFunction } from '../scope.ts'
import { sizeOf, wholeNumber, type Value } from '../values.ts'
import { anyValue, fail, fixed, listOf, number, variadic, whole, type Functions } from './define.ts'

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
const LONGEST_RANGE = 1024
const ZERO = wholeNumber(0)

export function numericFunctions(budget: Budget): Functions {
  return {
    abs: fixed([number('num')], (value) => (value.numerator < 0n ? negate(value) : value)),
    ceil: fixed([number('num')], (value) => negate(floor(negate(value)))),
    floor: fixed([number('num')], floor),
    log: fixed([number('num'), number('base')], (a, b) => fromFloat(Math.log(toFloat(a)) / Math.log(toFloat(b)))),
    max: extreme(1),
    min: extreme(-1),
    parseint: fixed([anyValue('number'), whole('base')], parseInteger),
    pow: fixed([number('num'), number('power')], (a, b) => fromFloat(toFloat(a) ** toFloat(b))),
    range: variadic([], number('params'), (bounds) => range(bounds, budget)),
    signum: fixed([whole('num')], (value) => wholeNumber(Math.sign(value))),
  }
}

function extreme(direction: number): HclFunction {
  return variadic([], number('numbers'), (numbers) => {
    if (numbers.length === 0) fail('must pass at least one number')
    return numbers.reduce((best, next) => (compare(next, best) === direction ? next : best))
  })
}

/** Up to base 36 the case of a letter does not matter. */
function parseInteger(written: Value, base: number): HclNumber {
  if (typeof written !== 'string') fail('first argument must be a string')
  if (base < 2 || base > DIGITS.length) fail(`base must be a whole number between 2 and ${DIGITS.length} inclusive`)
  if (written.length > MOST_DIGITS) fail(`it has more than the limit of ${MOST_DIGITS} digits`)
  const unsigned = written.replace(/^[+-]/, '')
  const digits = [...(base <= 36 ? unsigned.toLowerCase() : unsigned)].map((digit) => DIGITS.indexOf(digit))
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base)) fail(`it is no base ${base} integer`)
  const value = digits.reduce((sum, digit) => sum * BigInt(base) + BigInt(digit), 0n)
  return numberOf(written.startsWith('-') ? -value : value)
}

function range(bounds: HclNumber[], budget: Budget): Value {
  const [start, end, givenStep] = bounds.length === 1 ? [ZERO, ...bounds] : bounds
  if (!start || !end || bounds.length > 3) fail('must have one, two, or three arguments')
  const step = givenStep ?? wholeNumber(compare(end, start) < 0 ? -1 : 1)
  const direction = compare(step, ZERO) < 0 ? -1 : 1
  if (compare(end, start) === -direction) fail('the step leads away from the end')
  const items: HclNumber[] = []
  for (let next = start; compare(end, next) === direction; next = add(next, step)) {
    budget.spend(sizeOf(next))
    if (items.push(next) > LONGEST_RANGE) fail(`more than ${LONGEST_RANGE} values were generated`)
  }
  return listOf(items)
}
