import type { Cluster } from '../../cluster/cluster.ts'
import { putNode } from '../../cluster/nodes/nodes.ts'
import { putPlugin } from '../../cluster/plugins/managed.ts'
import type { Scenario } from './load.ts'
import { each } from './steps.ts'

export async function addNodesAndPlugins(cluster: Cluster, scenario: Scenario): Promise<void> {
  const nodes = Array.isArray(scenario.nodes) ? scenario.nodes : []
  await each(cluster, scenario, 'nodes', nodes, ({ name, ...spec }) => putNode(cluster, name, spec))
  const isRemote = (id: string): boolean => scenario.remotePlugins.some((plugin) => plugin.id === id)
  await each(
    cluster,
    scenario,
    'plugins',
    scenario.plugins,
    ({ id, ...spec }) => isRemote(id) || putPlugin(cluster, id, spec),
  )
}
