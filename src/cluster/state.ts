import type { Store } from '../store/store.ts'
import type { Cluster } from './cluster.ts'

/** What scheduling keeps in memory, beside the store. Losing any of it only costs some repeated work. */
export interface WorkloadState {
  /** The cluster as it was first settled, at start-up. Alarms use it, since their CSI calls belong to no request. */
  home?: Cluster
  cancelAlarm?: () => void
  /** The index at which waiting allocations, and blocked evaluations, were last tried in vain. */
  triedAt: { waiting: number; blocked: number }
}

export function createWorkloadState(_store: Store): WorkloadState {
  return { triedAt: { waiting: 0, blocked: 0 } }
}
