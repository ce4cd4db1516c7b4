// A node that stops sending heartbeats, and one that sends them again.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { lostTime, unknownSince, withStatusChange } from '../../domain/allocations/disconnect.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { withEvents, type Node } from '../../domain/nodes/node.ts'
import { loseStopped, resumeAllocations } from '../allocations/contact.ts'
import type { Cluster } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import { forgetInstances, loseInstances } from '../plugins/instances.ts'
import { sleep, subjectsOf, type Step } from '../work/queue.ts'
import { TOPICS } from '../work/waiters.ts'
import { evaluateNode, type NodeWrite } from './evaluate.ts'
import { nodeEvent } from './events.ts'

/** The node is `disconnected` until the last `lost_after` on it has passed, and `down` from then on. */
export function missHeartbeats(cluster: Cluster, node: Node): void {
  const until = lastLostTime(cluster, node)
  if (until <= cluster.clock.now()) return void takeDown(cluster, node)
  sleep(cluster, 'heartbeat', node.id, { topics: [TOPICS.node(node.id)] }, until < Infinity ? until : undefined)
  if (node.status !== 'ready') return
  const disconnected = storeSilent(cluster, node, 'disconnected')
  evaluateNode(cluster, disconnected)
}

/** A node that goes down takes its plugins with it at once, so that no call goes there. */
export function takeDown(cluster: Cluster, node: Node, options?: { isLeaving: boolean }): NodeWrite {
  cluster.store.work.remove('heartbeat', node.id)
  const down = cluster.store.ledger.write('NodeStreamEvent', () => {
    const stored = storeSilent(cluster, node, 'down')
    loseInstances(cluster, node.id)
    return stored
  })
  const evaluations = evaluateNode(cluster, down, options)
  loseStopped(cluster, node.id, options)
  return evaluations
}

export function resumeHeartbeats(cluster: Cluster, node: Node): void {
  const { store, clock } = cluster
  store.work.remove('heartbeat', node.id)
  const ready = store.ledger.write('NodeStreamEvent', () => {
    const wasDown = node.status === 'down'
    if (wasDown) forgetInstances(cluster, node.id)
    const events = wasDown ? [nodeEvent(cluster, 'Cluster', 'Node reregistered by heartbeat')] : []
    return store.nodes.put(withEvents({ ...node, status: 'ready', statusUpdatedAt: clock.now() }, events))
  })
  evaluateNode(cluster, ready)
  resumeAllocations(cluster, node.id)
}

export const heartbeatTimeouts: Step = {
  run(cluster, [{ subject }]) {
    const node = cluster.store.nodes.get(subject)
    if (node?.status === 'disconnected') missHeartbeats(cluster, node)
  },

  describe: (store, id) => `give up the disconnected node ${store.nodes.get(id)?.name}`,
  oneAtATime: true,

  followClock({ store, clock }, all) {
    const isAhead = (allocation: Allocation): boolean => (unknownSince(allocation) ?? 0) > clock.now()
    for (const allocation of subjectsOf(all).flatMap((id) => store.allocations.onNode(id).filter(isAhead))) {
      const statusChanges = withStatusChange(allocation, 'unknown', clock.now())
      store.ledger.write('AllocationUpdated', () => store.allocations.put({ ...allocation, statusChanges }))
    }
  },
}

function storeSilent(cluster: Cluster, node: Node, status: Node['status']): Node {
  const { store, clock } = cluster
  if (node.status === status) return node
  return store.ledger.write('NodeStreamEvent', () => {
    const event = nodeEvent(cluster, 'Cluster', 'Node heartbeat missed')
    return store.nodes.put(withEvents({ ...node, status, statusUpdatedAt: clock.now() }, [event]))
  })
}

/** Only an `unknown` allocation runs out of time. So one that had ended by itself keeps the node `disconnected` for good. */
function lastLostTime({ store, clock }: Cluster, node: Node): number {
  const readJob = jobReader(store)
  const timeOf = (allocation: Allocation): number => {
    const group = groupOf(readJob(allocation), allocation)
    if (!group.Disconnect?.LostAfter) return 0
    return allocation.clientStatus === 'unknown' ? lostTime(allocation, group, clock.now()) : Infinity
  }
  return store.allocations
    .onNode(node.id)
    .filter(({ desiredStatus }) => desiredStatus === 'run')
    .reduce((last, each) => Math.max(last, timeOf(each)), 0)
}
