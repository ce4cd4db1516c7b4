import type { Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf } from '../../domain/jobs/plugins.ts'
import type { Store } from '../../store/store.ts'

/** A plugin lists a system job only once that is placed, so system jobs are searched as well. */
export function jobsRunning(store: Store, id: string): Job[] {
  const listed = (store.plugins.get(id)?.jobs ?? []).flatMap((job) => store.jobs.get(job.namespace, job.id) ?? [])
  return [...listed, ...store.jobs.systemJobs().filter((job) => pluginIdsOf(job).includes(id))]
}
