import { combined } from '../../domain/refusal.ts'
import * as refusals from '../../domain/refusals/claims.ts'
import { volumeKey } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { adviceOnClaim } from '../diagnosis/holders.ts'
import { externalIdOf } from '../plugins/instances.ts'
import { endClaims, isHeldByJob } from './direct.ts'
import { unpublishClaims } from './release.ts'
import { detachFrom } from './unpublish.ts'

/** Takes a volume off a node: its stuck and direct claims there, and any attachment that no claim accounts for. */
export async function detachVolume(cluster: Cluster, namespace: string, id: string, nodeId: string): Promise<void> {
  const { store } = cluster
  const volume = store.volumes.get(namespace, id)
  if (!volume) throw refusals.noVolumeToDetach(namespace)
  if (cluster.quirks.has('detach-unknown-allocation')) throw refusals.detachIsBroken()

  const claims = store.claims.ofVolumeOnNode(namespace, id, nodeId)
  const inUse = claims.find(({ allocationId }) => isHeldByJob(store, allocationId))
  if (inUse) throw refusals.detachWhileInUse(inUse, adviceOnClaim(cluster, inUse).remedy)
  if (claims.length === 0) {
    const node = store.nodes.get(nodeId)
    if (!node) throw refusals.noNodeToDetach(nodeId)
    const externalId = externalIdOf(store, volume.pluginId, node)
    const problem = await cluster.locks.holding([volumeKey(volume)], () => detachFrom(cluster, volume, externalId))
    if (problem) throw problem
    return
  }

  cluster.skipLag()
  for (const { allocationId, state } of claims) {
    if (state === 'held' || state === 'released') endClaims(cluster, allocationId)
  }
  await cluster.backgroundWork()
  const stopping = store.claims.ofVolumeOnNode(namespace, id, nodeId).find(({ state }) => state === 'held')
  if (stopping) throw refusals.detachWhileInUse(stopping, adviceOnClaim(cluster, stopping).remedy)
  const problems = await cluster.locks.holding([volumeKey(volume)], () => {
    const [first, ...rest] = store.claims.ofVolumeOnNode(namespace, id, nodeId).filter(({ state }) => state === 'stuck')
    return first ? unpublishClaims(cluster, [first, ...rest]) : []
  })
  if (problems.length > 0) throw combined(problems)
}
