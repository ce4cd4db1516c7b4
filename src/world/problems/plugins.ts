// Plugins whose task runs, and which Nomad does not list.
import type { Cluster } from '../../cluster/cluster.ts'
import { askAboutPlugin } from '../../cluster/diagnosis/placement.ts'
import { jobOf } from '../../cluster/jobs/versions.ts'
import { allocationName, isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { pluginTasks } from '../../domain/jobs/plugins.ts'
import { rolesOf } from '../../domain/plugins/plugin.ts'
import { findingOfJob, type Finding } from './finding.ts'

export function unlistedPlugins(cluster: Cluster): Finding[] {
  const { allocations, overview, nodes, work } = cluster.store
  return overview
    .jobsThatMention('"CSIPluginConfig":{')
    .flatMap((key) => allocations.wantedOf(...key))
    .filter((each) => isLive(each) && nodes.get(each.nodeId)?.status === 'ready' && !work.get('probe', each.id))
    .flatMap((allocation) => unlistedTasks(cluster, allocation))
}

function unlistedTasks(cluster: Cluster, allocation: Allocation): Finding[] {
  const { store } = cluster
  const { id, group, nodeId, nodeName, tasks } = allocation
  const job = jobOf(store, allocation)
  return pluginTasks(groupOf(job, allocation)).flatMap(({ id: pluginId, type, task }) => {
    const role = rolesOf(type).find((each) => !store.instances.get(pluginId, each, nodeId)?.running)
    if (!role || !tasks.some(({ name, state }) => name === task.Name && state === 'running')) return []
    const { remedy, isUnderWay, about } = askAboutPlugin(
      { cluster },
      { pluginId, role, nodes: [{ id: nodeId, name: nodeName }] },
    )
    if (isUnderWay) return []
    const reason = `Its task "${task.Name}" runs, but the plugin "${pluginId}" has not come up.`
    const symptom = { kind: 'waiting allocation', id, name: allocationName(allocation), reason, group } as const
    return findingOfJob(job, symptom, { remedy, about: { ...about, task: task.Name } }, reason)
  })
}
