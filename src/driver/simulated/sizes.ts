// How large a disk turns out.
import { int64Of, MAX_INT64, type Int64 } from '../../lang/int64.ts'
import { parseSize } from '../../lang/size.ts'
import type { CapacityRange } from '../csi.ts'
import { enforce, refusal, type Simulation } from './simulation.ts'
import type { Facts } from './templates.ts'

export const larger = (a: Int64, b: Int64): Int64 => (a > b ? a : b)

/** `ofSource` is the size of what it is filled from. */
export function sizeFor(simulation: Simulation, range: CapacityRange, facts: Facts = {}, ofSource?: Int64): Int64 {
  const { sizes, errors, isLenient } = simulation.profile
  const { least = 0, leastLimit = 0 } = sizes
  const { requiredBytes } = range
  const sourceBytes = sizes.ignoresSource ? undefined : ofSource
  const limit = range.limitBytes < leastLimit ? 0 : range.limitBytes
  if (requiredBytes < 0 || range.limitBytes < 0) enforce(simulation, 'negativeSize', facts)
  if (requiredBytes <= 0 && limit > 0) enforce(simulation, 'noMinimum', facts)

  const heedsLimit = isLenient || errors.limitTooLow
  const usual = limit && heedsLimit && (sizes.fillsLimit || limit < sizes.default) ? limit : sizes.default
  // A plugin that refuses a copy for being too small has not first made it the size of its source.
  const wanted = larger(requiredBytes || (!errors.smallerThanSource && sourceBytes) || usual, least)
  const bytes = roundedUp(wanted, wanted < (sizes.unit ?? 1) ? (sizes.smallUnit ?? sizes.unit) : sizes.unit)
  const known = { ...facts, bytes, sourceBytes }
  if (bytes > MAX_INT64) throw refusal(simulation, 'tooLarge', known)
  if (sourceBytes && bytes < sourceBytes) enforce(simulation, 'smallerThanSource', known)
  const isBelowSource = sourceBytes !== undefined && range.limitBytes !== 0 && range.limitBytes < sourceBytes
  if (isBelowSource) enforce(simulation, 'limitBelowSource', known)
  if (limit && (sizes.roundsPastLimit ? wanted : bytes) > limit) enforce(simulation, 'limitTooLow', known)
  return larger(bytes, sourceBytes ?? 0)
}

function roundedUp(bytes: Int64, unit = 1): Int64 {
  const step = BigInt(unit)
  return int64Of(((BigInt(bytes) + step - 1n) / step) * step)
}

/** Refuses to take more than is left of the `capacity` option. */
export function checkPool(simulation: Simulation, bytes: Int64): void {
  const { options, storage, plugin } = simulation
  if (options.capacity === undefined) return
  const free = larger(BigInt(bytesOf(options.capacity)) - BigInt(storage.usedBytes(plugin)), 0)
  if (bytes > free) throw refusal(simulation, 'poolFull', { bytes, free })
}

export function bytesOf(size: Int64 | string): Int64 {
  return typeof size === 'string' ? parseSize(size) : size
}
