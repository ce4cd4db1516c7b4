import type { Evaluation, Trigger } from '../../domain/evaluations/evaluation.ts'
import { jobChanged, withCountsOf, withResourcesOf } from '../../domain/jobs/changes.ts'
import { isLaunchable, isTemplate, nextLaunchTime } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { withPolicies, withPolicyIdsOf } from '../../domain/jobs/scaling.ts'
import { entryFor } from '../../domain/jobs/summary.ts'
import { jobKey } from '../../domain/work.ts'
import { unixNanos } from '../../lang/time.ts'
import { purgeAllocations } from '../allocations/stop.ts'
import { requestTransition } from '../allocations/transitions.ts'
import type { Cluster } from '../cluster.ts'
import { callOff, enqueue } from '../evaluations/queue.ts'
import { forgetStickyClaims } from '../host-volumes/claims.ts'
import { countUsage } from '../nodes/usage.ts'
import { forgetJob, recountJob } from '../plugins/counts.ts'
import { forgetServices } from '../services/registrations.ts'
import { checkJobLimits } from './limits.ts'
import { countChild, statusOf, updateSummary } from './progress.ts'
import { listPolicies } from './scaling-policies.ts'

/** `evalId` is empty for a job that gets no evaluation. */
export interface JobWrite {
  evalId: string
  evalIndex: number
  jobModifyIndex: number
  index: number
}

/** A child that is periodic itself gets no evaluation. */
export interface ChildWrite {
  child: Job
  evaluation?: Evaluation
  index: number
}

export interface RegisterOptions {
  /** The job's source, kept with the version. */
  submission?: unknown
  evalPriority?: number
  /** The new version keeps each group's stored count. */
  preserveCounts?: boolean
  /** And each task's stored resources. */
  preserveResources?: boolean
}

export function registerJob(cluster: Cluster, job: Job, options: RegisterOptions = {}): JobWrite {
  const { stored, evaluation } = storeJob(cluster, job, options)
  const { index } = cluster.store.ledger
  return {
    evalId: evaluation?.id ?? '',
    evalIndex: evaluation ? index : 0,
    jobModifyIndex: stored.JobModifyIndex,
    index,
  }
}

/** The write of `registerJob`, for a caller that needs the records. */
export function storeJob(
  cluster: Cluster,
  sent: Job,
  { submission, evalPriority, preserveCounts, preserveResources }: RegisterOptions = {},
): { stored: Job; evaluation?: Evaluation } {
  return cluster.store.ledger.write('JobRegistered', (index) => {
    const previous = cluster.store.jobs.get(sent.Namespace, sent.ID)
    const job = withPolicyIdsOf(previous, sent)
    const isUnchanged = previous && !jobChanged(previous, job)
    const counted = previous && preserveCounts ? withCountsOf(previous, job) : job
    const next = previous && preserveResources ? withResourcesOf(previous, counted) : counted
    if (next !== job) checkJobLimits(cluster.store, next)
    const stored = isUnchanged ? previous : addVersion(cluster, next, previous, submission)
    if (isTemplate(job)) return { stored }
    const fields = { priority: evalPriority || job.Priority, jobModifyIndex: isUnchanged ? undefined : index }
    return { stored, evaluation: enqueue(cluster, stored, 'job-register', fields) }
  })
}

/** Stores a job that was launched or dispatched. One that has its ID gets a new version, changed or not. */
export function storeChild(cluster: Cluster, job: Job, trigger: Trigger): ChildWrite {
  const { store } = cluster
  return store.ledger.write('JobRegistered', (index) => {
    const child = addVersion(cluster, job, store.jobs.get(job.Namespace, job.ID), undefined)
    const evaluation = isTemplate(child) ? undefined : enqueue(cluster, child, trigger, { jobModifyIndex: index })
    return { child, evaluation, index }
  })
}

export interface StopOptions {
  purge?: boolean
  /** Counts for nothing in a purge, since no allocation is left to carry it. */
  noShutdownDelay?: boolean
  evalPriority?: number
}

