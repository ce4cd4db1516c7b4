// Regular expressions in Go's syntax. Matching takes time in proportion to the text and to the pattern's size.
import type * as Re2 from 're2js'
import { requirePackage } from '../runtime/package-files.ts'
import { LimitError, STEPS, type Budget } from './budget.ts'
import { InputError } from './input-error.ts'
import { LIMITS } from './limits.ts'

export type Pattern = Re2.RE2JS

// A quotation, an escape, a class, a counted repetition, or any other character.
const PIECE =
  /\\Q[^]*?(?:\\E|$)|\\[pPx]\{\w*\}|\\[^]|\[\^?\]?(?:\[:\^?\w+:\]|\\[^]|[^\]])*\]?|\{(\d+)(?:,(\d*))?\}|[^]/g
const REFERENCE = /\$(?:\$|\{(\w+)\}|(\w+))/g
// Compiling writes out the ranges of a Unicode class, and goes through each character of a range that ignores case.
const UNICODE_CLASS = { pattern: /\\[pP]/g, pieces: 50 }
const WIDE_RANGE = { pattern: /-(?:\\x\{\w{4}|[\u1000-\uffff])/g, pieces: 500 }
const IGNORES_CASE = /\(\?[a-zA-Z]*i/
const MOST_REPEATS = 1000
const STEPS_TO_COMPILE = { pattern: 300, piece: 30 }
const PIECES_PER_STEP = 10

/** How many pieces the pattern has once its counted repetitions are written out: `(ab){3}` has nine. */
function expandedSize(source: string): number {
  const enclosing: number[] = []
  let size = 0
  let last = 0
  for (const [piece, least, most] of source.matchAll(PIECE)) {
    if (least !== undefined) {
      const repeated = last * Math.max(1, Math.min(Number(most || least), MOST_REPEATS))
      size += repeated - last
      last = repeated
    } else if (piece === '(') {
      enclosing.push(size)
    } else {
      const own = piece.startsWith('\\Q') ? piece.length : 1
      size += own
      last = piece === ')' ? size - (enclosing.pop() ?? 0) : own
    }
  }
  for (const { pattern, pieces } of IGNORES_CASE.test(source) ? [UNICODE_CLASS, WIDE_RANGE] : [UNICODE_CLASS]) {
    size += pieces * (source.match(pattern)?.length ?? 0)
  }
  return size
}

/** Throws for one that is past the limit. */
export function compileSteps(source: string): number {
  const size = source.length > LIMITS.textLength ? source.length : expandedSize(source)
  if (size > LIMITS.textLength) {
    const limit = `the limit of ${LIMITS.textLength} characters`
    throw new LimitError(`a regular expression, with its repetitions and classes written out, is longer than ${limit}`)
  }
  return STEPS_TO_COMPILE.pattern + STEPS_TO_COMPILE.piece * (size + source.length)
}

/** A bad one throws an `InputError` with Go's text, such as "error parsing regexp: missing closing ): `(`". */
export function compileRegexp(source: string, budget?: Budget): Pattern {
  const steps = compileSteps(source)
  budget?.spend(steps)
  // Loaded here, so that start-up does not pay for it.
  const { RE2JS } = requirePackage<typeof Re2>('re2js')
  try {
    return RE2JS.compile(source)
  } catch (error) {
    throw new InputError((error as Error).message)
  }
}

/** The most that one search through `length` characters can take. */
export function searchSteps(pattern: Pattern, length: number): number {
  return STEPS.light + (length * pattern.programSize()) / PIECES_PER_STEP
}

/** A search can read to the end of the text, however near its match is. Few do, so each pays for what it reads. */
function metered(bytes: Buffer, pattern: Pattern, budget: Budget): number[] {
  // Each piece of the pattern may copy the places of all groups.
  const stepsPerRead = 2 + (pattern.programSize() * (1 + pattern.groupCount() / 100)) / PIECES_PER_STEP
  budget.spend(bytes.length)
  // An array, since a buffer's methods do not work through a proxy.
  return new Proxy([...bytes], {
    get(target, key) {
      budget.spend(stepsPerRead)
      return Reflect.get(target, key) as unknown
    },
  })
}

/** As Go's `ReplaceAllString`: `$1` and `${name}` stand for groups, and one that does not exist for nothing. */
export function replaceMatches(pattern: Pattern, text: string, replacement: string, budget: Budget): string {
  const bytes = Buffer.from(text)
  const matcher = pattern.matcher(metered(bytes, pattern, budget))
  const names = new Map(Object.entries(pattern.namedGroups()))
  function groupText(_: string, braced?: string, bare?: string): string {
    const name = braced ?? bare
    if (name === undefined) return '$'
    const group = /^\d+$/.test(name) ? Number(name) : (names.get(name) ?? Infinity)
    const found = group <= pattern.groupCount() ? bytes.toString('utf8', matcher.start(group), matcher.end(group)) : ''
    budget.spend(found.length)
    return found
  }

  let result = ''
  let done: number | undefined
  while (matcher.find()) {
    budget.spend(STEPS.light + replacement.length)
    const isEmptyAfterMatch = matcher.end() === done
    if (!isEmptyAfterMatch)
      result += bytes.toString('utf8', done, matcher.start()) + replacement.replace(REFERENCE, groupText)
    done = matcher.end()
  }
  return result + bytes.toString('utf8', done)
}
