import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import { release } from '../claims/release.ts'
import type { Cluster } from '../cluster.ts'
import { stopInstances } from '../plugins/instances.ts'
import { probeSuccessor } from '../plugins/probe.ts'

/** Lets go of the claims and the plugins of allocations that have ended. Runs inside a write. */
export function tearDown(cluster: Cluster, allocations: readonly Allocation[]): void {
  const claims = allocations.flatMap(({ id }) => cluster.store.claims.ofAllocation(id))
  const held = claims.filter(({ state }) => state === 'held')
  release(cluster, held)
  stopPlugins(cluster, instancesOf(cluster, allocations))
}

/** The copies of plugins that these allocations run. */
export function instancesOf({ store }: Cluster, allocations: readonly Allocation[]): PluginInstance[] {
  const ids = new Set(allocations.map(({ id }) => id))
  const onTheirNodes = [...new Set(allocations.map(({ nodeId }) => nodeId))].flatMap((id) => store.instances.onNode(id))
  return onTheirNodes.filter(({ running, allocationId }) => running && ids.has(allocationId))
}

export function stopPlugins(cluster: Cluster, instances: readonly PluginInstance[]): void {
  stopInstances(cluster, instances)
  for (const instance of instances) probeSuccessor(cluster, instance)
}
