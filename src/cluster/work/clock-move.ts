// A move of the clock, which stops at each due time on its way to do that work.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { moveTooLong } from '../../domain/refusals/clock.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { addTo } from '../../lang/collections.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Work } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import type { Operation } from './operation.ts'
import { nextDueTime, STEPS, workDueBy } from './steps.ts'

export interface ClockMove {
  /** `next` is the next due time. `settled` is when only recurring work, or work over an hour away, is left. */
  to: number | 'next' | 'settled'
  frozen: boolean
  lag?: number
}

export interface MoveControls {
  turnTo(time: number, isFrozen: boolean): void
  /** Why the move may not go on from this time, if something has ended it. */
  interruption(time: number): Refusal | undefined
}

/** A long move commits, and lets others in, after so many accesses of the store or so many bytes. */
const BETWEEN_PAUSES = { accesses: 10_000, bytes: 4_000_000 }
const SETTLE_HORIZON_MS = 3_600_000
/** While settling, a retry or a restart counts as recurring once it has come round so often. */
const SETTLE_ROUNDS = 20

/** Moves the clock forward. Where that is cut short, the clock stays with the last work that was done. */
export async function playForward(
  operation: Operation,
  { to, frozen }: ClockMove,
  controls: MoveControls,
): Promise<void> {
  const { store, clock, backgroundWork } = operation.cluster
  const { tracker } = store.ledger
  const mostBytes = store.ledger.storedBytes + LIMITS.storeBytes
  const stops = to === 'settled' ? stopsUntilSettled(store, () => clock.now()) : stopsUntil(store, to)
  let hasDoneSincePause = tracker.meter()
  let refusal: Refusal | undefined

  for (const time of stops) {
    refusal ??= controls.interruption(clock.now())
    if (operation.workDone >= LIMITS.moveWork) refusal ??= moveTooLong(clock.now(), 'work')
    if (refusal) break
    controls.turnTo(Math.max(time, clock.now()), true)
    await backgroundWork()
    if (!hasDoneSincePause(BETWEEN_PAUSES)) continue
    await operation.wait(nextTurn())
    if (store.ledger.storedBytes > mostBytes) refusal = moveTooLong(clock.now(), 'records')
    hasDoneSincePause = tracker.meter()
  }
  controls.turnTo(typeof to === 'number' && !refusal ? to : clock.now(), frozen)
  await backgroundWork()
  if (refusal) throw refusal
}

function* stopsUntil(store: Store, to: number | 'next'): Generator<number> {
  if (to !== 'next') while (nextDueTime(store) < to) yield nextDueTime(store)
  else if (nextDueTime(store) < Infinity) yield nextDueTime(store)
}

function* stopsUntilSettled(store: Store, now: () => number): Generator<number> {
  const rounds = new Map<string, number>()
  const loopOf = ({ kind, subject }: Work): string[] => {
    const loop = STEPS[kind].loopOf?.(store, subject)
    return loop === undefined ? [] : [loop]
  }
  const isToBePlayed = (work: Work): boolean =>
    !STEPS[work.kind].isRecurring && loopOf(work).every((loop) => (rounds.get(loop) ?? 0) < SETTLE_ROUNDS)
  // Most often the very next piece will do, and then the rest of the queue is not read.
  const isUnsettled = (): boolean =>
    [1, undefined].some((limit) => workDueBy(store, now() + SETTLE_HORIZON_MS, limit).some(isToBePlayed))

  while (isUnsettled()) {
    const time = nextDueTime(store)
    for (const loop of new Set(workDueBy(store, time).flatMap(loopOf))) addTo(rounds, loop)
    yield time
  }
}
