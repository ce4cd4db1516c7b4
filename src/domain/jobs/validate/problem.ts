import { LimitError } from '../../../lang/budget.ts'
import { multiError } from '../../../lang/go-text.ts'
import { inMiB, LIMITS } from '../../../lang/limits.ts'

/** What is wrong with a job: Nomad's text, and the innermost causes in it, which make the hint. */
export interface Problem {
  text: string
  causes: string[]
}

/** A rule yields Nomad's text alone where that already says what to change. */
export type Problems = Iterable<Problem | string>

export function advised(text: string, advice: string): Problem {
  return { text, causes: [advice] }
}

export function collect(problems: Problems): Problem[] {
  let bytes = 0
  return Array.from(problems, (given) => {
    const problem = typeof given === 'string' ? advised(given, `${given}.`) : given
    bytes += problem.text.length
    if (bytes <= LIMITS.errorBytes) return problem
    throw new LimitError(`the job is invalid, and its errors are longer than the limit of ${inMiB(LIMITS.errorBytes)}`)
  })
}

/** The problems as one, in Nomad's list form after `prefix`; nothing if there are none. */
export function* nested(prefix: string, problems: Problems, suffix = ''): Problems {
  const found = collect(problems)
  if (found.length === 0) return
  const text = prefix + multiError(found.map((problem) => problem.text)) + suffix
  yield { text, causes: found.flatMap(({ causes }) => causes) }
}

/** Checks each block of a list, and names it by its position: `Constraint 2 validation failed: …`. */
export function* numbered<T>(kind: string, blocks: T[] | null, check: (block: T) => Problems): Problems {
  for (const [at, block] of (blocks ?? []).entries()) {
    yield* nested(`${kind} ${at + 1} validation failed: `, check(block))
  }
}
