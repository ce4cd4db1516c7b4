import type { Job } from '../../domain/jobs/job.ts'
import type { Store } from '../../store/store.ts'
import { statusOf } from './progress.ts'

/** As on Nomad, the version that changes thereby becomes the current job, an old one too. Runs inside a write. */
export function markStable(store: Store, version: Job, Stable: boolean): void {
  if (version.Stable === Stable) return
  store.jobs.putMarks(store.jobs.put({ ...version, Stable, Status: statusOf(store, version) }))
}
