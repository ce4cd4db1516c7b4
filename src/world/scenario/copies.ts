// A volume that is copied from a cluster brings what it had there, unless the scenario says otherwise.
import { putNamespace } from '../../cluster/acl/namespaces.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { findNode, putNode } from '../../cluster/nodes/nodes.ts'
import { putPlugin } from '../../cluster/plugins/managed.ts'
import { storageIdOf } from '../../domain/claims/claim.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import { isUuid } from '../../runtime/ids.ts'
import { putDisk } from '../disks.ts'
import type { World } from '../world.ts'
import { volumeOfEntry, type VolumeEntry } from './volume-entry.ts'

/** Adds its namespace, and its node or else its plugin and its disk. */
export async function makeRoomForCopy(world: World, cluster: Cluster, entry: VolumeEntry): Promise<void> {
  const { store } = cluster
  const { namespace, pluginId, ...volume } = volumeOfEntry(entry)
  const { node = '', pool } = entry
  if (!store.namespaces.has(namespace)) putNamespace(cluster, { name: namespace })
  if (entry.type === 'host') {
    if (isUuid(node) && !findNode(store, node)) putNode(cluster, `node-${node.slice(0, 8)}`, { id: node, pool })
    return
  }
  if (!store.plugins.get(pluginId)) await putPlugin(cluster, pluginId, {})
  await cluster.backgroundWork()
  if (world.driver.isRemote(pluginId) || !store.instances.anyRunning(pluginId)) return
  await putDisk(world, pluginId, storageIdOf(volume), { capacity: Number(volume.capacity) || undefined })
}

/** The volume keeps its topologies only where the nodes' plugins report any, since otherwise no node could reach it. */
export function reachable({ store }: Cluster, volume: Volume): Volume {
  const isZoned = store.instances.running(volume.pluginId).some(({ topology }) => topology)
  return isZoned ? volume : { ...volume, requestedTopologies: null }
}
