import type { Cluster } from '../cluster/cluster.ts'

/** A world's blocked reads and event streams. */
export interface Watchers {
  /** Ends them all at once. */
  close(): void
}

export function createWatchers(_cluster: Cluster): Watchers {
  return { close() {} }
}
