// A recording keeps each index as Nomad gave it, as `<index:23>`. No two servers agree on the number itself.
import { parseExact, stringifyExact } from '../../support/exact-json.ts'

const MARKED = /<index:(\d+)>/g

export const marked = (index: number | bigint | string) => `<index:${index}>`
export const unnumbered = (text: string) => text.replace(MARKED, '<index>')
export const numbersIn = (text: string) => Array.from(text.matchAll(MARKED), ([, index]) => Number(index))

/** A value with each index as a plain `<index>`. */
export function withoutIndexes<T>(value: T): T {
  return parseExact(unnumbered(stringifyExact(value)))
}
