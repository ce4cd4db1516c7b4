// What an operator does to a deployment, and what its watcher does unasked. Each is one write.
import { isLive, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import {
  awaitsPromotion,
  DESCRIPTIONS,
  isActive,
  withProgress,
  withStatus,
  type Deployment,
  type DeploymentGroup,
  type DeploymentWrite,
} from '../../domain/deployments/deployment.ts'
import { healthOf, isCanary, withHealth } from '../../domain/deployments/health.ts'
import { jobChanged } from '../../domain/jobs/changes.ts'
import { combined, type Refusal } from '../../domain/refusal.ts'
import * as refusals from '../../domain/refusals/deployments.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue } from '../evaluations/queue.ts'
import { addVersion } from '../jobs/jobs.ts'
import { saveAllocations } from '../jobs/progress.ts'

export function requireActive(deployment: Deployment, action: string): void {
  if (!isActive(deployment)) throw refusals.deploymentOver(action, deployment)
}

export function pauseDeployment(cluster: Cluster, deployment: Deployment, isPause: boolean): DeploymentWrite {
  const { store } = cluster
  requireActive(deployment, isPause ? 'pause' : 'resume')
  return store.ledger.write('DeploymentStatusUpdate', (index) => {
    const status = isPause ? 'paused' : 'running'
    store.deployments.put(withStatus(deployment, status, DESCRIPTIONS[status]))
    return isPause ? { evalId: '', index } : evaluateDeployment(cluster, deployment)
  })
}

/** Lets the chosen groups roll on past their canaries. */
export function promoteDeployment(
  cluster: Cluster,
  deployment: Deployment,
  isChosen: (group: DeploymentGroup) => boolean,
): DeploymentWrite {
  const { store, clock } = cluster
  requireActive(deployment, 'promote')
  const chosen = deployment.groups.filter(isChosen)
  const problems = chosen.flatMap((group) => obstacleToPromotion(store, group) ?? [])
  if (problems.length > 0) throw combined(problems)

  return store.ledger.write('DeploymentPromotion', (modifyIndex) => {
    // A group with nothing placed has no deadline to renew.
    const renewed = (group: DeploymentGroup): DeploymentGroup =>
      group.progressBy === undefined ? group : withProgress(group, clock.now())
    const groups = deployment.groups.map((group) => (isChosen(group) ? { ...renewed(group), promoted: true } : group))
    const isWhole = deployment.status === 'running' && !groups.some(awaitsPromotion)
    const description = isWhole ? DESCRIPTIONS.running : deployment.statusDescription
    store.deployments.put(withStatus({ ...deployment, groups }, deployment.status, description))

    const canaries = chosen.flatMap((group) => canariesOf(store, group)).filter(isCanary)
    const promoted = (canary: Allocation): Allocation => {
      const deploymentStatus = canary.deploymentStatus && { ...canary.deploymentStatus, canary: false, modifyIndex }
      return { ...canary, deploymentStatus, allocModifyIndex: modifyIndex }
    }
    saveAllocations(
      cluster,
      canaries.map((before) => ({ before, after: promoted(before) })),
    )
    return evaluateDeployment(cluster, deployment)
  })
}

export function obstacleToPromotion(store: Store, group: DeploymentGroup): Refusal | undefined {
  const { name, desiredCanaries, promoted } = group
  const healthy = canariesOf(store, group).filter((canary) => isLive(canary) && healthOf(canary)).length
  return promoted || healthy >= desiredCanaries
    ? undefined
    : refusals.canariesNotHealthy(name, healthy, desiredCanaries)
}

/** If one of the `culprits` has `auto_revert`, the latest stable version of the job is registered again. */
export function failDeployment(
  cluster: Cluster,
  deployment: Deployment,
  reason: string = DESCRIPTIONS.markedFailed,
  culprits: readonly DeploymentGroup[] = deployment.groups,
): DeploymentWrite {
  const { store } = cluster
  requireActive(deployment, 'fail')
  return store.ledger.write('DeploymentStatusUpdate', () => {
    const { outcome, revertedTo } = culprits.some(({ autoRevert }) => autoRevert) ? rollBack(cluster, deployment) : {}
    store.deployments.put(withStatus(deployment, 'failed', outcome ? `${reason} - ${outcome}` : reason))
    return { ...evaluateDeployment(cluster, deployment), revertedTo }
  })
}

/** `health` is by the allocation's ID. One that is unhealthy fails the deployment. */
export function setHealth(cluster: Cluster, deployment: Deployment, health: Map<string, boolean>): DeploymentWrite {
  const { store, clock } = cluster
  return store.ledger.write('DeploymentAllocHealth', (index) => {
    const changes = [...health].map(([id, healthy]) => {
      const before = store.allocations.get(id)
      if (!before) throw refusals.noSuchAllocation(id)
      if (before.deploymentId !== deployment.id) throw refusals.notInDeployment(id, deployment.id)
      return { before, after: withHealth(before, healthy, { now: clock.now(), index }) }
    })
    saveAllocations(cluster, changes)

    const counted = store.deployments.get(deployment.id) ?? deployment
    const ailing = new Set(changes.filter(({ after }) => !healthOf(after)).map(({ after }) => after.group))
    if (ailing.size > 0) {
      const culprits = counted.groups.filter(({ name }) => ailing.has(name))
      return failDeployment(cluster, counted, DESCRIPTIONS.unhealthy, culprits)
    }
    // The evaluation here does all that the watcher would, short of an automatic promotion.
    if (!counted.groups.some((group) => awaitsPromotion(group) && group.autoPromote)) {
      store.deployments.markReviewed(counted)
    }
    return evaluateDeployment(cluster, counted)
  })
}

/** Runs inside a write. */
export function evaluateDeployment(cluster: Cluster, deployment: Deployment): DeploymentWrite {
  const { jobs, ledger } = cluster.store
  const job = jobs.get(deployment.namespace, deployment.jobId)
  const fields = { deploymentId: deployment.id, priority: deployment.evalPriority }
  return { evalId: job ? enqueue(cluster, job, 'deployment-watcher', fields).id : '', index: ledger.index }
}

function canariesOf(store: Store, { canaryIds }: DeploymentGroup): Allocation[] {
  return canaryIds.flatMap((id) => store.allocations.get(id) ?? []).filter(isWanted)
}

function rollBack(cluster: Cluster, { namespace, jobId }: Deployment): { outcome: string; revertedTo?: number } {
  const { jobs } = cluster.store
  const current = jobs.get(namespace, jobId)
  const stable = jobs.versions(namespace, jobId).find(({ Stable }) => Stable)
  if (!current || !stable) return { outcome: 'no stable job version to auto revert to' }
  const { Version } = stable
  if (!jobChanged(current, stable)) {
    return { outcome: `not rolling back to stable job version ${Version} as current job has same specification` }
  }
  addVersion(cluster, stable, current, jobs.submission(namespace, jobId, Version))
  return { outcome: `rolling back to job version ${Version}`, revertedTo: Version }
}
