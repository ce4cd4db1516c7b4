// A scenario's volumes, snapshots and claims.
import { claimVolume } from '../../cluster/claims/direct.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import { createHostVolume, registerHostVolume } from '../../cluster/host-volumes/create.ts'
import { requireNode } from '../../cluster/nodes/nodes.ts'
import { createSnapshots } from '../../cluster/snapshots/snapshots.ts'
import { createVolumes } from '../../cluster/volumes/create.ts'
import { registerVolumes } from '../../cluster/volumes/register.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { storageIdOf } from '../../domain/claims/claim.ts'
import type { Snapshot } from '../../domain/plugins/storage.ts'
import { Secrets } from '../../domain/secrets.ts'
import { volumeKey, type Volume } from '../../domain/volumes/volume.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { ShapeError } from '../../lang/shape/check.ts'
import { giveStartingData } from '../problems/descent.ts'
import type { World } from '../world.ts'
import { makeRoomForCopy, reachable } from './copies.ts'
import type { Scenario } from './load.ts'
import { each, expectKnown, step } from './steps.ts'
import {
  hostVolumeOfEntry,
  isRegistration,
  requireKeysOfItsType,
  volumeOfEntry,
  type VolumeEntry,
} from './volume-entry.ts'

type SnapshotEntry = NonNullable<Scenario['snapshots']>[number]

interface VolumeUser {
  namespace?: string
  volume: string
}

/** A snapshot is taken right after its volume is made, so that a later volume can restore it. */
export async function addStorage(world: World, cluster: Cluster, scenario: Scenario): Promise<void> {
  await each(
    cluster,
    scenario,
    'volumes',
    scenario.volumes,
    (entry) => entry.isCopy && makeRoomForCopy(world, cluster, entry),
  )
  const plugins = new Set(cluster.store.plugins.list().map(({ id }) => id))
  const namespaces = new Set(cluster.store.namespaces.list().map(({ name }) => name))
  const declared = (scenario.volumes ?? []).map((entry) => ({ entry, volume: volumeOfEntry(entry) }))
  const byNamespace = groupBy(
    declared.filter(({ entry }) => entry.type !== 'host'),
    ({ volume }) => volume.namespace,
  )
  const idsIn = memoised((namespace: string) => new Set(byNamespace.get(namespace)?.map(({ volume }) => volume.id)))

  function expectVolume({ namespace = DEFAULT_NAMESPACE, volume: id }: VolumeUser): void {
    expectKnown('namespace', namespace, ['namespace'], namespaces)
    expectKnown('volume', id, ['volume'], idsIn(namespace))
  }
  await each(cluster, scenario, 'snapshots', scenario.snapshots, expectVolume)
  await each(cluster, scenario, 'claims', scenario.claims, expectVolume)

  const snapshots = groupBy([...(scenario.snapshots ?? []).entries()], ([, snapshot]) => keyOfSource(snapshot))
  const sources = { snapshots: new Aliases(), volumes: new Aliases() }
  for (const [position, { entry, volume }] of declared.entries()) {
    await step(cluster, scenario, ['volumes', position], async () => {
      requireKeysOfItsType(entry)
      expectKnown('namespace', volume.namespace, ['namespace'], namespaces)
      if (entry.type === 'host') return addHostVolume(cluster, entry)
      if (!volume.id) throw new ShapeError([], 'missing key "id"')
      if (volume.capabilities.length === 0) throw new ShapeError(['capabilities'], 'must not be empty')
      expectKnown('plugin', volume.pluginId, ['plugin'], plugins)
      const add = isRegistration(entry) ? registerVolumes : createVolumes
      const snapshotId = sources.snapshots.resolve(volume.pluginId, volume.snapshotId)
      const cloneId = sources.volumes.resolve(volume.pluginId, volume.cloneId)
      const { volumes } = await add(cluster, [
        { ...(entry.isCopy ? reachable(cluster, volume) : volume), snapshotId, cloneId },
      ])
      for (const made of volumes) {
        sources.volumes.add(made.pluginId, made.id, storageIdOf(made))
        giveStartingData(cluster.store, made.pluginId, storageIdOf(made), { namespace: made.namespace, id: made.id })
      }
    })
    for (const [at, snapshot] of snapshots.get(volumeKey(volume)) ?? []) {
      await step(cluster, scenario, ['snapshots', at], async () => {
        for (const { id } of await takeSnapshot(cluster, volume, snapshot))
          sources.snapshots.add(volume.pluginId, snapshot.name, id)
      })
    }
  }
  await each(cluster, scenario, 'claims', scenario.claims, (claim) => claimVolume(cluster, claim))
}

/** Where a plugin's IDs cannot be foretold, a scenario names a source as it declared it. An ID beats a name. */
class Aliases {
  readonly #idsIn = memoised((_plugin: string) => new Map<string, string>())

  add(plugin: string, name: string, id: string): void {
    this.#idsIn(plugin)
      .set(name, this.#idsIn(plugin).get(name) ?? id)
      .set(id, id)
  }

  resolve(plugin: string, nameOrId: string): string {
    return this.#idsIn(plugin).get(nameOrId) ?? nameOrId
  }
}

/** No file can know the ID of a node, so its name will do. */
function addHostVolume(cluster: Cluster, entry: VolumeEntry): Promise<unknown> {
  const request = hostVolumeOfEntry(entry, entry.node ? requireNode(cluster.store, entry.node).id : '')
  if (!isRegistration(entry)) return createHostVolume(cluster, request)
  if (!entry.node) throw new ShapeError([], 'missing key "node"')
  return registerHostVolume(cluster, request)
}

function keyOfSource({ namespace = DEFAULT_NAMESPACE, volume }: VolumeUser): string {
  return volumeKey({ namespace, id: volume })
}

async function takeSnapshot(cluster: Cluster, { namespace, id }: Volume, entry: SnapshotEntry): Promise<Snapshot[]> {
  const { name, age, parameters = {}, secrets = {} } = entry
  const request = { namespace, volumeId: id, name, pluginId: '', parameters, secrets: new Secrets(secrets) }
  if (age === undefined) return createSnapshots(cluster, [request])

  const { clock } = cluster
  const then = Math.floor(clock.now() - age)
  if (age < 0 || then < 0) throw new ShapeError(['age'], 'must not be negative, nor reach back before 1970')
  const undo = clock.save()
  clock.set(then, true)
  const [made] = await createSnapshots(cluster, [request]).finally(undo)
  if (made?.createdSeconds !== Math.floor(then / 1000)) {
    throw new ShapeError(['age'], 'cannot be set: the snapshot existed already, or its plugin is a real driver')
  }
  return [made]
}
