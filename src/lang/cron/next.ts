// When a cron expression next matches. It goes by the clock on the wall, as Nomad does: a time that summer time skips
// does not come that day, and one that it repeats comes twice.
import type { TimeZone } from '../time-zone.ts'
import { LAST_YEAR, type Cron } from './parse.ts'

const SECOND = 1000
const DAY = 86_400 * SECOND

/** The first match that is later than `after`, if there is one. */
export function nextMatch(cron: Cron, zone: TimeZone, after: number): number | undefined {
  if ([cron.hours, cron.minutes, cron.seconds].some(({ length }) => length === 0)) return undefined
  let from = (Math.floor(after / SECOND) + 1) * SECOND
  for (;;) {
    const offset = zone.offsetAt(from)
    const match = nextOnTheWall(cron, from + offset) - offset
    const shift = shiftWithinDay(zone, from)
    if (match < (shift ?? from + DAY)) return match
    if (shift === undefined && match === Infinity) return undefined
    // The offset may be another by then, so look again from just before.
    from = shift ?? Math.max(from + DAY, match - DAY)
  }
}

/** The moment at which the zone's offset changes, if that is within a day. */
function shiftWithinDay(zone: TimeZone, from: number): number | undefined {
  const offset = zone.offsetAt(from)
  let [before, after] = [from, from + DAY]
  if (zone.offsetAt(after) === offset) return undefined
  while (after - before > SECOND) {
    const middle = Math.floor((before + after) / 2 / SECOND) * SECOND
    if (zone.offsetAt(middle) === offset) before = middle
    else after = middle
  }
  return after
}

/** Both times are local ones, written as if they were UTC. */
function nextOnTheWall(cron: Cron, from: number): number {
  const date = new Date(from - (from % DAY))
  while (date.getUTCFullYear() <= LAST_YEAR) {
    if (!cron.years.includes(date.getUTCFullYear()) || !cron.months.includes(date.getUTCMonth() + 1)) {
      date.setUTCMonth(date.getUTCMonth() + 1, 1)
      continue
    }
    const time = matchesDay(cron, date) ? firstTimeOfDay(cron, from - date.getTime()) : undefined
    if (time !== undefined) return date.getTime() + time
    date.setUTCDate(date.getUTCDate() + 1)
  }
  return Infinity
}

function firstTimeOfDay({ hours, minutes, seconds }: Cron, earliest: number): number | undefined {
  for (const hour of hours) {
    for (const minute of minutes) {
      const start = (hour * 60 + minute) * 60 * SECOND
      const second = seconds.find((candidate) => start + candidate * SECOND >= earliest)
      if (second !== undefined) return start + second * SECOND
    }
  }
  return undefined
}

/** Where both the day of the month and that of the week are given, either will do. */
function matchesDay({ days, weekdays }: Cron, date: Date): boolean {
  if (!days && !weekdays) return true
  const [day, weekday] = [date.getUTCDate(), date.getUTCDay()]
  const lastDay = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)).getUTCDate()
  const standsFor = daysServedBy(day, weekday, lastDay)
  const asDay = [`${day}`, ...standsFor.map((other) => `${other}w`)]
  if (day === lastDay) asDay.push('l')
  if (standsFor.includes(lastDay)) asDay.push('lw')
  const asWeekday = [`${weekday}`, `${weekday}#${Math.ceil(day / 7)}`]
  if (day + 7 > lastDay) asWeekday.push(`${weekday}l`)
  return asDay.some((name) => days?.has(name)) || asWeekday.some((name) => weekdays?.has(name))
}

/** The days of the month to which this one is the nearest working day. That never lies in another month. */
function daysServedBy(day: number, weekday: number, lastDay: number): number[] {
  if (weekday === 0 || weekday === 6) return []
  const served = [day]
  if (weekday === 1) served.push(day - 1, ...(day === 3 ? [1] : []))
  if (weekday === 5) served.push(day + 1, ...(day + 2 === lastDay ? [lastDay] : []))
  return served.filter((other) => other <= lastDay)
}
