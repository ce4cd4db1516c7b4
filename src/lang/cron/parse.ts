// Cron expressions as Nomad reads them. They differ from what cron libraries take: a sixth field is the year and not
// the second, a range that runs backward is empty, and a step may not pass its field's largest value.
import { InputError } from '../input-error.ts'
import { LIMITS } from '../limits.ts'

export interface Cron {
  seconds: number[]
  minutes: number[]
  hours: number[]
  /** Such as `15`, `15w` for the nearest working day, `l` for the last day, or `lw`. Absent for any day. */
  days?: ReadonlySet<string>
  months: number[]
  /** Such as `5`, `5l` for the month's last Friday, or `5#2` for its second. Sunday is 0. Absent for any day. */
  weekdays?: ReadonlySet<string>
  years: number[]
}

interface Field {
  name: string
  min: number
  max: number
  /** In order from `min`. The first three letters do as well. */
  names?: string[]
  /** Entries other than numbers and ranges. The first group, if it matched, is a value of the field. */
  special?: RegExp
}

export const LAST_YEAR = 2099

const SECOND: Field = { name: 'second', min: 0, max: 59 }
const MINUTE: Field = { name: 'minute', min: 0, max: 59 }
const HOUR: Field = { name: 'hour', min: 0, max: 23 }
const DAY: Field = { name: 'day-of-month', min: 1, max: 31, special: /^(\d+)?((?<=\d)w|(?<!\d)lw?)$/ }
const MONTH: Field = {
  name: 'month',
  min: 1,
  max: 12,
  names: 'january february march april may june july august september october november december'.split(' '),
}
const WEEKDAY: Field = {
  name: 'day-of-week',
  min: 0,
  max: 6,
  names: 'sunday monday tuesday wednesday thursday friday saturday'.split(' '),
  special: /^(\w+)(l|#[1-5])$/,
}
const YEAR: Field = { name: 'year', min: 1970, max: LAST_YEAR }

const MACROS = new Map([
  ['@yearly', '0 0 0 1 1 * *'],
  ['@annually', '0 0 0 1 1 * *'],
  ['@monthly', '0 0 0 1 * * *'],
  ['@weekly', '0 0 0 * * 0 *'],
  ['@daily', '0 0 0 * * * *'],
  ['@hourly', '0 0 * * * * *'],
])

const RANGE = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/

export function parseCron(text: string): Cron {
  if (text.length > LIMITS.textLength) throw new InputError(`the limit is ${LIMITS.textLength} characters`)
  const written = text
    .replace(/@\w+/g, (name) => MACROS.get(name) ?? name)
    .trim()
    .split(/\s+/, 7)
  if (written.length < 5) throw new InputError('missing field(s)')
  const [second = '', minute = '', hour = '', day = '', month = '', weekday = '', year = '*'] =
    written.length === 7 ? written : ['0', ...written]
  return {
    seconds: numbersIn(SECOND, second),
    minutes: numbersIn(MINUTE, minute),
    hours: numbersIn(HOUR, hour),
    days: daysIn(DAY, day),
    months: numbersIn(MONTH, month),
    weekdays: daysIn(WEEKDAY, weekday),
    years: numbersIn(YEAR, year),
  }
}

function numbersIn(field: Field, text: string): number[] {
  const numbers = new Set(entriesIn(field, text).flatMap((entry) => rangeIn(field, entry)))
  return [...numbers].sort((a, b) => a - b)
}

function daysIn(field: Field, text: string): Set<string> | undefined {
  const entries = entriesIn(field, text)
  const days = entries.flatMap((entry) => specialDayIn(field, entry) ?? rangeIn(field, entry).map(String))
  return entries.includes('*') ? undefined : new Set(days)
}

function entriesIn({ name }: Field, text: string): string[] {
  const entries = text.split(',').filter(Boolean)
  if (entries.length === 0) throw new InputError(`${name} field: missing directive`)
  return entries.map((entry) => (entry === '?' ? '*' : entry))
}

function specialDayIn(field: Field, entry: string): string | undefined {
  const [, word, suffix] = field.special?.exec(entry.toLowerCase()) ?? []
  return suffix && word ? `${valueOf(field, word, entry)}${suffix}` : suffix
}

function rangeIn(field: Field, entry: string): number[] {
  const match = RANGE.exec(entry.toLowerCase())
  if (!match) throw syntaxError(field, entry)
  const [, from, to, every] = match
  const first = from ? valueOf(field, from, entry) : field.min
  const end = to ? valueOf(field, to, entry) : from && !every ? first : field.max
  // A range of weekdays that ends on Sunday stops short of it: `fri-sun` is Friday and Saturday.
  const last = field === WEEKDAY && to && end === 0 ? field.max : end
  const step = Number(every ?? 1)
  if (step < 1 || step > field.max) throw new InputError(`invalid interval ${entry.toLowerCase()}`)
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => first + at * step)
}

function valueOf(field: Field, word: string, entry: string): number {
  const named = field.names?.findIndex((name) => word === name || word === name.slice(0, 3)) ?? -1
  if (named >= 0) return field.min + named
  const value = (field === YEAR ? /^\d{4}$/ : /^\d\d?$/).test(word) ? Number(word) : NaN
  if (field === WEEKDAY && value === 7) return 0
  if (value >= field.min && value <= field.max) return value
  throw syntaxError(field, entry)
}

function syntaxError({ name }: Field, entry: string): InputError {
  return new InputError(`syntax error in ${name} field: '${entry}'`)
}
