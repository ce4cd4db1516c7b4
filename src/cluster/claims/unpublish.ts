// The CSI calls that take a volume off a node. The caller holds the volume's lock.
import { storageIdOf, type Claim } from '../../domain/claims/claim.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { DETACHING } from '../../domain/refusals/claim-calls.ts'
import { pluginNotRunning } from '../../domain/refusals/claims.ts'
import { failedCall } from '../../domain/refusals/controller-calls.ts'
import { Secrets } from '../../domain/secrets.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { endpointOf } from '../plugins/instances.ts'
import { failureOf, unmount, unmountLater } from './unmount.ts'

export interface Unpublication {
  unmounted: boolean
  /** Why the claims are stuck, if they are. */
  problem?: Refusal
}

/** Undoes released claims that are all on one node. What the node's other claims still use stays. */
export async function unpublishFromNode(
  cluster: Cluster,
  volume: Volume,
  claims: [Claim, ...Claim[]],
): Promise<Unpublication> {
  const { store } = cluster
  const [{ pluginId, nodeId, nodeName, externalNodeId }] = claims
  const mounted = claims.filter((claim) => claim.mounted)
  const status = store.nodes.get(nodeId)?.status
  // A silent node cannot be asked, and Nomad goes on without it. One that is down has lost its mounts.
  if (status === 'disconnected') unmountLater(cluster, storageIdOf(volume), mounted)
  if (mounted.length > 0 && status === 'ready') {
    // Nomad goes on without the node's own copy of the plugin, as after a drain, but not once the plugin is gone.
    if (!store.plugins.get(pluginId)) return { unmounted: false, problem: pluginNotRunning(pluginId, nodeName) }
    await unmount(cluster, storageIdOf(volume), mounted)
  }
  const isLastOnNode = claims.some(({ attached }) => attached) && !store.claims.anyHeld(claims[0])
  return { unmounted: true, problem: isLastOnNode ? await detachFrom(cluster, volume, externalNodeId) : undefined }
}

/**
 * Has the controller detach the volume, and gives the refusal if that fails.
 * The last controller is asked even if it has stopped: otherwise a cluster's only node could never lose its volumes.
 */
export async function detachFrom(cluster: Cluster, volume: Volume, nodeId: string): Promise<Refusal | undefined> {
  const controller = cluster.store.instances.best(volume.pluginId, 'controller')
  if (!controller?.capabilities.includes('PUBLISH_UNPUBLISH_VOLUME')) return undefined
  const secrets = cluster.quirks.has('unpublish-without-secrets') ? Secrets.NONE : volume.secrets
  const request = { volumeId: storageIdOf(volume), nodeId, secrets }
  const target = { ...endpointOf(controller), volume: volume.id, namespace: volume.namespace }
  const error = await failureOf(cluster.driver.call(target, 'ControllerUnpublishVolume', request))
  return error && failedCall(DETACHING, error)
}
