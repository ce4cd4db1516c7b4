// What a job's fields have in common: Nomad fills in what is left out, and turns an empty collection into null.
import type { Int64 } from '../../../lang/int64.ts'
import {
  anything,
  converted,
  goNamed,
  int64,
  map,
  nullable,
  slice,
  string,
  type Shape,
} from '../../../lang/shape/shape.ts'
import { goTypeOf } from '../../../lang/shape/types.ts'

export const SECOND = 1e9
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE

/** A `${…}` that Nomad fills in later. */
export const RUNTIME_VARIABLE = /\$\{([\w.-]+)\}/g

/** In nanoseconds. */
export const duration: Shape<Int64> = goNamed('time.Duration', int64)

/** The fallback stands in for a field that is missing or null. */
export function unsetAs<T>(shape: Shape<T>, fallback: NoInfer<T>): Shape<T> {
  return converted(nullable(shape), (value) => value ?? fallback)
}

/** The fallback stands in for `""` and 0 as well. */
export function emptyAs<T>(shape: Shape<T>, fallback: NoInfer<T>): Shape<T> {
  return converted(shape, (value) => value || fallback)
}

/** A field that a client may send, but that has no effect. */
export function ignored<T>(shape: Shape<T>, value: NoInfer<T>): Shape<T> {
  return converted(shape, () => value)
}

export function listOf<T>(item: Shape<T>): Shape<T[] | null> {
  return converted(slice(item), (items) => (items?.length ? items : null))
}

export function mapOf<T>(item: Shape<T>): Shape<Record<string, T> | null> {
  return converted(map(item), (items) => (items && Object.keys(items).length > 0 ? items : null))
}

/** A repeated block. Go's errors call it a list of pointers. */
export function blocks<T>(block: Shape<T>): Shape<T[] | null> {
  return goNamed(`[]*${goTypeOf(block)}`, listOf(block))
}

export const strings = listOf(string)
export const labels = mapOf(string)

/** A block that the emulator never looks into, and returns as it came. */
export const opaque = map(anything)

/** Only the fields that a client has set. */
export function setFields<T extends object>(block: T | null): { [K in keyof T]?: NonNullable<T[K]> } {
  const entries = Object.entries(block ?? {}).filter(([, value]) => value !== null)
  return Object.fromEntries(entries) as { [K in keyof T]?: NonNullable<T[K]> }
}
