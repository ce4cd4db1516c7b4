// `nomad system gc`: forgets whatever has finished, and tries stuck claims again.
import { hasEnded, isLive, isWanted } from '../domain/allocations/allocation.ts'
import { isDirectClaim } from '../domain/claims/direct.ts'
import { isActive } from '../domain/deployments/deployment.ts'
import { isFinished } from '../domain/evaluations/evaluation.ts'
import { isLongRunning, type Job } from '../domain/jobs/job.ts'
import type { Store } from '../store/store.ts'
import { release } from './claims/release.ts'
import type { Cluster } from './cluster.ts'
import { removeJob } from './jobs/jobs.ts'
import { removeNode } from './nodes/nodes.ts'

export async function collectGarbage(cluster: Cluster): Promise<void> {
  const { store } = cluster
  cluster.skipLag()
  release(cluster, store.claims.inState('stuck'))
  await cluster.backgroundWork()

  store.ledger.write('JobBatchDeregistered', () => {
    for (const job of store.jobs.all()) {
      if (isOver(store, job)) removeJob(cluster, job)
      else collectAllocations(store, job)
    }
    collectEvaluations(store)
    collectDeployments(store)
  })
  for (const node of store.nodes.all()) {
    if (node.status === 'down') removeNode(cluster, node)
  }
}

/** A service that has failed, or has a count of zero, is dead as well, but is kept until it is stopped. */
function isOver(store: Store, job: Job): boolean {
  const isDone = job.Stop || !isLongRunning(job) || isDirectClaim(job)
  if (!isDone || job.Status !== 'dead' || store.evaluations.anyUnfinished(job.Namespace, job.ID)) return false
  return !store.jobs.versions(job.Namespace, job.ID).some(({ VersionTag }) => VersionTag)
}

/** A failed allocation tells what is yet to be replaced, and a batch job's current ones what need not run again. */
function collectAllocations(store: Store, job: Job): void {
  for (const allocation of store.allocations.ofJob(job.Namespace, job.ID)) {
    const isNeeded = job.Type === 'batch' ? allocation.jobVersion === job.Version : isWanted(allocation)
    if (hasEnded(allocation) && !isNeeded) store.allocations.delete(allocation)
  }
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
