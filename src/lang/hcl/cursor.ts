import { HclError, type Position } from './ast.ts'

/** A place in a source text that only moves forward, and knows its line and column. */
export class Cursor {
  readonly #source: string
  #offset = 0
  #line = 1
  #column = 1

  constructor(source: string) {
    this.#source = source
  }

  get position(): Position {
    return { line: this.#line, column: this.#column }
  }

  /** The next character, or '' at the end. */
  peek(): string {
    const code = this.#source.codePointAt(this.#offset)
    return code === undefined ? '' : String.fromCodePoint(code)
  }

  /** Takes the next character. As in Nomad's messages, each read past the end counts as a column. */
  advance(): string {
    const character = this.peek()
    this.#offset += character.length
    this.#column += 1
    if (character === '\n') {
      this.#line += 1
      this.#column = 1
    }
    return character
  }

  /** Takes what the sticky `pattern` matches here, if it matches. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#offset
    const text = pattern.exec(this.#source)?.[0]
    const end = this.#offset + (text?.length ?? 0)
    while (this.#offset < end) this.advance()
    return text
  }

  error(reason: string): HclError {
    return new HclError(this.position, reason)
  }
}
