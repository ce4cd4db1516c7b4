// Nomad keeps no record of snapshots: it only passes requests on to the plugin.
import { controllerSupports } from '../../domain/plugins/plugin.ts'
import type { Snapshot } from '../../domain/plugins/storage.ts'
import { asRefusal, combined } from '../../domain/refusal.ts'
import { deletingSnapshot, snapshotting } from '../../domain/refusals/controller-calls.ts'
import {
  cannotDeleteSnapshot,
  cannotSnapshot,
  missingArgument,
  noSuchSnapshotPlugin,
  noSuchSnapshotSource,
} from '../../domain/refusals/volumes.ts'
import type { Secrets } from '../../domain/secrets.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { withControllerHint } from '../diagnosis/placement.ts'
import { callController, existingPlugin } from '../plugins/controller.ts'
import { tryEach } from '../volumes/batch.ts'
import { checkVolumeUses } from '../volumes/limits.ts'

export interface SnapshotRequest {
  namespace: string
  volumeId: string
  name: string
  /** Empty for the volume's own. */
  pluginId: string
  secrets: Secrets
  parameters: StringMap
}

/** Every snapshot is tried, and the refusals are thrown together. */
export async function createSnapshots(cluster: Cluster, requests: readonly SnapshotRequest[]): Promise<Snapshot[]> {
  checkVolumeUses(
    cluster.store,
    requests.map(({ namespace, volumeId }) => ({ namespace, id: volumeId })),
  )
  const { results, refusals } = await tryEach(requests, (request) => createSnapshot(cluster, request))
  if (refusals.length > 0) throw combined(refusals)
  return results
}

async function createSnapshot(cluster: Cluster, request: SnapshotRequest): Promise<Snapshot> {
  const { namespace, volumeId, name, parameters } = request
  const volume = cluster.store.volumes.get(namespace, volumeId)
  if (!volume) throw noSuchSnapshotSource(namespace, volumeId)
  const pluginId = request.pluginId || volume.pluginId
  const plugin = cluster.store.plugins.get(pluginId)
  if (!plugin) throw noSuchSnapshotPlugin(pluginId)
  if (!controllerSupports(plugin, 'CREATE_DELETE_SNAPSHOT')) {
    throw withControllerHint(cluster, { namespace, pluginId }, cannotSnapshot(pluginId))
  }

  const secrets = cluster.quirks.has('snapshot-ignores-stored-secrets')
    ? request.secrets
    : volume.secrets.with(request.secrets)
  return callController(cluster, plugin, {
    rpc: 'CreateSnapshot',
    volume,
    request: { volumeId: volume.externalId, name, parameters, secrets },
    wording: snapshotting(name, volume.externalId),
    flaw:
      (!volume.externalId && missingArgument('VolumeID', 'A volume without an ExternalID cannot be snapshotted.')) ||
      (!name && missingArgument('Name', 'A snapshot needs a Name.')),
  })
}

export async function deleteSnapshot(
  cluster: Cluster,
  pluginId: string,
  snapshotId: string,
  secrets: Secrets,
): Promise<void> {
  try {
    const plugin = existingPlugin(cluster, pluginId)
    if (!controllerSupports(plugin, 'CREATE_DELETE_SNAPSHOT')) {
      throw withControllerHint(cluster, { pluginId }, cannotDeleteSnapshot(pluginId))
    }
    await callController(cluster, plugin, {
      rpc: 'DeleteSnapshot',
      request: { snapshotId, secrets },
      wording: deletingSnapshot(snapshotId),
      flaw: !snapshotId && missingArgument('SnapshotID', 'Give a snapshot_id.'),
    })
  } catch (error) {
    throw combined([asRefusal(error)])
  }
}
