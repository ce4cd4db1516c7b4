// What a check has found so far: each cause once, with all that it assumed or passed over.
import type { Job } from '../domain/jobs/job.ts'
import { compareBytes } from '../lang/go-text.ts'
import type { Problem } from '../world/problems/shape.ts'

export interface FileProblem extends Omit<Problem, 'kind'> {
  kind: Problem['kind'] | 'invalid file' | 'invalid job' | 'unset variable' | 'refused volume'
  file: string
  line?: number
}

export interface JobOutcome {
  id: string
  namespace: string
  file: string
  /** Nomad's. A job that Nomad would refuse, or that was not tried, has none. */
  status?: string
  /** The variable file that tells it from another run of the same job file. */
  variant?: string
}

export interface Report {
  jobs: JobOutcome[]
  problems: FileProblem[]
  assumptions: string[]
  skipped: string[]
  /** The files of ours that could not be judged. `skipped` says why. */
  unjudged: string[]
}

export type NewProblem = Omit<FileProblem, 'id' | 'name' | 'namespace'> & Partial<FileProblem>

export class Verdict {
  readonly #jobs = new Map<string, JobOutcome>()
  readonly #problems = new Map<string, FileProblem>()
  readonly #heldUp = new Set<string>()
  readonly #assumptions = new Map<string, Set<string>>()
  readonly #skipped = new Set<string>()
  readonly #unjudged = new Set<string>()

  /** A job can be tried in several clusters, and its worst outcome counts. */
  job(outcome: JobOutcome): void {
    const key = JSON.stringify([outcome.file, outcome.variant])
    if ((this.#jobs.get(key)?.status ?? 'running') === 'running') this.#jobs.set(key, outcome)
  }

  /** An `id` names a cause that several files can run into. The first of them has the problem, and holds up the rest. */
  problem(found: NewProblem): FileProblem {
    const { kind, file, line, reason, job, namespace = null, id = `${file}:${line ?? ''} ${reason}` } = found
    const known = this.#problems.get(id)
    if (known && job && namespace) this.holdUp(known, { ID: job, Namespace: namespace })
    const problem =
      known ?? Object.assign({ kind, id, name: job ?? found.volume ?? file, namespace }, found, { id, namespace })
    this.#problems.set(id, problem)
    return problem
  }

  holdUp(problem: FileProblem, { ID: job, Namespace: namespace }: Pick<Job, 'ID' | 'Namespace'>): void {
    const key = JSON.stringify([problem.id, namespace, job])
    if (this.#heldUp.has(key) || (problem.job === job && problem.namespace === namespace)) return
    this.#heldUp.add(key)
    problem.heldUp ??= []
    problem.heldUp.push({ job, namespace })
  }

  /** Assumptions with the same `text` are told as one, with their subjects after it. */
  assume(text: string, subject?: string): void {
    const subjects = this.#assumptions.get(text) ?? new Set()
    this.#assumptions.set(text, subject === undefined ? subjects : subjects.add(subject))
  }

  skip(text: string): void {
    this.#skipped.add(text)
  }

  cannotJudge(file: string, why: string): void {
    this.#unjudged.add(file)
    this.skip(`${file} is not judged: ${why}`)
  }

  report(): Report {
    const byFile = (a: { file: string }, b: { file: string }): number => compareBytes(a.file, b.file)
    return {
      jobs: [...this.#jobs.values()].sort(byFile),
      problems: [...this.#problems.values()].sort((a, b) => byFile(a, b) || (a.line ?? 0) - (b.line ?? 0)),
      assumptions: [...this.#assumptions].map(([text, subjects]) =>
        subjects.size > 0 ? `${text}: ${[...subjects].join(', ')}` : text,
      ),
      skipped: [...this.#skipped],
      unjudged: [...this.#unjudged],
    }
  }
}
