// A drain moves services at once, lets batch jobs run until its deadline, and then stops system jobs.
// Plugins go last, whatever their type, because the others need them in order to give their volumes back.
import { hasEnded, isLive, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import { isLongRunning, type Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf } from '../../domain/jobs/plugins.ts'
import { deadlineOf, withEvents, type Drain, type Node } from '../../domain/nodes/node.ts'
import { groupBy } from '../../lang/collections.ts'
import { requestTransition } from '../allocations/transitions.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'
import { jobReader } from '../jobs/versions.ts'
import { sleep, type Step } from '../work/queue.ts'
import { TOPICS } from '../work/waiters.ts'
import { nodeEvent } from './events.ts'

export const drains: Step = {
  run(cluster, [{ subject }]) {
    const node = cluster.store.nodes.get(subject)
    if (node?.drain) advance(cluster, node, node.drain)
  },

  describe: (store, id) => `go on with the drain of ${store.nodes.get(id)?.name}`,
  oneAtATime: true,

  followClock({ store, clock }, all) {
    for (const node of all.flatMap(({ subject }) => store.nodes.get(subject) ?? [])) {
      const { drain } = node
      const forceAt = drain && deadlineOf(drain, clock.now())
      if (!drain?.forceAt || !forceAt || drain.forceAt <= forceAt) continue
      store.ledger.write('NodeDrain', () => store.nodes.put({ ...node, drain: { ...drain, forceAt } }))
    }
  },
}

/** Takes the drain one turn further, if it can, and then sleeps. */
function advance(cluster: Cluster, node: Node, { forceAt, ignoreSystemJobs }: Drain): void {
  const { store, clock } = cluster
  const isOverdue = forceAt !== null && forceAt <= clock.now()
  const wait = (until?: number, ...topics: string[]): void =>
    sleep(cluster, 'drain', node.id, { topics: [TOPICS.node(node.id), ...topics] }, until)
  const allocations = store.allocations.onNode(node.id)
  const isOnItsWayOut = (allocation: Allocation): boolean =>
    !hasEnded(allocation) && (allocation.transition.migrate || !isWanted(allocation))
  if (allocations.some(isOnItsWayOut)) return wait()

  const readJob = jobReader(store)
  const remaining = allocations.filter((one) => isLive(one) && !(ignoreSystemJobs && one.jobType === 'system'))
  const inTurn = groupBy(remaining, (allocation) => turnOf(readJob(allocation)))
  const [services, batches, systems] = [inTurn.get('service'), inTurn.get('batch'), inTurn.get('system')]

  if (services) {
    migrate(cluster, services)
  } else if (batches) {
    if (!isOverdue) return wait(forceAt ?? undefined)
    migrate(cluster, batches, { withoutReplacement: true })
  } else if (systems) {
    migrate(cluster, systems)
  } else {
    // The plugins are still needed.
    if (store.claims.anyLeaving(node.id)) return wait(undefined, TOPICS.releases)
    const endsAt = lastProgress(node, allocations, clock.now()) + cluster.lag
    if (endsAt > clock.now()) return wait(endsAt)
    migrate(cluster, remaining)
    return complete(cluster, node, isOverdue)
  }
  wait()
}

/** When the drain was set, or an allocation last left. Times to come are from before the clock was set back. */
function lastProgress({ lastDrain }: Node, allocations: readonly Allocation[], now: number): number {
  const times = [lastDrain?.updatedAt ?? 0, ...allocations.filter(hasEnded).map(({ modifyTime }) => modifyTime)]
  return times.reduce((latest, time) => (time <= now ? Math.max(latest, time) : latest), 0)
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
