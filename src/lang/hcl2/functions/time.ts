// A time keeps the offset that it was written with.
import { millisOf, parseDuration } from '../../duration.ts'
import { normaliseTime } from '../../time.ts'
import type { Parameter } from '../scope.ts'
import { asString } from '../types.ts'
import { fail, fixed, text, type Functions } from './define.ts'

interface ZonedTime {
  /** This date's fields in UTC are what a clock in the zone shows. */
  clock: Date
  /** `Z` or `+02:00` */
  zone: string
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ')
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')
const PART = /'((?:[^']|'')+)'|'('?)|([A-Za-z])\3*/g

const time = (name: string): Parameter<ZonedTime> => ({
  name,
  read(value) {
    const written = normaliseTime(asString(value))
    const zone = written.endsWith('Z') ? 'Z' : written.slice(-6)
    return { clock: new Date(`${written.slice(0, -zone.length)}Z`), zone }
  },
})

export const TIME_FUNCTIONS: Functions = {
  formatdate: fixed([text('format'), time('time')], (format, when) => {
    const verbs = verbsOf(when)
    return format.replace(PART, (part, quoted: string | undefined, quote: string | undefined) => {
      if (quoted !== undefined) return quoted.replaceAll("''", "'")
      if (quote !== undefined) return quote || fail("unterminated literal '")
      return verbs.get(part) ?? fail(`invalid date format verb "${part.slice(0, 8)}"`)
    })
  }),
  timeadd: fixed([time('timestamp'), text('duration')], ({ clock, zone }, duration) => {
    const later = new Date(clock.getTime() + millisOf(parseDuration(duration)))
    return later.toISOString().replace(/\.\d+Z$/, zone)
  }),
}

function verbsOf({ clock, zone }: ZonedTime): Map<string, string> {
  const [month = '', day = '', hour] = [MONTHS[clock.getUTCMonth()], DAYS[clock.getUTCDay()], clock.getUTCHours()]
  const year = String(clock.getUTCFullYear()).padStart(4, '0')
  const offset = zone === 'Z' ? '+00:00' : zone
  const numbers = {
    M: clock.getUTCMonth() + 1,
    D: clock.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: clock.getUTCMinutes(),
    s: clock.getUTCSeconds(),
  }
  const verbs = new Map(
    Object.entries({
      ...{ YYYY: year, YY: year.slice(-2), MMMM: month, MMM: month.slice(0, 3), EEEE: day, EEE: day.slice(0, 3) },
      ...{ AA: hour < 12 ? 'AM' : 'PM', aa: hour < 12 ? 'am' : 'pm' },
      ...{ ZZZZZ: offset, ZZZZ: offset.replace(':', ''), ZZZ: zone === 'Z' ? 'UTC' : zone.replace(':', ''), Z: zone },
    }),
  )
  for (const [letter, value] of Object.entries(numbers)) {
    verbs.set(letter, String(value)).set(letter + letter, String(value).padStart(2, '0'))
  }
  return verbs
}
