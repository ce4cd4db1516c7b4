// The CSI calls that take a volume off a node. The caller holds the volume's lock.
import { stagingPath, storageIdOf, targetPath, type Claim } from '../../domain/claims/claim.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { Refusal } from '../../domain/refusal.ts'
import { DETACHING } from '../../domain/refusals/claim-calls.ts'
import { pluginNotRunning } from '../../domain/refusals/claims.ts'
import { failedCall } from '../../domain/refusals/controller-calls.ts'
import { Secrets } from '../../domain/secrets.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { endpointOf, nodePluginOf, isStaged } from '../plugins/instances.ts'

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
  // A node that is down cannot be asked, and Nomad goes on without it.
  if (mounted.length > 0 && store.nodes.get(nodeId)?.status === 'ready') {
    const isServed = store.instances.get(pluginId, 'node', nodeId)?.running
    if (!isServed) return { unmounted: false, problem: pluginNotRunning(pluginId, nodeName) }
    await unmount(cluster, volume, mounted)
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
  const target = { ...endpointOf(controller), volume: volume.id }
  const error = await failureOf(cluster.driver.call(target, 'ControllerUnpublishVolume', request))
  return error && error.code !== 'NOT_FOUND' ? failedCall(DETACHING, error) : undefined
}

/** Nomad passes over the node plugin's errors when it finds nothing left mounted, and here nothing ever is. */
async function unmount({ store, driver }: Cluster, volume: Volume, claims: readonly Claim[]): Promise<void> {
  const volumeId = storageIdOf(volume)
  const unused = new Map<string, Claim>()
  for (const claim of claims) {
    for (const use of claim.uses) {
      const request = { volumeId, targetPath: targetPath(claim, use) }
      await failureOf(driver.call(nodePluginOf(claim), 'NodeUnpublishVolume', request))
      if (isStaged(store, claim) && !store.claims.anyHeld(claim, use)) unused.set(stagingPath(claim, use), claim)
    }
  }
  for (const [path, claim] of unused) {
    const request = { volumeId, stagingPath: path }
    await failureOf(driver.call(nodePluginOf(claim), 'NodeUnstageVolume', request))
  }
}

async function failureOf(call: Promise<unknown>): Promise<CsiError | undefined> {
  try {
    await call
    return undefined
  } catch (error) {
    if (error instanceof CsiError) return error
    throw error
  }
}
