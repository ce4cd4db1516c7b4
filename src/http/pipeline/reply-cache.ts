import { LIMITS } from '../../lang/limits.ts'
import type { Ledger } from '../../store/ledger.ts'
import type { Encoded } from './encode.ts'

// Roughly what the headers and the objects around a body take.
const OVERHEAD_BYTES = 1024

/** A world's encoded reads. Any write drops them all, so none can be stale; so does reaching the size limit. */
export class ReplyCache {
  readonly #replies = new Map<string, Encoded>()
  #bytes = 0

  constructor(ledger: Ledger) {
    ledger.listen(() => this.#clear())
  }

  get(key: string): Encoded | undefined {
    return this.#replies.get(key)
  }

  set(key: string, reply: Encoded): void {
    const bytes = key.length + reply.body.length + OVERHEAD_BYTES
    if (bytes > LIMITS.replyCacheBytes) return
    if (this.#bytes + bytes > LIMITS.replyCacheBytes) this.#clear()
    this.#replies.set(key, reply)
    this.#bytes += bytes
  }

  #clear(): void {
    if (this.#bytes > 0) this.#replies.clear()
    this.#bytes = 0
  }
}
