import { LIMITS } from '../../lang/limits.ts'
import type { Ledger } from '../../store/ledger.ts'
import type { Encoded } from './encode.ts'

export interface Reading {
  reply: Encoded
  index: number
  foundNothing: boolean
}

// Roughly what the headers and the objects around a body take.
const OVERHEAD_BYTES = 1024

/** A world's encoded reads. Any write drops them all, so none can be stale; so does reaching the size limit. */
export class ReplyCache {
  readonly #readings = new Map<string, Reading>()
  #bytes = 0

  constructor(ledger: Ledger) {
    ledger.listen(() => this.#clear())
  }

  get(key: string): Reading | undefined {
    return this.#readings.get(key)
  }

  set(key: string, reading: Reading): void {
    const bytes = key.length + reading.reply.body.length + OVERHEAD_BYTES
    if (bytes > LIMITS.replyCacheBytes) return
    if (this.#bytes + bytes > LIMITS.replyCacheBytes) this.#clear()
    this.#readings.set(key, reading)
    this.#bytes += bytes
  }

  #clear(): void {
    if (this.#bytes > 0) this.#readings.clear()
    this.#bytes = 0
  }
}
