import { hasEnded, isWanted, type Allocation, type Transition } from '../../domain/allocations/allocation.ts'
import type { Cluster } from '../cluster.ts'
import { enqueue } from '../evaluations/queue.ts'
import { jobOf } from '../jobs/versions.ts'
import { scheduleStop } from './stop.ts'

/** Stops one allocation. Unless its job runs on every node, the scheduler places another. */
export function stopAllocation(
  cluster: Cluster,
  allocation: Allocation,
  { noShutdownDelay = false, reschedule = false } = {},
): { evalId: string; index: number } {
  const { store } = cluster
  const job = jobOf(store, allocation)
  return store.ledger.write('AllocationUpdateDesiredStatus', (index) => {
    requestTransition(cluster, [allocation], { migrate: true, noShutdownDelay, reschedule })
    return { evalId: enqueue(cluster, job, 'alloc-stop', { jobModifyIndex: job.ModifyIndex }).id, index }
  })
}

/** Marks allocations for the scheduler, which acts at their jobs' next evaluation. Runs inside a write. */
export function requestTransition(cluster: Cluster, allocations: Allocation[], transition: Transition): void {
  const { store, clock } = cluster
  const stamps = { modifyTime: clock.now(), allocModifyIndex: store.ledger.index }
  for (const allocation of allocations) {
    store.allocations.put({ ...allocation, ...stamps, transition: { ...allocation.transition, ...transition } })
    // This also cuts short a delay that has begun.
    if (transition.noShutdownDelay && !isWanted(allocation) && !hasEnded(allocation))
      scheduleStop(cluster, allocation.id)
  }
}
