import { hasEnded } from '../../domain/allocations/allocation.ts'
import { stopTasks } from '../../domain/allocations/lifecycle.ts'
import type { Cluster } from '../cluster.ts'
import { schedule, subjectsOf, type Step } from '../work/queue.ts'
import { describeAllocation } from './describe.ts'
import { updateTasks } from './tasks.ts'
import { tearDown } from './tear-down.ts'

/** Tells an allocation's node to stop it, and to give up starting it. */
export function scheduleStop(cluster: Cluster, id: string): void {
  for (const kind of ['start', 'retry', 'wait'] as const) cluster.store.work.remove(kind, id)
  schedule(cluster, 'stop', id)
}

/** Ends the allocations that the scheduler has stopped. */
export const stops: Step = {
  run(cluster, due) {
    const { store } = cluster
    const stopped = store.allocations.among(subjectsOf(due))
    store.ledger.write('AllocationUpdated', () => {
      // A lost allocation's node says nothing more, so its tasks stay as they were last seen.
      const reachable = stopped.filter((allocation) => !hasEnded(allocation))
      updateTasks(cluster, reachable, stopTasks)
      tearDown(cluster, stopped.filter(hasEnded))
    })
  },

  describe: (store, id) => `stop ${describeAllocation(store, id)}`,
}
