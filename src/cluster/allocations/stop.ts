// What a node does when an allocation ends.
import { hasEnded, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { taskOnceStopped } from '../../domain/allocations/task-states.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import { queueRelease } from '../claims/release.ts'
import type { Cluster } from '../cluster.ts'
import { saveAllocations } from '../jobs/progress.ts'
import { groupOf, jobOf, jobReader } from '../jobs/versions.ts'
import { launch, saveInstances, stopInstances } from '../plugins/instances.ts'

/** Ends the allocations that the scheduler has stopped. */
export function endStoppedAllocations(cluster: Cluster): void {
  const { store, clock } = cluster
  const stopped = store.allocations.withDuty('stop')
  if (stopped.length === 0) return
  const readJob = jobReader(store)
  store.ledger.write('AllocationUpdated', () => {
    for (const { id } of stopped) store.allocations.setDuty(id, null)
    // A lost allocation's node says nothing more, so its tasks stay as they were last seen.
    const changes = stopped
      .filter((allocation) => !hasEnded(allocation))
      .map((before) => ({ before, after: completed(before, groupOf(readJob(before), before), clock.now()) }))
    saveAllocations(cluster, changes)
    vacate(cluster, stopped)
  })
}

/** Lets go of the claims and the plugins of allocations that have ended or been purged. Runs inside a write. */
export function vacate(cluster: Cluster, allocations: readonly Allocation[]): void {
  const { store } = cluster
  const claims = allocations.flatMap(({ id }) => store.claims.ofAllocation(id))
  const held = claims.filter(({ state }) => state === 'held')
  queueRelease(cluster, held)

  const ended = new Set(allocations.map(({ id }) => id))
  const onTheirNodes = [...new Set(allocations.map(({ nodeId }) => nodeId))].flatMap((id) => store.instances.onNode(id))
  const instances = onTheirNodes.filter(({ running, allocationId }) => running && ended.has(allocationId))
  const successors = instances.flatMap((instance) => successorOf(cluster, instance))
  stopInstances(cluster, instances)
  saveInstances(cluster, successors)
}

/** A node shows one instance of a plugin in each role. If another task there runs the same, that one takes over. */
function successorOf(cluster: Cluster, { pluginId, role, nodeId }: PluginInstance): PluginInstance[] {
  const { store } = cluster
  const node = store.nodes.get(nodeId)
  const jobs = store.plugins.get(pluginId)?.jobs.filter((job) => job.role === role) ?? []
  const other = store.allocations.onNode(nodeId).findLast((allocation) => {
    const runsPlugin = jobs.some(({ namespace, id }) => namespace === allocation.namespace && id === allocation.jobId)
    return runsPlugin && isLive(allocation) && allocation.clientStatus === 'running'
  })
  if (!node || !other) return []
  const tasks = pluginTasks(groupOf(jobOf(store, other), other)).filter(({ id }) => id === pluginId)
  return tasks.flatMap((task) => launch(cluster, task, other, node).instances).filter((next) => next.role === role)
}

function completed(allocation: Allocation, group: TaskGroup, now: number): Allocation {
  const states = new Map(allocation.tasks.map((state) => [state.name, state]))
  const tasks = group.Tasks.map((task) => taskOnceStopped(task, states.get(task.Name), now))
  return { ...allocation, clientStatus: 'complete', clientDescription: 'All tasks have completed', tasks }
}
