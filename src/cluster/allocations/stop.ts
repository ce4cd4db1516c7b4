import { hasEnded } from '../../domain/allocations/allocation.ts'
import { stopTasks } from '../../domain/allocations/lifecycle.ts'
import { lagFromNow, type Cluster, type Step } from '../cluster.ts'
import { updateTasks } from './tasks.ts'
import { tearDown } from './tear-down.ts'

/** Ends the allocations that the scheduler has stopped. */
export const stops: Step = {
  run: endStopped,
  nextDueTime: (store) => store.allocations.nextDueTime('stop'),
  recover: (cluster) => cluster.store.allocations.bringForward('stop', lagFromNow(cluster)),
}

function endStopped(cluster: Cluster): boolean {
  const { store, clock } = cluster
  const stopped = store.allocations.due('stop', clock.now())
  if (stopped.length === 0) return false
  store.ledger.write('AllocationUpdated', () => {
    for (const { id } of stopped) store.allocations.setDuty(id, null)
    // A lost allocation's node says nothing more, so its tasks stay as they were last seen.
    const reachable = stopped.filter((allocation) => !hasEnded(allocation))
    updateTasks(cluster, reachable, stopTasks)
    tearDown(cluster, stopped.filter(hasEnded))
  })
  return true
}
