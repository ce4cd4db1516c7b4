// Nomad's deployment watcher: it acts on each verdict, and on a progress deadline that has passed.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { hasAttemptsLeft } from '../../domain/allocations/reschedule.ts'
import {
  awaitsPromotion,
  deadlineOf,
  DESCRIPTIONS,
  promotesItself,
  withProgress,
  type Deployment,
  type DeploymentGroup,
} from '../../domain/deployments/deployment.ts'
import { healthOf } from '../../domain/deployments/health.ts'
import type { Work } from '../../domain/work.ts'
import type { Store } from '../../store/store.ts'
import { requestTransition } from '../allocations/transitions.ts'
import type { Cluster } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import type { Step } from '../work/queue.ts'
import { evaluateDeployment, failDeployment, obstacleToPromotion, promoteDeployment } from './actions.ts'

export const deploymentReviews: Step = {
  run(cluster, due) {
    const { store } = cluster
    for (const deployment of deploymentsOf(store, due)) review(cluster, store.deployments.markReviewed(deployment))
  },

  describe: (store, id) => `reach the progress deadline of job ${store.deployments.get(id)?.jobId}`,

  followClock({ store, clock }, all) {
    const renewed = (group: DeploymentGroup): DeploymentGroup => withProgress(group, clock.now())
    const isTooLate = (group: DeploymentGroup): boolean => (group.progressBy ?? 0) > (renewed(group).progressBy ?? 0)
    for (const deployment of deploymentsOf(store, all).filter(({ groups }) => groups.some(isTooLate))) {
      const groups = deployment.groups.map((group) => (isTooLate(group) ? renewed(group) : group))
      store.ledger.write('DeploymentStatusUpdate', () => store.deployments.put({ ...deployment, groups }))
    }
  },
}

function deploymentsOf({ deployments }: Store, work: readonly Work[]): Deployment[] {
  return work.flatMap(({ subject }) => deployments.get(subject) ?? [])
}

function review(cluster: Cluster, deployment: Deployment): void {
  const { store, clock } = cluster
  const unhealthy = newlyUnhealthy(store, deployment)
  const hopeless = unrecoverableGroups(cluster, deployment, unhealthy)
  const overdue = deployment.groups.filter((group) => (deadlineOf(group) ?? Infinity) <= clock.now())

  if (hopeless.length > 0) {
    failDeployment(cluster, deployment, DESCRIPTIONS.unhealthy, hopeless)
  } else if (overdue.length > 0) {
    failDeployment(cluster, deployment, DESCRIPTIONS.progressDeadline, overdue)
  } else if (unhealthy.length === 0 && isReadyToPromoteItself(store, deployment)) {
    promoteDeployment(cluster, deployment, () => true)
  } else {
    store.ledger.write('AllocationUpdateDesiredStatus', () => {
      requestTransition(cluster, unhealthy, { reschedule: true })
      evaluateDeployment(cluster, deployment)
    })
  }
}

/** The scheduler leaves a deployment's failed allocation alone until the watcher has marked it. */
function newlyUnhealthy(store: Store, { id, namespace, jobId, groups }: Deployment): Allocation[] {
  if (groups.every(({ unhealthy }) => unhealthy === 0)) return []
  const members = store.allocations.wantedOf(namespace, jobId).filter(({ deploymentId }) => deploymentId === id)
  return members.filter((member) => healthOf(member) === false && !member.transition.reschedule)
}

/** An unhealthy allocation is the end of a group that has no deadline to wait for, or no way to replace it. */
function unrecoverableGroups(
  { store, clock }: Cluster,
  { groups }: Deployment,
  unhealthy: Allocation[],
): DeploymentGroup[] {
  const readJob = jobReader(store)
  const isReplaceable = (allocation: Allocation): boolean =>
    hasAttemptsLeft(allocation, groupOf(readJob(allocation), allocation).ReschedulePolicy, clock.now())
  return groups.filter(({ name, progressDeadline }) =>
    unhealthy.some((allocation) => allocation.group === name && !(progressDeadline && isReplaceable(allocation))),
  )
}

function isReadyToPromoteItself(store: Store, deployment: Deployment): boolean {
  const waiting = deployment.groups.filter(awaitsPromotion)
  return waiting.length > 0 && promotesItself(deployment) && !waiting.some((group) => obstacleToPromotion(store, group))
}
