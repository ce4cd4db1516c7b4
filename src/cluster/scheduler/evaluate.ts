// An evaluation's life: it is planned, the plan is applied, and what found no node goes to a blocked evaluation.
import { isActive, isOfVersion, strategyOf } from '../../domain/deployments/deployment.ts'
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import { distinctRules } from '../../domain/jobs/distinct.ts'
import { runsOnEveryNode, type Job } from '../../domain/jobs/job.ts'
import { entryFor } from '../../domain/jobs/summary.ts'
import { goQuote } from '../../lang/go-text.ts'
import type { Store } from '../../store/store.ts'
import { afterLag, lagFromNow, type Cluster, type Step } from '../cluster.ts'
import { refreshStatus, updateSummary } from '../jobs/progress.ts'
import { applyPlan } from './apply.ts'
import { block, blockedAfter, leavesQueued, resultOf } from './blocked.ts'
import { emptyPlan, type Plan } from './draft.ts'
import { planNextBatch } from './next-batch.ts'
import { planJob } from './plan.ts'

export const pendingEvaluations: Step = {
  run(cluster) {
    const evaluation = cluster.store.evaluations.nextPending(cluster.clock.now())
    return evaluation !== undefined && evaluate(cluster, evaluation)
  },

  nextDueTime: (store) => store.evaluations.nextDueTime('pending'),

  recover(cluster) {
    const { store, clock } = cluster
    for (const { id, createTime, waitUntil = createTime } of store.evaluations.withStatus('pending')) {
      const latest = Math.max(lagFromNow(cluster), Math.floor(clock.now() + waitUntil - createTime))
      store.ledger.atomically(() => store.evaluations.makeDue(id, latest))
    }
  },
}

/** One at a time, so that the claims of each are made before the next is judged. */
export const blockedEvaluations: Step = {
  run(cluster) {
    const { store, clock, waiters } = cluster
    const woken = waiters.evaluations.takeWoken()
    // After a restore, nothing says which of them were about to be tried, so all are, without hurrying any.
    if (woken === 'all') wake(store, store.evaluations.blockedIds(), cluster.worldLag && lagFromNow(cluster))
    else wake(store, woken, afterLag(cluster))

    const next = (): Evaluation | undefined => store.evaluations.nextBlocked(clock.now())
    for (let evaluation = next(); evaluation; evaluation = next()) if (evaluate(cluster, evaluation)) return true
    return false
  },

  nextDueTime: (store) => store.evaluations.nextDueTime('blocked'),

  recover: ({ waiters }) => waiters.evaluations.wakeAll(),
}

function wake({ evaluations, ledger }: Store, ids: readonly string[], dueAt: number): void {
  if (ids.length > 0) ledger.atomically(() => ids.forEach((id) => evaluations.makeDue(id, dueAt)))
}

/** `job` is absent once it has been purged. */
export function carryOut(cluster: Cluster, evaluation: Evaluation, job: Job | undefined, plan: Plan): void {
  const { store } = cluster
  const snapshotIndex = store.ledger.index
  const staysBlocked = evaluation.status === 'blocked' && leavesQueued(plan)
  const earlier = store.evaluations.blockedOf(evaluation.namespace, evaluation.jobId)

  // As on Nomad, the evaluation for what is left over is written before the plan.
  const blocked = job && !staysBlocked ? blockedAfter(cluster, { ...evaluation, snapshotIndex }, job, plan) : undefined
  if (blocked) store.ledger.write('EvaluationUpdated', () => store.evaluations.put(blocked))
  if (job && (changesAllocations(plan) || plan.deployment || plan.cancelled)) {
    store.ledger.write('PlanResult', () => {
      applyPlan(cluster, evaluation, job, plan)
      if (staysBlocked) store.evaluations.put(evaluation)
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

function evaluate(cluster: Cluster, evaluation: Evaluation): boolean {
  const job = cluster.store.jobs.get(evaluation.namespace, evaluation.jobId)
  const plan = job ? planFor(cluster, evaluation, job) : emptyPlan()
  if (job && evaluation.status === 'blocked' && leavesQueued(plan) && !changesAllocations(plan)) {
    block(cluster, evaluation, job, plan)
    return false
  }
  carryOut(cluster, evaluation, job, plan)
  return true
}

/** Reads no more of the job's allocations than the evaluation's cause can bear on. */
function planFor(cluster: Cluster, { triggeredBy, nodeId }: Evaluation, job: Job): Plan {
  const batch = triggeredBy === 'deployment-watcher' ? planNextBatch(cluster, job) : undefined
  return batch ?? planJob(cluster, job, nodeId && isJudgedNodeByNode(cluster.store, job) ? nodeId : undefined)
}

/** Whether a change on one node cannot matter to the job's allocations on any other. */
function isJudgedNodeByNode({ deployments }: Store, job: Job): boolean {
  if (!runsOnEveryNode(job) || distinctRules(job).length > 0) return false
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
    blockedEval: blocked?.id,
    modifyTime: clock.now(),
  })

  if (!earlier || earlier.id === id) return
  const statusDescription = blocked
    ? `existing blocked evaluation exists for job ${goQuote(jobId)}`
    : `evaluation ${goQuote(id)} successful`
  store.evaluations.put({ ...earlier, status: 'canceled', statusDescription, modifyTime: clock.now() })
}

function changesAllocations({ stops, inPlace, placements, delayed }: Plan): boolean {
  return stops.length + inPlace.length + placements.length + delayed.length > 0
}
