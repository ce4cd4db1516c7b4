// The plugins' storage, as a test arranges and inspects it behind Nomad's back.
import { endpointOf, externalIdOf } from '../cluster/plugins/instances.ts'
import { storageIdOf } from '../domain/claims/claim.ts'
import type { Node } from '../domain/nodes/node.ts'
import type { Leak } from '../domain/plugins/leak.ts'
import type { DiskSpec } from '../domain/plugins/options.ts'
import type { AttachedVolume } from '../domain/plugins/storage.ts'
import { emptyName, noSuch } from '../domain/refusals/control.ts'
import { notSimulated } from '../domain/refusals/plugins.ts'
import type { VolumeName } from '../domain/volumes/volume.ts'
import type { Listing } from '../driver/driver.ts'
import { groupBy, memoised } from '../lang/collections.ts'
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

/** A disk that no volume names, or that has attachments which no claim accounts for. */
export interface Stray {
  plugin: string
  disk: AttachedVolume
  /** A volume that names it. */
  owner: VolumeName | undefined
  /** Those of the attachments, by the plugin's own IDs. */
  nodes: string[]
}

export async function findStrays({ cluster: { store }, driver }: World, listing?: Listing): Promise<Stray[]> {
  const plugins = (await driver.plugins()).toSorted()
  const strays = await Promise.all(
    plugins.map(async (plugin) => straysAmong(store, plugin, await driver.volumes(plugin, listing))),
  )
  return strays.flat()
}

function straysAmong(store: Store, plugin: string, disks: readonly AttachedVolume[]): Stray[] {
  const everything = { order: 'namespace', reverse: false, limit: -1 } as const
  // Several volumes may name one disk.
  const volumes = groupBy(store.volumes.list({ namespace: '*', pluginId: plugin }, everything), storageIdOf)
  return disks.flatMap((disk) => {
    const owners = volumes.get(disk.id) ?? []
    const claims =
      disk.nodes.length > 0 ? owners.flatMap(({ namespace, id }) => store.claims.ofVolume(namespace, id)) : []
    const claimed = new Set(claims.map(({ externalNodeId }) => externalNodeId))
    const nodes = disk.nodes.filter((node) => !claimed.has(node))
    return owners.length > 0 && nodes.length === 0 ? [] : { plugin, disk, owner: owners[0], nodes }
  })
}

/** For each plugin, the nodes by its own IDs for them. */
export function nodesByExternalId(store: Store): (plugin: string) => Map<string, Node> {
  return memoised((plugin) => new Map(store.nodes.all().map((node) => [externalIdOf(store, plugin, node), node])))
}

export async function findLeaks(world: World): Promise<Leak[]> {
  const nodesOf = nodesByExternalId(world.cluster.store)
  return (await findStrays(world, 'exact')).flatMap(({ plugin, disk: { id }, owner, nodes }): Leak[] => [
    ...(owner ? [] : [{ kind: 'volume', plugin, id } as const]),
    ...nodes.map(
      (node) => ({ kind: 'attachment', plugin, id, node: nodesOf(plugin).get(node)?.name ?? node }) as const,
    ),
  ])
}
