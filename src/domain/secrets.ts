import { inspect } from 'node:util'
import { HIDDEN_SIZE, roughSize } from '../lang/json/size.ts'

/** Secrets cannot be printed by accident: JSON gives null, logs give the keys. Only store/ and driver/ call reveal(). */
export class Secrets {
  static readonly NONE = new Secrets({})

  readonly #values: Readonly<Record<string, string>>
  #keys: readonly string[] | undefined

  constructor(values: Readonly<Record<string, string>> | null) {
    this.#values = { ...values }
  }

  get [HIDDEN_SIZE](): number {
    return roughSize(this.#values)
  }

  keys(): string[] {
    return [...(this.#keys ??= Object.keys(this.#values).sort())]
  }

  /** These and `others` together; where both have a key, `others` wins. */
  with(others: Secrets): Secrets {
    return others.keys().length > 0 ? new Secrets({ ...this.#values, ...others.#values }) : this
  }

  reveal(): Readonly<Record<string, string>> {
    return this.#values
  }

  toJSON(): null {
    return null
  }

  [inspect.custom](): string {
    return `Secrets(${this.keys().join(', ')})`
  }
}

/** Nomad's word for a value that it hides. */
export const REDACTED = '[REDACTED]'
