import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Evaluation, Trigger } from '../../domain/evaluations/evaluation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import { afterLag, type Cluster } from '../cluster.ts'
import { jobKey } from '../jobs/versions.ts'

/** Asks the scheduler to look at a job. Runs inside a write. */
export function enqueue(cluster: Cluster, job: Job, triggeredBy: Trigger, fields?: Partial<Evaluation>): Evaluation {
  const { evaluations } = cluster.store
  const evaluation = evaluations.put(newEvaluation(cluster, job, triggeredBy, fields))
  evaluations.makeDue(evaluation.id, Math.max(Math.floor(evaluation.waitUntil ?? 0), afterLag(cluster)))
  return evaluation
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
