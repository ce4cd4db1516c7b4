// The copies of a plugin that tasks with a `csi_plugin` block run.
import type { Claim } from '../../domain/claims/claim.ts'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { PluginTask } from '../../domain/jobs/plugins.ts'
import { launchOptions } from '../../domain/jobs/simulation.ts'
import { nodeFacts } from '../../domain/nodes/facts.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { nodeSupports, rolesOf, type PluginInstance, type PluginRole } from '../../domain/plugins/plugin.ts'
import type { CallTarget, Endpoint } from '../../driver/csi.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { readyNodes } from '../nodes/ready.ts'
import { recountInstances } from './counts.ts'

export interface Launch {
  instances: PluginInstance[]
  /** Why Nomad cannot talk to the plugin at all. */
  probeFailure?: string
}

/** The calls that must succeed before Nomad lists a plugin in each role. */
const INTRODUCTIONS: Record<PluginRole, string[]> = {
  controller: ['GetPluginInfo', 'GetPluginCapabilities', 'ControllerGetCapabilities'],
  node: ['GetPluginInfo', 'GetPluginCapabilities', 'NodeGetCapabilities', 'NodeGetInfo'],
}

export function endpointOf({ pluginId, role, nodeId }: Pick<PluginInstance, 'pluginId' | 'role' | 'nodeId'>): Endpoint {
  return { plugin: pluginId, id: `${nodeId}/${role}/${pluginId}`, nodeId, role }
}

export function nodePluginOf({ pluginId, nodeId, volumeId, namespace, allocationId, mode }: Claim): CallTarget {
  const writer = mode === 'write' ? allocationId : undefined
  return { ...endpointOf({ pluginId, nodeId, role: 'node' }), volume: volumeId, namespace, writer }
}

/** The plugin's own name for the node. */
export function externalIdOf({ instances }: Store, pluginId: string, { id, name }: Node): string {
  return instances.get(pluginId, 'node', id)?.externalNodeId ?? name
}

/** Whether the plugin on the claim's node stages a volume before it publishes it. */
export function isStaged(store: Store, { pluginId, nodeId }: Pick<PluginInstance, 'pluginId' | 'nodeId'>): boolean {
  const instance = store.instances.get(pluginId, 'node', nodeId)
  return !instance || nodeSupports(instance, 'STAGE_UNSTAGE_VOLUME')
}

/** Starts a task's plugin in the driver. Nomad learns of the instances from `saveInstances`. */
export async function launch(
  cluster: Cluster,
  { task, id, type }: PluginTask,
  allocation: Allocation,
  node: Node,
): Promise<Launch> {
  const options = launchOptions(task, nodeFacts(node))
  const instances: PluginInstance[] = []
  for (const role of rolesOf(type)) {
    const place = { pluginId: id, role, nodeId: node.id }
    const endpoint = endpointOf(place)
    const { failures, ...fingerprint } = await cluster.locks.holding([endpoint.id], () =>
      cluster.driver.launch(endpoint, options),
    )
    if (failures.Probe) return { instances: [], probeFailure: failures.Probe }
    if (INTRODUCTIONS[role].some((rpc) => failures[rpc])) continue
    instances.push({
      ...place,
      ...fingerprint,
      type,
      allocationId: allocation.id,
      running: true,
      healthy: !fingerprint.problem,
      externalNodeId: fingerprint.externalNodeId ?? node.name,
      directory: task.CSIPluginConfig?.StagePublishBaseDir ?? '',
      updateTime: cluster.clock.now(),
    })
  }
  return { instances }
}

/** Stores instances, and with them their nodes and plugins. */
export function saveInstances(cluster: Cluster, instances: readonly PluginInstance[]): void {
  if (instances.length === 0) return
  const { store } = cluster
  store.ledger.write('NodeRegistration', () => {
    for (const instance of instances) store.instances.put(instance)
    for (const id of new Set(instances.map(({ nodeId }) => nodeId))) {
      const node = store.nodes.get(id)
      if (node) store.nodes.put(node, { isRoutine: true })
    }
    for (const id of new Set(instances.map(({ pluginId }) => pluginId))) recountInstances(cluster, id)
  })
}

/** The driver keeps their endpoints until `forgetInstances`: see `detachFrom` in claims/unpublish.ts. */
export function stopInstances(cluster: Cluster, instances: readonly PluginInstance[]): void {
  const isReady = readyNodes(cluster.store)
  const stopped = (instance: PluginInstance): PluginInstance => ({
    ...instance,
    ...(isReady(instance.nodeId) ? { updateTime: cluster.clock.now() } : { healthyWhenLost: instance.healthy }),
    running: false,
    healthy: false,
  })
  saveInstances(cluster, instances.map(stopped))
}

/** For a node that has been stored as down. */
export function loseInstances(cluster: Cluster, nodeId: string): void {
  const instances = cluster.store.instances.onNode(nodeId)
  stopInstances(
    cluster,
    instances.filter(({ running }) => running),
  )
  // What the machine had mounted goes down with it.
  shutDown(
    cluster,
    instances.filter(({ role }) => role === 'node'),
  )
}

/** For a node that has been down, and is removed or starts afresh. Runs inside a write. */
export function forgetInstances(cluster: Cluster, nodeId: string): void {
  shutDown(cluster, cluster.store.instances.onNode(nodeId))
  cluster.store.instances.deleteOnNode(nodeId)
}

function shutDown({ driver, locks, spawn }: Cluster, instances: readonly PluginInstance[]): void {
  for (const endpoint of instances.map(endpointOf)) {
    spawn({ run: () => locks.holding([endpoint.id], () => driver.shutDown(endpoint)) })
  }
}
