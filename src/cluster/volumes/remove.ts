import { isLive } from '../../domain/allocations/allocation.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import { asRefusal } from '../../domain/refusal.ts'
import { deleting } from '../../domain/refusals/controller-calls.ts'
import {
  missingArgument,
  noControllerToDelete,
  noVolumeToRemove,
  pluginGone,
  volumeInUse,
} from '../../domain/refusals/volumes.ts'
import type { Secrets } from '../../domain/secrets.ts'
import { shownHealth, volumeKey, type Volume, type VolumeName } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { hintOnClaims } from '../diagnosis/holders.ts'
import { withControllerHint } from '../diagnosis/placement.ts'
import { callController } from '../plugins/controller.ts'

/** Makes Nomad forget a volume, which stays in storage. Resolves to the index of the write. */
export function deregisterVolume(cluster: Cluster, name: VolumeName, force: boolean): Promise<number> {
  return cluster.locks.holding([volumeKey(name)], () => forget(cluster, existing(cluster, name), force))
}

/** Deletes a volume from storage, then from Nomad. The plugin is asked even when the volume is claimed. */
export function deleteVolume(cluster: Cluster, name: VolumeName, secrets: Secrets): Promise<number> {
  return cluster.locks.holding([volumeKey(name)], async () => {
    const volume = existing(cluster, name)
    const plugin = cluster.store.plugins.get(volume.pluginId)
    if (!shownHealth(volume, plugin).controllerRequired) {
      throw withControllerHint(cluster, volume, noControllerToDelete(volume.pluginId, volume.id))
    }
    if (!plugin) throw pluginGone(volume.pluginId)
    await callController(cluster, plugin, {
      rpc: 'DeleteVolume',
      volume,
      request: { volumeId: volume.externalId, secrets: volume.secrets.with(secrets) },
      wording: deleting(volume.externalId),
      flaw:
        !volume.externalId &&
        missingArgument('ExternalVolumeID', 'It has no ExternalID, so it can only be deregistered.'),
    }).catch((error: unknown) => {
      const refusal = asRefusal(error)
      throw refusal.withHint(`${refusal.hint} ${hintOnClaims(cluster, volume)}`)
    })
    return forget(cluster, volume, false)
  })
}

function existing({ store }: Cluster, { namespace, id }: VolumeName): Volume {
  const volume = store.volumes.get(namespace, id)
  if (!volume) throw noVolumeToRemove(namespace, id)
  return volume
}

function forget(cluster: Cluster, volume: Volume, force: boolean): number {
  return cluster.store.ledger.write('CSIVolumeDeregistered', (index) => {
    if (!freeForDeregister(cluster, volume, force)) throw volumeInUse(volume.id, hintOnClaims(cluster, volume))
    cluster.store.volumes.delete(volume)
    return index
  })
}

/** Whether the volume's claims let it be deregistered. `force` drops those of stopped allocations. Runs inside a write. */
function freeForDeregister({ store }: Cluster, volume: Volume, force: boolean): boolean {
  const claims = store.claims.ofVolume(volume.namespace, volume.id)
  const isOfLiveAllocation = ({ allocationId }: Claim): boolean => store.allocations.among([allocationId]).some(isLive)
  if (claims.some((claim) => !force || isOfLiveAllocation(claim))) return false
  for (const claim of claims) store.claims.delete(claim)
  return true
}
