import { RETAINED } from '../lang/limits.ts'
import type { Derived, Tracker } from './tracker.ts'

// Roughly what an entry takes beside its value and key.
const ENTRY_BYTES = 200

/** Keeps results until something that they read has changed. When it is full it starts afresh. */
export class Memo {
  readonly #tracker: Tracker
  #entries = new WeakMap<object, Map<string, Derived<unknown>>>()
  #bytes = 0

  constructor(tracker: Tracker) {
    this.#tracker = tracker
  }

  /** `work` may depend on nothing but the store, `owner` and `key`. One that throws is not cached. */
  get<T>(owner: object, key: string, work: () => T, bytesOf: (value: T) => number): T {
    const known = this.#entries.get(owner)?.get(key) as Derived<T> | undefined
    const derived = this.#tracker.derive(known, work)
    if (derived === known) return derived.value

    const sizeOf = ({ value, parts }: Derived<T>): number =>
      ENTRY_BYTES + key.length + 8 * parts.length + bytesOf(value)
    const bytes = sizeOf(derived)
    if (bytes > RETAINED.bytes) return derived.value
    if (known && this.#entries.get(owner)?.has(key)) this.#bytes -= sizeOf(known)
    if (this.#bytes + bytes > RETAINED.bytes) {
      this.#entries = new WeakMap()
      this.#bytes = 0
    }
    this.#entries.set(owner, (this.#entries.get(owner) ?? new Map<string, Derived<unknown>>()).set(key, derived))
    this.#bytes += bytes
    return derived.value
  }
}
