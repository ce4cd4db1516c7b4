// Keeps a job's summary, status, deployments and plugins in step with its allocations. All of it runs inside a write.
import { isDeepStrictEqual } from 'node:util'
import type { AllocationChange } from '../../domain/allocations/allocation.ts'
import { isTemplate } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { entryFor, type GroupSummary } from '../../domain/jobs/summary.ts'
import { jobKey } from '../../domain/work.ts'
import { addTo, groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { countInDeployments, judged } from '../deployments/progress.ts'
import { countUsage } from '../nodes/usage.ts'
import { recountJob } from '../plugins/counts.ts'
import { followServices } from '../services/registrations.ts'
import { scheduleAt } from '../work/queue.ts'
import { jobReader } from './versions.ts'

export function saveAllocations(cluster: Cluster, reported: readonly AllocationChange[]): void {
  const { store, clock } = cluster
  const modifyTime = clock.now()
  const readJob = jobReader(store)
  const changes = reported.map((change) => judged(cluster, change, readJob))
  for (const { before, after } of changes) {
    store.allocations.put({ ...after, modifyTime })
    if (before?.healthWatch ?? after.healthWatch) scheduleAt(cluster, 'verdict', after.id, after.healthWatch?.at)
  }
  countUsage(store, changes)
  followServices(cluster, changes, readJob)
  countInDeployments(cluster, changes)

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
  const Status = statusOf(store, job)
  if (Status === job.Status) return
  store.jobs.put({ ...job, Status })
  countChild(store, job, job.Status, Status)
}

/** `isAboutToBeEvaluated` where its evaluation has yet to be stored. */
export function statusOf(
  store: Store,
  job: Job,
  { isAboutToBeEvaluated = false } = {},
): 'pending' | 'running' | 'dead' {
  if (job.Type === 'system' || isTemplate(job)) return job.Stop ? 'dead' : 'running'
  if (store.allocations.anyLive(job.Namespace, job.ID)) return 'running'
  return isAboutToBeEvaluated || store.evaluations.anyUnfinished(job.Namespace, job.ID) ? 'pending' : 'dead'
}

/** Moves a child from one count of its parent's summary to another. A new one comes from none. */
export function countChild(store: Store, child: Job, from: string | undefined, to: string): void {
  const summary = child.ParentID && from !== to && store.summaries.get(child.Namespace, child.ParentID)
  if (!summary) return
  const children = new Map(Object.entries(summary.children ?? {}))
  // A parent that was purged and registered again has not counted its earlier children.
  if (from && children.get(from)) addTo(children, from, -1)
  addTo(children, to)
  store.summaries.put({ ...summary, children: Object.fromEntries(children) })
}
