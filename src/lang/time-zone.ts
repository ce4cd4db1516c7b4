// Time zones by the names that Go knows them under.
import { memoised } from './collections.ts'
import { InputError } from './input-error.ts'
import { formatTime } from './time.ts'

export interface TimeZone {
  /** How far the local time is ahead of UTC at that moment, in milliseconds. */
  offsetAt(time: number): number
}

const MINUTE = 60_000
const UTC: TimeZone = { offsetAt: () => 0 }

/** Intl also takes offsets, names in any case, and abbreviations such as PST that the tz database does not have. */
const NAME = /^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/
const SHORT_NAMES = 'CET EET EST GMT HST MET MST PRC ROC ROK UCT WET'.split(' ')

/** `Local` is the zone of Nomad's server, which is taken to be UTC. */
export const loadTimeZone = memoised((name: string): TimeZone => {
  if (name === 'UTC' || name === 'Local') return UTC
  if (name.includes('..') || /^[/\\]/.test(name)) throw new InputError('time: invalid location name')
  const format = NAME.test(name) && (name.length !== 3 || SHORT_NAMES.includes(name)) && offsetFormat(name)
  if (!format) throw new InputError(`unknown time zone ${name}`)
  return {
    offsetAt(time) {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? []
      return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE
    },
  }
})

function offsetFormat(timeZone: string): Intl.DateTimeFormat | undefined {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
    const known = format.resolvedOptions().timeZone
    return known === timeZone || known.toLowerCase() !== timeZone.toLowerCase() ? format : undefined
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}

/** RFC 3339, with the zone's offset. */
export function formatTimeIn(zone: TimeZone, time: number): string {
  const offset = zone.offsetAt(time)
  const size = new Date(Math.abs(offset)).toISOString().slice(11, 16)
  return formatTime(time + offset).replace('Z', offset === 0 ? 'Z' : `${offset < 0 ? '-' : '+'}${size}`)
}
