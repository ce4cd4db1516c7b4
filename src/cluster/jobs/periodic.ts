import { isLaunchable, periodicChild, periodicPrefix } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { notLaunchable, notPeriodic } from '../../domain/refusals/children.ts'
import { splitJobKey } from '../../domain/work.ts'
import type { Cluster } from '../cluster.ts'
import type { Step } from '../work/queue.ts'
import { scheduleLaunch, storeChild, type ChildWrite } from './jobs.ts'

/** Launches periodic jobs. One that has missed several times, as over a restart, is launched once. */
export const launches: Step = {
  run(cluster, due) {
    const { jobs } = cluster.store
    for (const { subject, dueAt } of due) {
      const job = jobs.get(...splitJobKey(subject)) as Job
      scheduleLaunch(cluster, job)
      const wouldOverlap = job.Periodic?.ProhibitOverlap && jobs.anyUnfinished(job.Namespace, periodicPrefix(job))
      if (!wouldOverlap) storeChild(cluster, periodicChild(job, dueAt ?? 0), 'periodic-job')
    }
  },

  describe: (_store, key) => `launch periodic job ${splitJobKey(key)[1]}`,
  isRecurring: true,

  followClock(cluster, all) {
    const ahead = all.filter(({ dueAt }) => (dueAt ?? Infinity) > cluster.clock.now())
    for (const { subject } of ahead) scheduleLaunch(cluster, cluster.store.jobs.get(...splitJobKey(subject)) as Job)
  },
}

/** As on Nomad, this passes over `prohibit_overlap`, and a second launch in one second is a new version of the first. */
export function forceLaunch(cluster: Cluster, job: Job): ChildWrite {
  if (!job.Periodic) throw notPeriodic()
  if (!isLaunchable(job)) throw notLaunchable(job.Namespace, job.ID)
  return storeChild(cluster, periodicChild(job, cluster.clock.now()), 'periodic-job')
}
