import { hasEnded } from '../../domain/allocations/allocation.ts'
import { inScopeOf } from '../../domain/jobs/constraints.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { jobKey } from '../../domain/work.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'

/** All zeros when nothing had to change. */
export interface NodeWrite {
  evalIds: string[]
  evalIndex: number
  index: number
}

/**
 * Asks the scheduler to look at each job that runs on the node, or might. Nomad leaves out sysbatch jobs, which thus
 * seem to run on even on a node that is down.
 */
export function evaluateNode(cluster: Cluster, node: Node, { isLeaving = false } = {}): NodeWrite {
  const { store } = cluster
  const present = store.allocations.onNode(node.id).filter((allocation) => !hasEnded(allocation))
  const jobs = [
    ...jobsBehind(store, present).filter(({ Type }) => isLeaving || Type !== 'sysbatch'),
    ...store.jobs.systemJobs().filter((job) => !job.Stop && inScopeOf(job)(node)),
  ]
  const distinct = [...groupBy(jobs, (job) => jobKey({ namespace: job.Namespace, jobId: job.ID })).values()]
  return store.ledger.write('EvaluationUpdated', (index) => {
    const fields = { nodeId: node.id, nodeModifyIndex: node.modifyIndex }
    const evalIds = distinct.map(([job]) => enqueue(cluster, job, 'node-update', fields).id)
    return { evalIds, evalIndex: evalIds.length > 0 ? index : 0, index: node.modifyIndex }
  })
}
