// The plugins' storage, as a test arranges and inspects it behind Nomad's back.
import { endpointOf } from '../cluster/plugins/instances.ts'
import { storageIdOf } from '../domain/claims/claim.ts'
import type { Leak } from '../domain/plugins/leak.ts'
import type { DiskSpec } from '../domain/plugins/options.ts'
import type { AttachedVolume } from '../domain/plugins/storage.ts'
import { emptyName, noSuch } from '../domain/refusals/control.ts'
import { notSimulated } from '../domain/refusals/plugins.ts'
import { groupBy } from '../lang/collections.ts'
import type { Store } from '../store/store.ts'
import type { World } from './world.ts'

/** Puts a disk into storage, as if it had been made outside Nomad. Runs inside an operation. */
export async function putDisk(world: World, plugin: string, id: string, spec: DiskSpec): Promise<AttachedVolume> {
  const { store } = world.cluster
  if (!id) throw emptyName("disk's external ID")
  if (world.driver.isRemote(plugin)) throw notSimulated(plugin)
  const instances = (['controller', 'node'] as const).map((role) => store.instances.best(plugin, role))
  const instance = instances.find((candidate) => candidate?.running)
  if (instance) return world.driver.seed(endpointOf(instance), id, spec)
  const running = store.plugins.list().filter((known) => store.instances.anyRunning(known.id))
  throw noSuch(
    'running plugin',
    plugin,
    running.map((known) => known.id),
  )
}

/** The disks that no volume names, and the attachments that no claim accounts for. */
export async function findLeaks({ cluster: { store }, driver }: World): Promise<Leak[]> {
  const plugins = (await driver.plugins()).toSorted()
  const leaks = await Promise.all(
    plugins.map(async (plugin) => leaksAmong(store, plugin, await driver.volumes(plugin))),
  )
  return leaks.flat()
}

function leaksAmong(store: Store, plugin: string, disks: readonly AttachedVolume[]): Leak[] {
  const everything = { order: 'namespace', reverse: false, limit: -1 } as const
  // Several volumes may name one disk.
  const volumes = groupBy(store.volumes.list({ namespace: '*', pluginId: plugin }, everything), storageIdOf)
  const nodeIds = new Map(store.instances.running(plugin).map(({ externalNodeId, nodeId }) => [externalNodeId, nodeId]))
  const nameOf = (node: string): string => store.nodes.get(nodeIds.get(node) ?? '')?.name ?? node

  return disks.flatMap(({ id, nodes }): Leak[] => {
    const owners = volumes.get(id) ?? []
    const claims = nodes.length > 0 ? owners.flatMap((owner) => store.claims.ofVolume(owner.namespace, owner.id)) : []
    const claimed = new Set(claims.map(({ externalNodeId }) => externalNodeId))
    return [
      ...(owners.length > 0 ? [] : [{ kind: 'volume', plugin, id } as const]),
      ...nodes
        .filter((node) => !claimed.has(node))
        .map((node) => ({ kind: 'attachment', plugin, id, node: nameOf(node) }) as const),
    ]
  })
}
