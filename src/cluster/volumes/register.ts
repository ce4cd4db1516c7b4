import { storageIdOf } from '../../domain/claims/claim.ts'
import type { Plugin } from '../../domain/plugins/plugin.ts'
import { asRefusal, type Refusal } from '../../domain/refusal.ts'
import { prefixOf, validating } from '../../domain/refusals/controller-calls.ts'
import { unconfirmed, unknownMode } from '../../domain/volumes/checks.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { callController } from '../plugins/controller.ts'
import { admit, storeBatch, withBatch, type StoredBatch } from './batch.ts'
import { updateAndExpand } from './update.ts'

/**
 * Tells Nomad of volumes that exist in storage. The first refusal ends it, and nothing is stored.
 * `denial` is that of a further volume, which is met only once the plugin has been asked about these.
 */
export function registerVolumes(cluster: Cluster, batch: readonly Volume[], denial?: Refusal): Promise<StoredBatch> {
  return withBatch(cluster, batch, async () => {
    const volumes: Volume[] = []
    for (const definition of batch) volumes.push(await prepare(cluster, definition))
    if (denial) throw denial
    return storeBatch(cluster, volumes)
  })
}

async function prepare(cluster: Cluster, definition: Volume): Promise<Volume> {
  const { volume: requested, plugin } = admit(cluster, definition)
  const known = cluster.store.volumes.get(requested.namespace, requested.id)
  const volume = known
    ? await updateAndExpand(cluster, plugin, known, requested).catch((error: unknown) => {
        throw asRefusal(error).prefixed('unable to update volume: ')
      })
    : withRequiredTopologies(requested)
  if (plugin.controllerRequired) await validate(cluster, plugin, volume)
  return volume
}

function withRequiredTopologies(volume: Volume): Volume {
  const { topologies, requestedTopologies } = volume
  return topologies?.length || !requestedTopologies ? volume : { ...volume, topologies: requestedTopologies.required }
}

async function validate(cluster: Cluster, plugin: Plugin, volume: Volume): Promise<void> {
  const volumeId = storageIdOf(volume)
  const wording = validating(volumeId)
  const { confirmed } = await callController(cluster, plugin, {
    rpc: 'ValidateVolumeCapabilities',
    volume,
    request: {
      volumeId,
      capabilities: volume.capabilities.map((capability) => ({ ...capability, mountOptions: null })),
      parameters: volume.parameters ?? {},
      context: volume.context ?? {},
      secrets: volume.secrets,
    },
    wording,
    flaw: unknownMode(volume.capabilities),
  })
  const refusal = unconfirmed(volume.capabilities, confirmed)
  if (refusal) throw refusal.prefixed(prefixOf(wording))
}