export function stopJob(
  cluster: Cluster,
  namespace: string,
  id: string,
  { purge, noShutdownDelay, evalPriority }: StopOptions = {},
): JobWrite {
  const { store } = cluster
  const job = store.jobs.get(namespace, id)
  if (!job) return { evalId: '', evalIndex: 0, jobModifyIndex: 0, index: 0 }

  return store.ledger.write('JobDeregistered', (index): JobWrite => {
    if (purge) removeJob(cluster, job)
    else addVersion(cluster, stopped(job), job, store.jobs.submission(namespace, id, job.Version))
    if (noShutdownDelay) requestTransition(cluster, store.allocations.ofJob(namespace, id), { noShutdownDelay })
    // Nomad gives this evaluation to the service scheduler, whatever the job's type.
    const fields = { type: 'service', priority: evalPriority || job.Priority, jobModifyIndex: index }
    const evalId = isTemplate(job) ? '' : enqueue(cluster, job, 'job-deregister', fields).id
    return { evalId, evalIndex: index, jobModifyIndex: index, index }
  })
}

export function evaluateJob(cluster: Cluster, job: Job, { forceReschedule = false } = {}): JobWrite {
  const { store } = cluster
  return store.ledger.write('AllocationUpdateDesiredStatus', (index): JobWrite => {
    const wanted = forceReschedule ? store.allocations.wantedOf(job.Namespace, job.ID) : []
    const failed = wanted.filter(({ clientStatus }) => clientStatus === 'failed')
    requestTransition(cluster, failed, { forceReschedule })
    const evaluation = enqueue(cluster, job, 'job-register', { jobModifyIndex: job.ModifyIndex })
    return { evalId: evaluation.id, evalIndex: index, jobModifyIndex: job.ModifyIndex, index }
  })
}

/** Deletes a job with its allocations, and releases their claims. Runs inside a write. */
export function removeJob(cluster: Cluster, job: Job): void {
  const { store } = cluster
  const allocations = store.allocations.ofJob(job.Namespace, job.ID)
  purgeAllocations(cluster, allocations)
  countUsage(
    store,
    allocations.map((before) => ({ before })),
  )
  for (const { id, status, waitUntil } of store.evaluations.ofJob(job.Namespace, job.ID)) {
    if (status === 'pending' && waitUntil) callOff(cluster, id, 'complete', `job ${job.ID} deleted`)
  }
  for (const deployment of store.deployments.ofJob(job.Namespace, job.ID)) store.deployments.delete(deployment)
  for (const policy of store.scalingPolicies.ofJob(job.Namespace, job.ID)) store.scalingPolicies.delete(policy)
  forgetServices(cluster, job)
  forgetStickyClaims(store, job)
  const summary = store.summaries.get(job.Namespace, job.ID)
  if (summary) store.summaries.delete(summary)
  store.jobs.delete(job)
  countChild(store, job, job.Status, 'dead')
  forgetJob(cluster, job)
}

function stopped(job: Job): Job {
  return withPolicies({ ...job, Stop: true }, (policy) => ({ ...policy, Enabled: false }))
}

/** Runs inside a write. */
export function addVersion(cluster: Cluster, job: Job, previous: Job | undefined, submission: unknown): Job {
  const { store, clock } = cluster
  const { index } = store.ledger
  const stored = store.jobs.put({
    ...listPolicies(cluster, job, previous),
    Status: statusOf(store, job, { isAboutToBeEvaluated: true }),
    Version: (store.jobs.highestVersion(job.Namespace, job.ID) ?? -1) + 1,
    SubmitTime: unixNanos(clock.now()),
    CreateIndex: previous?.CreateIndex ?? index,
    JobModifyIndex: index,
  })
  store.jobs.putVersion(stored, submission)
  updateSummary(store, stored, (groups) => job.TaskGroups.forEach(({ Name }) => entryFor(groups, Name)))
  countChild(store, stored, previous?.Status, stored.Status)
  if (stored.Periodic) scheduleLaunch(cluster, stored)
  recountJob(cluster, stored, { isRegistration: !previous || !stored.Stop })
  return stored
}

/** A cron that names no later time keeps its place in the queue, since the clock may be set back. */
export function scheduleLaunch({ store, clock }: Cluster, job: Job): void {
  const key = jobKey({ namespace: job.Namespace, jobId: job.ID })
  if (isLaunchable(job)) store.work.put('launch', key, 'scheduled', { dueAt: nextLaunchTime(job, clock.now()) ?? null })
  else store.work.remove('launch', key)
}
