// `nomad system gc`: forgets whatever has finished, and tries stuck claims again.
import { hasEnded, isLive, isWanted, type Allocation } from '../domain/allocations/allocation.ts'
import { groupOf } from '../domain/allocations/group.ts'
import { isStillRescheduling } from '../domain/allocations/reschedule.ts'
import { isDirectClaim } from '../domain/claims/direct.ts'
import { isActive } from '../domain/deployments/deployment.ts'
import { isFinished } from '../domain/evaluations/evaluation.ts'
import { isLongRunning, type Job } from '../domain/jobs/job.ts'
import type { Store } from '../store/store.ts'
import { release } from './claims/release.ts'
import type { Cluster } from './cluster.ts'
import { removeJob } from './jobs/jobs.ts'
import { jobOf } from './jobs/versions.ts'
import { removeNode } from './nodes/nodes.ts'

export async function collectGarbage(cluster: Cluster): Promise<void> {
  const { store } = cluster
  cluster.skipLag()
  release(cluster, store.claims.inState('stuck'))
  await cluster.backgroundWork()

  store.ledger.write('JobBatchDeregistered', () => {
    for (const job of store.jobs.all()) {
      if (isOver(store, job)) removeJob(cluster, job)
      else collectAllocations(cluster, job)
    }
    collectEvaluations(store)
    collectDeployments(store)
  })
  for (const node of store.nodes.all()) {
    if (node.status === 'down' && store.allocations.onNode(node.id).every(hasEnded)) removeNode(cluster, node)
  }
}

/** A service that has failed, or has a count of zero, is dead as well, but is kept until it is stopped. */
function isOver(store: Store, job: Job): boolean {
  const isDone = job.Stop || !isLongRunning(job) || isDirectClaim(job)
  if (!isDone || job.Status !== 'dead' || store.evaluations.anyUnfinished(job.Namespace, job.ID)) return false
  return !store.jobs.versions(job.Namespace, job.ID).some(({ VersionTag }) => VersionTag)
}

function collectAllocations(cluster: Cluster, job: Job): void {
  const { store } = cluster
  for (const allocation of store.allocations.ofJob(job.Namespace, job.ID)) {
    if (hasEnded(allocation) && !isNeeded(cluster, job, allocation)) store.allocations.delete(allocation)
  }
}

/** A failed allocation tells what is yet to be replaced, and a batch job's current ones what need not run again. */
function isNeeded({ store, clock }: Cluster, job: Job, ended: Allocation): boolean {
  if (job.Type === 'batch') return ended.jobVersion === job.Version
  if (!isWanted(ended)) return false
  if (job.Type !== 'service' || ended.clientStatus !== 'failed') return true
  const policy = groupOf(jobOf(store, ended), ended).ReschedulePolicy
  return job.Status !== 'dead' && isStillRescheduling(ended, policy, clock.now())
}

function collectEvaluations(store: Store): void {
  const inUse = new Set(store.allocations.all().map(({ evalId }) => evalId))
  for (const evaluation of store.evaluations.all().filter(isFinished)) {
    const batch = evaluation.type === 'batch' ? store.jobs.get(evaluation.namespace, evaluation.jobId) : undefined
    const isOfCurrentRun = batch && evaluation.createIndex >= batch.JobModifyIndex
    if (!inUse.has(evaluation.id) && !isOfCurrentRun) store.evaluations.delete(evaluation)
  }
}

function collectDeployments(store: Store): void {
  const live = store.allocations.all().filter(isLive)
  const inUse = new Set(live.map(({ deploymentId }) => deploymentId))
  for (const deployment of store.deployments.all()) {
    if (!isActive(deployment) && !inUse.has(deployment.id)) store.deployments.delete(deployment)
  }
}
