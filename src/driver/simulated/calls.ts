// What the simulated plugin does with its storage on each call.
import { CsiError, type Rpc } from '../../domain/plugins/grpc.ts'
import type { PluginOptions } from '../../domain/plugins/options.ts'
import type { StorageVolume } from '../../domain/plugins/storage.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { Clock } from '../../runtime/clock.ts'
import type { StorageTables } from '../../store/storage.ts'
import type { CapacityRange, CsiRequest, CsiResponse, Page, PageRequest } from '../csi.ts'

interface Simulation {
  plugin: string
  options: PluginOptions
  storage: StorageTables
  clock: Clock
}

const DEFAULT_BYTES = 2 ** 30
const NO_SOURCE = { snapshotId: '', volumeId: '' }

export const SIMULATED_CALLS: { [R in Rpc]: (simulation: Simulation, request: CsiRequest<R>) => CsiResponse<R> } = {
  CreateVolume(simulation, { name, range, source, topologies }) {
    const { plugin, options, storage } = simulation
    const id = `vol-${name}`
    const known = storage.volume(plugin, id)
    if (known && known.bytes < range.requiredBytes) {
      const hint = `Storage already holds a smaller "${id}". Choose another name, or register that one and grow it.`
      throw new CsiError('ALREADY_EXISTS', `volume ${name} exists with a smaller capacity`, hint)
    }
    if (source.snapshotId && !storage.snapshot(plugin, source.snapshotId)) {
      const hint = 'SnapshotID takes the ID that the snapshot list shows, such as "snap-NAME".'
      throw new CsiError('NOT_FOUND', `snapshot ${source.snapshotId} not found`, hint)
    }
    if (source.volumeId) existingVolume(simulation, source.volumeId)
    if (known) return known

    const zone = topologies?.preferred[0] ?? topologies?.required[0] ?? options.topology
    const volume = { id, bytes: sizeFor(range), source, topologies: zone ? [zone] : [], context: {} }
    storage.putVolume(plugin, volume)
    return volume
  },

  DeleteVolume({ plugin, storage }, { volumeId }) {
    const nodes = storage.attachedNodes(plugin, volumeId)
    if (nodes.length > 0) {
      const hint = `It is attached to ${nodes.join(', ')}. Stop the jobs that claim it, or detach it.`
      throw new CsiError('FAILED_PRECONDITION', `volume ${volumeId} is attached`, hint)
    }
    storage.deleteVolume(plugin, volumeId)
  },

  // Any external ID can be registered: the volume is taken to have been made elsewhere.
  ValidateVolumeCapabilities({ plugin, storage }, { volumeId, capabilities }) {
    if (!storage.volume(plugin, volumeId)) {
      storage.putVolume(plugin, { id: volumeId, bytes: DEFAULT_BYTES, source: NO_SOURCE, topologies: [], context: {} })
    }
    return { confirmed: capabilities }
  },

  ListVolumes({ plugin, storage }, request) {
    const { entries, nextToken } = page(request, (from, limit) => storage.volumes(plugin, from, limit))
    return {
      entries: entries.map((volume) => ({ ...volume, nodes: storage.attachedNodes(plugin, volume.id) })),
      nextToken,
    }
  },

  ControllerExpandVolume(simulation, { volumeId, range }) {
    const volume = existingVolume(simulation, volumeId)
    const bytes = sizeFor(range) > volume.bytes ? sizeFor(range) : volume.bytes
    simulation.storage.putVolume(simulation.plugin, { ...volume, bytes })
    return { bytes, nodeExpansionRequired: true }
  },

  ControllerPublishVolume(simulation, { volumeId, nodeId }) {
    existingVolume(simulation, volumeId)
    simulation.storage.attach(simulation.plugin, volumeId, nodeId)
    return { publishContext: { device: `/dev/disk/by-id/${volumeId}` } }
  },

  ControllerUnpublishVolume: ({ plugin, storage }, { volumeId, nodeId }) => storage.detach(plugin, volumeId, nodeId),

  CreateSnapshot(simulation, { volumeId, name }) {
    const { plugin, storage, clock } = simulation
    const { bytes } = existingVolume(simulation, volumeId)
    const id = `snap-${name}`
    const known = storage.snapshot(plugin, id)
    if (known && known.volumeId !== volumeId) {
      const hint = `"${id}" is a snapshot of "${known.volumeId}". Choose another name.`
      throw new CsiError('ALREADY_EXISTS', `snapshot ${name} exists for another volume`, hint)
    }
    if (known) return known

    const snapshot = { id, volumeId, bytes, createdSeconds: Math.floor(clock.now() / 1000), isReady: true }
    storage.putSnapshot(plugin, snapshot)
    return snapshot
  },

  DeleteSnapshot: ({ plugin, storage }, { snapshotId }) => storage.deleteSnapshot(plugin, snapshotId),
  ListSnapshots: ({ plugin, storage }, request) =>
    page(request, (from, limit) => storage.snapshots(plugin, from, limit)),

  // Nothing is ever mounted.
  NodeStageVolume() {},
  NodeUnstageVolume() {},
  NodePublishVolume() {},
  NodeUnpublishVolume() {},
  NodeExpandVolume: (_, { range }) => ({ bytes: sizeFor(range) }),
}

function existingVolume({ plugin, storage }: Simulation, id: string): StorageVolume {
  const volume = storage.volume(plugin, id)
  if (volume) return volume
  const hint = `The plugin's storage has no "${id}". It knows volumes by external ID, such as "vol-NAME".`
  throw new CsiError('NOT_FOUND', `volume ${id} not found`, hint)
}

function sizeFor({ requiredBytes, limitBytes }: CapacityRange): Int64 {
  return requiredBytes || (limitBytes && limitBytes < DEFAULT_BYTES ? limitBytes : DEFAULT_BYTES)
}

function page<Entry extends { id: string }>(
  { maxEntries, startingToken }: PageRequest,
  read: (from: string, limit: number) => Entry[],
): Page<Entry> {
  const entries = read(startingToken, maxEntries ? maxEntries + 1 : -1)
  if (startingToken && entries[0]?.id !== startingToken) {
    const hint = 'next_token must be the NextToken of the page before, and that entry must still exist.'
    throw new CsiError('ABORTED', `invalid starting token ${startingToken}`, hint)
  }
  const next = maxEntries && entries.length > maxEntries ? entries.pop() : undefined
  return { entries, nextToken: next?.id ?? '' }
}
