// The smallest parts of a filter: names, selectors and values. A reader that finds nothing takes nothing.
import type { Scanner } from './scanner.ts'
import type { Selector } from './syntax.ts'
import { unquote } from './unquote.ts'

const DIGIT = /[0-9]/
const POINTER_CHARACTER = /[\p{L}\p{N}\-_.~:|]/u

export function readName(input: Scanner): string | undefined {
  const start = input.position
  if (!input.character(/[a-zA-Z]/)) return undefined
  input.run(/[a-zA-Z0-9_/]/)
  return input.since(start)
}

export function readSelector(input: Scanner): Selector | undefined {
  return readDottedPath(input) ?? input.attempt(() => readPointer(input))
}

/** A bare word is read as a selector and stands for its text. So does a quoted JSON pointer: `"/a"` means `a`. */
export function readValue(input: Scanner): string | undefined {
  return readSelector(input)?.text ?? input.attempt(() => readNumber(input)) ?? readString(input)
}

function readDottedPath(input: Scanner): Selector | undefined {
  const path: string[] = []
  for (let part = readName(input); part !== undefined; part = readStep(input)) path.push(part)
  return path.length > 0 ? { path, text: path.join('.') } : undefined
}

function readStep(input: Scanner): string | undefined {
  return input.attempt(() => input.literal('.') && (readName(input) ?? readDigits(input))) ?? readSubscript(input)
}

function readDigits(input: Scanner): string | undefined {
  const start = input.position
  return input.run(DIGIT) ? input.since(start) : undefined
}

function readSubscript(input: Scanner): string | undefined {
  if (!input.literal('[')) return undefined
  input.space()
  const key = readString(input)
  if (key === undefined) throw input.error('rule "index": Invalid index')
  input.space()
  if (!input.literal(']')) throw input.error('rule "index": Unclosed index expression')
  return key
}

function readPointer(input: Scanner): Selector | undefined {
  if (!input.literal('"')) return undefined
  const start = input.position
  while (input.attempt(() => input.literal('/') && input.run(POINTER_CHARACTER)));
  const parts = input.since(start).slice(1).split('/')
  if (!input.literal('"')) return undefined
  const path = parts.map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'))
  return { path, text: path.join('/') }
}

function readNumber(input: Scanner): string | undefined {
  const start = input.position
  input.literal('-')
  if (!input.literal('0')) {
    if (!input.character(/[1-9]/)) return undefined
    input.run(DIGIT)
  }
  input.attempt(() => input.literal('.') && input.run(DIGIT))
  const number = input.since(start)
  const isWhole = input.space() || input.atEnd() || input.literal(')')
  if (!isWhole) throw input.error('rule "number": Invalid number literal')
  input.position = start + number.length
  return number
}

/** The first closing quote ends a string, even after a backslash. */
function readString(input: Scanner): string | undefined {
  const start = input.position
  const quote = ['`', '"'].find((mark) => input.literal(mark))
  if (quote === undefined) return undefined
  input.run(quote === '`' ? /[^`]/u : /[^"]/u)
  if (!input.literal(quote)) throw input.error('rule "string": Unterminated string literal')
  const text = unquote(input.since(start))
  if (text === undefined) throw input.error('rule "string": invalid syntax', start)
  return text
}
