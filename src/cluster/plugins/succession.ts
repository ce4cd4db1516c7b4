// A node shows one instance of a plugin in each role. When that stops and another task there runs the same, that one
// takes over.
import { isLive } from '../../domain/allocations/allocation.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import type { Cluster, Step } from '../cluster.ts'
import { groupOf, jobOf } from '../jobs/versions.ts'
import { launch, saveInstances } from './instances.ts'

/** `startSuccessor` is called as an instance stops, so this only makes up for a call that was lost. */
export const successions: Step = {
  run: () => false,
  recover(cluster) {
    for (const instance of cluster.store.instances.stopped()) startSuccessor(cluster, instance)
  },
}

export function startSuccessor(cluster: Cluster, { pluginId, role, nodeId }: PluginInstance): void {
  const { store } = cluster
  const node = store.nodes.get(nodeId)
  const jobs = store.plugins.get(pluginId)?.jobs.filter((job) => job.role === role) ?? []
  const other = store.allocations.onNode(nodeId).findLast((allocation) => {
    const runsPlugin = jobs.some(({ namespace, id }) => namespace === allocation.namespace && id === allocation.jobId)
    return runsPlugin && isLive(allocation) && allocation.clientStatus === 'running'
  })
  if (node?.status !== 'ready' || !other) return
  for (const task of pluginTasks(groupOf(jobOf(store, other), other)).filter(({ id }) => id === pluginId)) {
    const run = async (): Promise<PluginInstance[]> =>
      (await launch(cluster, task, other, node)).instances.filter((next) => next.role === role)
    cluster.startTask({ run, report })
  }
}

function report(cluster: Cluster, launched: PluginInstance[][]): void {
  const isStillLive = ({ allocationId }: PluginInstance): boolean => {
    const allocation = cluster.store.allocations.get(allocationId)
    return allocation !== undefined && isLive(allocation)
  }
  saveInstances(cluster, launched.flat().filter(isStillLive))
}
