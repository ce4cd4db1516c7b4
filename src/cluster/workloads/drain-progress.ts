// A drain moves services at once, lets batch jobs run until its deadline, and stops system jobs last,
// because those are the plugins that the others need in order to give their volumes back.
import { isLive, type Allocation } from '../../domain/allocation.ts'
import { withEvents, type Drain, type Node } from '../../domain/node.ts'
import type { Cluster } from '../cluster.ts'
import { requestTransition } from './allocations.ts'
import { enqueue, jobsBehind } from './evaluations.ts'
import { nodeEvent } from './nodes.ts'

/** Takes one drain one step further. Says whether there was a step to take. */
export function advanceDrains(cluster: Cluster): boolean {
  return cluster.store.nodes.draining().some((node) => node.drain && advance(cluster, node, node.drain))
}

function advance(cluster: Cluster, node: Node, { forceAt, ignoreSystemJobs }: Drain): boolean {
  const isOverdue = forceAt !== null && forceAt <= cluster.clock.now()
  const remaining = cluster.store.allocations.onNode(node.id).filter((a) => isLive(a) && !a.transition.migrate)
  const ofType = (...types: string[]): Allocation[] => remaining.filter(({ jobType }) => types.includes(jobType))
  const [services, batches] = [ofType('service'), ofType('batch', 'sysbatch')]

  if (services.length > 0) {
    migrate(cluster, services)
  } else if (batches.length > 0) {
    if (!isOverdue) return false
    migrate(cluster, batches, { withoutReplacement: true })
  } else {
    // Another request is still unpublishing here, and goes on with the drain when it has finished.
    if (cluster.store.claims.anyLeaving(node.id)) return false
    if (!ignoreSystemJobs) migrate(cluster, ofType('system'))
    complete(cluster, node, isOverdue)
  }
  return true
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
