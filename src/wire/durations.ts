import { parseDuration } from '../lang/duration.ts'
import type { Int64 } from '../lang/int64.ts'
import { anything, converted, type Json } from '../lang/shape/shape.ts'

/** Nanoseconds, or a text such as `30s`. Nomad passes over whatever is neither, which gives 0. */
export const lenientDuration = converted(anything, (given: Json): Int64 => {
  if (typeof given === 'string') return given ? parseDuration(given) : 0
  return typeof given === 'number' ? Math.trunc(given) : typeof given === 'bigint' ? given : 0
})
