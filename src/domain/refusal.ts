import { multiError } from '../lang/go-text.ts'
import { InputError } from '../lang/input-error.ts'
import { inMiB, LIMITS } from '../lang/limits.ts'

/**
 * A request that is turned down. `message` is what Nomad would say, and `hint` is ours: the cause and the fix.
 * Every refusal is made by a function in refusals/, so that each text stands once.
 */
export class Refusal extends Error {
  readonly status: number
  readonly hint: string

  constructor(status: number, message: string, hint: string) {
    super(message)
    this.status = status
    this.hint = hint
  }

  /** The same refusal with other words around it, as each of Nomad's layers adds its own. */
  prefixed(prefix: string): Refusal {
    return this.reworded((message) => prefix + message)
  }

  withHint(hint: string): Refusal {
    return new Refusal(this.status, this.message, hint)
  }

  reworded(reword: (message: string) => string): Refusal {
    return new Refusal(this.status, reword(this.message), this.hint)
  }
}

/** Several refusals in the form `2 errors occurred: …`, which Nomad also uses for just one. */
export function combined(refusals: readonly Refusal[], status = 500): Refusal {
  let bytes = 0
  const told = refusals.filter(({ message }, at) => (bytes += message.length) <= LIMITS.bodyBytes || at === 0)
  const untold = refusals.length - told.length
  const rest = untold > 0 ? [`and ${untold} more, past the limit of ${inMiB(LIMITS.bodyBytes)}`] : []
  const hints = new Set(told.map(({ hint }) => hint))
  return new Refusal(status, multiError([...told.map(({ message }) => message), ...rest]), [...hints].join(' '))
}

/** For `catch` blocks that deal with refusals only: a bug goes on its way. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error
  throw error
}

/** Runs a parser, and refuses in Nomad's words what it cannot read. */
export function refusing<T>(refuse: (error: InputError) => Refusal, parse: () => T): T {
  try {
    return parse()
  } catch (error) {
    throw error instanceof InputError ? refuse(error) : error
  }
}
