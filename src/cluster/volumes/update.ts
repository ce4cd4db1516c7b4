import type { Plugin } from '../../domain/plugins/plugin.ts'
import { controllerSupports } from '../../domain/plugins/plugin.ts'
import { expanding } from '../../domain/refusals/controller-calls.ts'
import { cannotExpand, missingArgument } from '../../domain/refusals/volumes.ts'
import { unknownMode } from '../../domain/volumes/checks.ts'
import { merged, resized } from '../../domain/volumes/update.ts'
import { healthOf, type Volume } from '../../domain/volumes/volume.ts'
import type { VolumeCapability } from '../../driver/csi.ts'
import { expandOnNodes } from '../claims/expand.ts'
import type { Cluster } from '../cluster.ts'
import { callController } from '../plugins/controller.ts'

/** The known volume with the update applied, grown in storage if need be. It is not stored yet. */
export async function updateAndExpand(
  cluster: Cluster,
  plugin: Plugin,
  known: Volume,
  update: Volume,
): Promise<Volume> {
  const isClaimed = cluster.store.claims.isClaimed(known.namespace, known.id)
  const { volume, mustGrow } = resized(merged({ ...known, health: healthOf(plugin) }, update, isClaimed), update)
  if (!mustGrow) return volume
  if (!controllerSupports(plugin, 'EXPAND_VOLUME')) throw cannotExpand(plugin.id)

  const range = { requiredBytes: volume.requestedMin, limitBytes: volume.requestedMax }
  const { bytes, nodeExpansionRequired } = await callController(cluster, plugin, {
    rpc: 'ControllerExpandVolume',
    volume,
    request: { volumeId: volume.externalId, range, secrets: volume.secrets, capability: capabilityInUse(volume) },
    wording: expanding(volume.externalId),
    flaw: !volume.externalId && missingArgument('ExternalVolumeID', 'A volume without an ExternalID cannot grow.'),
  })
  if (nodeExpansionRequired) await expandOnNodes(cluster, volume, range)
  return { ...volume, capacity: bytes }
}

function capabilityInUse({ accessMode, attachmentMode, mountOptions }: Volume): VolumeCapability | undefined {
  if (unknownMode([{ accessMode, attachmentMode }])) return undefined
  return { accessMode, attachmentMode, mountOptions: attachmentMode === 'file-system' ? mountOptions : null }
}
