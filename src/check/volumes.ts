// Applies one volume spec, with `nomad volume create` or `nomad volume register` as its content suggests.
import type { Cluster } from '../cluster/cluster.ts'
import { createHostVolume, registerHostVolume } from '../cluster/host-volumes/create.ts'
import { createVolumes } from '../cluster/volumes/create.ts'
import { registerVolumes } from '../cluster/volumes/register.ts'
import { storageIdOf } from '../domain/claims/claim.ts'
import type { Profile } from '../domain/plugins/profiles/profile.ts'
import { isEmptyMap } from '../domain/volumes/volume.ts'
import { putDisk } from '../world/disks.ts'
import { hostVolumeOfEntry, isRegistration, volumeOfEntry, type VolumeEntry } from '../world/scenario/volume-entry.ts'
import type { World } from '../world/world.ts'
import type { DeclaredVolume } from './files/repository.ts'
import type { Verdict } from './verdict.ts'

/** Each command ignores the other's keys, and specs often have both. */
function isToBeRegistered(entry: VolumeEntry, profile: Profile, canCreate: boolean): boolean {
  const [hasContext, hasParameters] = [entry.context, entry.parameters].map((map) => !isEmptyMap(map ?? null))
  if (entry.isCopy) return true
  if (!entry.externalId) return !!hasContext && (!hasParameters || !canCreate)
  const asksForDisk = Boolean(entry.capacityMin || entry.capacityMax || hasParameters)
  return !(canCreate && asksForDisk && !hasContext && profile.contexts?.needed)
}

export interface Storage {
  world: World
  profile: Profile
  /** Whether the nodes' own topologies are known. */
  knowsTopologies: boolean
}

/** Throws a `Refusal`. */
export async function applyVolume(
  cluster: Cluster,
  { entry, source }: DeclaredVolume,
  { world, profile, knowsTopologies }: Storage,
  verdict: Verdict,
): Promise<void> {
  const volume = volumeOfEntry(entry)
  const plugin = cluster.store.plugins.get(volume.pluginId)
  if (volume.requestedTopologies && !knowsTopologies) {
    verdict.assume('Some node is in the topology of the volumes', volume.id)
    volume.requestedTopologies = null
  }
  if (isToBeRegistered(entry, profile, plugin?.controllerRequired ?? false)) {
    if (!entry.isCopy) verdict.assume('These exist in storage, and are registered', source.file)
    const id = storageIdOf(volume)
    if (profile.ids.volumeForm?.test(id) !== false && cluster.store.instances.anyRunning(volume.pluginId))
      await putDisk(world, volume.pluginId, id, {})
    await registerVolumes(cluster, [volume])
    return
  }
  verdict.assume(
    entry.externalId
      ? 'These are created, though they have an external_id'
      : 'A volume spec without an external_id is created',
    entry.externalId ? source.file : undefined,
  )
  const origin = volume.snapshotId || volume.cloneId
  const hasOneOrigin = origin && !(volume.snapshotId && volume.cloneId)
  if (hasOneOrigin) verdict.assume('The snapshots and disks exist that volumes are made from', origin)
  await createVolumes(cluster, [{ ...volume, externalId: '', ...(hasOneOrigin && { snapshotId: '', cloneId: '' }) }])
}

/** An `id` in the spec asks for an update of the volume, which is made here in the first place. Throws a `Refusal`. */
export async function applyHostVolume(cluster: Cluster, { entry }: DeclaredVolume, nodeId: string): Promise<void> {
  const request = hostVolumeOfEntry({ ...entry, id: '' }, nodeId)
  await (isRegistration(entry) ? registerHostVolume : createHostVolume)(cluster, request)
}
