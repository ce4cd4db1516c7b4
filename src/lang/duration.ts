// Go's durations, such as `1h30m` or `250ms`.
import { goQuote } from './go-text.ts'
import { InputError } from './input-error.ts'
import { int64Of, MAX_INT64, type Int64 } from './int64.ts'

const SECOND = 1_000_000_000n
const NANOS_IN = new Map([
  ['ns', 1n],
  ['us', 1_000n],
  ['µs', 1_000n],
  ['μs', 1_000n],
  ['ms', 1_000_000n],
  ['s', SECOND],
  ['m', 60n * SECOND],
  ['h', 3600n * SECOND],
])

const NANOS_WITH_DAYS = new Map([...NANOS_IN, ['d', 24n * 3600n * SECOND]])

/** For the emulator's own controls and scenarios, which also take `7d`. Nomad does not. */
export function parseDurationWithDays(text: string): Int64 {
  return parseDuration(text, NANOS_WITH_DAYS)
}

/** The duration in nanoseconds. */
export function parseDuration(text: string, units = NANOS_IN): Int64 {
  const fail = (problem: string): never => {
    throw new InputError(`time: ${problem} ${goQuote(text)}`)
  }
  const unsigned = text.replace(/^[+-]/, '')
  if (unsigned === '0') return 0
  if (unsigned === '') fail('invalid duration')

  let total = 0n
  for (const [part, whole = '', fraction = '', unit = ''] of unsigned.matchAll(/(\d*)(?:\.(\d*))?([^\d.]*)/g)) {
    if (part === '') continue
    if (whole + fraction === '' || whole.replace(/^0+/, '').length > 19) fail('invalid duration')
    if (unit === '') fail('missing unit in duration')
    const nanos = units.get(unit) ?? fail(`unknown unit ${goQuote(unit)} in duration`)
    const digits = fraction.slice(0, 18)
    total += BigInt(whole) * nanos + (BigInt(digits) * nanos) / 10n ** BigInt(digits.length)
    if (total > MAX_INT64) fail('invalid duration')
  }
  return int64Of(text.startsWith('-') ? -total : total)
}

export function millisOf(nanos: Int64): number {
  return Number(nanos) / 1e6
}

/** Nanoseconds as Go prints them: `1h0m0s`, `1.5s`, `20ms`. */
export function formatDuration(duration: Int64): string {
  const nanos = BigInt(duration)
  if (nanos < 0n) return `-${formatDuration(-nanos)}`
  if (nanos === 0n) return '0s'
  if (nanos < 1_000n) return `${nanos}ns`
  if (nanos < 1_000_000n) return `${decimal(nanos, 3)}µs`
  if (nanos < SECOND) return `${decimal(nanos, 6)}ms`

  const minutes = nanos / (60n * SECOND)
  const hours = minutes / 60n
  return `${hours ? `${hours}h` : ''}${minutes ? `${minutes % 60n}m` : ''}${decimal(nanos % (60n * SECOND), 9)}s`
}

function decimal(value: bigint, places: number): string {
  const digits = String(value).padStart(places + 1, '0')
  return `${digits.slice(0, -places)}.${digits.slice(-places)}`.replace(/\.?0*$/, '')
}
