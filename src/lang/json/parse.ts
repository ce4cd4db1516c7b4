// Reads JSON as Go does, with Go's error texts. JSON.parse will not do: it rounds 64-bit integers, drops duplicate
// keys, and quotes the text around a mistake, which may be a secret.
import { goQuote } from '../go-text.ts'
import { InputError } from '../input-error.ts'
import { parseInteger } from '../int64.ts'
import { LIMITS } from '../limits.ts'
import type { Json } from '../shape/shape.ts'

export type JsonNode =
  null | boolean | string | JsonNode[] | { number: string } | { entries: [key: string, value: JsonNode][] }

interface Cursor {
  text: string
  at: number
  /** False for the emulator's own JSON, which the limits on input do not bind. */
  limited: boolean
  listItems: number
}

/** V8 copies a slice of up to this many characters. */
const LONGEST_COPIED_SLICE = 12

/** The first value in `text`. With `whole`, anything after it is an error; otherwise it is ignored. */
export function parseJson(text: string, { whole = false, limited = true } = {}): JsonNode {
  const cursor = { text, at: 0, limited, listItems: 0 }
  if (peekToken(cursor) === undefined) throw new InputError('EOF')
  const value = readValue(cursor, 0)
  if (whole && peekToken(cursor) !== undefined) fail(cursor, 'after top-level value')
  return value
}

/** The node as ordinary data. Integers stay exact, and the last of two equal keys wins. */
export function plainJson(node: JsonNode): Json {
  if (node === null || typeof node !== 'object') return node
  if (Array.isArray(node)) return node.map(plainJson)
  if ('entries' in node) return Object.fromEntries(node.entries.map(([key, value]) => [key, plainJson(value)]))
  return parseInteger(node.number, 64, node.number.startsWith('-')) ?? Number(node.number)
}

function fail({ text, at }: Cursor, context: string): never {
  if (at >= text.length) throw new InputError('unexpected EOF', 'The JSON ends before its last value is closed.')
  const message = `invalid character '${quoteFirstByte(text.slice(at, at + 2))}' ${context}`
  if (text.startsWith('\ufeff')) throw new InputError(message, 'The JSON starts with a byte order mark. Remove that.')
  const lines = text.slice(0, at).split('\n')
  throw new InputError(
    message,
    `The JSON is broken at line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}.`,
  )
}

function quoteFirstByte(text: string): string {
  const character = String.fromCharCode(Buffer.from(text).readUInt8(0))
  if (character === '"') return character
  return character === "'" ? "\\'" : goQuote(character).slice(1, -1)
}

function peekToken(cursor: Cursor): string | undefined {
  for (;;) {
    const character = cursor.text[cursor.at]
    if (character !== ' ' && character !== '\n' && character !== '\t' && character !== '\r') return character
    cursor.at++
  }
}

function takeToken(cursor: Cursor, token: string): boolean {
  const found = peekToken(cursor) === token
  if (found) cursor.at++
  return found
}

function readValue(cursor: Cursor, depth: number): JsonNode {
  const first = peekToken(cursor)
  if (first === '"') return readString(cursor)
  if (first === 't') return readLiteral(cursor, true)
  if (first === 'f') return readLiteral(cursor, false)
  if (first === 'n') return readLiteral(cursor, null)
  if (first === '-' || isDigit(first)) return readNumber(cursor)
  if (first !== '{' && first !== '[') fail(cursor, 'looking for beginning of value')
  if (cursor.limited && depth >= LIMITS.nesting)
    throw new InputError(`JSON is nested deeper than the limit of ${LIMITS.nesting} levels`)
  cursor.at++
  return first === '{' ? readObject(cursor, depth + 1) : readArray(cursor, depth + 1)
}

function readObject(cursor: Cursor, depth: number): JsonNode {
  const entries: [string, JsonNode][] = []
  if (takeToken(cursor, '}')) return { entries }
  do {
    if (peekToken(cursor) !== '"') fail(cursor, 'looking for beginning of object key string')
    const key = readString(cursor)
    if (!takeToken(cursor, ':')) fail(cursor, 'after object key')
    entries.push([key, readValue(cursor, depth)])
  } while (takeToken(cursor, ','))
  if (!takeToken(cursor, '}')) fail(cursor, 'after object key:value pair')
  return { entries }
}

function readArray(cursor: Cursor, depth: number): JsonNode {
  const items: JsonNode[] = []
  if (takeToken(cursor, ']')) return items
  do {
    if (cursor.limited && ++cursor.listItems > LIMITS.items) {
      throw new InputError(`JSON holds more list items than the limit of ${LIMITS.items}`)
    }
    items.push(readValue(cursor, depth))
  } while (takeToken(cursor, ','))
  if (!takeToken(cursor, ']')) fail(cursor, 'after array element')
  return items
}

function readLiteral(cursor: Cursor, value: boolean | null): JsonNode {
  for (const letter of String(value)) {
    if (cursor.text[cursor.at] !== letter) fail(cursor, `in literal ${value} (expecting '${letter}')`)
    cursor.at++
  }
  return value
}

function isDigit(character: string | undefined): boolean {
  return character !== undefined && character >= '0' && character <= '9'
}

function readNumber(cursor: Cursor): JsonNode {
  const start = cursor.at
  const take = (characters: string): boolean => {
    const found = characters.includes(cursor.text[cursor.at] ?? ' ')
    if (found) cursor.at++
    return found
  }
  const takeDigits = (context: string): void => {
    if (!isDigit(cursor.text[cursor.at])) fail(cursor, context)
    while (isDigit(cursor.text[cursor.at])) cursor.at++
  }
  take('-')
  if (!take('0')) takeDigits('in numeric literal')
  if (take('.')) takeDigits('after decimal point in numeric literal')
  if (take('eE')) {
    take('+-')
    takeDigits('in exponent of numeric literal')
  }
  return { number: cursor.text.slice(start, cursor.at) }
}

function readString(cursor: Cursor): string {
  const { text } = cursor
  const open = cursor.at++
  let hasEscapes = false
  for (let character = text[cursor.at]; character !== '"'; character = text[cursor.at]) {
    if (character === undefined || character < ' ') fail(cursor, 'in string literal')
    cursor.at++
    if (character !== '\\') continue
    hasEscapes = true
    skipEscape(cursor)
  }
  const close = cursor.at++
  // A longer slice would be a view of the whole text, and whatever remembered one name would keep a whole body alive.
  const isCopied = !hasEscapes && close - open <= LONGEST_COPIED_SLICE
  return (isCopied ? text.slice(open + 1, close) : (JSON.parse(text.slice(open, close + 1)) as string)).toWellFormed()
}

function skipEscape(cursor: Cursor): void {
  const letter = cursor.text[cursor.at] ?? ''
  if (!/["\\/bfnrtu]/.test(letter)) fail(cursor, 'in string escape code')
  cursor.at++
  for (let digits = letter === 'u' ? 4 : 0; digits > 0; digits--, cursor.at++) {
    if (!/[\da-f]/i.test(cursor.text[cursor.at] ?? '')) fail(cursor, 'in \\u hexadecimal character escape')
  }
}
