import type { Cluster } from '../../../cluster/cluster.ts'
import { deploymentHint } from '../../../cluster/deployments/hints.ts'
import { evaluationHint } from '../../../cluster/diagnosis/placement.ts'
import { missingVariables } from '../../../cluster/variables/missing.ts'
import type { Job } from '../../../domain/jobs/job.ts'
import { missingInTemplate } from '../../../domain/refusals/variables.ts'
import { pathFault } from '../../../domain/variables/checks.ts'
import type { Store } from '../../../store/store.ts'
import { hintHeader } from '../../reply/hint.ts'
import type { Headers } from '../../route.ts'

/**
 * Waits for the evaluation of a job that was accepted, and says why the job does not run, if it does not. A periodic or
 * parameterized job has no evaluation, so it is passed as `parent`.
 */
export async function setbackHeader(cluster: Cluster, evalId = '', parent?: Job): Promise<Headers> {
  const { store } = cluster
  await cluster.backgroundWork()
  const evaluation = store.evaluations.get(evalId)
  if (!evaluation) return hintHeader(templateHints(store, parent).join(' '))
  const { namespace, jobId, deploymentId = '' } = evaluation
  const deployment = store.deployments.get(deploymentId)
  const failed = store.allocations.ofJob(namespace, jobId).find((each) => each.evalId === evalId && each.hint)
  const setback =
    failed?.hint ?? evaluationHint(cluster, evaluation) ?? (deployment && deploymentHint(cluster, deployment))
  return hintHeader([setback ?? [], templateHints(store, store.jobs.get(namespace, jobId))].flat().join(' '))
}

function templateHints(store: Store, job: Job | undefined): string[] {
  return (job ? missingVariables(store, job) : []).map((read) => {
    const { reason, remedy } = missingInTemplate(read, pathFault(read.path))
    return `${reason} ${remedy}`
  })
}
