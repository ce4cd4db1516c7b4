import { HclError, type HclLiteral, type Position } from './ast.ts'
import { Cursor } from './cursor.ts'
import { readHeredoc, readQuoted } from './strings.ts'

// The kinds carry the names that Nomad's syntax errors give them.
const SHARED_MARKS = {
  '{': 'LBRACE',
  '}': 'RBRACE',
  '[': 'LBRACK',
  ']': 'RBRACK',
  ',': 'COMMA',
  '.': 'PERIOD',
} as const
const HCL_MARKS = { ...SHARED_MARKS, '=': 'ASSIGN', '+': 'ADD', '-': 'SUB' } as const
const JSON_MARKS = { ...SHARED_MARKS, ':': 'COLON' } as const

type Mark = (typeof HCL_MARKS)[keyof typeof HCL_MARKS] | 'COLON'
type Kind = Mark | 'IDENT' | 'STRING' | 'HEREDOC' | 'NUMBER' | 'FLOAT' | 'BOOL' | 'NULL' | 'EOF'

export interface Token {
  kind: Kind
  text: string
  at: Position
}

export interface Tokens {
  peek(): Token
  next(): Token
}

type Scan = (cursor: Cursor) => Omit<Token, 'at'>

const SPACE = /[ \t\r\n]*/y
const WORD = /[\p{L}_][\p{L}\p{Nd}_.-]*/uy
const HCL_NUMBER = /-?0[xX][\da-fA-F]*|(-?\d+(\.\d*)?|\.\d+)([eE][+-]?\d*)?/y
const JSON_NUMBER = /(-?\d+(\.\d*)?|\.\d+)([eE][+-]?\d*)?/y

function skipSpaceAndComments(cursor: Cursor): void {
  for (cursor.take(SPACE); ['#', '/'].includes(cursor.peek()); cursor.take(SPACE)) {
    if (cursor.take(/(#|\/\/)[^\n]*/y)) continue
    if (!cursor.take(/\/\*/y)) throw cursor.error("expected '/' for comment")
    if (cursor.take(/[^]*?\*\//y)) continue
    cursor.take(/[^]*/y)
    throw cursor.error('comment not terminated')
  }
}

function numberToken(text: string): ReturnType<Scan> {
  return { kind: /^-?(0[xX].*|\d+)$/.test(text) ? 'NUMBER' : 'FLOAT', text }
}

function markToken(cursor: Cursor, marks: Record<string, Mark>): ReturnType<Scan> {
  const text = cursor.peek()
  const kind = text === '' ? 'EOF' : marks[text]
  if (kind === undefined) throw cursor.error('illegal char')
  cursor.advance()
  return { kind, text }
}

const scanHcl: Scan = (cursor) => {
  if (cursor.take(/"/y)) return { kind: 'STRING', text: readQuoted(cursor, 'hcl') }
  if (cursor.take(/</y)) return { kind: 'HEREDOC', text: readHeredoc(cursor) }
  const word = cursor.take(WORD)
  if (word !== undefined) {
    if (cursor.peek() === '') cursor.advance()
    return { kind: word === 'true' || word === 'false' ? 'BOOL' : 'IDENT', text: word }
  }
  const number = cursor.take(HCL_NUMBER)
  if (number === undefined) return markToken(cursor, HCL_MARKS)
  if (/[xX]$/.test(number)) throw cursor.error('illegal hexadecimal number')
  if (/^-?0\d+$/.test(number) && /^-?0\d+[89]/.test(number)) throw cursor.error('illegal octal number')
  return numberToken(number)
}

const scanJson: Scan = (cursor) => {
  if (cursor.take(/\0/y)) return { kind: 'EOF', text: '' }
  if (cursor.take(/"/y)) return { kind: 'STRING', text: readQuoted(cursor, 'json') }
  const word = cursor.take(/(true|false|null)(?![\p{L}\p{Nd}_.-])/uy)
  if (word !== undefined) return word === 'null' ? { kind: 'NULL', text: '' } : { kind: 'BOOL', text: word }
  const number = cursor.take(JSON_NUMBER)
  if (number === undefined) return markToken(cursor, JSON_MARKS)
  if (/^-?0\d+$/.test(number)) throw cursor.error('numbers cannot start with 0')
  return numberToken(number)
}

/** Tokens are scanned on demand, so the first mistake in the text is the one that is reported. */
function tokenStream(cursor: Cursor, skip: (cursor: Cursor) => void, scan: Scan): Tokens {
  let ahead: Token | undefined
  function peek(): Token {
    if (ahead) return ahead
    skip(cursor)
    const at = cursor.position
    ahead = { ...scan(cursor), at }
    return ahead
  }
  function next(): Token {
    const token = peek()
    ahead = undefined
    return token
  }
  return { peek, next }
}

function refuseReservedCharacters(source: string): void {
  if (!/[\0\uE123]/.test(source)) return
  const cursor = new Cursor(source)
  cursor.take(/[^\0\uE123]*/y)
  const isNull = cursor.peek() === '\0'
  const reason = isNull ? 'unexpected null character (0x00)' : 'unicode code point U+E123 reserved for internal use'
  throw new HclError(cursor.position, reason)
}

export function hclTokens(source: string): Tokens {
  refuseReservedCharacters(source)
  return tokenStream(new Cursor(source.replaceAll('\r\n', '\n')), skipSpaceAndComments, scanHcl)
}

export function jsonTokens(source: string): Tokens {
  return tokenStream(new Cursor(source), (cursor) => cursor.take(SPACE), scanJson)
}

/** The scalar that a token stands for, if it is one. JSON's `null` reads as an empty string. */
export function literalOf({ kind, text, at }: Token): HclLiteral | undefined {
  if (kind === 'STRING' || kind === 'HEREDOC' || kind === 'NULL') return { kind: 'string', text, at }
  if (kind === 'NUMBER' || kind === 'FLOAT') return { kind: kind === 'FLOAT' ? 'float' : 'integer', text, at }
  return kind === 'BOOL' ? { kind: 'bool', text, at } : undefined
}
