// Moving the clock, as `POST /_mock/clock` and scenarios ask for it.
import type { ClockMove } from '../cluster/work/clock-move.ts'
import type { Operations } from '../cluster/work/operations.ts'
import { STEPS, workDueBy } from '../cluster/work/steps.ts'
import { formatDuration, millisOf, parseDurationWithDays } from '../lang/duration.ts'
import { InputError } from '../lang/input-error.ts'
import { ShapeError } from '../lang/shape/check.ts'
import { bool, converted, described, list, object, optional, string, time, type Of } from '../lang/shape/shape.ts'
import { formatTime, parseTime } from '../lang/time.ts'
import { isAtSeededStart, SEEDED_START, type Seeded } from './seeding.ts'

// Nomad's times are nanoseconds since 1970 in 64 bits.
const LATEST_TIME = '2262-01-01T00:00:00Z'

const LONGEST_LAG_MS = 24 * 3600 * 1000

/** In milliseconds. */
export const durationShape = converted(string, (text) => millisOf(parseDurationWithDays(text)))

/** In whole milliseconds. */
export function parseLag(text: string): number {
  const lag = millisOf(parseDurationWithDays(text))
  if (lag < 0 || lag > LONGEST_LAG_MS) throw new InputError('must lie between 0s and 24h')
  return Math.ceil(lag)
}

const SHOWN_WORK = 20

const settings = {
  set: optional(converted(time, parseTime), 'The new time, such as 2030-01-01T00:00:00Z'),
  advance: optional(durationShape, 'How far to move forward, such as 90s, 2h or 7d'),
  frozen: optional(bool, 'Whether time stands still between moves'),
  lag: optional(
    converted(string, parseLag),
    'How long each piece of background work takes, such as 500ms. With 0s it is done by the reply',
  ),
}

/** What a scenario may say of the clock. */
export const clockSettingsShape = object(settings)

export const clockChangeShape = object({
  ...settings,
  next: optional(bool, 'Moves to the next due time, if any work is due'),
  settle: optional(bool, 'Plays on until only recurring work, or work over an hour away, is left'),
})

const dueWorkShape = object({ time, what: described(string, 'What happens then, and to what') }, 'DueWork')

export const clockReadingShape = object(
  {
    now: described(time, 'The emulated time'),
    frozen: bool,
    lag: optional(string, 'Left out while there is none'),
    due: described(list(dueWorkShape), `The next ${SHOWN_WORK} pieces of background work, earliest first`),
  },
  'ClockReading',
)

export function readClock({ operations: { view, lag } }: { operations: Operations }): Of<typeof clockReadingShape> {
  const { clock, store } = view
  const now = clock.now()
  const due = workDueBy(store, Number.MAX_VALUE, SHOWN_WORK)
    .slice(0, SHOWN_WORK)
    .map(({ kind, subject, dueAt }) => ({ time: formatTime(dueAt || now), what: STEPS[kind].describe(store, subject) }))
  return { now: formatTime(now), frozen: clock.frozen, lag: lag > 0 ? formatDuration(lag * 1e6) : undefined, due }
}

/** Where the change takes the clock from where it is now. */
export function planMove(world: Seeded, { next, settle, ...change }: Of<typeof clockChangeShape>): ClockMove {
  const move = planSettings(world, change)
  if (!next && !settle) return move
  if ((next && settle) || change.set !== undefined || change.advance !== undefined) {
    throw new ShapeError([next ? 'next' : 'settle'], 'give only one of "next", "settle", and "set" or "advance"')
  }
  return { ...move, to: next ? 'next' : 'settled' }
}

export function planSettings(
  world: Seeded,
  { set, advance = 0, frozen, lag }: Of<typeof clockSettingsShape>,
): ClockMove & { to: number } {
  if (advance < 0) throw new ShapeError(['advance'], 'must not be negative; "set" can go back')
  const { clock } = world.cluster
  const now = frozen && isAtSeededStart(world) ? SEEDED_START : clock.now()
  const target = (set ?? now) + Math.round(advance)
  if (target < 0 || target > parseTime(LATEST_TIME)) {
    throw new ShapeError([advance ? 'advance' : 'set'], `the time must lie between 1970 and ${LATEST_TIME}`)
  }
  return { to: target, frozen: frozen ?? clock.frozen, lag }
}
