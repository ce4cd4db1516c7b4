// What a node does when an allocation ends.
import { hasEnded, type Allocation } from '../../domain/allocations/allocation.ts'
import { taskOnceStopped } from '../../domain/allocations/task-states.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { release } from '../claims/release.ts'
import { lagFromNow, type Cluster, type Step } from '../cluster.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { groupOf, jobReader } from '../jobs/versions.ts'
import { stopInstances } from '../plugins/instances.ts'
import { probeSuccessor } from '../plugins/probe.ts'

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
  const readJob = jobReader(store)
  store.ledger.write('AllocationUpdated', () => {
    for (const { id } of stopped) store.allocations.setDuty(id, null)
    // A lost allocation's node says nothing more, so its tasks stay as they were last seen.
    const changes = stopped
      .filter((allocation) => !hasEnded(allocation))
      .map((before) => ({ before, after: completed(before, groupOf(readJob(before), before), clock.now()) }))
    saveAllocations(cluster, changes)
    tearDown(cluster, stopped)
  })
  return true
}

/** Lets go of the claims and the plugins of allocations that have ended or been purged. Runs inside a write. */
export function tearDown(cluster: Cluster, allocations: readonly Allocation[]): void {
  const { store } = cluster
  const claims = allocations.flatMap(({ id }) => store.claims.ofAllocation(id))
  const held = claims.filter(({ state }) => state === 'held')
  release(cluster, held)

  const ended = new Set(allocations.map(({ id }) => id))
  const onTheirNodes = [...new Set(allocations.map(({ nodeId }) => nodeId))].flatMap((id) => store.instances.onNode(id))
  const instances = onTheirNodes.filter(({ running, allocationId }) => running && ended.has(allocationId))
  stopInstances(cluster, instances)
  for (const instance of instances) probeSuccessor(cluster, instance)
}

function completed(allocation: Allocation, group: TaskGroup, now: number): Allocation {
  const states = new Map(allocation.tasks.map((state) => [state.name, state]))
  const tasks = group.Tasks.map((task) => taskOnceStopped(task, states.get(task.Name), now))
  return { ...allocation, clientStatus: 'complete', clientDescription: 'All tasks have completed', tasks }
}
