import type { Quirk } from '../domain/quirks.ts'
import type { CsiClient } from '../driver/driver.ts'
import type { Clock } from '../runtime/clock.ts'
import type { Ids } from '../runtime/ids.ts'
import type { Locks } from '../runtime/locks.ts'
import type { Store } from '../store/store.ts'
import type { AclState } from './acl/state.ts'
import type { Waiters } from './waiters.ts'

/** What all the operations on a cluster share. */
export interface ClusterState {
  readonly region: string
  readonly store: Store
  readonly clock: Clock
  readonly ids: Ids
  readonly quirks: ReadonlySet<Quirk>
  readonly acl: AclState
  readonly waiters: Waiters
}

/** The cluster as one operation has it. The functions in this folder work on this. */
export interface Cluster extends ClusterState {
  readonly driver: CsiClient
  /** Held across the CSI calls that act on one volume, by `volumeKey`, or on one copy of a plugin. */
  readonly locks: Pick<Locks, 'holding'>
  /** How long the background work that this operation causes takes, in milliseconds. */
  readonly lag: number
  /** The lag that is set, which a control's own work is spared. */
  readonly worldLag: number
  /** Makes what the operation causes from here on due at once, for a request that Nomad answers only afterwards. */
  skipLag(): void
  /** The task starts once the current write is over, and the operation lasts until it has ended. */
  spawn<Result>(task: DriverWork<Result>): void
  /** Waits for all the work that the operation has caused so far, to see how it went. Hold no lock meanwhile. */
  backgroundWork(): Promise<void>
}

/** Background work that waits for the driver. */
export interface DriverWork<Result> {
  /** Names the rows that were marked as taken for it, which recovery leaves alone while it runs. */
  rows?: readonly string[]
  run(): Promise<Result>
  /** Stores how it went. Tasks that end together and have the same function here share one call of it. */
  report?(cluster: Cluster, results: Result[]): void
}

/** One kind of background work. It finds its work in the store, which is the only queue. */
export interface Step {
  /** Does some of the work that is due, or starts tasks for it, and never waits. Says whether there was any. */
  run(cluster: Cluster): boolean
  /** When more of its work falls due, by the emulated clock. */
  nextDueTime?(store: Store): number | undefined
  /**
   * Runs after a start, a restore, a failed commit, and when the clock is set back. It hands out again the rows that
   * were taken for a task that is gone, and brings forward whatever is due later than its full delay from now.
   */
  recover?(cluster: Cluster, isInFlight: (row: string) => boolean): void
}

/** When work that is caused now falls due. Without lag that is 0, which no setting of the clock comes before. */
export function afterLag({ clock, lag }: Cluster): number {
  return lag > 0 ? Math.floor(clock.now()) + lag : 0
}

/** The latest that lagging work can be due, for `recover`. */
export function lagFromNow({ clock, worldLag }: Cluster): number {
  return Math.floor(clock.now()) + worldLag
}

/** For a `nextDueTime` with several sources. */
export function earliest(times: readonly (number | null | undefined)[]): number | undefined {
  const first = times.reduce<number>((least, time) => Math.min(least, time ?? Infinity), Infinity)
  return first === Infinity ? undefined : first
}
