// What `explore` can be told, beside what shapes a world.
import { millisOf, parseDuration } from '../lang/duration.ts'
import { InputError } from '../lang/input-error.ts'
import { check, ShapeError } from '../lang/shape/check.ts'
import { converted, either, intBetween, list, object, optional, string, type Of } from '../lang/shape/shape.ts'
import { filled, optionsShape, type MockOptions } from '../world/options.ts'

export const DEFAULT_MAX_TRIALS = 500

const MOST_JOBS = 64
const LONGEST_TIMEOUT_MS = 24 * 3_600_000

export interface ExploreOptions extends Omit<MockOptions, 'db'> {
  /** A file to write the report to: JUnit if its name ends in `.xml`, and otherwise JSON. */
  report?: string
  /** The ID of the one trial to play. The report then has its `replay`. */
  only?: string
  /** The IDs of known findings, in which `*` matches anything. They are listed under `accepted`. */
  accept?: string | string[]
  /** For one run of the tool, such as `30s`. Default: worked out from the clean runs. */
  timeout?: string
  /** Trials at once. Default: 1, since a tool may share files between its runs. */
  jobs?: number
  /** With more trials than this, none is played. Default: 500. */
  maxTrials?: number
}

/** In milliseconds. */
export function parseTimeout(text: string): number {
  const timeout = millisOf(parseDuration(text))
  if (timeout < 1 || timeout > LONGEST_TIMEOUT_MS) throw new InputError('must lie between 1ms and 24h')
  return timeout
}

const exploreOptionsShape = object({
  ...optionsShape.fields,
  report: optional(filled),
  only: optional(filled),
  accept: optional(
    either(
      list(filled),
      converted(filled, (only) => [only]),
    ),
  ),
  // The timeout stays a text, so that options can be checked twice.
  timeout: optional(converted(string, (text) => (parseTimeout(text), text))),
  jobs: optional(intBetween(1, MOST_JOBS)),
  maxTrials: optional(intBetween(1, Number.MAX_SAFE_INTEGER)),
})

/** Throws a `ShapeError` that names the option. */
export function checkExploreOptions(given: unknown): Of<typeof exploreOptionsShape> {
  const options = check(exploreOptionsShape, given)
  if (options.db !== undefined) throw new ShapeError(['db'], 'is never used: each trial has a fresh world in memory')
  if (options.port && (options.jobs ?? 1) > 1) throw new ShapeError(['port'], 'cannot serve several trials at once')
  return options
}
