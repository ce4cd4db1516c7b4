// A drain moves services a few at a time, and lets batch jobs run. It stops all the rest at its deadline, or once those
// are gone. Plugins go last, whatever their type, because the others need them in order to give their volumes back.
import { hasEnded, isWanted, type Allocation } from '../../domain/allocations/allocation.ts'
import type { Job } from '../../domain/jobs/job.ts'
import { pluginIdsOf } from '../../domain/jobs/plugins.ts'
import { deadlineOf, withEvents, type Drain, type Node } from '../../domain/nodes/node.ts'
import { jobKey } from '../../domain/work.ts'
import { groupBy } from '../../lang/collections.ts'
import { requestTransition } from '../allocations/transitions.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue, jobsBehind } from '../evaluations/queue.ts'
import { jobReader } from '../jobs/versions.ts'
import { sleep, type Step } from '../work/queue.ts'
import { TOPICS } from '../work/waiters.ts'
import { nextToMigrate } from './drain-pace.ts'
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
  const readJob = jobReader(store)
  const present = allocations.filter((one) => !hasEnded(one) && !(ignoreSystemJobs && one.jobType === 'system'))
  const inTurn = groupBy(present, (allocation) => turnOf(readJob(allocation)))

  if (!isOverdue && ['service', 'batch', 'sysbatch'].some((turn) => inTurn.has(turn))) {
    const services = allocations.filter((one) => turnOf(readJob(one)) === 'service')
    const jobs = [...groupBy(services, jobKey).values()].filter((ofJob) => !ofJob.every(hasEnded))
    const next = jobs.flatMap((ofJob) => nextToMigrate(cluster, ofJob))
    migrate(cluster, next)
    return wait(forceAt ?? undefined, ...jobs.map(([{ namespace, jobId }]) => TOPICS.job(namespace, jobId)))
  }

  // Nomad stops all the rest at once, and waits for none of them. Only the steps that a lag spaces out are awaited here.
  const isReady = node.status === 'ready'
  const isAboutToStop = (allocation: Allocation): boolean =>
    isWanted(allocation) ? isLeaving(allocation) : store.work.get('stop', allocation.id)?.state === 'scheduled'
  if (isReady && present.some(isAboutToStop)) return wait()
  const unmarked = (turn: string): Allocation[] => inTurn.get(turn)?.filter((one) => !isLeaving(one)) ?? []
  for (const turn of ['service', 'batch', 'sysbatch', 'system'].filter((each) => unmarked(each).length > 0)) {
    migrate(cluster, unmarked(turn), turn === 'batch' ? { withoutReplacement: true } : {})
    if (isReady) return wait()
  }
  // The plugins are still needed.
  if (store.claims.anyLeaving(node.id)) return wait(undefined, TOPICS.releases)
  const endsAt = lastProgress(node, allocations, clock.now()) + cluster.lag
  if (endsAt > clock.now()) return wait(endsAt)
  migrate(cluster, unmarked('plugin'))
  complete(cluster, node, isOverdue)
}

function isLeaving(allocation: Allocation): boolean {
  return allocation.transition.migrate === true || !isWanted(allocation)
}

/** When the drain was set, or an allocation last left. Times to come are from before the clock was set back. */
function lastProgress({ lastDrain }: Node, allocations: readonly Allocation[], now: number): number {
  const times = [lastDrain?.updatedAt ?? 0, ...allocations.filter(hasEnded).map(({ modifyTime }) => modifyTime)]
  return times.reduce((latest, time) => (time <= now ? Math.max(latest, time) : latest), 0)
}

function turnOf(job: Job): string {
  if (pluginIdsOf(job).length > 0) return 'plugin'
  return job.Type
}

function migrate(cluster: Cluster, allocations: Allocation[], how: Allocation['transition'] = {}): void {
  const { store } = cluster
  if (allocations.length === 0) return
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
