import { LimitError } from '../../../lang/budget.ts'
import { multiError } from '../../../lang/go-text.ts'
import { inMiB, LIMITS } from '../../../lang/limits.ts'

/** What is wrong with a job: Nomad's text, and the innermost causes in it, which make the hint. */
export interface Problem {
  text: string
  causes: string[]
  /** Set if it stands for those of a block: the words that name the block, and its problems. */
  within?: { prefix: string; problems: Problem[] }
}

/** A rule yields Nomad's text alone where that already says what to change. */
export type Problems = Iterable<Problem | string>

/** Each row says whether its rule is broken, and what Nomad then tells. */
export type Rules = [isBroken: unknown, problem: Problem | string][]

export function broken(rules: Rules): (Problem | string)[] {
  return rules.filter(([isBroken]) => isBroken).map(([, problem]) => problem)
}

/** Of some blocks, Nomad tells only the first mistake. */
export function first(...problems: Problems[]): Problems {
  for (const each of problems) for (const problem of each) return [problem]
  return []
}

export function advised(text: string, advice: string): Problem {
  return { text, causes: [advice] }
}

export function collect(problems: Problems): Problem[] {
  let bytes = 0
  return Array.from(problems, (given) => {
    const problem = typeof given === 'string' ? advised(given, `${given}.`) : given
    bytes += problem.text.length
    if (bytes <= LIMITS.bodyBytes) return problem
    throw new LimitError(`the job is invalid, and its errors are longer than the limit of ${inMiB(LIMITS.bodyBytes)}`)
  })
}

/** The problems as one, in Nomad's list form after `prefix`; nothing if there are none. */
export function* nested(prefix: string, problems: Problems, suffix = ''): Problems {
  const found = collect(problems)
  if (found.length === 0) return
  const text = prefix + multiError(found.map((problem) => problem.text)) + suffix
  yield { text, causes: found.flatMap(({ causes }) => causes), within: { prefix, problems: found } }
}

export function prefixed(prefix: string, problems: Problems): Problems {
  return collect(problems).map((problem) => ({ ...problem, text: prefix + problem.text }))
}

/** A test that is true of each key but the first of its kind. */
export function repeats(): (key: string) => boolean {
  const seen = new Set<string>()
  return (key) => seen.size === seen.add(key).size
}

/** Checks each block of a list, and names it by its position: `Constraint 2 validation failed: …`. */
export function* numbered<T>(kind: string, blocks: T[] | null, check: (block: T) => Problems): Problems {
  for (const [at, block] of (blocks ?? []).entries()) {
    yield* nested(`${kind} ${at + 1} validation failed: `, check(block))
  }
}
