// Knows what a piece of code has read from the store, and so whether its result still holds. `Sql` reports every
// statement here, so nobody lists what a result depends on, and nobody can forget an item.

/** A table, or a share of the rows of those tables that are tracked row by row. */
export type Part = number

/** A result, and the state of the store that it came from. */
export interface Derived<T> {
  readonly value: T
  readonly parts: readonly Part[]
  /** The last moment at which it was known to hold. */
  heldAt: number
}

// Rows share this many parts, so that tracking them takes a fixed amount of memory.
const ROW_PARTS = 8192

export class Tracker {
  /** How many reads and writes there have been: a measure of work that is the same on every machine. */
  accesses = 0
  /** Roughly, since only texts count. */
  bytesWritten = 0
  readonly #tables = new Map<string, Part>()
  readonly #changedAt: number[] = new Array<number>(ROW_PARTS).fill(0)
  #allChangedAt = 0
  #now = 0
  #reads: Set<Part> | undefined

  /** Rises with each write. */
  get now(): number {
    return this.#now
  }

  partOfTable(name: string): Part {
    const part = this.#tables.get(name) ?? this.#changedAt.push(0) - 1
    this.#tables.set(name, part)
    return part
  }

  read(parts: readonly Part[]): void {
    this.accesses++
    const reads = this.#reads
    if (reads) for (const part of parts) reads.add(part)
  }

  wrote(parts: readonly Part[]): void {
    this.accesses++
    for (const part of parts) this.#changedAt[part] = ++this.#now
  }

  /** Gives a function that says whether the store has done more than so much since now. */
  meter(): (most: { accesses: number; bytes: number }) => boolean {
    const [accesses, bytes] = [this.accesses, this.bytesWritten]
    return (most) => this.accesses - accesses > most.accesses || this.bytesWritten - bytes > most.bytes
  }

  wroteEverything(): void {
    this.#allChangedAt = ++this.#now
  }

  /** What `work` reads counts as this row alone. Whoever changes any of it must call `wroteRow`. */
  readRow<T>(key: string, work: () => T): T {
    const reads = this.#reads
    if (!reads) return work()
    reads.add(partOfRow(key))
    this.#reads = undefined
    try {
      return work()
    } finally {
      this.#reads = reads
    }
  }

  wroteRow(key: string): void {
    this.#changedAt[partOfRow(key)] = ++this.#now
  }

  /** `known` if it still holds, and otherwise the result of `work`. Either way its reads count as the caller's own. */
  derive<T>(known: Derived<T> | undefined, work: () => T): Derived<T> {
    const derived = known && this.holds(known) ? known : this.#track(work)
    this.read(derived.parts)
    return derived
  }

  holds(derived: Derived<unknown>): boolean {
    const { heldAt, parts } = derived
    if (heldAt === this.#now) return true
    if (this.#allChangedAt > heldAt || parts.some((part) => (this.#changedAt[part] ?? 0) > heldAt)) return false
    derived.heldAt = this.#now
    return true
  }

  #track<T>(work: () => T): Derived<T> {
    const [outer, heldAt] = [this.#reads, this.#now]
    const reads = (this.#reads = new Set<Part>())
    try {
      return { value: work(), parts: [...reads], heldAt }
    } finally {
      this.#reads = outer
    }
  }
}

function partOfRow(key: string): Part {
  let hash = 0
  for (let at = 0; at < key.length; at++) hash = (hash * 131 + key.charCodeAt(at)) % ROW_PARTS
  return hash
}
