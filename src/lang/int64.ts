/** A 64-bit integer: a number wherever that is exact, and a bigint only beyond. So `===`, `<` and `>` all work. */
export type Int64 = number | bigint

export const MAX_INT64 = 2n ** 63n - 1n

export function int64Of(value: bigint | number): Int64 {
  return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value)
}

/** The integer that `text` spells in decimal, if it fits the Go type. */
export function parseInteger(text: string, bits: number, signed: boolean): Int64 | undefined {
  if (text === '0') return 0
  if (text.length > 64 || !(signed ? /^[+-]?\d+$/ : /^\d+$/).test(text)) return undefined
  const value = BigInt(text)
  const fits = value === (signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value))
  return fits ? int64Of(value) : undefined
}
