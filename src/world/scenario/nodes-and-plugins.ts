import type { Cluster } from '../../cluster/cluster.ts'
import { putNode } from '../../cluster/nodes/nodes.ts'
import { putPlugin } from '../../cluster/plugins/managed.ts'
import type { Scenario } from './load.ts'
import { each } from './steps.ts'

export async function addNodesAndPlugins(cluster: Cluster, scenario: Scenario): Promise<void> {
  const nodes = Array.isArray(scenario.nodes) ? scenario.nodes : []
  await each(cluster, scenario, 'nodes', nodes, ({ name, ...spec }) => putNode(cluster, name, spec))
  await each(cluster, scenario, 'plugins', scenario.plugins, ({ id, ...spec }) => putPlugin(cluster, id, spec))
}
