import { NAMED_ESCAPES } from '../go-text.ts'

const PIECE = /[^\\\n]+|\\(?:x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8}|[0-3][0-7]{2}|.?)|\n/gsu

/** The text of a Go string literal, given with its quotes or backticks; undefined if it is malformed. */
export function unquote(literal: string): string | undefined {
  const inner = literal.slice(1, -1)
  if (literal.startsWith('`')) return inner.replaceAll('\r', '')
  const pieces = (inner.match(PIECE) ?? []).map(bytesOf)
  return pieces.every((piece) => piece !== undefined) ? Buffer.concat(pieces).toString() : undefined
}

// Bytes, because `\xc3\xa9` spells one character.
function bytesOf(piece: string): Buffer | undefined {
  if (piece === '\n') return undefined
  if (!piece.startsWith('\\')) return Buffer.from(piece)
  const named = NAMED_ESCAPES.get(piece.slice(1))
  if (named !== undefined) return Buffer.from(named)
  if (piece.length < 4) return undefined
  if (/^\\\d/.test(piece)) return Buffer.of(parseInt(piece.slice(1), 8))
  const code = parseInt(piece.slice(2), 16)
  if (piece.startsWith('\\x')) return Buffer.of(code)
  const isCharacter = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)
  return isCharacter ? Buffer.from(String.fromCodePoint(code)) : undefined
}
