import { LimitError } from '../budget.ts'
import { InputError } from '../input-error.ts'
import { nearest } from '../suggest.ts'

export interface SourceFile {
  name: string
  text: string
}

/** Offsets into the file's text. */
export interface Range {
  file: SourceFile
  start: number
  end: number
}

export function span(first: Range, last: Range): Range {
  return { file: first.file, start: first.start, end: last.end }
}

export function positionOf({ text }: SourceFile, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split('\n')
  const column = (lines.at(-1) ?? '').replace(/[\ud800-\udbff]/g, '').length + 1
  return { line: lines.length, column }
}

/** `input.hcl:2,5-9`, or `input.hcl:2,5-3,1` across lines. */
export function formatRange({ file, start, end }: Range): string {
  const [from, to] = [positionOf(file, start), positionOf(file, end)]
  return `${file.name}:${from.line},${from.column}-${to.line === from.line ? '' : `${to.line},`}${to.column}`
}

/** A mistake in an HCL 2 file. Its line is worked out only when it is shown, since `try` discards many. */
export class Diagnostic extends InputError {
  readonly range: Range | undefined
  readonly summary: string
  /** What Nomad puts before the place. */
  lead = ''
  /** Further mistakes, which are told on lines of their own. */
  others: readonly Diagnostic[] = []

  constructor(range: Range | undefined, summary: string, detail: string) {
    super(`${summary}; ${detail}`)
    this.range = range
    this.summary = summary
  }

  /** As Nomad words it. */
  describe(): string {
    const own = `${this.lead}${this.range ? formatRange(this.range) : '<nil>'}: ${this.message}`
    return [own, ...this.others.map((other) => other.describe())].join('\n')
  }
}

/** Unlike other mistakes, this one is not hidden by `try`, `can` or the branch of a conditional that is not taken. */
export class OverLimit extends Diagnostic {
  constructor(range: Range, problem: string) {
    super(range, 'Limit exceeded', `${problem.charAt(0).toUpperCase()}${problem.slice(1)}.`)
  }
}

/** Runs work that knows nothing of the file, such as a conversion, and blames `range` for what it refuses. */
export function blaming<T>(range: Range, summary: string, detail: (problem: string) => string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    if (error instanceof Diagnostic || !(error instanceof InputError)) throw error
    if (error instanceof LimitError) throw new OverLimit(range, error.message)
    throw new Diagnostic(range, summary, detail(error.message))
  }
}

/** For work that can fail only by passing a limit. */
export function limitedAt<T>(range: Range, work: () => T): T {
  return blaming(range, 'Invalid value', (problem) => `${problem}.`, work)
}

export function didYouMean(name: string, choices: readonly string[]): string {
  const guess = nearest(name, choices)
  return guess === undefined ? '' : ` Did you mean "${guess}"?`
}
