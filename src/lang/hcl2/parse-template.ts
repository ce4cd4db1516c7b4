// Quoted strings and heredocs: text with `${…}` and `%{…}` in it.
import { Diagnostic, span, type Range } from './diagnostic.ts'
import type { Scanner, Token } from './scanner.ts'
import type { Expression, Loop } from './syntax.ts'

/** The rules for what stands inside a template, which may hold templates again. */
export interface InnerRules {
  expression(input: Scanner): Expression
  loop(input: Scanner): Loop
}

/** `endsLine` is as it was written, before a `~` took any space off. */
type Text = { kind: 'text'; text: string; endsLine: boolean; range: Range }
type Sequence = { range: Range; trimsBefore: boolean; trimsAfter: boolean } & Content
type Content =
  | { kind: 'interpolation' | 'if'; expression: Expression }
  | { kind: 'for'; loop: Loop }
  | { kind: 'else' | 'endif' | 'endfor' }
type Piece = Text | Sequence

const SEQUENCE_START = /[$%]\{~?/y
const ESCAPED_SEQUENCE_START = /\$\$\{|%%\{/y
const QUOTED_TEXT = /[^"\\$%\r\n]+|[$%](?!\{)/y
const LINE_TEXT = /[^$%\n]+\n?|\n|[$%](?!\{)/y
const ESCAPE = /\\(?:u\p{AHex}{0,4}|U\p{AHex}{0,8}|.?)/uy
const NAMED_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' }

/** Reads a string whose opening quote is taken. */
export function readQuoted(input: Scanner, open: Range, rules: InnerRules): Expression {
  const pieces: Piece[] = []
  while (input.take(/"/y) === undefined) {
    const start = input.here
    const text = takeText(input, QUOTED_TEXT) ?? takeEscape(input)
    if (text !== undefined) addText(pieces, text, input.since(start))
    else if (input.sees(SEQUENCE_START)) pieces.push(readSequence(input, rules))
    else if (input.take(/\r?\n|\r/y) === undefined) throw unterminated(input)
    else {
      const advice = 'Use the \\n escape, or a heredoc.'
      const detail = `Quoted strings may not be split over multiple lines. ${advice}`
      throw new Diagnostic(input.since(start), 'Invalid multi-line string', detail)
    }
  }
  return assemble(input, trimmed(pieces), input.since(open))
}

/** Reads a heredoc whose first line, `open`, is taken. */
export function readHeredoc(input: Scanner, open: Token, rules: InnerRules): Expression {
  const anchor = open.text.replace(/^<<-?/, '').trim()
  const closingLine = new RegExp(`[^\\S\\n]*${anchor}[^\\S\\n]*?(?=\\r?\\n)`, 'y')
  const pieces: Piece[] = []
  while (!startsLine(pieces.at(-1)) || input.take(closingLine) === undefined) {
    if (!readUnquotedPiece(input, pieces, rules)) throw unterminated(input)
  }
  trimmed(pieces)
  if (open.text.startsWith('<<-')) removeIndent(pieces)
  return assemble(input, pieces, input.since(open.range))
}

/** Reads all that is left as a template, as for a string of the JSON form. */
export function readBareTemplate(input: Scanner, rules: InnerRules): Expression {
  const start = input.here
  const pieces: Piece[] = []
  while (readUnquotedPiece(input, pieces, rules));
  return assemble(input, trimmed(pieces), input.since(start))
}

function unterminated(input: Scanner): Diagnostic {
  return new Diagnostic(input.here, 'Unterminated template string', 'No closing marker was found for the string.')
}

function readUnquotedPiece(input: Scanner, pieces: Piece[], rules: InnerRules): boolean {
  const start = input.here
  const text = takeText(input, LINE_TEXT)
  if (text !== undefined) addText(pieces, text, input.since(start), !startsLine(pieces.at(-1)))
  else if (input.sees(SEQUENCE_START)) pieces.push(readSequence(input, rules))
  else return false
  return true
}

function startsLine(previous: Piece | undefined): boolean {
  return !previous || (previous.kind === 'text' && previous.endsLine)
}

function addText(pieces: Piece[], text: string, range: Range, mayJoin = true): void {
  const last = pieces.at(-1)
  const piece: Text = mayJoin && last?.kind === 'text' ? last : { kind: 'text', text: '', endsLine: false, range }
  if (piece !== last) pieces.push(piece)
  piece.text += text
  piece.range = span(piece.range, range)
  piece.endsLine = text.endsWith('\n')
}

function takeText(input: Scanner, plain: RegExp): string | undefined {
  return input.take(ESCAPED_SEQUENCE_START)?.slice(1) ?? input.take(plain)
}

function takeEscape(input: Scanner): string | undefined {
  const start = input.here
  const escape = input.take(ESCAPE)
  if (escape === undefined) return undefined
  const letter = escape.charAt(1)
  const fail = (detail: string): never => {
    throw new Diagnostic(input.since(start), 'Invalid escape sequence', detail)
  }
  if (letter !== 'u' && letter !== 'U') {
    return NAMED_ESCAPES[letter] ?? fail(`The symbol "${escape.slice(1)}" is not a valid escape sequence selector.`)
  }
  const [length, inWords] = letter === 'u' ? [6, 'four'] : [10, 'eight']
  if (escape.length < length) fail(`The \\${letter} escape sequence must be followed by ${inWords} hexadecimal digits.`)
  const code = parseInt(escape.slice(2), 16)
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) fail(`Cannot encode character ${escape} in UTF-8.`)
  return String.fromCodePoint(code)
}

function readSequence(input: Scanner, rules: InnerRules): Sequence {
  const start = input.here
  const open = input.take(SEQUENCE_START) ?? ''
  return input.nested('are space', () => {
    const content: Content = open.startsWith('$')
      ? { kind: 'interpolation', expression: rules.expression(input) }
      : readDirective(input, rules)
    const trimsAfter = input.accept('~}')
    if (!trimsAfter) {
      const advice = 'If this is meant for another language, such as a shell, start it with "$${" instead of "${".'
      input.expect('}', 'Extra characters after interpolation expression', `Expected a closing brace. ${advice}`)
    }
    const sequence = { ...content, range: input.since(start), trimsBefore: open.endsWith('~'), trimsAfter }
    if (content.kind === 'interpolation' && content.expression.kind === 'reference' && !open.endsWith('~')) {
      content.expression.written = input.textOf(sequence.range)
    }
    return sequence
  })
}

function readDirective(input: Scanner, rules: InnerRules): Content {
  const { text, range } = input.next()
  if (text === 'if') return { kind: 'if', expression: rules.expression(input) }
  if (text === 'for') return { kind: 'for', loop: rules.loop(input) }
  if (text === 'else' || text === 'endif' || text === 'endfor') return { kind: text }
  const detail = `Expected if, else, endif, for or endfor. To write "%{" itself, double the percent sign.`
  throw new Diagnostic(range, 'Invalid template control keyword', detail)
}

/** A `~` takes the space off the text beside it, but in a heredoc no further than that text's line. */
function trimmed(pieces: Piece[]): Piece[] {
  for (const [at, piece] of pieces.entries()) {
    if (piece.kind === 'text') continue
    const [before, after] = [pieces[at - 1], pieces[at + 1]]
    if (piece.trimsBefore && before?.kind === 'text') before.text = before.text.trimEnd()
    if (piece.trimsAfter && after?.kind === 'text') after.text = after.text.trimStart()
  }
  return pieces
}

/** For `<<-`. A blank line keeps its space, and so does a line whose start a `~` has joined to the one before. */
function removeIndent(pieces: Piece[]): void {
  const isBlankLine = (piece: Piece): boolean => hasNewline(piece) && piece.text.trim() === ''
  const starts = pieces.filter((piece, at) => (at === 0 || hasNewline(pieces[at - 1])) && !isBlankLine(piece))
  const indentOf = (piece: Piece): number => (piece.kind === 'text' ? piece.text.search(/\S|$/) : 0)
  const indent = starts.reduce((least, piece) => Math.min(least, indentOf(piece)), Infinity)
  for (const piece of starts) if (piece.kind === 'text') piece.text = piece.text.slice(indent)
}

function hasNewline(piece: Piece | undefined): piece is Text {
  return piece?.kind === 'text' && piece.text.endsWith('\n')
}

/** Pairs each directive with its end. A template that is one interpolation keeps that value's type. */
function assemble(input: Scanner, pieces: Piece[], range: Range): Expression {
  const [only] = pieces
  if (pieces.length === 1 && only?.kind === 'interpolation') return { kind: 'group', inner: only.expression, range }
  let next = 0

  function readParts(): Expression {
    const parts: Expression[] = []
    for (let piece = pieces[next]; piece; piece = pieces[next]) {
      if (piece.kind === 'else' || piece.kind === 'endif' || piece.kind === 'endfor') break
      next++
      parts.push(piece.kind === 'text' ? { kind: 'literal', value: piece.text, range: piece.range } : partOf(piece))
    }
    return { kind: 'template', parts, range }
  }

  function partOf(piece: Sequence): Expression {
    if (piece.kind === 'interpolation') return piece.expression
    return input.nested('as before', () => {
      const body = readParts()
      if (piece.kind === 'for') return ended(piece, { kind: 'template-for', ...piece.loop, body, range: piece.range })
      if (piece.kind !== 'if') throw unbalanced(piece)
      if (pieces[next]?.kind === 'else') next++
      const choice = { condition: piece.expression, whenTrue: body, whenFalse: readParts() }
      return ended(piece, { kind: 'conditional', ...choice, range: piece.range })
    })
  }

  function ended({ kind, range: start }: Sequence, directive: Expression): Expression {
    const end = pieces[next++]
    if (end?.kind === `end${kind}`) return directive
    if (end) throw unbalanced(end)
    const detail = `This ${kind} directive is missing its corresponding end${kind} directive.`
    throw new Diagnostic(start, 'Unexpected end of template', detail)
  }

  const template = readParts()
  const stray = pieces[next]
  if (stray) throw unbalanced(stray)
  return template
}

function unbalanced({ kind, range }: Piece): Diagnostic {
  return new Diagnostic(
    range,
    `Unexpected ${kind} directive`,
    'The control directives within this template are unbalanced.',
  )
}
