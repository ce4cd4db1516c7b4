// Sizes in bytes, as Nomad's volume specs and error texts write them.
import { InputError } from './input-error.ts'
import { int64Of, MAX_INT64, type Int64 } from './int64.ts'

const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P', 'E']

/** `5G` and `5 GB` are decimal, `10Gi` and `10GiB` binary; letter case does not matter. */
export function parseSize(text: string): Int64 {
  const match = /^([\d,.]+)\s*(?:([kmgtpe])(i?))?b?$/i.exec(text.trim())
  const amount = Number(match?.[1]?.replaceAll(',', '') || NaN)
  if (!match || Number.isNaN(amount))
    throw new InputError(`${JSON.stringify(text)} is not a size: write it like 500MB, 5G or 10GiB`)
  const [, , prefix = '', binary] = match
  const power = PREFIXES.findIndex((known) => known.toLowerCase() === prefix.toLowerCase())
  const bytes = Math.trunc(amount * (binary ? 1024 : 1000) ** power)
  if (bytes > MAX_INT64) throw new InputError(`${JSON.stringify(text)} is too large: a size must fit in 63 bits`)
  return int64Of(bytes)
}

/** Decimal units, with one decimal place below 10: `999 B`, `1.6 GB`, `107 GB`. Negative sizes wrap, as Nomad's do. */
export function formatSize(size: Int64): string {
  const bytes = Number(BigInt.asUintN(64, BigInt(size)))
  if (bytes < 10) return `${bytes} B`
  const power = PREFIXES.findLastIndex((_, candidate) => bytes >= 1000 ** candidate)
  const amount = Math.floor((bytes / 1000 ** power) * 10 + 0.5) / 10
  return `${amount < 10 ? amount.toFixed(1) : roundHalfToEven(amount)} ${PREFIXES[power]}B`
}

/** As volume specs mostly write sizes: `512 MiB`, `1.5 GiB`. */
export function formatBinarySize(size: Int64): string {
  const bytes = Number(size)
  const power = Math.max(
    0,
    PREFIXES.findLastIndex((_, candidate) => bytes >= 1024 ** candidate),
  )
  return `${Number((bytes / 1024 ** power).toFixed(2))} ${power > 0 ? `${PREFIXES[power]?.toUpperCase()}i` : ''}B`
}

function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)
}
