import { HclError } from './ast.ts'
import type { Cursor } from './cursor.ts'

const NAMED_ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
  '"': '"',
}
const COMPLETE_ESCAPE = /[abfnrtv\\"]|[0-7]{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y
const START_OF_ESCAPE = /[0-7]+|[xuU][\da-fA-F]*/y
const ESCAPE_OF_BYTE = /^[0-7x]/
const MAX_BYTE = 0xff
const MAX_CODE_POINT = 0x10ffff

/** Reads what follows a backslash. Octal and `\x` escapes stand for bytes, so the result is bytes too. */
function readEscape(cursor: Cursor, dialect: Dialect): { written: string; bytes: Buffer } {
  const at = cursor.position
  const written = cursor.take(COMPLETE_ESCAPE)
  if (written === undefined) {
    cursor.take(START_OF_ESCAPE)
    throw cursor.error('illegal char escape')
  }
  const named = NAMED_ESCAPES[written]
  if (named !== undefined) return { written, bytes: Buffer.from(named) }

  const code = /^\d/.test(written) ? parseInt(written, 8) : parseInt(written.slice(1), 16)
  const isByte = ESCAPE_OF_BYTE.test(written)
  const isSurrogate = code >= 0xd800 && code <= 0xdfff
  if (code > (isByte ? MAX_BYTE : MAX_CODE_POINT) || (isSurrogate && dialect === 'json')) {
    throw new HclError(at, `\\${written} is not a character`)
  }
  return { written, bytes: isByte ? Buffer.of(code) : Buffer.from(String.fromCodePoint(code)) }
}

type Dialect = 'hcl' | 'json'

/** Reads a quoted string whose opening quote is taken. In HCL, `${…}` is kept as written and may hold quotes. */
export function readQuoted(cursor: Cursor, dialect: Dialect): string {
  const parts: Buffer[] = []
  let openBraces = 0
  for (;;) {
    parts.push(Buffer.from(cursor.take(/[^"\\${}\n\0]*/y) ?? ''))
    const next = cursor.peek()
    if (next === '\0') throw cursor.error('illegal char')
    if (next === '' || (next === '\n' && openBraces === 0)) throw cursor.error('literal not terminated')
    cursor.advance()
    if (next === '"' && openBraces === 0) return Buffer.concat(parts).toString()
    if (next === '\\') {
      const { written, bytes } = readEscape(cursor, dialect)
      parts.push(openBraces > 0 ? Buffer.from(`\\${written}`) : bytes)
      continue
    }
    parts.push(Buffer.from(next))
    if (openBraces > 0 && next === '{') openBraces += 1
    if (openBraces > 0 && next === '}') openBraces -= 1
    if (openBraces === 0 && next === '$' && dialect === 'hcl' && cursor.take(/\{/y)) {
      parts.push(Buffer.from('{'))
      openBraces = 1
    }
  }
}

/** Reads a heredoc whose first `<` is taken. `<<-` takes the closing line's indent off, if every line has it. */
export function readHeredoc(cursor: Cursor): string {
  if (!cursor.take(/</y)) throw cursor.error("heredoc expected second '<', didn't see it")
  const dash = cursor.take(/-?/y) ?? ''
  const anchor = cursor.take(/[\p{L}\p{Nd}_]*/uy) ?? ''
  if (cursor.peek() === '') throw cursor.error('heredoc not terminated')
  if (cursor.peek() !== '\n') throw cursor.error('invalid characters in heredoc anchor')
  if (anchor === '') throw cursor.error('zero-length heredoc anchor')
  cursor.advance()

  const lines: string[] = []
  for (;;) {
    const line = cursor.take(/[^\n]*/y) ?? ''
    if (!cursor.take(/\n/y)) throw cursor.error('heredoc not terminated')
    // Nomad does not see the end of a `<<-` heredoc whose closing line has no indent.
    const closes = line.trimStart() === anchor && line.length >= dash.length + anchor.length
    if (!closes) {
      lines.push(`${line}\n`)
      continue
    }
    const indent = line.slice(0, -anchor.length)
    if (dash === '') return lines.join('') + indent
    const allIndented = lines.every((text) => text.startsWith(indent))
    return lines.map((text) => (allIndented ? text.slice(indent.length) : text)).join('')
  }
}
