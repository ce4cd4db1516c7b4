// Jobs that find no node, and deployments that do not get on.
import type { Cluster } from '../../cluster/cluster.ts'
import { adviceOnDeployment, howToRetry } from '../../cluster/deployments/hints.ts'
import { jobCommand, type Advice } from '../../cluster/diagnosis/advice.ts'
import { evaluationTime } from '../../cluster/diagnosis/forecast.ts'
import { diagnose, failedDeploymentOf, obstaclesNow } from '../../cluster/diagnosis/placement.ts'
import { isManagedPluginJob } from '../../cluster/plugins/managed.ts'
import { planJob } from '../../cluster/scheduler/plan.ts'
import { isOfVersion } from '../../domain/deployments/deployment.ts'
import { isTemplate } from '../../domain/jobs/children.ts'
import { isLongRunning, type Job } from '../../domain/jobs/job.ts'
import { takesAllocations } from '../../domain/nodes/node.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import { findingOfJob, keyOfJob, type Finding } from './finding.ts'

export function blockedJobs(cluster: Cluster): Finding[] {
  const { store } = cluster
  const waiting = [
    ...store.evaluations.blocked(),
    ...store.overview
      .unsuccessfulDeployments()
      .flatMap((id) => store.deployments.get(id) ?? [])
      .filter(({ status }) => status === 'failed'),
  ]
  const jobs = [
    ...waiting.flatMap(({ namespace, jobId }) => store.jobs.get(namespace, jobId) ?? []),
    ...store.overview
      .jobsForEveryNode()
      .flatMap((key) => store.jobs.get(...key) ?? [])
      .filter((job) => hasUnplacedGroup(store, job)),
  ]
  return [...groupBy(jobs, keyOfJob).values()].flatMap(([job]) => (job.Stop ? [] : findingsOfBlockedJob(cluster, job)))
}

/** A system job that finds no node gets no blocked evaluation. The emulator's own plugin jobs need no node. */
function hasUnplacedGroup(store: Store, job: Job): boolean {
  const { evaluations, allocations } = store
  const { Namespace, ID, TaskGroups } = job
  return (
    !isTemplate(job) &&
    !isManagedPluginJob(job) &&
    !evaluations.anyUnfinished(Namespace, ID) &&
    TaskGroups.some(
      ({ Name, Count }) =>
        Count > 0 && allocations.countWanted(Namespace, ID, Name) === 0 && !awaitsItsNodes(store, job, Name),
    )
  )
}

/** A group that has run on a node which is now drained or down starts again by itself when that is back. */
function awaitsItsNodes({ allocations, nodes }: Store, { Namespace, ID, Version }: Job, name: string): boolean {
  const former = allocations
    .ofJob(Namespace, ID)
    .filter(({ group, jobVersion }) => group === name && jobVersion === Version)
    .flatMap(({ nodeId }) => nodes.get(nodeId) ?? [])
  return former.length > 0 && !former.some(takesAllocations)
}

/** Plans the job afresh, since what the evaluation met may have changed, as when another job has the volume by now. */
function findingsOfBlockedJob(cluster: Cluster, job: Job): Finding[] {
  const { store } = cluster
  const { Namespace, ID } = job
  const finding = (reason: string, advice: Advice, group?: string, cause?: string): Finding =>
    findingOfJob(
      job,
      { kind: 'blocked job', id: [Namespace, ID, group].join(' ').trim(), name: ID, reason, group },
      advice,
      cause,
    )
  const evaluate = jobCommand('eval', job)
  const hasFailed = failedDeploymentOf(store, job) !== undefined
  const blocked = store.evaluations.blockedOf(Namespace, ID)
  const isTriedAgain = !hasFailed && blocked !== undefined
  const nextStep = hasFailed
    ? howToRetry(job)
    : `Then run ${evaluate}, since a ${job.Type} job does not wait for a place.`

  const isToBeTried = evaluationTime(store, job) !== undefined
  // What is about to be placed may end by itself, and so make room for the rest.
  if (isToBeTried && !isLongRunning(job) && planJob(cluster, job).placements.length > 0) return []

  const diagnoses = diagnose({ cluster }, job, obstaclesNow(cluster, job))
  if (diagnoses.length > 0) {
    return diagnoses.flatMap(({ reason, group, ...advice }) => {
      if (isTriedAgain) return advice.isUnderWay ? [] : finding(reason, advice, group)
      return finding(reason, { ...advice, remedy: `${advice.remedy} ${nextStep}` }, group, advice.remedy)
    })
  }

  if (hasFailed || isToBeTried || planJob(cluster, job).placements.length === 0) return []
  return [finding('What it lacked is there now, but nothing makes Nomad try it again.', { remedy: `Run ${evaluate}.` })]
}

/** `explained` has the subjects of the other findings, which say better why a deployment is stalled or has failed. */
export function stalledDeployments(cluster: Cluster, explained: ReadonlySet<string>): Finding[] {
  const { store } = cluster
  return store.overview.unsuccessfulDeployments().flatMap((id) => {
    const deployment = store.deployments.get(id)
    const job = deployment && store.jobs.get(deployment.namespace, deployment.jobId)
    if (!job || job.Stop || !isOfVersion(deployment, job)) return []
    const { status, jobVersion, statusDescription } = deployment
    if (status !== 'paused' && explained.has(keyOfJob(job))) return []
    const advice = adviceOnDeployment({ cluster }, deployment)
    if (status !== 'failed' && (!advice || advice.isUnderWay)) return []

    const reason = `Version ${jobVersion}, deployment ${id.slice(0, 8)}: ${statusDescription}.`
    const remedy = [advice?.remedy, status === 'failed' && howToRetry(job)].filter(Boolean).join(' ')
    return findingOfJob(job, { kind: 'stalled deployment', id, name: job.ID, reason }, { ...advice, remedy })
  })
}
