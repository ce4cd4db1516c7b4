// A node's part in a host volume: it runs the plugin, keeps names apart, and tells the servers afterwards.
import { isDeepStrictEqual } from 'node:util'
import { requireMkdirParameters } from '../../domain/host-volumes/checks.ts'
import { HOST_VOLUME_DIRECTORY, type HostVolume } from '../../domain/host-volumes/host-volume.ts'
import { MKDIR, type NodeIdentity, type NodeVolume } from '../../domain/nodes/node.ts'
import { CsiError, type Rpc } from '../../domain/plugins/grpc.ts'
import { asRefusal, type Refusal } from '../../domain/refusal.ts'
import * as refuse from '../../domain/refusals/host-volumes.ts'
import { noPathToNode } from '../../domain/refusals/nodes.ts'
import { Secrets } from '../../domain/secrets.ts'
import type { CallTarget, CsiRequest, CsiResponse, VolumeCapability } from '../../driver/csi.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'
import { reportLater } from '../nodes/reports.ts'

/** Gives the volume with the path and the size that the plugin reports. */
export function createOnNode(cluster: Cluster, volume: HostVolume): Promise<HostVolume> {
  return askNode(cluster, 'Create', volume, async (node) => {
    const plugin = pluginOn(node, volume.pluginId)
    requireFreeName(cluster.store, volume)
    // Where the folder is there already, mkdir does not look at its parameters.
    if (volume.pluginId === MKDIR && !volume.isProvisioned) requireMkdirParameters(volume.parameters)
    const request = {
      ...describe(volume),
      name: volume.name,
      range: { requiredBytes: volume.requestedMin, limitBytes: volume.requestedMax },
      source: { snapshotId: '', volumeId: '' },
      topologies: null,
    }
    const { bytes } = await run(cluster, plugin, 'CreateVolume', request, volume, (error) =>
      refuse.pluginFailed('creating', volume, error),
    )
    return { ...volume, hostPath: `${HOST_VOLUME_DIRECTORY}/${volume.id}`, isProvisioned: true, capacity: bytes }
  })
}

/** No plugin runs for this on Nomad. The call is there so that a fault can say that the path does not exist. */
export function registerOnNode(cluster: Cluster, volume: HostVolume): Promise<HostVolume> {
  return askNode(cluster, 'Register', volume, async (node) => {
    requireFreeName(cluster.store, volume)
    const plugin = { plugin: volume.pluginId || MKDIR, id: node.id, host: {} }
    const request = { ...describe(volume), volumeId: volume.hostPath, context: {} }
    await run(cluster, plugin, 'ValidateVolumeCapabilities', request, volume, (error) =>
      refuse.missingPath(volume, error),
    )
    return volume
  })
}

/** A volume that was registered without a plugin is only forgotten. */
export function deleteOnNode(cluster: Cluster, volume: HostVolume): Promise<void> {
  return askNode(cluster, 'Delete', volume, async (node) => {
    if (volume.pluginId === '') return
    const request = { volumeId: volume.hostPath, secrets: Secrets.NONE }
    await run(cluster, pluginOn(node, volume.pluginId), 'DeleteVolume', request, volume, (error) =>
      refuse.pluginFailed('deleting', volume, error),
    )
  })
}

/** Has the node tell the servers that it now has the volume, or no longer, unless that is no news. */
export function report(cluster: Cluster, { nodeId, name, id, hostPath }: HostVolume, { isRemoved = false } = {}): void {
  const { store } = cluster
  const volume = { nodeId, name, volumeId: id, path: hostPath, readOnly: false }
  if (!isRemoved && isDeepStrictEqual(volume, heldUnder(store, nodeId, name))) return
  reportLater(cluster, { nodeId, volume, isRemoved })
}

/** The node may go down while its plugin is busy, and its answer is then lost. */
async function askNode<T>(
  { store }: Cluster,
  action: Parameters<typeof refuse.onNode>[0],
  { nodeId }: HostVolume,
  work: (node: NodeIdentity) => Promise<T>,
): Promise<T> {
  const reachNode = (): NodeIdentity => {
    const node = store.nodes.get(nodeId)
    if (node?.status !== 'ready') throw noPathToNode()
    return node
  }
  const result = await work(reachNode()).catch((error: unknown) => {
    throw refuse.onNode(action, asRefusal(error))
  })
  reachNode()
  return result
}

/** Faults know a host volume by its name, since no test can know its ID before it is made. */
function run<R extends Rpc>(
  { driver }: Cluster,
  plugin: CallTarget,
  rpc: R,
  request: CsiRequest<R>,
  { name }: HostVolume,
  refusalOf: (error: CsiError) => Refusal,
): Promise<CsiResponse<R>> {
  return driver.call({ ...plugin, volume: name }, rpc, request).catch((error: unknown) => {
    throw error instanceof CsiError ? refusalOf(error) : error
  })
}

function pluginOn({ id, traits: { hostPlugins } }: NodeIdentity, plugin: string): CallTarget {
  if (plugin === MKDIR) return { plugin, id, host: { capacity: 0 } }
  if (!Object.hasOwn(hostPlugins, plugin)) throw refuse.noSuchPlugin(plugin)
  return { plugin, id, host: hostPlugins[plugin] }
}

function describe({ capabilities, parameters }: HostVolume) {
  return {
    capabilities: (capabilities ?? []).map((modes): VolumeCapability => ({ ...modes, mountOptions: null })),
    parameters: parameters ?? {},
    secrets: Secrets.NONE,
  }
}

/** A static volume does not hold its name: a dynamic one may take it, and so hide that one. */
function requireFreeName(store: Store, { nodeId, name, id }: HostVolume): void {
  const holder = heldUnder(store, nodeId, name)?.volumeId
  if (holder && holder !== id) throw refuse.nameTaken()
}

/** As the node itself knows it, which may be ahead of the servers. */
function heldUnder(store: Store, nodeId: string, name: string): NodeVolume | undefined {
  const change = store.nodeReports.latestOn(nodeId, name)
  if (!change) return store.nodeVolumes.get(nodeId, name)
  return change.isRemoved ? undefined : change.volume
}
