import type { Plugin } from '../../domain/plugins/plugin.ts'
import { controllerSupports } from '../../domain/plugins/plugin.ts'
import { asRefusal, combined, type Refusal } from '../../domain/refusal.ts'
import { creating } from '../../domain/refusals/controller-calls.ts'
import { cannotCreate, limitBelowRequired, missingArgument, noController } from '../../domain/refusals/volumes.ts'
import { unknownMode } from '../../domain/volumes/checks.ts'
import { isEmptyMap, type StringMap, type Topology, type Volume } from '../../domain/volumes/volume.ts'
import type { Cluster } from '../cluster.ts'
import { withControllerHint } from '../diagnosis/placement.ts'
import { callController } from '../plugins/controller.ts'
import { admit, storeBatch, tryEach, withBatch, type StoredBatch } from './batch.ts'
import { updateAndExpand } from './update.ts'

/**
 * Has the plugin make volumes, and registers them. Once any call is made, all are tried and the good ones stored.
 * `denial` is that of a further volume, which is met once these have been checked.
 */
export function createVolumes(cluster: Cluster, batch: readonly Volume[], denial?: Refusal): Promise<StoredBatch> {
  return withBatch(cluster, batch, async () => {
    const admitted = batch.map((definition) => admitForCreation(cluster, definition))
    if (denial) throw denial
    const { results, refusals } = await tryEach(admitted, ({ volume, plugin }) => {
      const known = cluster.store.volumes.get(volume.namespace, volume.id)
      return known ? updateAndExpand(cluster, plugin, known, volume) : provision(cluster, plugin, volume)
    })
    try {
      const stored = storeBatch(cluster, results)
      if (refusals.length === 0) return stored
    } catch (error) {
      refusals.push(asRefusal(error))
    }
    throw combined(refusals)
  })
}

function admitForCreation(cluster: Cluster, definition: Volume): ReturnType<typeof admit> {
  const { volume, plugin } = admit(cluster, definition)
  if (!plugin.controllerRequired) throw withControllerHint(cluster, volume, noController(plugin.id))
  if (!controllerSupports(plugin, 'CREATE_DELETE_VOLUME')) throw cannotCreate(plugin.id)
  return { volume, plugin }
}

async function provision(cluster: Cluster, plugin: Plugin, volume: Volume): Promise<Volume> {
  const { name, mountOptions, requestedTopologies: requested } = volume
  const source = { snapshotId: volume.snapshotId, volumeId: volume.cloneId }
  const made = await callController(cluster, plugin, {
    rpc: 'CreateVolume',
    volume,
    request: {
      name,
      range: { requiredBytes: volume.requestedMin, limitBytes: volume.requestedMax },
      capabilities: volume.capabilities.map((capability) => ({ ...capability, mountOptions })),
      parameters: volume.parameters ?? {},
      secrets: volume.secrets,
      source,
      topologies: requested && { required: segmentsOf(requested.required), preferred: segmentsOf(requested.preferred) },
    },
    wording: creating(name, source),
    flaw: flawOf(volume),
  })
  // Nomad puts as many nulls in front as there are topologies.
  const topologies = [...made.topologies.map(() => null), ...made.topologies.map((segments) => ({ segments }))]
  const context = isEmptyMap(made.context) ? null : made.context
  return { ...volume, externalId: made.id, capacity: made.bytes, context, topologies }
}

function flawOf({ name, capabilities, requestedMin, requestedMax }: Volume): Refusal | undefined {
  const badMode = unknownMode(capabilities)
  if (badMode) return badMode
  if (!name) return missingArgument('Name', 'To be created, a volume needs a Name beside its ID.')
  return requestedMax > 0 && requestedMax < requestedMin ? limitBelowRequired() : undefined
}

function segmentsOf(topologies: (Topology | null)[] | null): StringMap[] {
  return (topologies ?? []).flatMap((topology) => (topology?.segments ? [topology.segments] : []))
}
