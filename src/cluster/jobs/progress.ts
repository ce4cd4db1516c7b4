// Keeps a job's summary, its status and its plugins' counts in step with its allocations. All of it runs inside a write.
import { isDeepStrictEqual } from 'node:util'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { entryFor, type GroupSummary } from '../../domain/jobs/summary.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { recountJob } from '../plugins/counts.ts'
import { jobKey, jobReader } from './versions.ts'

export interface AllocationChange {
  /** Absent for a new allocation. */
  before?: Allocation
  after: Allocation
}

export function saveAllocations(cluster: Cluster, changes: readonly AllocationChange[]): void {
  const { store, clock } = cluster
  const modifyTime = clock.now()
  const readJob = jobReader(store)
  for (const { after } of changes) store.allocations.put({ ...after, modifyTime })

  for (const ofOneJob of groupBy(changes, ({ after }) => jobKey(after)).values()) {
    const job = store.jobs.get(ofOneJob[0].after.namespace, ofOneJob[0].after.jobId)
    if (!job) continue
    updateSummary(store, job, (groups) => {
      for (const { before, after } of ofOneJob) {
        const counts = entryFor(groups, after.group)
        if (before) counts[before.clientStatus]--
        counts[after.clientStatus]++
      }
    })
    refreshStatus(store, job)
    // On Nomad an allocation brings back its own version's count, so a plugin that is scaled down expects too many.
    const versionOf = ({ after }: AllocationChange): Job =>
      job.Type === 'system' || after.jobVersion === job.Version ? job : readJob(after)
    for (const version of new Set(ofOneJob.map(versionOf))) recountJob(cluster, version)
  }
}

export function updateSummary(store: Store, job: Job, change: (groups: GroupSummary[]) => void): void {
  const { Namespace: namespace, ID: jobId } = job
  const summary = store.summaries.get(namespace, jobId) ?? {
    namespace,
    jobId,
    groups: [],
    createIndex: 0,
    modifyIndex: 0,
  }
  const groups = summary.groups.map((counts) => ({ ...counts }))
  change(groups)
  if (!isDeepStrictEqual(groups, summary.groups)) store.summaries.put({ ...summary, groups })
}

export function refreshStatus(store: Store, job: Job): void {
  const Status = statusOf(store, job, store.evaluations.anyUnfinished(job.Namespace, job.ID))
  if (Status !== job.Status) store.jobs.put({ ...job, Status })
}

export function statusOf(store: Store, job: Job, awaitsEvaluation: boolean): 'pending' | 'running' | 'dead' {
  if (job.Type === 'system' || isTemplate(job)) return job.Stop ? 'dead' : 'running'
  if (store.allocations.anyLive(job.Namespace, job.ID)) return 'running'
  return awaitsEvaluation ? 'pending' : 'dead'
}

/** Periodic and parameterized jobs only stand for the jobs that Nomad would make from them, and are never placed. */
export function isTemplate({ Periodic, ParameterizedJob }: Job): boolean {
  return Periodic !== null || ParameterizedJob !== null
}
