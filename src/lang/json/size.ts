import { LimitError } from '../budget.ts'

export const INDENT = '    '

/** What a number or a `null` takes, and the punctuation around any value. */
const BYTES_PER_VALUE = 6

/** JSON spells each of these in six characters. */
const CONTROL_CHARACTER = /[^\t\n\r -\uffff]/
const SHORT_TEXT = 64

/** A value that hides what it holds, and says here how much that is. */
export const HIDDEN_SIZE = Symbol('hidden size')

/**
 * About how long the value is as JSON. Parts that it shares count each time, so this can be far more than its memory.
 * It stops once it is past `enough`, so it is quick whatever the answer. With `indent`, it is for indented JSON.
 */
export function roughSize(value: unknown, enough = Infinity, indent?: number): number {
  if (typeof value === 'string')
    return BYTES_PER_VALUE + value.length * (value.length > SHORT_TEXT && CONTROL_CHARACTER.test(value) ? 6 : 1)
  if (value === null || typeof value !== 'object') return BYTES_PER_VALUE
  let size = BYTES_PER_VALUE
  const inner = indent === undefined ? undefined : indent + INDENT.length
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && size <= enough; at++)
      size += (inner ?? 0) + roughSize(value[at], enough - size, inner)
    return size
  }
  if (ArrayBuffer.isView(value)) return size + value.byteLength
  if (HIDDEN_SIZE in value) return size + Number(value[HIDDEN_SIZE])
  for (const key in value) {
    size += (inner ?? 0) + key.length + roughSize((value as Record<string, unknown>)[key], enough - size, inner)
    if (size > enough) break
  }
  return size
}

/** `what` starts the refusal, as in "the node's settings". */
export function requireSmall(what: string, value: unknown, limit: number): void {
  if (roughSize(value, limit) > limit) throw new LimitError(`${what} are larger than the limit of ${limit / 1024} KiB`)
}
