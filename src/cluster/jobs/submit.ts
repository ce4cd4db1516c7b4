// From a valid job that a client sent to the version that is registered or planned.
import type { Evaluation, GroupOutcome } from '../../domain/evaluations/evaluation.ts'
import { requireJobIndex, requireSameKind } from '../../domain/jobs/admit.ts'
import { jobChanged } from '../../domain/jobs/changes.ts'
import { nextLaunchTime } from '../../domain/jobs/children.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { holdsSecrets, restoreSecrets } from '../../domain/jobs/redact.ts'
import { withPolicyIdsOf } from '../../domain/jobs/scaling.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { Cluster } from '../cluster.ts'
import { newEvaluation } from '../evaluations/queue.ts'
import { blockedAfter } from '../scheduler/blocked.ts'
import { planJob } from '../scheduler/plan.ts'
import { registerJob, type JobWrite, type RegisterOptions } from './jobs.ts'

export interface SubmitOptions extends RegisterOptions {
  /** The `JobModifyIndex` that the job must have now. */
  expectedIndex?: Int64
}

export interface DryRun {
  previous?: Job
  /** The version that would be current. */
  job: Job
  outcomes: GroupOutcome[]
  blocked?: Evaluation
  nextLaunch?: number
}

export function submitJob(cluster: Cluster, sent: Job, options: SubmitOptions): JobWrite {
  const { expectedIndex, submission, ...rest } = options
  const previous = cluster.store.jobs.get(sent.Namespace, sent.ID)
  if (expectedIndex !== undefined) requireJobIndex(expectedIndex, previous)
  if (previous) requireSameKind(sent, previous)
  const job = previous ? restoreSecrets(sent, previous) : sent
  // A source can spell a secret in too many ways to be redacted, so it is not kept.
  return registerJob(cluster, job, { ...rest, submission: holdsSecrets(job) ? undefined : submission })
}

/** What registering the job would do. Nothing is stored. */
export function dryRun(cluster: Cluster, sent: Job): DryRun {
  const previous = cluster.store.jobs.get(sent.Namespace, sent.ID)
  const job = nextVersion(cluster, sent, previous)
  const plan = planJob(cluster, job)
  // Nomad gives the changed job the index after its present one.
  const jobModifyIndex = previous && previous.JobModifyIndex + Number(job !== previous)
  const evaluation = newEvaluation(cluster, job, 'job-register', { jobModifyIndex })
  const blocked = blockedAfter(cluster, evaluation, job, plan)
  return { previous, job, outcomes: plan.outcomes, blocked, nextLaunch: nextLaunchTime(job, cluster.clock.now()) }
}

function nextVersion({ store }: Cluster, sent: Job, previous: Job | undefined): Job {
  if (!previous) return sent
  const job = { ...restoreSecrets(sent, previous), NomadTokenID: previous.NomadTokenID }
  const Version = (store.jobs.highestVersion(job.Namespace, job.ID) ?? 0) + 1
  // The plan of a changed job does not carry a scaling policy's ID over, and so counts the policy as edited.
  return jobChanged(previous, withPolicyIdsOf(previous, job)) ? { ...job, Version } : previous
}
