// An evaluation's life: it is planned, the plan is applied, and what found no node goes to a blocked evaluation.
import type { Evaluation } from '../../domain/evaluations/evaluation.ts'
import { distinctRules } from '../../domain/jobs/distinct.ts'
import { runsOnEveryNode, type Job } from '../../domain/jobs/job.ts'
import { entryFor } from '../../domain/jobs/summary.ts'
import { goQuote } from '../../lang/go-text.ts'
import type { Cluster, Step } from '../cluster.ts'
import { refreshStatus, updateSummary } from '../jobs/progress.ts'
import { applyPlan } from './apply.ts'
import { blockedAfter, leavesQueued, resultOf } from './blocked.ts'
import { emptyPlan, type Plan } from './draft.ts'
import { planJob } from './plan.ts'

export const pendingEvaluations: Step = {
  run(cluster) {
    const evaluation = cluster.store.evaluations.nextDue(cluster.clock.now())
    return evaluation !== undefined && evaluate(cluster, evaluation)
  },
  nextDueTime: (store) => store.evaluations.nextWaitUntil(),
}

export const blockedEvaluations: Step = {
  run: (cluster) => cluster.waiters.attempt('evaluations', () => retryBlocked(cluster)),
}

/** Runs blocked evaluations until one makes progress, so that its claims are made before the next is judged. */
function retryBlocked(cluster: Cluster): boolean {
  const { evaluations } = cluster.store
  return evaluations.blockedIds().some((id) => {
    const evaluation = evaluations.get(id)
    return evaluation !== undefined && evaluate(cluster, evaluation)
  })
}

/** `job` is absent once it has been purged. */
export function carryOut(cluster: Cluster, evaluation: Evaluation, job: Job | undefined, plan: Plan): void {
  const { store } = cluster
  const snapshotIndex = store.ledger.index
  if (job && changesAnything(plan)) store.ledger.write('PlanResult', () => applyPlan(cluster, evaluation, job, plan))

  store.ledger.write('EvaluationUpdated', () => {
    const staysBlocked = evaluation.status === 'blocked' && leavesQueued(plan)
    if (!staysBlocked) complete(cluster, { ...evaluation, snapshotIndex }, job, plan)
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
  const plan = job ? planJob(cluster, job, isJudgedNodeByNode(job) ? evaluation.nodeId : undefined) : emptyPlan()
  if (evaluation.status === 'blocked' && leavesQueued(plan) && !changesAnything(plan)) return false
  carryOut(cluster, evaluation, job, plan)
  return true
}

/** Whether a change on one node cannot matter to the job's allocations on any other. */
function isJudgedNodeByNode(job: Job): boolean {
  return runsOnEveryNode(job) && distinctRules(job).length === 0
}

function complete(cluster: Cluster, evaluation: Evaluation, job: Job | undefined, plan: Plan): void {
  const { store, clock } = cluster
  const { id, namespace, jobId } = evaluation
  const earlier = store.evaluations.blockedOf(namespace, jobId)
  const blocked = job && blockedAfter(cluster, evaluation, job, plan)
  if (blocked) store.evaluations.put(blocked)
  store.evaluations.put({
    ...evaluation,
    ...resultOf(plan),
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

function changesAnything({ stops, inPlace, placements, delayed }: Plan): boolean {
  return stops.length + inPlace.length + placements.length + delayed.length > 0
}
