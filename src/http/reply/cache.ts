import { LIMITS } from '../../lang/limits.ts'
import type { Ledger } from '../../store/ledger.ts'
import type { Call } from '../route.ts'
import { compressionOf, type Encoded } from './encode.ts'

export interface Reading {
  reply: Encoded
  index: number
  foundNothing: boolean
}

// Roughly what the headers and the objects around a body take.
const OVERHEAD_BYTES = 1024

/** `index` and `wait` say when to answer and not what, so waiters share one reply. */
export function cacheKey(call: Call): string {
  const { url = '' } = call.response.req
  const what = call.query.has('index') ? withoutTiming(url) : url
  return `${call.headers.host} ${compressionOf(call)} ${what}`
}

// Elsewhere than at the start of a parameter they are part of a name, as in /v1/volume/csi/a&wait=1.
function withoutTiming(url: string): string {
  const queryStart = url.indexOf('?') + 1
  return url.slice(0, queryStart) + url.slice(queryStart).replace(/(?<=^|&)(index|wait)=[^&]*/g, '')
}

/** A world's encoded reads. Any write drops them all, so none can be stale; so does reaching the size limit. */
export class ReplyCache {
  // Two maps, because joining the two keys would cost a read more than looking both up.
  readonly #byAccessor = new Map<string, Map<string, Reading>>()
  #bytes = 0

  constructor(ledger: Ledger) {
    ledger.listen(() => this.#clear())
  }

  get(accessor: string, key: string): Reading | undefined {
    return this.#byAccessor.get(accessor)?.get(key)
  }

  set(accessor: string, key: string, reading: Reading): void {
    const bytes = key.length + reading.reply.body.length + OVERHEAD_BYTES
    if (bytes > LIMITS.replyCacheBytes) return
    if (this.#bytes + bytes > LIMITS.replyCacheBytes) this.#clear()
    const readings = this.#byAccessor.get(accessor) ?? new Map<string, Reading>()
    this.#byAccessor.set(accessor, readings.set(key, reading))
    this.#bytes += bytes
  }

  #clear(): void {
    if (this.#bytes > 0) this.#byAccessor.clear()
    this.#bytes = 0
  }
}
