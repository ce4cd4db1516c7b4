import type { Quirk } from '../domain/quirks.ts'
import type { Work } from '../domain/work.ts'
import type { CsiClient } from '../driver/driver.ts'
import type { Clock } from '../runtime/clock.ts'
import type { Ids } from '../runtime/ids.ts'
import type { Locks } from '../runtime/locks.ts'
import type { Store } from '../store/store.ts'
import type { AclState } from './acl/state.ts'
import type { Waiters } from './work/waiters.ts'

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
  /** The work starts once the current write is over, and the operation lasts until it has ended. */
  spawn<Result>(work: DriverWork<Result>): void
  /** Waits for all the work that the operation has caused so far, to see how it went. Hold no lock meanwhile. */
  backgroundWork(): Promise<void>
}

/** Background work that waits for the driver. */
export interface DriverWork<Result> {
  /** The work of the queue that this carries out. That stays there until this has ended, so a crash does not lose it. */
  takes?: readonly Pick<Work, 'kind' | 'subject'>[]
  run(): Promise<Result>
  /** Stores how it went. Those that end together and have the same function here share one call of it. */
  report?(cluster: Cluster, results: Result[]): void
}
