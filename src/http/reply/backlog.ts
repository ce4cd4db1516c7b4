// The writes that wait for one reader of the event stream, wanted or not, and how far that leaves the reader behind.
import { getHeapStatistics } from 'node:v8'
import { roughSize } from '../../lang/json/size.ts'
import { LIMITS } from '../../lang/limits.ts'
import type { Write } from '../../store/changes.ts'

const SAFE_SHARE_OF_HEAP = 0.7

interface Entry {
  write: Write
  next?: Entry
  /** Takes the write's size off the tally again. */
  uncount?: () => void
}

export class Backlog {
  #first: Entry | undefined
  #last: Entry | undefined
  readonly #queued = new Tally()
  #sinceProgress: Tally | undefined

  get isEmpty(): boolean {
    return !this.#first
  }

  get isPastPatience(): boolean {
    const stalled = this.#sinceProgress?.bytes ?? 0
    if (stalled > LIMITS.bodyBytes || this.#queued.bytes > LIMITS.dataBytes) return true
    // Even what one request writes must not bring the process down.
    return this.#queued.total > LIMITS.bodyBytes && isHeapNearlyFull()
  }

  /** A write counts against the reader only with its `operation`, which is given while the reader is not ready. */
  add(write: Write, operation?: object): void {
    const entry: Entry = { write }
    if (operation) {
      const size = roughSize(write, LIMITS.dataBytes)
      entry.uncount = this.#queued.count(operation, size)
      ;(this.#sinceProgress ??= new Tally()).count(operation, size)
    }
    if (this.#last) this.#last.next = entry
    else this.#first = entry
    this.#last = entry
  }

  take(): Write | undefined {
    const entry = this.#first
    this.#first = entry?.next
    if (!this.#first) this.#last = undefined
    entry?.uncount?.()
    return entry?.write
  }

  noteProgress(): void {
    this.#sinceProgress = undefined
  }

  /** Oldest first. */
  *[Symbol.iterator](): Generator<Write> {
    for (let entry = this.#first; entry; entry = entry.next) yield entry.write
  }
}

function isHeapNearlyFull(): boolean {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics()
  return used > SAFE_SHARE_OF_HEAP * limit
}

/** Adds up sizes, but for those of the operation that wrote most: a client may await its request before it reads on. */
class Tally {
  readonly #shares = new WeakMap<object, { bytes: number }>()
  #largest = { bytes: 0 }
  total = 0

  get bytes(): number {
    return this.total - this.#largest.bytes
  }

  /** Returns a function that takes the size off again. */
  count(operation: object, size: number): () => void {
    const share = this.#shares.get(operation) ?? { bytes: 0 }
    this.#shares.set(operation, share)
    share.bytes += size
    this.total += size
    if (share.bytes > this.#largest.bytes) this.#largest = share
    return () => {
      share.bytes -= size
      this.total -= size
    }
  }
}
