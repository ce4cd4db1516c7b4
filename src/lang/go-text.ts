// How Go spells, orders and reads text, where that shows in Nomad's replies.

/** What the letter after a backslash stands for in a string literal. */
export const NAMED_ESCAPES: ReadonlyMap<string, string> = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\', '"': '"' }),
)
const ESCAPED = new Map([...NAMED_ESCAPES].map(([letter, character]) => [character, `\\${letter}`]))

/** Go's `%q`. */
export function goQuote(text: string): string {
  // The pattern below takes V8 over 20 ms to compile, which the first request would have to wait for.
  if (/^[ !#-[\]-~]*$/.test(text)) return `"${text}"`
  return `"${text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, escapeCharacter)}"`
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0
  const hex = (width: number): string => code.toString(16).padStart(width, '0')
  return ESCAPED.get(character) ?? (code < 0x80 ? `\\x${hex(2)}` : code < 0x10000 ? `\\u${hex(4)}` : `\\U${hex(8)}`)
}

/** Several errors as one text, in the form that Nomad uses everywhere. */
export function multiError(messages: readonly string[]): string {
  const count = messages.length === 1 ? '1 error' : `${messages.length} errors`
  return `${count} occurred:\n${messages.map((message) => `\t* ${message}\n`).join('')}\n`
}

/** The order of UTF-8 bytes, which is Go's and SQLite's. JavaScript's own differs beyond U+FFFF. */
export function compareBytes(a: string, b: string): number {
  if (/[\ud800-\uffff]/.test(a + b)) return Buffer.compare(Buffer.from(a), Buffer.from(b))
  return a < b ? -1 : a > b ? 1 : 0
}

// In bytes read as Latin-1: a sequence of full length, or else one byte beyond ASCII.
const SEQUENCE_OR_STRAY_BYTE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g

/** Go makes U+FFFD of each byte of a sequence that is cut off, where Node makes one of them all. */
export function decodeUtf8(bytes: Buffer): string {
  const text = bytes.toString()
  if (!text.includes('\ufffd')) return text
  const marked = bytes
    .toString('latin1')
    .replace(SEQUENCE_OR_STRAY_BYTE, (found) => (found.length > 1 ? found : '\xff'))
  return Buffer.from(marked, 'latin1').toString()
}

export function parseBool(text: string): boolean | undefined {
  if (['1', 't', 'T', 'true', 'TRUE', 'True'].includes(text)) return true
  if (['0', 'f', 'F', 'false', 'FALSE', 'False'].includes(text)) return false
  return undefined
}

/** Go's `%e`, which writes two digits of an exponent at least. */
export function goExponential(value: number, places?: number): string {
  return value.toExponential(places).replace(/(?<=e[+-])\d$/, '0$&')
}

/** Go's `%g` and `%v`, which turn to an exponent for what is small or large: a million is `1e+06`. */
export function goFloat(value: number, digits?: number): string {
  const rounded = digits === undefined ? value : Number(value.toPrecision(digits || 1))
  const exponent = Number(rounded.toExponential().split('e')[1])
  return exponent < -4 || exponent >= (digits ?? 6) ? goExponential(rounded) : String(rounded)
}
