/** Calls `make` when first asked, and gives the same result from then on. */
export function lazily<T extends object>(make: () => T): () => T {
  let made: T | undefined
  return () => (made ??= make())
}
