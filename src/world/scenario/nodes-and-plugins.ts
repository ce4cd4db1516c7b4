import type { Cluster } from '../../cluster/cluster.ts'
import { putNode } from '../../cluster/nodes/nodes.ts'
import { putPlugin } from '../../cluster/plugins/managed.ts'
import type { ProfileName } from '../../domain/plugins/profiles/index.ts'
import type { Scenario } from './load.ts'
import { each } from './steps.ts'

/** `profiles` are those of the options, by plugin. They beat an entry's own, and leave the rest of it. */
export async function addNodesAndPlugins(
  cluster: Cluster,
  scenario: Scenario,
  profiles: Record<string, ProfileName> = {},
): Promise<void> {
  const nodes = Array.isArray(scenario.nodes) ? scenario.nodes : []
  await each(cluster, scenario, 'nodes', nodes, ({ name, ...spec }) => putNode(cluster, name, spec))
  const isRemote = (id: string): boolean => scenario.remotePlugins.some((plugin) => plugin.id === id)
  await each(
    cluster,
    scenario,
    'plugins',
    scenario.plugins,
    ({ id, ...spec }) =>
      isRemote(id) || putPlugin(cluster, id, Object.hasOwn(profiles, id) ? { ...spec, profile: profiles[id] } : spec),
  )
}
