// An evaluation's life: it is planned, the plan is applied, and what found no node goes to a blocked evaluation.
import { isActive, isOfVersion, strategyOf } from '../../domain/deployments/deployment.ts'
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import { distinctRules } from '../../domain/jobs/distinct.ts'
import { runsOnEveryNode, type Job } from '../../domain/jobs/job.ts'
import { entryFor } from '../../domain/jobs/summary.ts'
import { goQuote } from '../../lang/go-text.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { refreshStatus, updateSummary } from '../jobs/progress.ts'
import { loopOfJob } from '../work/loops.ts'
import type { Step } from '../work/queue.ts'
import { applyPlan } from './apply.ts'
import { block, blockedAfter, leavesQueued, resultOf } from './blocked.ts'
import { emptyPlan, type Plan } from './draft.ts'
import { planNextBatch } from './next-batch.ts'
import { planJob } from './plan.ts'

/** One at a time, so that the claims of each are made before the next is judged. */
export const pendingEvaluations: Step = {
  run: (cluster, [{ subject }]) => evaluate(cluster, cluster.store.evaluations.get(subject) as Evaluation),
  oneAtATime: true,

  describe(store, id) {
    const { jobId, waitUntil, triggeredBy } = store.evaluations.get(id) ?? {}
    if (triggeredBy === 'max-disconnect-timeout') return `give up the unknown allocations of job ${jobId}`
    return `${waitUntil ? 'reschedule the allocations of' : 'evaluate'} job ${jobId}`
  },

  loopOf(store, id) {
    const evaluation = store.evaluations.get(id)
    const job = evaluation && store.jobs.get(evaluation.namespace, evaluation.jobId)
    if (!job) return undefined
    if (evaluation.waitUntil) return `reschedule ${loopOfJob(job)}`
    const { status, triggeredBy } = evaluation
    // Any other job's evaluations come to an end, however many a rollout or a drain takes.
    const isLaunched = job.ParentID && !job.Dispatched
    return isLaunched || triggeredBy === 'alloc-failure' ? `${status} ${triggeredBy} ${loopOfJob(job)}` : undefined
  },
}

export const blockedEvaluations: Step = {
  run: pendingEvaluations.run,
  oneAtATime: true,
  wakesAfterLag: true,
  describe: (store, id) => `try again to place job ${store.evaluations.get(id)?.jobId}`,
  loopOf: pendingEvaluations.loopOf,
}

/** `job` is absent once it has been purged. */
export function carryOut(cluster: Cluster, evaluation: Evaluation, job: Job | undefined, plan: Plan): void {
  const { store } = cluster
  const snapshotIndex = store.ledger.index
  const staysBlocked = evaluation.status === 'blocked' && leavesQueued(plan)
  const earlier = store.evaluations.blockedOf(evaluation.namespace, evaluation.jobId)

  // As on Nomad, the evaluation for what is left over is written before the plan.
  const follower = job && !staysBlocked ? blockedAfter(cluster, { ...evaluation, snapshotIndex }, job, plan) : undefined
  const blocked = follower && store.ledger.write('EvaluationUpdated', () => store.evaluations.put(follower))
  if (job && (changesAllocations(plan) || plan.deployment || plan.cancelled)) {
    store.ledger.write('PlanResult', () => {
      applyPlan(cluster, evaluation, job, plan)
      store.evaluations.put(evaluation)
    })
  }

  store.ledger.write('EvaluationUpdated', () => {
    if (job && leavesQueued(plan)) block(cluster, blocked ?? evaluation, job, plan)
    const result = { ...resultOf(plan), snapshotIndex, deploymentId: job && deploymentNamedBy(store, job) }
    if (!staysBlocked) complete(cluster, { ...evaluation, ...result }, blocked, earlier)
    const current = job && store.jobs.get(job.Namespace, job.ID)
    if (!current) return
    updateSummary(store, current, (groups) => {
      for (const counts of groups) counts.queued = 0
      for (const { group, queued = 0 } of plan.outcomes) entryFor(groups, group).queued = queued
    })
    refreshStatus(store, current)
  })
}

function evaluate(cluster: Cluster, evaluation: Evaluation): void {
  const job = cluster.store.jobs.get(evaluation.namespace, evaluation.jobId)
  const plan = job ? planFor(cluster, evaluation, job) : emptyPlan()
  if (job && evaluation.status === 'blocked' && leavesQueued(plan) && !changesAllocations(plan)) {
    block(cluster, evaluation, job, plan)
  } else {
    carryOut(cluster, evaluation, job, plan)
  }
}

/** Reads no more of the job's allocations than the evaluation's cause can bear on. */
function planFor(cluster: Cluster, { triggeredBy, nodeId }: Evaluation, job: Job): Plan {
  const batch = triggeredBy === 'deployment-watcher' ? planNextBatch(cluster, job) : undefined
  return batch ?? planJob(cluster, job, nodeId && isJudgedNodeByNode(cluster.store, job) ? nodeId : undefined)
}

/** Whether a change on one node cannot matter to the job's allocations on any other. */
function isJudgedNodeByNode({ deployments, evaluations, summaries }: Store, job: Job): boolean {
  if (!runsOnEveryNode(job) || distinctRules(job).length > 0) return false
  if (evaluations.blockedOf(job.Namespace, job.ID)) return false
  if (summaries.get(job.Namespace, job.ID)?.groups.some(({ unknown }) => unknown > 0)) return false
  const latest = deployments.latestOf(job.Namespace, job.ID)
  return latest ? isOfVersion(latest, job) && !isActive(latest) : !job.TaskGroups.some(strategyOf)
}

/** The job's latest, whatever its version. A system job that is not stopped forgets an earlier version's success. */
function deploymentNamedBy({ deployments }: Store, job: Job): string | undefined {
  const latest = deployments.latestOf(job.Namespace, job.ID)
  const isForgotten = latest?.status === 'successful' && runsOnEveryNode(job) && !job.Stop && !isOfVersion(latest, job)
  return isForgotten ? undefined : latest?.id
}

/** `blocked` is the evaluation that now holds the job's place, and `earlier` the one that did. */
function complete({ store, clock }: Cluster, evaluation: Evaluation, blocked?: Evaluation, earlier?: Evaluation): void {
  const { id, jobId } = evaluation
  store.evaluations.put({
    ...evaluation,
    status: 'complete',
    statusDescription: undefined,
    // A system job's names its node, and is not linked from here.
    blockedEval: blocked?.nodeId ? undefined : blocked?.id,
    modifyTime: clock.now(),
  })

  if (!earlier || earlier.id === id) return
  store.work.remove('blocked evaluation', earlier.id)
  const statusDescription = blocked
    ? `existing blocked evaluation exists for job ${goQuote(jobId)}`
    : `evaluation ${goQuote(id)} successful`
  store.evaluations.put({ ...earlier, status: 'canceled', statusDescription, modifyTime: clock.now() })
}

function changesAllocations({ stops, inPlace, placements, delayed, disconnects, reconnects }: Plan): boolean {
  return [stops, inPlace, placements, delayed, disconnects, reconnects].some(({ length }) => length > 0)
}
