// Each try is a replay on real Nomad. fast-check would simplify the first operation before it drops the second, so
// this drops operations first, and only then simplifies the few that are left.
import type { Failure } from './play.ts'

const SIMPLIFIED = ['body', 'headers']

/** Ever smaller stretches are left out. */
function* shorter<T>(history: T[]): Generator<T[]> {
  for (let size = Math.floor(history.length / 2); size > 0; size = Math.floor(size / 2)) {
    for (let start = 0; start + size < history.length; start += size) yield history.toSpliced(start, size)
  }
}

/** `value` without one member, for each that lies within a `body` or `headers`. */
function* simpler(value: any, isWithin = false): Generator<any> {
  if (value === null || typeof value !== 'object') return
  for (const [key, member] of Object.entries(value)) {
    if (member === undefined) continue
    const replaced = (...rest: unknown[]) =>
      Array.isArray(value) ? value.toSpliced(Number(key), 1, ...rest) : { ...value, [key]: rest[0] }
    if (isWithin) yield replaced()
    for (const smaller of simpler(member, isWithin || SIMPLIFIED.includes(key))) yield replaced(smaller)
  }
}

/** A failure from which no operation and no member can be taken, or the smallest that was found by `deadline`. */
export async function shrink<Operation>(
  failure: Failure<Operation>,
  play: (history: Operation[]) => Promise<Failure<Operation> | undefined>,
  deadline = Infinity,
): Promise<Failure<Operation>> {
  for (const history of [...shorter(failure.history), ...simpler(failure.history)]) {
    if (Date.now() > deadline) break
    const smaller = await play(history)
    if (smaller) return shrink(smaller, play, deadline)
  }
  return failure
}
