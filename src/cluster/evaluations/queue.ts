import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Evaluation, Trigger } from '../../domain/evaluations/evaluation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { jobKey } from '../../domain/work.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { afterLag, schedule, scheduleAt } from '../work/queue.ts'

/** Asks the scheduler to look at a job. Runs inside a write. */
export function enqueue(cluster: Cluster, job: Job, triggeredBy: Trigger, fields?: Partial<Evaluation>): Evaluation {
  const { evaluations } = cluster.store
  const evaluation = evaluations.put(newEvaluation(cluster, job, triggeredBy, fields))
  const waitUntil = Math.floor(evaluation.waitUntil ?? 0)
  if (waitUntil > afterLag(cluster)) scheduleAt(cluster, 'evaluation', evaluation.id, waitUntil)
  else schedule(cluster, 'evaluation', evaluation.id)
  return evaluation
}

/** Ends an evaluation that has nothing left to wait for. Runs inside a write. */
export function callOff({ store, clock }: Cluster, id: string, status: 'canceled' | 'complete', reason: string): void {
  const evaluation = store.evaluations.get(id)
  if (!evaluation) return
  store.work.remove('evaluation', id)
  store.evaluations.put({ ...evaluation, status, statusDescription: reason, modifyTime: clock.now() })
}

export function newEvaluation(
  cluster: Cluster,
  job: Job,
  triggeredBy: Trigger,
  fields?: Partial<Evaluation>,
): Evaluation {
  const now = cluster.clock.now()
  return {
    id: cluster.ids.uuid(),
    namespace: job.Namespace,
    jobId: job.ID,
    type: job.Type,
    priority: job.Priority,
    triggeredBy,
    status: 'pending',
    createTime: now,
    modifyTime: now,
    createIndex: 0,
    modifyIndex: 0,
    ...fields,
  }
}

/** The current version of each job that these allocations belong to. */
export function jobsBehind(store: Store, allocations: readonly Allocation[]): Job[] {
  const byJob = [...groupBy(allocations, jobKey).values()]
  return byJob.flatMap(([{ namespace, jobId }]) => store.jobs.get(namespace, jobId) ?? [])
}

/** Every evaluation that is linked to this one, directly or through others, nearest first. */
export function relatedEvaluations(store: Store, evaluation: Evaluation): Evaluation[] {
  const found = new Map([[evaluation.id, evaluation]])
  for (const { previousEval, blockedEval } of found.values()) {
    for (const id of [previousEval, blockedEval]) {
      const linked = id && !found.has(id) && store.evaluations.get(id)
      if (linked) found.set(linked.id, linked)
    }
  }
  return [...found.values()].slice(1)
}
