import { InputError } from './input-error.ts'
import { LIMITS } from './limits.ts'

/** Input that is well formed, but past one of the limits. The message names that limit. */
export class LimitError extends InputError {}

/** What common work costs, in steps: a comparison or a field; a token or a formatted value; a block or a hash. */
export const STEPS = { light: 5, medium: 20, heavy: 50 } as const

/** Copying or comparing a text takes a step for so many characters. */
export const CHARACTERS_PER_STEP = 4

/**
 * The work that one request may cause, where a short input can ask for much: a loop in a job file, a filter over a
 * long list. It is counted in steps and not timed, so that the same request always gets the same answer.
 */
export class Budget {
  #left: number
  readonly #subject: string

  /** `subject` starts the refusal, as in "the filter". */
  constructor(subject: string, steps: number = LIMITS.workSteps) {
    this.#subject = subject
    this.#left = steps
  }

  /** For background work on input that was checked when it arrived. Nobody is there to refuse. */
  static unlimited(): Budget {
    return new Budget('', Infinity)
  }

  get isSpent(): boolean {
    return this.#left < 0
  }

  /** Gives back up to so many steps, for work that is due however the request is put, such as reading each record. */
  refund(steps: number): void {
    this.#left = Math.min(this.#left + steps, LIMITS.workSteps)
  }

  /** A step is about the cost of copying one small value. Spend before the work, so that a refusal is quick. */
  spend(steps: number): void {
    this.#left -= steps
    if (this.isSpent) throw new LimitError(`${this.#subject} takes more than the limit of ${LIMITS.workSteps} steps`)
  }
}
