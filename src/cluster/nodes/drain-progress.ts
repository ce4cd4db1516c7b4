// A drain moves services at once, lets batch jobs run until its deadline, and then stops system jobs.
// Plugins go last, whatever their type, because the others need them in order to give their volumes back.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { isLongRunning, type Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf } from '../../domain/jobs/plugins.ts'
import { withEvents, type Drain, type Node } from '../../domain/nodes/node.ts'
import { groupBy } from '../../lang/collections.ts'
import { requestTransition } from '../allocations/transitions.ts'
import { earliest, type Cluster, type Step } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'
import { jobReader } from '../jobs/versions.ts'
import { nodeEvent } from './nodes.ts'

export const drains: Step = {
  run: (cluster) => cluster.store.nodes.draining().some((node) => node.drain && advance(cluster, node, node.drain)),

  // A node that is giving volumes back goes on with its drain when that is done.
  nextDueTime: ({ nodes, claims }) =>
    earliest(nodes.draining().map(({ id, drain }) => (claims.anyLeaving(id) ? undefined : drain?.forceAt))),
}

function advance(cluster: Cluster, node: Node, { forceAt, ignoreSystemJobs }: Drain): boolean {
  const isOverdue = forceAt !== null && forceAt <= cluster.clock.now()
  const readJob = jobReader(cluster.store)
  const isLeaving = (allocation: Allocation): boolean =>
    isLive(allocation) && !allocation.transition.migrate && !(ignoreSystemJobs && allocation.jobType === 'system')
  const remaining = cluster.store.allocations.onNode(node.id).filter(isLeaving)
  const inTurn = groupBy(remaining, (allocation) => turnOf(readJob(allocation)))
  const [services, batches, systems] = [inTurn.get('service'), inTurn.get('batch'), inTurn.get('system')]

  if (services) {
    migrate(cluster, services)
  } else if (batches) {
    if (!isOverdue) return false
    migrate(cluster, batches, { withoutReplacement: true })
  } else if (systems) {
    migrate(cluster, systems)
  } else {
    // The plugins are still needed.
    if (cluster.store.claims.anyLeaving(node.id)) return false
    migrate(cluster, remaining)
    complete(cluster, node, isOverdue)
  }
  return true
}

function turnOf(job: Job): string {
  if (pluginIdsOf(job).length > 0) return 'plugin'
  return isLongRunning(job) ? job.Type : 'batch'
}

function migrate(cluster: Cluster, allocations: Allocation[], how: Allocation['transition'] = {}): void {
  const { store } = cluster
  store.ledger.write('AllocationUpdateDesiredStatus', () => {
    requestTransition(cluster, allocations, { migrate: true, ...how })
    for (const job of jobsBehind(store, allocations)) enqueue(cluster, job, 'node-drain')
  })
}

function complete(cluster: Cluster, node: Node, isOverdue: boolean): void {
  const { store, clock } = cluster
  store.ledger.write('NodeDrain', () => {
    const lastDrain = node.lastDrain && { ...node.lastDrain, status: 'complete' as const, updatedAt: clock.now() }
    const event = nodeEvent(cluster, 'Drain', 'Node drain complete', isOverdue ? { deadline_reached: 'true' } : null)
    store.nodes.put(withEvents({ ...node, drain: null, lastDrain }, [event]))
  })
}
