import type { Cluster } from '../cluster/cluster.ts'
import { roughSize } from '../lang/json/size.ts'
import { RETAINED } from '../lang/limits.ts'
import type { Notice, Write } from '../store/changes.ts'

/** As many as Nomad's event buffer holds. */
export const REPLAYED_WRITES = 100

/** `closing` is the last thing that a watcher hears. */
export type Watcher = (notice: Notice | 'closing') => void

/** A world's blocked reads and event streams, and the recent writes that a stream can replay. */
export class Watchers {
  readonly #watchers = new Set<Watcher>()
  #recentWrites: Write[] = []
  /** Of each of the recent writes. */
  #sizes: number[] = []
  #bytes = 0
  #replacedAt = 0
  #isClosed = false

  constructor({ store: { ledger } }: Cluster) {
    ledger.listen((notice) => {
      if (notice === 'everything') this.#startAfresh(ledger.index)
      else this.#remember(notice)
      this.#tell(notice)
    })
  }

  get count(): number {
    return this.#watchers.size
  }

  /** Oldest first. */
  get recentWrites(): readonly Write[] {
    return this.#recentWrites
  }

  /** The index of the last reset or restore. */
  get replacedAt(): number {
    return this.#replacedAt
  }

  /** Returns a function that takes the watcher off again. */
  add(watcher: Watcher): () => void {
    this.#watchers.add(watcher)
    if (this.#isClosed) queueMicrotask(() => watcher('closing'))
    return () => this.#watchers.delete(watcher)
  }

  close(): void {
    this.#isClosed = true
    this.#tell('closing')
  }

  #tell(notice: Notice | 'closing'): void {
    for (const watcher of this.#watchers) watcher(notice)
  }

  #remember(write: Write): void {
    // Nomad has no events for namespaces, so such a write takes no place here.
    if (write.changes.every(({ kind }) => kind === 'namespace')) return
    this.#recentWrites.push(write)
    const size = roughSize(write, RETAINED.bytes)
    this.#sizes.push(size)
    this.#bytes += size
    // The latest stays, however large.
    while (this.#sizes.length > (this.#bytes > RETAINED.bytes ? 1 : REPLAYED_WRITES)) {
      this.#recentWrites.shift()
      this.#bytes -= this.#sizes.shift() ?? 0
    }
  }

  #startAfresh(index: number): void {
    this.#recentWrites = []
    this.#sizes = []
    this.#bytes = 0
    this.#replacedAt = index
  }
}
