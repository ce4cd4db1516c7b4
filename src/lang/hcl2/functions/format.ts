// `format` and `formatlist`, with the verbs of Go's printf.
import { STEPS, type Budget } from '../../budget.ts'
import { goExponential, goFloat } from '../../go-text.ts'
import { formatFixed, isWhole, toFloat, type HclNumber } from '../numbers.ts'
import { asBool, asNumber, asString } from '../types.ts'
import { isNumber, isSequence, sizeOf, type Value } from '../values.ts'
import { charactersOf } from './characters.ts'
import { anyOrNull, fail, listOf, text, variadic, type Functions } from './define.ts'
import { jsonOf } from './json.ts'

const VERB = /%([-+# 0]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?([^]?)/g
const RADIXES: Record<string, number> = { b: 2, o: 8, d: 10, x: 16, X: 16 }
const PREFIXES: Record<string, string> = { b: '0b', o: '0', x: '0x', X: '0X' }
const MOST_PLACES = 100

interface Verb {
  letter: string
  flags: string
  width: number
  precision: number | undefined
}

export function formatFunctions(budget: Budget): Functions {
  return {
    format: variadic([text('format')], anyOrNull('args'), (args, pattern) => format(pattern, args, budget)),
    formatlist: variadic([text('format')], anyOrNull('args'), (args, pattern) => {
      const [length = 1, other] = new Set(args.filter(isSequence).map(({ items }) => items.length))
      if (other !== undefined) fail(`the lists differ in length: ${length} and ${other}`)
      const rowAt = (at: number): Value[] => args.map((each) => (isSequence(each) ? (each.items[at] ?? null) : each))
      return listOf(Array.from({ length }, (_, at) => format(pattern, rowAt(at), budget)))
    }),
  }
}

function format(pattern: string, args: Value[], budget: Budget): string {
  budget.spend(sizeOf(pattern) + args.length)
  let next = 0
  let used = 0
  type Groups = [flags: string, width: string, precision: string | undefined, index: string | undefined, letter: string]
  const result = pattern.replace(VERB, (written, ...[flags, width, precision, index, letter]: Groups) => {
    if (letter === '%') return '%'
    if (index !== undefined) next = Number(index) - 1
    const value = args[next++]
    if (value === undefined) fail(`not enough arguments for "${written}"`)
    used = Math.max(used, next)
    const verb = {
      letter,
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
    }
    budget.spend(STEPS.medium + sizeOf(value) + verb.width + (verb.precision ?? 0))
    return formatValue(value, verb, budget)
  })
  return used < args.length ? fail(`too many arguments; only ${used} used by format string`) : result
}

function formatValue(value: Value, verb: Verb, budget: Budget): string {
  const { letter, flags, width, precision } = verb
  const padded = (str: string): string => {
    const padding = width && Math.max(0, width - charactersOf(str, budget).length)
    return flags.includes('-') ? str + ' '.repeat(padding) : (flags.includes('0') ? '0' : ' ').repeat(padding) + str
  }
  switch (letter) {
    case 'v':
      if (flags.includes('#')) return padded(jsonOf(value))
      if (isNumber(value)) return padded(goFloat(toFloat(value)))
      return padded(typeof value === 'string' ? value : jsonOf(value))
    case 't':
      return String(asBool(value))
    case 's':
    case 'q': {
      const str = precision ? charactersOf(asString(value), budget).slice(0, precision).join('') : asString(value)
      return padded(letter === 'q' ? jsonOf(str) : str)
    }
  }
  if (!/^[bodxXeEfgG]$/.test(letter)) fail(`unsupported format verb "%${letter}"`)
  return signed(asNumber(value), verb)
}

function signed(value: HclNumber, verb: Verb): string {
  const { letter, flags, width } = verb
  const digits = unsigned(value, verb).replace(/^-/, '')
  const sign = value.numerator < 0n ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : ''
  const lead = sign + (flags.includes('#') ? (PREFIXES[letter] ?? '') : '')
  if (flags.includes('-')) return (lead + digits).padEnd(width)
  return flags.includes('0') ? lead + digits.padStart(width - lead.length, '0') : (lead + digits).padStart(width)
}

function unsigned(value: HclNumber, { letter, precision }: Verb): string {
  const cased = (str: string): string => (letter === letter.toUpperCase() ? str.toUpperCase() : str)
  const radix = RADIXES[letter]
  if (radix) {
    if (!isWhole(value)) fail(`unsupported value for "%${letter}": an integer is required`)
    return cased(
      value.numerator
        .toString(radix)
        .replace(/^-/, '')
        .padStart(precision ?? 0, '0'),
    )
  }
  if (precision && precision > MOST_PLACES) fail(`the precision is beyond the limit of ${MOST_PLACES}`)
  if (letter === 'f') return formatFixed(value, precision ?? 6)
  return cased(
    letter.toLowerCase() === 'g' ? goFloat(toFloat(value), precision) : goExponential(toFloat(value), precision ?? 6),
  )
}
