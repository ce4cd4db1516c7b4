// An evaluation's life: it is planned, the plan is applied, and what found no node goes to a blocked evaluation.
import type { Evaluation } from '../../../domain/evaluation.ts'
import { entryFor } from '../../../domain/job-summary.ts'
import { runsOnEveryNode, type Job } from '../../../domain/job/job.ts'
import { hintsOf } from '../../../domain/refusals/claims.ts'
import { goQuote } from '../../../lang/go-text.ts'
import type { Cluster } from '../../cluster.ts'
import { enqueue } from '../evaluations.ts'
import { refreshStatus, updateSummary } from '../progress.ts'
import { applyPlan } from './apply.ts'
import { emptyPlan, type Plan } from './draft.ts'
import { planJob } from './plan.ts'

/** Runs the next pending evaluation. Says whether there was one. */
export function evaluateNext(cluster: Cluster): boolean {
  const evaluation = cluster.store.evaluations.nextDue(cluster.clock.now())
  return evaluation !== undefined && evaluate(cluster, evaluation)
}

/** Runs blocked evaluations until one makes progress, so that its claims are made before the next is judged. */
export function retryBlocked(cluster: Cluster): boolean {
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
  const plan = job ? planJob(cluster, job, runsOnEveryNode(job) ? evaluation.nodeId : undefined) : emptyPlan()
  if (evaluation.status === 'blocked' && leavesQueued(plan) && !changesAnything(plan)) return false
  carryOut(cluster, evaluation, job, plan)
  return true
}

function complete(cluster: Cluster, evaluation: Evaluation, job: Job | undefined, plan: Plan): void {
  const { store, clock } = cluster
  const { id, namespace, jobId, priority, jobModifyIndex, snapshotIndex } = evaluation
  const earlier = store.evaluations.blockedOf(namespace, jobId)
  const result = { outcomes: plan.outcomes, hint: hintsOf(plan.obstacles) || undefined, modifyTime: clock.now() }

  const blocked =
    job && leavesQueued(plan)
      ? enqueue(cluster, job, 'queued-allocs', {
          ...result,
          status: 'blocked',
          statusDescription: 'created to place remaining allocations',
          previousEval: id,
          priority,
          jobModifyIndex,
          snapshotIndex,
          escapesClass: namesSingleNodes(job),
        })
      : undefined
  store.evaluations.put({
    ...evaluation,
    ...result,
    status: 'complete',
    statusDescription: undefined,
    blockedEval: blocked?.id,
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

function leavesQueued({ outcomes }: Plan): boolean {
  return outcomes.some(({ queued = 0 }) => queued > 0)
}

function namesSingleNodes(job: Job): boolean {
  const holders = [job, ...job.TaskGroups, ...job.TaskGroups.flatMap(({ Tasks }) => Tasks)]
  const targets = holders.flatMap(({ Constraints }) => Constraints ?? []).flatMap((c) => [c.LTarget, c.RTarget])
  return targets.some((target) => /^\$\{(node|attr|meta)\.unique\./.test(target))
}
