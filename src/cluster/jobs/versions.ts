import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { jobKey } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'

/** The version of its job that an allocation runs. The store keeps it for as long as the allocation. */
export function jobOf(store: Store, { id, namespace, jobId, jobVersion }: Allocation): Job {
  const job = store.jobs.version(namespace, jobId, jobVersion)
  if (!job) throw new Error(`allocation ${id} has lost its job`)
  return job
}

/** Like `jobOf`, for a pass over many allocations: each version is read once. */
export function jobReader(store: Store): (allocation: Allocation) => Job {
  const known = new Map<string, Job>()
  return (allocation) => {
    const key = `${allocation.jobVersion}.${jobKey(allocation)}`
    const job = known.get(key) ?? jobOf(store, allocation)
    known.set(key, job)
    return job
  }
}
