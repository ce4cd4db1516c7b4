import { InputError } from '../input-error.ts'

const END = 'EOF'

/** A cursor over a filter's text. It remembers what was looked for at the farthest place where a match failed. */
export class Scanner {
  position = 0
  readonly #text: string
  #farthest = 0
  #expected = new Set<string>()

  constructor(text: string) {
    this.#text = text
  }

  /** Runs a rule, and steps back if it does not match. */
  attempt<T>(rule: () => T | false | undefined): T | undefined {
    const start = this.position
    const result = rule()
    if (result !== false && result !== undefined) return result
    this.position = start
    return undefined
  }

  literal(word: string): boolean {
    if (!this.#text.startsWith(word, this.position)) return this.#miss(JSON.stringify(word))
    this.position += word.length
    return true
  }

  /** Takes one character of a class such as `/[a-z]/`. */
  character(allowed: RegExp): boolean {
    const point = this.#text.codePointAt(this.position)
    const next = point === undefined ? '' : String.fromCodePoint(point)
    if (!allowed.test(next)) return this.#miss(allowed.source)
    this.position += next.length
    return true
  }

  /** Takes every following character of a class, and says whether there was one. */
  run(allowed: RegExp): boolean {
    const start = this.position
    while (this.character(allowed));
    return this.position > start
  }

  space(): boolean {
    return this.run(/[ \t\r\n]/)
  }

  /** Takes the words in turn, each after a space, or nothing. */
  words(...words: string[]): boolean {
    return this.attempt(() => words.every((word) => this.space() && this.literal(word))) ?? false
  }

  /** Takes a word that has a space on both sides, or nothing. */
  spaced(...words: string[]): boolean {
    return this.attempt(() => this.words(...words) && this.space()) ?? false
  }

  /** Takes a sign with or without spaces around it, or nothing. */
  sign(sign: string): boolean {
    const start = this.position
    this.space()
    const found = this.literal(sign)
    if (found) this.space()
    else this.position = start
    return found
  }

  atEnd(): boolean {
    return this.position === this.#text.length || this.#miss(END)
  }

  since(start: number): string {
    return this.#text.slice(start, this.position)
  }

  /** An error that starts with the line, the column and the byte offset. */
  error(problem: string, position = this.position): InputError {
    const before = this.#text.slice(0, position)
    const lines = before.split('\n')
    const column = [...(lines.at(-1) ?? '')].length + 1
    return new InputError(`${lines.length}:${column} (${Buffer.byteLength(before)}): ${problem}`)
  }

  noMatch(): InputError {
    const choices = [...this.#expected].filter((choice) => choice !== END).sort()
    if (this.#expected.has(END)) choices.push(END)
    const last = choices.pop()
    const list = choices.length > 0 ? `${choices.join(', ')} or ${last}` : last
    return this.error(`no match found, expected: ${list}`, this.#farthest)
  }

  #miss(expected: string): false {
    if (this.position > this.#farthest) {
      this.#farthest = this.position
      this.#expected.clear()
    }
    if (this.position === this.#farthest) this.#expected.add(expected)
    return false
  }
}
