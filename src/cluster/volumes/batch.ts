// What registering and creating have in common: both take a batch of definitions, and store it in one write.
import type { Plugin } from '../../domain/plugins/plugin.ts'
import { asRefusal, type Refusal } from '../../domain/refusal.ts'
import {
  identityChanged,
  missingDefinition,
  noHealthyControllers,
  nonexistentNamespace,
  noPluginNamed,
} from '../../domain/refusals/volumes.ts'
import { checkFields } from '../../domain/volumes/checks.ts'
import { volumeKey, type Volume } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { withControllerHint } from '../diagnosis/placement.ts'
import { checkArrivingVolumes } from './limits.ts'

/** The volumes are as Nomad echoes them: with the indexes that they had before the write. */
export interface StoredBatch {
  index: number
  volumes: Volume[]
}

/** Runs `work` with the batch's volumes to itself. */
export async function withBatch<T>(cluster: Cluster, batch: readonly Volume[], work: () => Promise<T>): Promise<T> {
  if (batch.length === 0) throw missingDefinition()
  checkArrivingVolumes(cluster.store, batch)
  return cluster.locks.holding(batch.map(volumeKey), work)
}

/** Checks a definition's fields, and finds its plugin. */
export function admit(cluster: Cluster, definition: Volume): { volume: Volume; plugin: Plugin } {
  checkFields(definition)
  const plugin = cluster.store.plugins.get(definition.pluginId)
  if (!plugin) throw withControllerHint(cluster, definition, noPluginNamed(definition.pluginId))
  if (plugin.controllerRequired && plugin.controllersHealthy === 0) {
    throw withControllerHint(cluster, definition, noHealthyControllers(plugin.id))
  }
  const health = { ...definition.health, provider: plugin.provider, providerVersion: plugin.version }
  return { volume: { ...definition, health }, plugin }
}

export function storeBatch({ store }: Cluster, volumes: Volume[]): StoredBatch {
  return store.ledger.write('CSIVolumeRegistered', (index) => {
    for (const volume of volumes) {
      if (!store.namespaces.has(volume.namespace)) throw nonexistentNamespace(volume.id, volume.namespace)
      const known = store.volumes.get(volume.namespace, volume.id)
      if (known && (known.externalId !== volume.externalId || known.pluginId !== volume.pluginId)) {
        throw identityChanged(volume.id)
      }
      // A new ID that stands twice in the batch keeps the index that was sent, which is 0.
      const createIndex = known ? Math.min(Number(volume.createIndex), known.createIndex) : index
      store.volumes.put({ ...volume, createIndex })
    }
    return { index, volumes }
  })
}

/** Tries every item, whatever becomes of the others. */
export async function tryEach<Item, Result>(
  items: readonly Item[],
  attempt: (item: Item) => Promise<Result>,
): Promise<{ results: Result[]; refusals: Refusal[] }> {
  const results: Result[] = []
  const refusals: Refusal[] = []
  for (const item of items) {
    try {
      results.push(await attempt(item))
    } catch (error) {
      refusals.push(asRefusal(error))
    }
  }
  return { results, refusals }
}
