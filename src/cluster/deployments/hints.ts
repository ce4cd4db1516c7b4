// Why a deployment does not get on, and what to do about it. Nomad itself only ever says that it is running.
import { allocationName, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { awaitsPromotion, isActive, promotesItself, type Deployment } from '../../domain/deployments/deployment.ts'
import { healthOf, isCanary } from '../../domain/deployments/health.ts'
import { howToFree } from '../../domain/refusals/placement.ts'
import type { Store } from '../../store/store.ts'
import { rivalClaim } from '../claims/admit.ts'
import { jobOf } from '../jobs/versions.ts'

/** Nothing for one that has succeeded, or that only needs time. */
export function deploymentHint(store: Store, deployment: Deployment): string | undefined {
  const { id, namespace, jobId, status, groups } = deployment
  if (!isActive(deployment) && status !== 'failed') return undefined
  if (status === 'paused') return `It is paused, and its progress deadline runs on: nomad deployment resume ${id}`

  const blocked = isActive(deployment) ? store.evaluations.blockedOf(namespace, jobId) : undefined
  if (blocked) {
    const hasDeadline = groups.some(({ progressBy }) => progressBy !== undefined)
    const outlook = hasDeadline ? '' : ' With nothing placed, the deployment has no deadline.'
    return `Some allocations find no node.${outlook} ${blocked.hint ?? ''}`
  }

  const ailing = store.allocations
    .ofDeployment(deployment)
    .findLast((member) => healthOf(member) === false || (healthOf(member) === null && isLive(member)))
  if (ailing) return troubleOf(store, ailing)
  const needsOperator = isActive(deployment) && groups.some(awaitsPromotion) && !promotesItself(deployment)
  return needsOperator ? `Its canaries are healthy, and wait for: nomad deployment promote ${id}` : undefined
}

function troubleOf(store: Store, allocation: Allocation): string | undefined {
  const subject = `${isCanary(allocation) ? 'The canary' : 'The allocation'} ${allocationName(allocation)}`
  const hasStarted = allocation.tasks.some(({ startedAt }) => startedAt !== null)
  if (allocation.clientStatus === 'failed') return `${subject} has failed. ${allocation.hint ?? ''}`

  const wait = hasStarted ? undefined : volumeInTheWay(store, allocation)
  if (wait) return `${subject} cannot claim its volume. ${wait}`
  if (allocation.tasks.some(({ plannedExit, restarts }) => plannedExit || restarts)) {
    return `${subject} has a task that does not stay up for min_healthy_time. GET /_mock/exits lists the exit rules.`
  }
  if (healthOf(allocation) === false) return `${subject} was not healthy by its healthy_deadline, or was marked so.`
  if (groupOf(jobOf(store, allocation), allocation).Update?.HealthCheck !== 'manual') return undefined
  return `${subject} has a manual health check: PUT /v1/deployment/allocation-health/${allocation.deploymentId}`
}

function volumeInTheWay(store: Store, allocation: Allocation): string | undefined {
  const volumes = allocation.volumeIds.flatMap((id) => store.volumes.get(allocation.namespace, id) ?? [])
  const rivals = volumes.flatMap((volume) => rivalClaim(store, volume, 'write') ?? [])
  const rival = rivals.find(({ allocationId }) => allocationId !== allocation.id)
  if (!rival) return undefined
  const holder = store.allocations.get(rival.allocationId)
  if (holder && !isLive(holder) && rival.state !== 'stuck') return undefined
  if (!isCanary(allocation) || holder?.jobId !== allocation.jobId) return howToFree(rival)
  return (
    `A canary runs beside the allocation that it replaces, and "${rival.volumeId}" takes one at a time. ` +
    'Set canary = 0, or use a multi-node access mode.'
  )
}
