// Puts real drivers in the simulated one's place, for the plugins that name a socket.
import type { RemoteEffect } from '../../domain/plugins/remote.ts'
import type { AttachedVolume } from '../../domain/plugins/storage.ts'
import { gaveNoList } from '../../domain/refusals/remote-plugins.ts'
import type { Store } from '../../store/store.ts'
import type { Fingerprint } from '../csi.ts'
import type { Driver, Listing } from '../driver.ts'
import { undoingOf } from './effects.ts'
import { listSnapshots, listVolumes } from './listings.ts'
import type { RealDriver } from './real-driver.ts'
import { rewind, untilAnswered, without, type Moment } from './rewind.ts'

export { MountFolders } from './mount-folders.ts'
export { RealDriver } from './real-driver.ts'

const NO_SOCKET: Fingerprint = {
  provider: '',
  version: '',
  capabilities: [],
  nodeCapabilities: [],
  requiresTopologies: false,
  externalNodeId: '',
  maxVolumes: 0,
  topology: null,
  failures: { Probe: 'no socket of this real driver was named for the node' },
}

export function withRealDrivers(simulated: Driver, drivers: readonly RealDriver[], store: Store): Driver {
  const byId = new Map(drivers.map((driver) => [driver.plugin.id, driver]))
  const approach = async (moment: Moment): Promise<void> => {
    await untilAnswered(drivers)
    await rewind(drivers, store, moment)
  }
  return {
    isRemote: (plugin) => byId.has(plugin),
    locate: (plugin, nodeId, path) => byId.get(plugin)?.folders.locate(nodeId, path),

    async launch(endpoint, ...settings) {
      const driver = byId.get(endpoint.plugin)
      return driver
        ? (driver.fingerprint(endpoint) ?? structuredClone(NO_SOCKET))
        : simulated.launch(endpoint, ...settings)
    },
    shutDown: (endpoint) => simulated.shutDown(endpoint),
    call: (endpoint, rpc, request) => (byId.get(endpoint.plugin) ?? simulated).call(endpoint, rpc, request),

    plugins: async () => [...new Set([...(await simulated.plugins()), ...byId.keys()])],
    deletionOf: (endpoint, id) => (byId.has(endpoint.plugin) ? {} : simulated.deletionOf(endpoint, id)),
    seed: simulated.seed,
    async volumes(plugin, listing) {
      const driver = byId.get(plugin)
      return driver ? volumesOf(driver, listing) : simulated.volumes(plugin)
    },
    async snapshots(plugin, limit, listing) {
      const driver = byId.get(plugin)
      if (!driver) return simulated.snapshots(plugin, limit)
      return ((await listSnapshots(driver.controller, listing)) ?? []).filter((_, at) => limit < 0 || at < limit)
    },

    async save() {
      const moment: Moment = new Map(drivers.map((driver) => [driver, driver.effects()]))
      const saved = await simulated.save()
      return {
        bytes: saved.bytes,
        holdsDisposables: [...moment].some(([{ plugin }, effects]) => plugin.disposable && effects.length > 0),
        prepare: () => approach(moment),
        restore: () => approach(moment).then(saved.restore),
      }
    },
    unanswered: () =>
      drivers.flatMap(({ plugin, unanswered }) =>
        unanswered.size > 0 ? { plugin: plugin.id, rpcs: [...unanswered.values()] } : [],
      ),
    untilAnswered: () => untilAnswered(drivers),
    prepareReset: () => approach(new Map()),
    reset: () => approach(new Map()).then(simulated.reset),

    close() {
      for (const driver of drivers) driver.close()
      return simulated.close()
    },
  }
}

/** The nodes in a list mean something only if the driver says so: csi-driver-host-path names one for every volume. */
async function volumesOf(driver: RealDriver, listing: Listing | undefined): Promise<AttachedVolume[]> {
  const before = driver.effects()
  const listed = await listVolumes(driver.controller, listing)
  const capabilities = driver.controller?.fingerprint.capabilities ?? []
  if (!listed && listing === 'exact' && capabilities.includes('LIST_VOLUMES')) throw gaveNoList(driver.plugin.id)
  const now = driver.effects()
  const made = volumesAmong(now)
  if (!listed) return [...made.values()]

  // A slow list may still hold what has been detached or deleted since it was asked for.
  const undone = without(before, now)
  const deleted = new Set(undone.filter(({ kind }) => kind === 'volume').map(({ name }) => name))
  const detached = volumesAmong(undone)
  const nodesOf = ({ id, nodes }: AttachedVolume): string[] =>
    capabilities.includes('LIST_VOLUMES_PUBLISHED_NODES')
      ? nodes.filter((node) => !detached.get(id)?.nodes.includes(node))
      : (made.get(id)?.nodes ?? [])
  return listed.filter(({ id }) => !deleted.has(id)).map((volume) => ({ ...volume, nodes: nodesOf(volume) }))
}

/** By the emulator's own account, which has only their IDs and their nodes. */
function volumesAmong(effects: readonly RemoteEffect[]): Map<string, AttachedVolume> {
  const volumes = new Map<string, AttachedVolume>()
  for (const { request } of effects.filter(({ kind }) => kind === 'volume' || kind === 'attachment').map(undoingOf)) {
    const { volumeId: id, nodeId } = request as { volumeId: string; nodeId?: string }
    const nodes = [...(volumes.get(id)?.nodes ?? []), ...(nodeId ? [nodeId] : [])]
    volumes.set(id, { id, bytes: 0, source: { snapshotId: '', volumeId: '' }, topologies: [], context: {}, nodes })
  }
  return volumes
}
