import { STEPS, type Budget } from '../budget.ts'
import { LIMITS } from '../limits.ts'
import { Diagnostic, limitedAt, OverLimit, type Range, type SourceFile } from './diagnostic.ts'

export interface Token {
  kind: 'name' | 'number' | 'heredoc' | 'mark' | 'newline' | 'end'
  text: string
  range: Range
}

export const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]{0,4095}/uy

const TOKENS: [Token['kind'], RegExp][] = [
  ['name', NAME],
  ['newline', /\r?\n/y],
  ['number', /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y],
  ['heredoc', new RegExp(`<<-?${NAME.source}\\r?\\n`, 'uy')],
  ['mark', /\.\.\.|[=!<>]=|=>|&&|\|\||~\}|[-+*/%<>=!?:.,(){}[\]"]/y],
]
const SPACE_OR_LINE_COMMENT = /[ \t]+|(?:#|\/\/)[^\n]*/y

const STRAY_CHARACTERS: [RegExp, summary: string, detail: string][] = [
  [/'/, 'Invalid character', 'Single quotes are not valid. Use double quotes (") to enclose strings.'],
  [
    /[\u201c\u201d]/,
    'Invalid character',
    '"Curly quotes" are not valid here. Replace the character with a "straight quote".',
  ],
  [/;/, 'Invalid character', 'The ";" character is not valid. Use newlines to separate arguments and blocks.'],
  [/&/, 'Unsupported operator', 'Bitwise operators are not supported. Did you mean boolean AND ("&&")?'],
  [/[|^~]/, 'Unsupported operator', 'Bitwise operators are not supported.'],
  [/\u00a0/, 'Invalid character', 'This is a no-break space. Replace it with an ordinary space.'],
  [/\r/, 'Invalid character', 'A carriage return alone does not end a line. Save the file with LF or CRLF.'],
]

/** Reads tokens on demand, since what follows a quote is a template's text and not tokens. */
export class Scanner {
  readonly #text: string
  readonly #budget: Budget
  readonly #origin: Omit<Range, 'end'>
  #offset = 0
  #depth = 0
  #seesNewlines = true
  #ahead: Token | undefined

  /** `origin` is where `text` stands in its file. */
  constructor(text: string, origin: Omit<Range, 'end'>, budget: Budget) {
    this.#text = text
    this.#origin = origin
    this.#budget = budget
  }

  static of(file: SourceFile, budget: Budget): Scanner {
    return new Scanner(file.text, { file, start: 0 }, budget)
  }

  /** The empty range after the last thing that was taken. */
  get here(): Range {
    return this.#range(this.#offset, this.#offset)
  }

  /** From the start of `first` to the end of the last thing that was taken. */
  since(first: Range): Range {
    return { file: first.file, start: first.start, end: this.#origin.start + this.#offset }
  }

  textOf({ start, end }: Range): string {
    return this.#text.slice(start - this.#origin.start, end - this.#origin.start)
  }

  peek(): Token {
    return (this.#ahead ??= this.#scan())
  }

  next(): Token {
    const token = this.peek()
    this.#moveTo(token.range.end - this.#origin.start)
    return token
  }

  /** Takes the next token if it is this mark or word. */
  accept(text: string): boolean {
    const found = this.peek().text === text
    if (found) this.next()
    return found
  }

  expect(text: string, summary: string, detail: string): void {
    if (!this.accept(text)) throw this.error(summary, detail)
  }

  /** Whether the sticky `pattern` matches right here, with no space skipped. */
  sees(pattern: RegExp): boolean {
    return this.#match(pattern, this.#offset) !== undefined
  }

  /** Takes what the sticky `pattern` matches right here. */
  take(pattern: RegExp): string | undefined {
    const text = this.#match(pattern, this.#offset)
    if (text !== undefined) this.#moveTo(this.#offset + text.length)
    return text
  }

  /** Reads one level deeper. */
  nested<T>(newlines: 'are space' | 'as before', read: () => T): T {
    if (++this.#depth > LIMITS.nesting) {
      throw new OverLimit(this.here, `this is nested deeper than the limit of ${LIMITS.nesting} levels`)
    }
    const result = newlines === 'as before' ? read() : this.withNewlines(false, read)
    this.#depth--
    return result
  }

  /** A newline ends an argument in a block or an object, and is only space within brackets. */
  withNewlines<T>(matter: boolean, read: () => T): T {
    const before = this.#seesNewlines
    this.#setMode(matter)
    const result = read()
    this.#setMode(before)
    return result
  }

  /** Blames the next token. */
  error(summary: string, detail: string): Diagnostic {
    return new Diagnostic(this.peek().range, summary, detail)
  }

  #setMode(seesNewlines: boolean): void {
    if (seesNewlines !== this.#seesNewlines) this.#ahead = undefined
    this.#seesNewlines = seesNewlines
  }

  #moveTo(offset: number): void {
    limitedAt(this.here, () => this.#budget.spend(STEPS.medium))
    this.#offset = offset
    this.#ahead = undefined
  }

  #scan(): Token {
    for (let at = this.#offset; ;) {
      at = this.#afterSpace(at)
      const token = this.#tokenAt(at)
      if (token.kind !== 'newline' || this.#seesNewlines) return token
      limitedAt(token.range, () => this.#budget.spend(STEPS.medium))
      at += token.text.length
    }
  }

  #afterSpace(from: number): number {
    for (let at = from; ;) {
      const space = this.#match(SPACE_OR_LINE_COMMENT, at)
      if (space !== undefined) at += space.length
      else if (this.#text.startsWith('/*', at)) at = this.#afterComment(at)
      else return at
    }
  }

  #afterComment(start: number): number {
    const close = this.#text.indexOf('*/', start + 2)
    if (close >= 0) return close + 2
    throw new Diagnostic(this.#range(start, start + 2), 'Unterminated comment', 'There is no */ to end this comment.')
  }

  #tokenAt(at: number): Token {
    if (at >= this.#text.length) return { kind: 'end', text: '', range: this.#range(at, at) }
    for (const [kind, pattern] of TOKENS) {
      const text = this.#match(pattern, at)
      if (text !== undefined) return { kind, text, range: this.#range(at, at + text.length) }
    }
    const [, summary = 'Invalid character', detail = 'This character is not used within the language.'] =
      STRAY_CHARACTERS.find(([pattern]) => pattern.test(this.#text.charAt(at))) ?? []
    throw new Diagnostic(this.#range(at, at + 1), summary, detail)
  }

  #match(pattern: RegExp, at: number): string | undefined {
    pattern.lastIndex = at
    return pattern.exec(this.#text)?.[0]
  }

  #range(start: number, end: number): Range {
    const { file, start: base } = this.#origin
    return { file, start: base + start, end: base + end }
  }
}
