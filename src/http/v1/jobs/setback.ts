import type { Cluster } from '../../../cluster/cluster.ts'
import { deploymentHint } from '../../../cluster/deployments/hints.ts'
import { hintHeader } from '../../reply/hint.ts'
import type { Headers } from '../../route.ts'

/** Waits for the evaluation of a job that was accepted, and says why the job does not run, if it does not. */
export async function setbackHeader(cluster: Cluster, evalId = ''): Promise<Headers> {
  const { store } = cluster
  await cluster.backgroundWork()
  const evaluation = store.evaluations.get(evalId)
  if (!evaluation) return {}
  const { namespace, jobId, deploymentId = '', hint } = evaluation
  const deployment = store.deployments.get(deploymentId)
  const failed = store.allocations.ofJob(namespace, jobId).find((each) => each.evalId === evalId && each.hint)
  return hintHeader(failed?.hint ?? hint ?? (deployment && deploymentHint(store, deployment)))
}
