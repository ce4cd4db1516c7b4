// Numbers as Go's strconv reads them, with its words for what is wrong.
import { int64Of, MAX_INT64, type Int64 } from './int64.ts'

export type Problem = 'invalid syntax' | 'value out of range'

const INTEGER = /^(?:0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)/i
const FLOAT = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i

/** Reads `16`, `0x10`, `020`, `0o20`, `0b10000` and `1_000`. */
export function readInteger(text: string, signed: boolean): Int64 | Problem {
  const unsigned = signed ? text.replace(/^[+-]/, '') : text
  const digits = INTEGER.exec(unsigned)?.[0]
  if (digits === undefined) return 'invalid syntax'
  const size = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'))
  if (size !== BigInt.asUintN(64, size)) return 'value out of range'
  if (digits !== unsigned) return 'invalid syntax'
  const value = text.startsWith('-') ? -size : size
  return signed && (value > MAX_INT64 || value < -MAX_INT64 - 1n) ? 'value out of range' : int64Of(value)
}

export function readFloat(text: string): number | Problem {
  if (!FLOAT.test(text)) return 'invalid syntax'
  return Number.isFinite(Number(text)) ? Number(text) : 'value out of range'
}
