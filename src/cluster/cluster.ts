import type { Quirk } from '../domain/quirks.ts'
import type { Driver } from '../driver/csi.ts'
import type { Clock } from '../runtime/clock.ts'
import type { Ids } from '../runtime/ids.ts'
import type { Locks } from '../runtime/locks.ts'
import type { Store } from '../store/store.ts'
import type { AclState } from './acl/state.ts'
import type { WorkloadState } from './state.ts'

/**
 * All that the functions in this folder work on. A request gets a copy whose `driver` notes its calls in the journal,
 * so keep state inside the fields and never on the object itself.
 */
export interface Cluster {
  readonly region: string
  readonly store: Store
  readonly driver: Driver
  readonly clock: Clock
  readonly ids: Ids
  readonly quirks: ReadonlySet<Quirk>
  /** Held, by `volumeKey`, across CSI calls that act on a volume. */
  readonly volumeLocks: Locks
  readonly acl: AclState
  readonly workloads: WorkloadState
}
