import { hasEnded, isOutOfContact, type Allocation } from '../../domain/allocations/allocation.ts'
import { endOfStop, stopTasks } from '../../domain/allocations/lifecycle.ts'
import { claimKey } from '../../domain/work.ts'
import { release } from '../claims/release.ts'
import type { Cluster } from '../cluster.ts'
import { jobReader } from '../jobs/versions.ts'
import { readyNodes } from '../nodes/ready.ts'
import { loopOfAllocation } from '../work/loops.ts'
import { schedule, scheduleAfter, subjectsOf, type Step } from '../work/queue.ts'
import { describeAllocation } from './describe.ts'
import { sleepsForPredecessor } from './predecessor.ts'
import { groupRun, updateTasks } from './tasks.ts'
import { instancesOf, stopPlugins, tearDown } from './tear-down.ts'

/** Tells an allocation's node to stop it, and to give up starting it. */
export function scheduleStop(cluster: Cluster, id: string): void {
  for (const kind of ['start', 'retry', 'wait'] as const) cluster.store.work.remove(kind, id)
  schedule(cluster, 'stop', id)
}

/** Begins to kill the tasks of the allocations that the scheduler has stopped. */
export const stops: Step = {
  run(cluster, due) {
    const { store } = cluster
    const stopped = store.allocations.among(subjectsOf(due))
    store.ledger.write('AllocationUpdated', () => {
      const isReady = readyNodes(store)
      // A node that is silent gets the order when it is back.
      const lost = stopped.filter(({ nodeId, clientStatus }) => clientStatus === 'lost' && !isReady(nodeId))
      const reached = stopped.filter((each) => isReady(each.nodeId) && (!hasEnded(each) || isOutOfContact(each)))
      updateTasks(
        cluster,
        reached.filter((each) => !sleepsForPredecessor(cluster, 'stop', each)),
        stopTasks,
      )
      tearDown(cluster, lost)
    })
  },

  describe: (store, id) => `stop ${describeAllocation(store, id)}`,
  loopOf: (store, id) => loopOfAllocation('stop', store, id),
}

/** A purge deletes allocations at once, but their tasks keep the volumes for as long as they take to stop. Runs inside a write. */
export function purgeAllocations(cluster: Cluster, allocations: readonly Allocation[]): void {
  const { store, lag } = cluster
  const [readJob, isReady] = [jobReader(store), readyNodes(store)]
  for (const allocation of allocations) {
    const held = store.claims.ofAllocation(allocation.id).filter(({ state }) => state === 'held')
    const isRunning = held.length > 0 && !hasEnded(allocation) && isReady(allocation.nodeId)
    const run = isRunning && groupRun(cluster, allocation, readJob(allocation))
    const delay = run ? endOfStop({ ...run, planExit: () => undefined }, allocation.tasks).killed - run.time : 0
    store.allocations.delete(allocation)
    if (delay > 0) for (const claim of held) scheduleAfter(cluster, 'release', claimKey(claim), delay + lag)
    else release(cluster, held)
  }
  stopPlugins(cluster, instancesOf(cluster, allocations))
}
