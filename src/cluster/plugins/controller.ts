import { CsiError, type Rpc } from '../../domain/plugins/grpc.ts'
import type { Plugin, PluginInstance } from '../../domain/plugins/plugin.ts'
import { type Refusal } from '../../domain/refusal.ts'
import { failedCall, prefixOf, type CallWording } from '../../domain/refusals/controller-calls.ts'
import { controllerOutOfReach, noHealthyController } from '../../domain/refusals/plugins.ts'
import { noSuchPlugin } from '../../domain/refusals/volumes.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { CsiRequest, CsiResponse, Endpoint } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { withControllerHint } from '../diagnosis/placement.ts'
import { readyNodes } from '../nodes/ready.ts'
import { endpointOf } from './instances.ts'

interface ControllerCall<R extends Rpc> {
  rpc: R
  /** The volume that it is about. */
  volume?: VolumeName
  request: CsiRequest<R>
  wording: CallWording
  /** What Nomad finds wrong with the request just before it would send it. */
  flaw?: Refusal | false
}

export function existingPlugin({ store }: Cluster, id: string): Plugin {
  const plugin = store.plugins.get(id)
  if (!plugin) throw noSuchPlugin(id)
  return plugin
}

/** Calls one of the plugin's healthy controllers, and turns a failure into a refusal in Nomad's words. */
export async function callController<R extends Rpc>(
  cluster: Cluster,
  plugin: Plugin,
  { rpc, volume, request, wording, flaw }: ControllerCall<R>,
): Promise<CsiResponse<R>> {
  const endpoint = endpointFor(cluster, plugin, wording, volume?.namespace)
  if (flaw) throw flaw.prefixed(prefixOf(wording))
  try {
    return await cluster.driver.call({ ...endpoint, volume: volume?.id, namespace: volume?.namespace }, rpc, request)
  } catch (error) {
    throw error instanceof CsiError ? failedCall(wording, error) : error
  }
}

function endpointFor(
  cluster: Cluster,
  { id, controller }: Plugin,
  { context }: CallWording,
  namespace?: string,
): Endpoint {
  const { store } = cluster
  if (!controller?.healthy) {
    throw withControllerHint(cluster, { namespace, pluginId: id }, noHealthyController(id).prefixed(context))
  }
  // A controller on a disconnected node still counts as healthy.
  const isReady = readyNodes(store)
  const isUsable = ({ role, healthy, nodeId }: PluginInstance): boolean =>
    role === 'controller' && healthy && isReady(nodeId)
  const usable = isUsable(controller) ? controller : store.instances.running(id).find(isUsable)
  if (!usable) throw controllerOutOfReach(controller).prefixed(context)
  return endpointOf(usable)
}
