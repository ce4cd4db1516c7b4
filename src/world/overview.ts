import { jobOf } from '../cluster/jobs/versions.ts'
import { allocationName } from '../domain/allocations/allocation.ts'
import { isDirectClaim } from '../domain/claims/direct.ts'
import type { Driver } from '../driver/driver.ts'
import { formatTime } from '../lang/time.ts'
import type { Store } from '../store/store.ts'
import { readClock } from './clock-change.ts'
import type { Overview } from './overview-shape.ts'
import type { World } from './world.ts'

// Each list is cut short, so that a world of any size stays quick to show.
const MOST = { volumes: 500, claims: 200, snapshotsPerPlugin: 200, requests: 100 }

/** `prefix` narrows the volumes to those whose ID starts with it. */
export async function overviewOf(world: World, regions: string[], prefix: string): Promise<Overview> {
  const { cluster, driver, quirks, faults, journal } = world
  const { store } = cluster
  const plugins = store.plugins.list()
  const snapshots = await Promise.all(plugins.map(({ id }) => snapshotsOf(driver, id)))
  return {
    regions,
    clock: readClock(world),
    quirks: [...quirks],
    plugins: plugins.map(({ id, provider, controllersHealthy, controllersExpected, nodesHealthy, nodesExpected }) => ({
      id,
      provider,
      controllersHealthy,
      controllersExpected,
      nodesHealthy,
      nodesExpected,
    })),
    volumeCount: store.volumes.size(),
    volumes: volumesOf(store, prefix),
    claims: claimsOf(store),
    snapshots: snapshots.flat(),
    faults: faults.list(),
    journal: journal.list({}, MOST.requests),
  }
}

function volumesOf(store: Store, prefix: string): Overview['volumes'] {
  return store.volumes
    .list({ namespace: '*', prefix }, { order: 'namespace', reverse: false, limit: MOST.volumes })
    .flatMap(({ namespace, id }) => store.volumes.get(namespace, id) ?? [])
    .map(({ id, name, namespace, pluginId, capacity, accessMode, secrets }) => ({
      id,
      name,
      namespace,
      plugin: pluginId,
      bytes: Number(capacity),
      accessMode,
      secretKeys: secrets.keys(),
    }))
}

function claimsOf(store: Store): Overview['claims'] {
  return store.claims
    .all()
    .slice(0, MOST.claims)
    .map(({ allocationId, nodeName, namespace, volumeId, mode, state }) => ({
      allocation: allocationId,
      name: holderName(store, allocationId),
      node: nodeName,
      namespace,
      volume: volumeId,
      mode,
      isStuck: state === 'stuck',
    }))
}

function holderName(store: Store, allocationId: string): string {
  const allocation = store.allocations.get(allocationId)
  if (!allocation) return 'purged'
  return isDirectClaim(jobOf(store, allocation)) ? 'direct claim' : allocationName(allocation)
}

async function snapshotsOf(driver: Driver, plugin: string): Promise<Overview['snapshots']> {
  const snapshots = await driver.snapshots(plugin, MOST.snapshotsPerPlugin)
  return snapshots.map(({ id, volumeId, bytes, createdSeconds }) => ({
    id,
    volume: volumeId,
    plugin,
    bytes: Number(bytes),
    created: formatTime(createdSeconds * 1000),
  }))
}
