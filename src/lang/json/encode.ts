import { parseJson, plainJson } from './parse.ts'
import { INDENT, roughSize } from './size.ts'

const PIECE_BYTES = 1 << 20

/** JSON as Nomad writes it. Keys keep their order, and bigints stay exact. */
export function encodeJson(value: unknown, { pretty = false } = {}): string {
  const text = pretty ? `${write(value, '\n')}\n` : compact(value)
  return text.replace(/[\u2028\u2029]/g, (separator) => (separator === '\u2028' ? '\\u2028' : '\\u2029'))
}

/** The text of `encodeJson` in pieces, for a value that may be too large for one. */
export function* jsonPieces(value: unknown, { pretty = false } = {}): Generator<string> {
  yield* piecesOf(value, pretty ? '\n' : '')
  if (pretty) yield '\n'
}

/** `newline` is as for `write`. */
function* piecesOf(value: unknown, newline: string): Generator<string> {
  if (
    value === null ||
    typeof value !== 'object' ||
    'toJSON' in value ||
    roughSize(value, PIECE_BYTES) <= PIECE_BYTES
  ) {
    const text = encodeJson(value, { pretty: newline !== '' })
    yield newline ? text.trimEnd().replaceAll('\n', newline) : text
    return
  }
  const isList = Array.isArray(value)
  const inner = newline && newline + INDENT
  let before = isList ? '[' : '{'
  for (const [key, item] of Object.entries(value)) {
    if (item === undefined && !isList) continue
    yield before + inner + (isList ? '' : encodeJson(key) + (newline ? ': ' : ':'))
    yield* piecesOf(item ?? null, inner)
    before = ','
  }
  yield newline + (isList ? ']' : '}')
}

/** Reads back what `encodeJson` wrote. */
export function decodeOwnJson<T>(text: string): T {
  const mayLoseDigits = /\d{16}/.test(text)
  return (mayLoseDigits ? plainJson(parseJson(text, { limited: false })) : JSON.parse(text)) as T
}

// JSON.stringify is several times faster than `write`, and only a bigint stops it.
function compact(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    return write(value, '')
  }
}

/** `newline` is the line break and indent before this value's closing bracket; empty for compact output. */
function write(value: unknown, newline: string): string {
  if (typeof value === 'bigint') return String(value)
  if (value === null || typeof value !== 'object') return JSON.stringify(value) ?? 'null'
  if ('toJSON' in value && typeof value.toJSON === 'function') return write(value.toJSON(), newline)

  const inner = newline && newline + INDENT
  const join = (parts: string[]): string => (parts.length ? inner + parts.join(`,${inner}`) + newline : '')
  if (Array.isArray(value)) return `[${join(value.map((item) => write(item, inner)))}]`

  const colon = newline ? ': ' : ':'
  const entries = Object.entries(value).filter(([, item]) => item !== undefined)
  return `{${join(entries.map(([key, item]) => JSON.stringify(key) + colon + write(item, inner)))}}`
}
