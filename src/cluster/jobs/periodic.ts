import { isLaunchable, nextLaunchTime, periodicChild, periodicPrefix } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { periodicProblems } from '../../domain/jobs/validate/children.ts'
import { collect } from '../../domain/jobs/validate/problem.ts'
import { notLaunchable, notPeriodic } from '../../domain/refusals/children.ts'
import { earliest, type Cluster, type Step } from '../cluster.ts'
import { storeChild, type ChildWrite } from './jobs.ts'

/** Launches periodic jobs. One that has missed several times, as over a restart, is launched once. */
export const launches: Step = {
  run(cluster) {
    const { store, clock } = cluster
    const now = clock.now()
    const due = store.launches.due(now)
    for (const { namespace, jobId, dueAt } of due) {
      const job = store.jobs.get(namespace, jobId) as Job
      store.ledger.atomically(() => store.launches.put(job, nextLaunchTime(job, now)))
      const wouldOverlap = job.Periodic?.ProhibitOverlap && store.launches.anyUnfinished(namespace, periodicPrefix(job))
      if (!wouldOverlap) storeChild(cluster, periodicChild(job, dueAt), 'periodic-job')
    }
    return due.length > 0
  },

  nextDueTime: (store) => store.launches.nextDueTime(),

  recover({ store, clock }) {
    for (const { namespace, jobId, dueAt } of store.launches.all()) {
      const job = store.jobs.get(namespace, jobId) as Job
      // A database of format 5 may hold a cron that was never checked.
      if (collect(periodicProblems(job)).length > 0) continue
      const next = earliest([dueAt, nextLaunchTime(job, clock.now())])
      if (next !== dueAt) store.ledger.atomically(() => store.launches.put(job, next))
    }
  },
}

/** As on Nomad, this passes over `prohibit_overlap`, and a second launch in one second is a new version of the first. */
export function forceLaunch(cluster: Cluster, job: Job): ChildWrite {
  if (!job.Periodic) throw notPeriodic()
  if (!isLaunchable(job)) throw notLaunchable(job.Namespace, job.ID)
  return storeChild(cluster, periodicChild(job, cluster.clock.now()), 'periodic-job')
}
