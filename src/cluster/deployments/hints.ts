// Why a deployment does not get on, and what to do about it. Nomad itself only ever says that it is running.
import { allocationName, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import {
  awaitsPromotion,
  isActive,
  isOfVersion,
  promotesItself,
  type Deployment,
} from '../../domain/deployments/deployment.ts'
import { healthOf, isCanary } from '../../domain/deployments/health.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { waitOf } from '../claims/admit.ts'
import type { Cluster } from '../cluster.ts'
import { command, jobCommand, type Advice } from '../diagnosis/advice.ts'
import { adviceOnWait, diagnose, obstaclesNow, type DiagnosisContext } from '../diagnosis/placement.ts'
import { jobOf } from '../jobs/versions.ts'

export function deploymentHint(cluster: Cluster, deployment: Deployment): string | undefined {
  return adviceOnDeployment({ cluster, namespace: deployment.namespace }, deployment)?.remedy
}

/** Nothing for one that has succeeded, or that only needs time. */
export function adviceOnDeployment(context: DiagnosisContext, deployment: Deployment): Advice | undefined {
  const { store } = context.cluster
  const { id, namespace, jobId, status, groups } = deployment
  if (!isActive(deployment) && status !== 'failed') return undefined
  if (status === 'paused') {
    return {
      remedy: `It is paused, and its progress deadline runs on. Run ${command('deployment resume', namespace, id)}.`,
    }
  }
  const trouble = blockOf(context, deployment) ?? firstTrouble(context, store.allocations.ofDeployment(deployment))
  if (trouble || !isActive(deployment)) return trouble
  const emptied = groups
    .filter(awaitsPromotion)
    .find(({ name }) => store.allocations.countWanted(namespace, jobId, name) === 0)
  if (emptied && !store.evaluations.anyUnfinished(namespace, jobId)) {
    return {
      remedy: `The group "${emptied.name}" waits for canaries, and gets none, since it has no allocation left for them to replace. Run ${command('job stop -purge', namespace, jobId)}, and submit the job again.`,
    }
  }
  if (promotesItself(deployment)) return undefined
  const waiting = groups.filter(awaitsPromotion)
  if (waiting.length === 0 || waiting.some(({ healthy, desiredCanaries }) => healthy < desiredCanaries))
    return undefined
  return { remedy: `Its canaries are healthy, and wait for ${command('deployment promote', namespace, id)}.` }
}

export function howToRetry(job: Job): string {
  return `Its deployment has failed, so Nomad tries this version no more. Submit a corrected job, or run ${jobCommand('stop -purge', job)} and submit it again.`
}

function blockOf(context: DiagnosisContext, deployment: Deployment): Advice | undefined {
  const { cluster } = context
  const { namespace, jobId, groups } = deployment
  const job = cluster.store.jobs.get(namespace, jobId)
  const mayBeBlocked = !isActive(deployment) || cluster.store.evaluations.blockedOf(namespace, jobId)
  if (!job || !isOfVersion(deployment, job) || !mayBeBlocked) return undefined
  const diagnoses = diagnose(context, job, obstaclesNow(cluster, job))
  if (diagnoses.length === 0) return undefined
  const hasDeadline = groups.some(({ progressBy }) => progressBy !== undefined)
  const outlook = hasDeadline ? '' : ' With nothing placed, the deployment has no deadline.'
  const remedies = [...new Set(diagnoses.map(({ remedy }) => remedy))].join(' ')
  return {
    remedy: `Some allocations find no node.${outlook} ${remedies}`,
    isUnderWay: diagnoses.every(({ isUnderWay }) => isUnderWay),
  }
}

/** The newest first. One that failed counts no more once its replacement has come. */
function firstTrouble(context: DiagnosisContext, members: readonly Allocation[]): Advice | undefined {
  for (const member of members.toReversed()) {
    const isAiling = healthOf(member) === false ? !member.nextId : healthOf(member) === null && isLive(member)
    const trouble = isAiling ? troubleOf(context, member) : undefined
    if (trouble) return trouble
  }
  return undefined
}

function troubleOf(context: DiagnosisContext, allocation: Allocation): Advice | undefined {
  const { store } = context.cluster
  const { tasks, clientStatus, healthWatch, hint = '', deploymentId } = allocation
  const subject = `${isCanary(allocation) ? 'The canary' : 'The allocation'} ${allocationName(allocation)}`
  if (clientStatus === 'failed') return { remedy: `${subject} has failed. ${hint}` }

  const job = jobOf(store, allocation)
  const obstacle = tasks.some(({ startedAt }) => startedAt !== null) ? undefined : waitOf(store, allocation, job)
  const wait = obstacle && adviceOnWait(context, allocation, obstacle)
  if (wait && !wait.isUnderWay) return { ...wait, remedy: `${subject} cannot claim its volume. ${wait.remedy}` }

  const { Update, Tasks } = groupOf(job, allocation)
  const isHook = (name: string): boolean =>
    Tasks.some((task) => task.Name === name && task.Lifecycle?.Sidecar === false)
  const exits = tasks.some(({ name, plannedExit, restarts }) => restarts || (plannedExit && !isHook(name)))
  if (Update?.HealthCheck === 'manual' && healthOf(allocation) === null) {
    return { remedy: `${subject} has a manual health check: PUT /v1/deployment/allocation-health/${deploymentId}` }
  }
  if (exits && !healthWatch?.healthy) {
    return {
      remedy: `${subject} has a task that does not stay up for min_healthy_time. GET /_mock/exits lists the exit rules.`,
    }
  }
  if (healthOf(allocation) !== false) return undefined
  return { remedy: `${subject} was not healthy by its healthy_deadline, or was marked so.` }
}
