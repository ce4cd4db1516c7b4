// HCL 2, the language of job files. Policies and volume specs are in HCL 1, which ../hcl/ reads.
import type { Budget } from '../budget.ts'
import { Diagnostic, formatRange, type Range, type SourceFile } from './diagnostic.ts'
import { readExpression, readString } from './parse-expression.ts'
import { readJsonFile } from './parse-json.ts'
import { Scanner } from './scanner.ts'
import type { Attribute, Block, Body, Name } from './syntax.ts'

const DEFINITION_REQUIRED = 'Argument or block definition required'
const DEFINITION_DETAIL = 'An argument or block definition is required here.'
const ONE_LINE = 'Invalid single-argument block definition'
const ENDS_WITH_NEWLINE = 'An argument definition must end with a newline.'

/** Reads either syntax, and throws a `Diagnostic` for the first mistake. */
export function parseHcl2({ name, text }: SourceFile, budget: Budget): Body {
  const input = Scanner.of({ name, text: text.replace(/^\ufeff/, '') }, budget)
  if (!input.sees(/\s*\{/y)) return readBody(input, input.here, '')
  if (!text.startsWith('\ufeff')) return readJsonFile(input)
  throw new Diagnostic(input.here, 'Invalid JSON', 'Nomad takes a byte order mark before HCL, but not before JSON.')
}

/** `close` is a brace, or nothing for the end of the file. */
function readBody(input: Scanner, open: Range, close: string): Body {
  const attributes = new Map<string, Attribute>()
  const blocks: Block[] = []
  while (!input.accept(close)) {
    const token = input.next()
    if (token.kind === 'newline') continue
    if (token.kind === 'end') {
      const cause = 'This may be caused by incorrect brace nesting elsewhere in this file.'
      const detail = `There is no closing brace for this block before the end of the file. ${cause}`
      throw new Diagnostic(open, 'Unclosed configuration block', detail)
    }
    if (token.kind !== 'name') {
      if (token.text !== '"') throw new Diagnostic(token.range, DEFINITION_REQUIRED, DEFINITION_DETAIL)
      throw new Diagnostic(token.range, 'Invalid argument name', 'Argument names must not be quoted.')
    }
    if (input.accept('=')) addAttribute(attributes, readAttribute(input, token))
    else blocks.push(readBlock(input, token))
  }
  return { kind: 'native', attributes: [...attributes.values()], blocks, open }
}

function readAttribute(input: Scanner, name: Name): Attribute {
  const value = readExpression(input)
  if (input.peek().text === ',') {
    const detail = `Argument definitions must be separated by newlines, not commas. ${ENDS_WITH_NEWLINE}`
    throw input.error('Unexpected comma after argument', detail)
  }
  expectLineEnd(input, 'Missing newline after argument', ENDS_WITH_NEWLINE)
  return { name, value }
}

function addAttribute(attributes: Map<string, Attribute>, attribute: Attribute): void {
  const { text, range } = attribute.name
  const earlier = attributes.get(text)
  if (earlier) {
    const where = formatRange(earlier.name.range)
    const detail = `The argument "${text}" was already set at ${where}. Each argument may be set only once.`
    throw new Diagnostic(range, 'Attribute redefined', detail)
  }
  attributes.set(text, attribute)
}

function expectLineEnd(input: Scanner, summary: string, detail: string): void {
  const { kind } = input.peek()
  if (kind !== 'newline' && kind !== 'end') throw input.error(summary, detail)
}

function readBlock(input: Scanner, type: Name): Block {
  const labels: Name[] = []
  while (input.peek().kind === 'name' || input.peek().text === '"') labels.push(readLabel(input))
  const open = input.peek().range
  if (labels.length === 0 && input.peek().text !== '{') {
    const advice = 'To set an argument, use the equals sign "=" to introduce the argument value.'
    throw new Diagnostic(type.range, DEFINITION_REQUIRED, `${DEFINITION_DETAIL} ${advice}`)
  }
  const rule = 'must have block content delimited by "{" and "}", starting on the same line as the block header.'
  input.expect('{', 'Invalid block definition', `A block definition ${rule}`)
  const isOneLine = input.peek().kind === 'name'
  const body = input.nested('as before', () => (isOneLine ? readOneLineBody(input, open) : readBody(input, open, '}')))
  expectLineEnd(input, 'Missing newline after block definition', 'A block definition must end with a newline.')
  return { type, labels, body }
}

function readLabel(input: Scanner): Name {
  if (input.peek().kind === 'name') return input.next()
  const string = readString(input)
  const [part, ...more] = string.kind === 'template' ? string.parts : [string]
  if (!part) return { text: '', range: string.range }
  if (part.kind === 'literal' && typeof part.value === 'string' && more.length === 0) {
    return { text: part.value, range: string.range }
  }
  const advice = 'To include a literal "$", double it (as "$$") to escape it.'
  throw new Diagnostic(
    string.range,
    'Invalid string literal',
    `Template sequences are not allowed in this string. ${advice}`,
  )
}

function readOneLineBody(input: Scanner, open: Range): Body {
  const name = input.next()
  const advice = 'Put each argument and nested block on a line of its own.'
  if (!input.accept('=')) {
    const detail = `A single-line block definition can contain only a single argument. ${advice}`
    throw new Diagnostic(name.range, 'Argument definition required', detail)
  }
  const attributes = [{ name, value: readExpression(input) }]
  input.expect('}', ONE_LINE, `A block that starts on the line of its one argument must end there. ${advice}`)
  return { kind: 'native', attributes, blocks: [], open }
}
