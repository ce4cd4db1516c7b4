// HCL's numbers are binary floating point with 512 bits, and that shows: "${1 / 3}" has 155 digits, and a 64-bit ID
// stays exact. Each is kept here as a fraction whose denominator is a power of two.
import { LimitError } from '../budget.ts'
import { InputError } from '../input-error.ts'

/** Of a number, written out. Exact arithmetic on longer ones is slow. */
export const MOST_DIGITS = 1_000

export interface HclNumber {
  kind: 'number'
  numerator: bigint
  denominator: bigint
}

const PRECISION_BITS = 512
const SIGNIFICANT_DIGITS = 160
const ALWAYS_EXACT = 1n << BigInt(PRECISION_BITS)
const DIGITS_PER_BIT = Math.log10(2)
const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/

const magnitude = (value: bigint): bigint => (value < 0n ? -value : value)

function bitLength(value: bigint): number {
  const hex = magnitude(value).toString(16)
  return 4 * hex.length - (Math.clz32(parseInt(hex.charAt(0), 16)) - 28)
}

function tooManyDigits(): LimitError {
  return new LimitError(`a number has more than the limit of ${MOST_DIGITS} digits`)
}

/** The nearest whole number to `numerator / denominator * base ** power`, a tie going to the even one. */
function scaled(numerator: bigint, denominator: bigint, base: bigint, power: number): bigint {
  const factor = base ** BigInt(Math.abs(power))
  const [top, bottom] = power < 0 ? [numerator, denominator * factor] : [numerator * factor, denominator]
  const [quotient, twiceRest] = [top / bottom, 2n * magnitude(top % bottom)]
  const roundsAway = twiceRest > bottom || (twiceRest === bottom && quotient % 2n !== 0n)
  return roundsAway ? quotient + (top < 0n ? -1n : 1n) : quotient
}

/** The number that is nearest to the fraction. */
export function numberOf(numerator: bigint, denominator = 1n): HclNumber {
  if (denominator < 0n) return numberOf(-numerator, -denominator)
  if (numerator === 0n || (denominator === 1n && magnitude(numerator) < ALWAYS_EXACT)) {
    return { kind: 'number', numerator, denominator: 1n }
  }
  const exponent = bitLength(numerator) - bitLength(denominator)
  if (Math.abs(exponent) * DIGITS_PER_BIT > MOST_DIGITS) throw tooManyDigits()
  let shift = PRECISION_BITS - exponent
  let mantissa = scaled(numerator, denominator, 2n, shift)
  if (magnitude(mantissa) >= ALWAYS_EXACT) mantissa = scaled(numerator, denominator, 2n, --shift)
  const dropped = Math.min(shift, bitLength(mantissa & -mantissa) - 1)
  return { kind: 'number', numerator: mantissa >> BigInt(dropped), denominator: 1n << BigInt(shift - dropped) }
}

function ofDigits(digits: bigint, places: number): HclNumber {
  const factor = 10n ** BigInt(Math.abs(places))
  return places < 0 ? numberOf(digits * factor) : numberOf(digits, factor)
}

export function parseNumber(text: string): HclNumber {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? []
  if (whole + fraction === '') throw new InputError('a number is required')
  if (whole.length + fraction.length + Math.abs(Number(exponent)) > MOST_DIGITS) throw tooManyDigits()
  return ofDigits(BigInt(sign + whole + fraction), fraction.length - Number(exponent))
}

export function fromFloat(value: number): HclNumber {
  if (!Number.isFinite(value)) throw new InputError('the result is not a finite number')
  return parseNumber(String(value))
}

export function toFloat(value: HclNumber): number {
  return isWhole(value) ? Number(value.numerator) : Number(formatNumber(value))
}

export function isWhole({ denominator }: HclNumber): boolean {
  return denominator === 1n
}

/** The fewest digits that read back as the same number, with no exponent. */
export function formatNumber(value: HclNumber): string {
  const { numerator, denominator } = value
  if (isWhole(value) && magnitude(numerator) < ALWAYS_EXACT) return String(numerator)
  let fewest = -Math.ceil((bitLength(numerator) - bitLength(denominator) + 1) * DIGITS_PER_BIT)
  let enough = fewest + SIGNIFICANT_DIGITS
  while (fewest < enough) {
    const places = Math.floor((fewest + enough) / 2)
    if (compare(ofDigits(scaled(numerator, denominator, 10n, places), places), value) === 0) enough = places
    else fewest = places + 1
  }
  return formatFixed(value, enough)
}

/** Rounded to so many places after the point. */
export function formatFixed({ numerator, denominator }: HclNumber, places: number): string {
  const sign = numerator < 0n ? '-' : ''
  const digits = String(scaled(magnitude(numerator), denominator, 10n, places))
  if (places <= 0) return sign + digits + '0'.repeat(-places)
  const padded = digits.padStart(places + 1, '0')
  return `${sign}${padded.slice(0, -places)}.${padded.slice(-places)}`
}

export function compare(a: HclNumber, b: HclNumber): number {
  const difference = a.numerator * b.denominator - b.numerator * a.denominator
  return difference < 0n ? -1 : difference > 0n ? 1 : 0
}

export function negate(value: HclNumber): HclNumber {
  return { ...value, numerator: -value.numerator }
}

export function add(a: HclNumber, b: HclNumber): HclNumber {
  return numberOf(a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator)
}

export function multiply(a: HclNumber, b: HclNumber): HclNumber {
  return numberOf(a.numerator * b.numerator, a.denominator * b.denominator)
}

export function divide(a: HclNumber, b: HclNumber): HclNumber {
  if (b.numerator === 0n) throw new InputError("can't divide by zero")
  return numberOf(a.numerator * b.denominator, a.denominator * b.numerator)
}

/** The remainder has the sign of `a`, and is `a` itself when `b` is zero. */
export function remainder(a: HclNumber, b: HclNumber): HclNumber {
  if (b.numerator === 0n) return a
  return numberOf((a.numerator * b.denominator) % (b.numerator * a.denominator), a.denominator * b.denominator)
}

export function floor({ numerator, denominator }: HclNumber): HclNumber {
  return numberOf(numerator >> BigInt(bitLength(denominator) - 1))
}

export function wholeBetween(value: HclNumber, least: bigint, most: bigint): bigint {
  if (isWhole(value) && value.numerator >= least && value.numerator <= most) return value.numerator
  throw new InputError(`value must be a whole number, between ${least} and ${most}${least === 0n ? ' inclusive' : ''}`)
}
