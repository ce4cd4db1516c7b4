// The JSON form of HCL 2. It is read into expressions, which keep each value's place and each repeated key.
import { Diagnostic, limitedAt } from './diagnostic.ts'
import { parseNumber } from './numbers.ts'
import type { Scanner } from './scanner.ts'
import { startOf, type Body, type Expression } from './syntax.ts'

const SPACE = /[ \t\r\n]+/y
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y
const STRING_PART = /[^"\\\n]+|\\./y

export function readJsonFile(input: Scanner): Body {
  const value = readValue(input)
  if (!input.sees(/$/y)) throw mistake(input, 'Extra characters appear after the JSON value.')
  return { kind: 'json', value, open: startOf(value) }
}

function mistake(input: Scanner, detail: string): Diagnostic {
  const { here } = input
  return new Diagnostic({ ...here, end: here.start + 1 }, 'Invalid JSON', detail)
}

/** Also takes the space on both sides. */
function readValue(input: Scanner): Expression {
  input.take(SPACE)
  const value = input.sees(/[[{]/y) ? input.nested('as before', () => readCollection(input)) : readScalar(input)
  input.take(SPACE)
  return value
}

function readCollection(input: Scanner): Expression {
  const start = input.here
  if (input.take(/[[{]/y) === '[') {
    const items = readItems(input, /\]/y, () => readValue(input))
    return { kind: 'tuple', items, range: input.since(start) }
  }
  const items = readItems(input, /\}/y, () => {
    const key = readValue(input)
    if (key.kind !== 'json-string' || !input.take(/:/y)) throw mistake(input, 'Expected a quoted name and a colon.')
    return { key, value: readValue(input) }
  })
  return { kind: 'object', items, range: input.since(start) }
}

function readItems<Item>(input: Scanner, close: RegExp, readItem: () => Item): Item[] {
  input.take(SPACE)
  if (input.take(close)) return []
  const items = [readItem()]
  while (input.take(/,/y)) items.push(readItem())
  if (!input.take(close)) throw mistake(input, `Expected a comma or a closing "${close.source.slice(1)}".`)
  return items
}

function readScalar(input: Scanner): Expression {
  const start = input.here
  if (input.take(/"/y)) {
    while (input.take(STRING_PART));
    input.take(/"/y)
    const range = input.since(start)
    try {
      return { kind: 'json-string', text: (JSON.parse(input.textOf(range)) as string).toWellFormed(), range }
    } catch {
      throw new Diagnostic(range, 'Invalid JSON', 'This string is not closed on its line, or has a bad escape.')
    }
  }
  const word = input.take(/true|false|null/y)
  if (word) return { kind: 'literal', value: word === 'null' ? null : word === 'true', range: input.since(start) }
  const number = input.take(NUMBER)
  if (!number) throw mistake(input, 'Expected a value. JSON takes no comments, and no comma after the last item.')
  const range = input.since(start)
  return { kind: 'literal', value: limitedAt(range, () => parseNumber(number)), range }
}
