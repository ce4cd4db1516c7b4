import type { Cluster } from '../../../cluster/cluster.ts'
import type { Job } from '../../../domain/jobs/job.ts'
import { hintHeader } from '../../reply/hint.ts'
import type { Headers } from '../../route.ts'

/** Waits for what an evaluation leads to. If the job then does not run, although it was accepted, the hint says why. */
export async function setbackHeader(cluster: Cluster, job: Job, evalId = ''): Promise<Headers> {
  const { store } = cluster
  await cluster.backgroundWork()
  const failed = store.allocations.ofJob(job.Namespace, job.ID).find((each) => each.evalId === evalId && each.hint)
  return hintHeader(failed?.hint ?? store.evaluations.get(evalId)?.hint)
}
