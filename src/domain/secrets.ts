import { inspect } from 'node:util'

/** Secrets cannot be printed by accident: JSON gives null, logs give the keys. Only store/ and driver/ call reveal(). */
export class Secrets {
  static readonly NONE = new Secrets({})

  readonly #values: Readonly<Record<string, string>>

  constructor(values: Readonly<Record<string, string>> | null) {
    this.#values = { ...values }
  }

  keys(): string[] {
    return Object.keys(this.#values).sort()
  }

  /** These and `others` together; where both have a key, `others` wins. */
  with(others: Secrets): Secrets {
    return new Secrets({ ...this.#values, ...others.#values })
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
