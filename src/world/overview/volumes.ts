// The dashboard's rows of storage: plugins, volumes of both kinds, claims and snapshots.
import { jobOf } from '../../cluster/jobs/versions.ts'
import { allocationName, isWanted } from '../../domain/allocations/allocation.ts'
import { volumeIdOf } from '../../domain/claims/claim.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import { hostVolumesOf as hostRequestsOf } from '../../domain/host-volumes/requests.ts'
import type { Driver } from '../../driver/driver.ts'
import { groupBy, memoised } from '../../lang/collections.ts'
import { formatTime, nearestTime } from '../../lang/time.ts'
import type { Store } from '../../store/store.ts'
import { isSameVolume, select, selectByKey, type Selection } from './selection.ts'
import type { Listed, Overview, Row } from './shape.ts'
import { shownStatus } from './workloads.ts'

export function pluginsOf(store: Store, selection: Selection): Listed<'plugins'> {
  return selectByKey(selection.volume ? [] : store.plugins.list(), selection, (plugin) => {
    const { id, provider, controllersHealthy, controllersExpected, nodesHealthy, nodesExpected } = plugin
    return { id, provider, controllersHealthy, controllersExpected, nodesHealthy, nodesExpected }
  })
}

export function volumesOf(store: Store, selection: Selection, prefix: string): Listed<'volumes'> {
  const { volume: only } = selection
  const keys = store.overview.volumes(only?.id ?? prefix).filter((key) => !only || isSameVolume(only, ...key))
  // A search within one volume's view leaves the volume itself in place.
  return selectByKey(keys, only ? { ...selection, search: '' } : selection, (key) => {
    const volume = store.volumes.get(...key)
    if (!volume) return undefined
    const { id, name, namespace, pluginId: plugin, externalId, capacity, accessMode, secrets } = volume
    return { id, name, namespace, plugin, externalId, bytes: Number(capacity), accessMode, secretKeys: secrets.keys() }
  })
}

export function hostVolumesOf(store: Store, selection: Selection): Listed<'hostVolumes'> {
  const mountsOn = memoised((nodeId: string) => hostMountsOn(store, nodeId))
  return selectByKey(selection.volume ? [] : store.overview.hostVolumes(), selection, ([nodeId, name]) => {
    const dynamic = store.hostVolumes.named(nodeId, name)
    const mounts = mountsOn(nodeId).get(name) ?? []
    return {
      id: dynamic?.id ?? null,
      name,
      namespace: dynamic?.namespace ?? null,
      node: store.nodes.get(nodeId)?.name ?? nodeId,
      path: dynamic?.hostPath ?? store.nodeVolumes.get(nodeId, name)?.path ?? '',
      plugin: dynamic?.pluginId ?? '',
      bytes: Number(dynamic?.capacity ?? 0),
      state: dynamic?.state ?? ('static' as const),
      jobs: [...new Set(mounts.map(({ jobId }) => jobId))].sort(),
    }
  })
}

/** By the volume's name. Nomad's own account of a volume's users misses those that ask for it `per_alloc`. */
function hostMountsOn(store: Store, nodeId: string): Map<string, { jobId: string }[]> {
  const mounts = store.allocations.among(store.overview.hostVolumeUsers(nodeId)).flatMap((allocation) => {
    const { jobId, index, group } = allocation
    const groups = jobOf(store, allocation).TaskGroups.filter(({ Name }) => Name === group)
    return groups.flatMap(hostRequestsOf).map((request) => ({ name: volumeIdOf(request, index), jobId }))
  })
  return groupBy(mounts, ({ name }) => name)
}

export function claimsOf(store: Store, selection: Selection): Listed<'claims'> {
  const rowOf = (key: [string, string]): Row<'claims'> | undefined => {
    const claim = store.claims.get(...key)
    if (!claim) return undefined
    const { allocationId, nodeId, nodeName, namespace, volumeId, mode, state, problem } = claim
    return {
      allocation: allocationId,
      ...holderOf(store, allocationId),
      node: nodeName,
      nodeStatus: store.nodes.get(nodeId)?.status ?? 'purged',
      namespace,
      volume: volumeId,
      mode,
      state,
      isStuck: state === 'stuck',
      problem,
    }
  }
  // The page says that a holder "reads" or "writes".
  return selectByKey(store.overview.claims(selection.volume), selection, rowOf, (row) => [row, `${row.mode}s`])
}

function holderOf(store: Store, allocationId: string): Pick<Row<'claims'>, 'name' | 'job' | 'status'> {
  const allocation = store.allocations.get(allocationId)
  if (!allocation) return { name: 'purged', job: null, status: null }
  const status = shownStatus(allocation.clientStatus, isWanted(allocation))
  if (isDirectClaim(jobOf(store, allocation))) return { name: 'direct claim', job: null, status }
  return { name: allocationName(allocation), job: allocation.jobId, status }
}

/** Newest first. `disk` is that of the selection's volume. */
export async function snapshotsOf(
  store: Store,
  driver: Driver,
  selection: Selection,
  disk: Overview['disk'],
): Promise<Listed<'snapshots'>> {
  const { volume } = selection
  const ofPlugins = await Promise.all((await driver.plugins()).map((plugin) => snapshotsIn(store, driver, plugin)))
  const isWantedRow = (row: Row<'snapshots'>): boolean =>
    !volume || isSameVolume(volume, row.namespace, row.volume) || (row.plugin === disk?.plugin && row.disk === disk.id)
  const rows = ofPlugins.flat().filter(isWantedRow)
  return select(
    rows.sort((a, b) => (b.created ?? '').localeCompare(a.created ?? '')),
    selection,
  )
}

async function snapshotsIn(store: Store, driver: Driver, plugin: string): Promise<Row<'snapshots'>[]> {
  const listed = new Map((await driver.snapshots(plugin, -1, 'quick')).map((snapshot) => [snapshot.id, snapshot]))
  // A real driver may be down, or have no list to give.
  const made = driver.isRemote(plugin) ? store.overview.snapshotIds(plugin) : []
  return [...new Set([...listed.keys(), ...made])].map((id) => {
    const snapshot = listed.get(id)
    const content = store.contents.get({ plugin, kind: 'snapshot', id })
    const disk = snapshot?.volumeId ?? content?.source?.id ?? ''
    const volume = content?.volume ?? store.contents.get({ plugin, kind: 'disk', id: disk })?.volume
    return {
      id,
      name: content?.name ?? null,
      volume: volume?.id ?? null,
      namespace: volume?.namespace ?? null,
      disk,
      plugin,
      state: snapshot ? (snapshot.isReady ? 'ready' : 'pending') : 'unlisted',
      bytes: Number(snapshot?.bytes ?? 0),
      created: snapshot ? formatTime(nearestTime(Number(snapshot.createdSeconds) * 1000)) : null,
    }
  })
}
