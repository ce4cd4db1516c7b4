import type { Store } from '../../store/store.ts'

/** What scheduling keeps in memory, beside the store. */
export type WorkloadState = object

export function createWorkloadState(_store: Store): WorkloadState {
  return {}
}
