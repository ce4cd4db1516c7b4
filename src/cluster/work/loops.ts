// Names for `Step.loopOf`. Each launch and each reschedule makes new records, so a name goes by what they have in common.
import type { Job } from '../../domain/jobs/job.ts'
import type { Store } from '../../store/store.ts'
import { jobOf } from '../jobs/versions.ts'

/** The children of a periodic job share their parent's name. */
export function loopOfJob(job: Job): string {
  return `${job.Namespace} ${job.Dispatched ? job.ID : job.ParentID || job.ID}`
}

/** An allocation shares its name with its replacements, and with its like in a periodic job's next child. */
export function loopOfAllocation(what: string, store: Store, id: string): string {
  const allocation = store.allocations.get(id)
  return [
    what,
    ...(allocation ? [loopOfJob(jobOf(store, allocation)), allocation.group, allocation.index] : [id]),
  ].join()
}
