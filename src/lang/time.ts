// Times as Go writes them. Inside the emulator a time is a count of milliseconds since 1970.
import { InputError } from './input-error.ts'
import { int64Of, type Int64 } from './int64.ts'

export const ZERO_TIME = '0001-01-01T00:00:00Z'

const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:T|\s+)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:Z|UTC|([+-])(\d\d?)(?::?(\d\d))?)?)?$/i

/** RFC 3339 in UTC, without trailing zeros in the fraction. */
export function formatTime(ms: number): string {
  return new Date(ms).toISOString().replace(/\.?0*Z$/, 'Z')
}

/** The nearest time that RFC 3339 can spell. */
export function nearestTime(ms: number): number {
  return Math.min(Math.max(ms, Date.parse(ZERO_TIME)), Date.parse('9999-12-31T23:59:59Z'))
}

export function parseTime(text: string): number {
  return Date.parse(normaliseTime(text))
}

/** Checks an RFC 3339 time, and spells it as Go would write it back. */
export function normaliseTime(text: string): string {
  const [, whole = '', fraction = '', zone = ''] = RFC_3339.exec(text) ?? []
  const ms = Date.parse(`${whole}Z`)
  // Date.parse takes 31 February for a day in March, so the date must survive the round trip.
  const exists = whole && !Number.isNaN(Date.parse(whole + zone)) && new Date(ms).toISOString().startsWith(whole)
  if (!exists) throw new InputError(`parsing time ${JSON.stringify(text)}: expected a time like "2006-01-02T15:04:05Z"`)
  const digits = fraction.slice(0, 9).replace(/0+$/, '')
  return whole + (digits && `.${digits}`) + (/^[+-]00:00$/.test(zone) ? 'Z' : zone)
}

/** The RFC 3339 form of a YAML timestamp, such as `2030-01-02` or `2030-01-02 9:30:00 -5`. Without a zone it is in UTC. */
export function fromTimestamp(text: string): string {
  const match = TIMESTAMP.exec(text)
  if (!match) return text
  const [, year, month, day, hour, minute = '00', second = '00', sign, zoneHour, zoneMinute = '00'] = match
  const padded = (digits = '0'): string => digits.padStart(2, '0')
  const zone = sign ? `${sign}${padded(zoneHour)}:${zoneMinute}` : 'Z'
  return `${year}-${padded(month)}-${padded(day)}T${padded(hour)}:${minute}:${second}${zone}`
}

export function unixNanos(ms: number): Int64 {
  return int64Of(BigInt(Math.trunc(ms)) * 1_000_000n)
}
