import { isActive } from '../../domain/deployments/deployment.ts'
import { requireJobIndex } from '../../domain/jobs/admit.ts'
import { isTemplate } from '../../domain/jobs/children.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import { requireScalable, type ScalingAction } from '../../domain/jobs/scaling.ts'
import { deploymentUnderWay, unknownGroup } from '../../domain/refusals/scaling.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue } from '../evaluations/queue.ts'
import { checkJobLimits } from './limits.ts'
import { addVersion, type JobWrite } from './jobs.ts'

/** `expectedIndex` is the `JobModifyIndex` that the job must have now; 0 is any. */
export function scaleJob(cluster: Cluster, job: Job, action: ScalingAction, expectedIndex: Int64): JobWrite {
  const { store, clock } = cluster
  const group = job.TaskGroups.find(({ Name }) => Name === action.group)
  if (!group) {
    throw unknownGroup(
      action.group,
      job.TaskGroups.map(({ Name }) => Name),
    )
  }

  const scaled = action.count === null ? job : setCount(cluster, job, group, action.count, expectedIndex)
  const jobModifyIndex = scaled.ModifyIndex
  const evaluation =
    scaled === job || isTemplate(job)
      ? undefined
      : store.ledger.write('EvaluationUpdated', () => enqueue(cluster, scaled, 'job-scaling', { jobModifyIndex }))
  const evalId = evaluation?.id ?? ''
  return store.ledger.write('JobScaled', (index) => {
    const where = { namespace: job.Namespace, jobId: job.ID }
    store.scalingEvents.add({ ...action, ...where, previousCount: group.Count, evalId, time: clock.now() })
    return { evalId, evalIndex: evaluation?.createIndex ?? 0, jobModifyIndex, index }
  })
}

/** Scaling makes a new version even for the same count. */
function setCount(cluster: Cluster, job: Job, group: TaskGroup, Count: number, expectedIndex: Int64): Job {
  const { store } = cluster
  requireScalable(job, group, Count)
  const deployment = store.deployments.latestOf(job.Namespace, job.ID)
  if (deployment && isActive(deployment)) throw deploymentUnderWay(deployment.id)
  if (expectedIndex) requireJobIndex(expectedIndex, job)

  const scaled = { ...job, TaskGroups: job.TaskGroups.map((each) => (each === group ? { ...group, Count } : each)) }
  checkJobLimits(store, scaled)
  const submission = store.jobs.submission(job.Namespace, job.ID, job.Version)
  return store.ledger.write('JobRegistered', () => addVersion(cluster, scaled, job, submission))
}
