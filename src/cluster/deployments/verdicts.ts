import type { Work } from '../../domain/work.ts'
import { describeAllocation } from '../allocations/describe.ts'
import { taskTimers } from '../allocations/exits.ts'
import type { Cluster } from '../cluster.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { subjectsOf, type Step } from '../work/queue.ts'

/** Judges the allocations that have been up for `min_healthy_time`, or have reached their `healthy_deadline`. */
export const verdicts: Step = {
  run(cluster, work) {
    const { store } = cluster
    // Saving an allocation judges it. One that has waited for its predecessor gets more time instead.
    const changes = store.allocations.among(subjectsOf(work)).map((before) => ({ before, after: before }))
    store.ledger.write('AllocationUpdated', () => saveAllocations(cluster, changes))
  },

  describe: (store, id) => `judge the health of ${describeAllocation(store, id)}`,
  // A task that keeps failing brings a verdict with each replacement.
  loopOf: taskTimers.loopOf,
  followClock: restartWatchesFromTheFuture,
}

function restartWatchesFromTheFuture(cluster: Cluster, all: Work[]): void {
  const { store, clock } = cluster
  const watched = store.allocations.among(subjectsOf(all))
  const ahead = watched.filter(({ healthWatch }) => healthWatch && healthWatch.since > clock.now())
  if (ahead.length === 0) return
  const changes = ahead.map((before) => ({ before, after: { ...before, healthWatch: undefined } }))
  store.ledger.write('AllocationUpdated', () => saveAllocations(cluster, changes))
}
