// What the plugin that real Nomad runs does on each call. Field names are those of csi.proto.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { status } from '@grpc/grpc-js'
import type { SimOptions } from '../support/jobs.ts'

type Handlers = Record<string, (request: any) => unknown>

interface Storage {
  volumes: Map<string, { id: string; bytes: number; context?: unknown; source?: unknown; zones?: unknown[] }>
  snapshots: Map<string, { id: string; volume: string; bytes: number; ready: boolean; created: unknown }>
  /** The nodes that each volume is attached to. */
  attachments: Map<string, Set<string>>
}

const GIB = 2 ** 30
const PLUGIN_ABILITIES = { CONTROLLER_SERVICE: 1, VOLUME_ACCESSIBILITY_CONSTRAINTS: 2 }
const NODE_ABILITIES: Record<string, number> = {
  STAGE_UNSTAGE_VOLUME: 1,
  GET_VOLUME_STATS: 2,
  EXPAND_VOLUME: 3,
  VOLUME_CONDITION: 4,
}
const CONTROLLER_ABILITIES: Record<string, number> = {
  CREATE_DELETE_VOLUME: 1,
  PUBLISH_UNPUBLISH_VOLUME: 2,
  LIST_VOLUMES: 3,
  CREATE_DELETE_SNAPSHOT: 5,
  LIST_SNAPSHOTS: 6,
  CLONE_VOLUME: 7,
  PUBLISH_READONLY: 8,
  EXPAND_VOLUME: 9,
  LIST_VOLUMES_PUBLISHED_NODES: 10,
}

export function refuse(code: string, details: string): never {
  throw { code: status[code as keyof typeof status], details }
}

export function createHandlers(options: SimOptions, host: { node: string; hostDir: string }): Handlers {
  const storage: Storage = { volumes: new Map(), snapshots: new Map(), attachments: new Map() }
  return {
    ...identityHandlers(options, host.node),
    ...volumeHandlers(storage, options),
    ...snapshotHandlers(storage, options),
    ...nodeHandlers(host.hostDir, options),
  }
}

const abilities = (codes: number[]) => ({ abilities: codes.map((code) => ({ kind: { code } })) })
const sizeOf = (size?: { min: number; max: number }) => size?.min || Math.min(size?.max || GIB, GIB)
const ownZone = ({ topology }: SimOptions) => topology && { segments: topology }

function page<T>(items: Map<string, T>, { limit, from }: { limit: number; from: string }) {
  const ids = [...items.keys()].sort()
  const start = from ? ids.indexOf(from) : 0
  if (start < 0) refuse('ABORTED', `invalid starting token ${from}`)
  const end = limit ? start + limit : ids.length
  return { items: ids.slice(start, end).map((id) => items.get(id) as T), next: ids[end] ?? '' }
}

function identityHandlers(options: SimOptions, node: string): Handlers {
  const { capabilities = Object.keys(CONTROLLER_ABILITIES), maxVolumes = 0, topology, stages = true } = options
  const { nodeCapabilities = [...(stages ? ['STAGE_UNSTAGE_VOLUME'] : []), 'EXPAND_VOLUME'] } = options
  return {
    GetPluginInfo: () => ({ name: 'sim.csi.example.com', version: '1.0.0' }),
    GetPluginCapabilities: () =>
      abilities([
        ...(capabilities.length ? [PLUGIN_ABILITIES.CONTROLLER_SERVICE] : []),
        ...(topology ? [PLUGIN_ABILITIES.VOLUME_ACCESSIBILITY_CONSTRAINTS] : []),
      ]),
    Probe: () => ({ ready: { value: true } }),
    ControllerGetCapabilities: () => abilities(capabilities.map((name) => CONTROLLER_ABILITIES[name])),
    NodeGetCapabilities: () => abilities(nodeCapabilities.map((name) => NODE_ABILITIES[name])),
    NodeGetInfo: () => ({ id: node, maxVolumes, zone: ownZone(options) }),
  }
}

function volumeHandlers({ volumes, snapshots, attachments }: Storage, options: SimOptions): Handlers {
  return {
    CreateVolume({ name, size, source, zones }) {
      const id = `vol-${name}`
      const known = volumes.get(id)
      if (known && known.bytes < (size?.min ?? 0)) {
        refuse('ALREADY_EXISTS', `volume ${name} exists with a smaller capacity`)
      }
      const { snapshot, volume } = source ?? {}
      if (snapshot && !snapshots.has(snapshot.id)) refuse('NOT_FOUND', `snapshot ${snapshot.id} not found`)
      if (volume && !volumes.has(volume.id)) refuse('NOT_FOUND', `volume ${volume.id} not found`)
      const least = (snapshots.get(snapshot?.id) ?? volumes.get(volume?.id))?.bytes ?? 0
      if (size?.max && size.max < least) refuse('OUT_OF_RANGE', `the source has ${least} bytes`)
      const bytes = Math.max(size?.min || least || sizeOf(size), least)
      const zone = zones?.preferred[0] ?? zones?.required[0] ?? ownZone(options)
      if (!known) volumes.set(id, { id, bytes, context: options.context, source, zones: zone ? [zone] : [] })
      return { volume: volumes.get(id) }
    },
    DeleteVolume({ id }) {
      if (attachments.get(id)?.size) refuse('FAILED_PRECONDITION', `volume ${id} is attached`)
      volumes.delete(id)
    },
    ValidateVolumeCapabilities({ id, context, uses, parameters }) {
      if (!volumes.has(id)) volumes.set(id, { id, bytes: GIB })
      return { accepted: { context, uses, parameters } }
    },
    ListVolumes(request) {
      const { items, next } = page(volumes, request)
      const rows = items.map((volume) => ({ volume, status: { nodes: [...(attachments.get(volume.id) ?? [])] } }))
      return { rows, next }
    },
    ControllerExpandVolume({ id, size }) {
      const volume = volumes.get(id) ?? refuse('NOT_FOUND', `volume ${id} not found`)
      volume.bytes = Math.max(volume.bytes, sizeOf(size))
      return { bytes: volume.bytes, nodeToo: true }
    },
    ControllerPublishVolume({ id, node }) {
      if (!volumes.has(id)) refuse('NOT_FOUND', `volume ${id} not found`)
      attachments.set(id, (attachments.get(id) ?? new Set<string>()).add(node))
      return { publishContext: { device: `/dev/disk/by-id/${id}` } }
    },
    ControllerUnpublishVolume: ({ id, node }) => void attachments.get(id)?.delete(node),
  }
}

function snapshotHandlers({ volumes, snapshots }: Storage, { snapshotsReady = true }: SimOptions): Handlers {
  return {
    CreateSnapshot({ volume, name }) {
      const { bytes } = volumes.get(volume) ?? refuse('NOT_FOUND', `volume ${volume} not found`)
      const id = `snap-${name}`
      const known = snapshots.get(id)
      if (known && known.volume !== volume) refuse('ALREADY_EXISTS', `snapshot ${name} exists for another volume`)
      const created = { seconds: Math.floor(Date.now() / 1000) }
      if (!known) snapshots.set(id, { id, volume, bytes, ready: snapshotsReady, created })
      return { snapshot: snapshots.get(id) }
    },
    DeleteSnapshot: ({ id }) => void snapshots.delete(id),
    ListSnapshots(request) {
      const { items, next } = page(snapshots, request)
      return { rows: items.map((snapshot) => ({ snapshot })), next }
    },
  }
}

function nodeHandlers(hostDir: string, { mounts = false }: SimOptions): Handlers {
  // Nomad sends paths as a container would see them; under raw_exec they lie beside the socket's folder.
  function onHost(path: string) {
    // The emulator sends them as they are, below the temporary folder that it shares with this plugin.
    if (process.env.CSI_MOUNT_ROOT && path.startsWith(`${process.env.CSI_MOUNT_ROOT}/`)) return path
    // A volume's ID with enough `..` in it leads out of that folder.
    if (!path.startsWith('/local/csi/')) refuse('INVALID_ARGUMENT', `${path} is not in the plugin's folder`)
    return path.replace('/local/csi', hostDir)
  }
  // A file stands in for a mount: Nomad can remove the folder of neither.
  const mount = (path: string) => void (mounts && writeFileSync(`${onHost(path)}/mounted`, ''))
  const unmount = ({ path }: { path: string }) => void (mounts && rmSync(`${onHost(path)}/mounted`, { force: true }))
  return {
    NodeStageVolume: ({ stagingPath }) => mount(stagingPath),
    NodeUnstageVolume: unmount,
    NodePublishVolume({ path }) {
      mkdirSync(onHost(path), { recursive: true })
      mount(path)
    },
    NodeUnpublishVolume: unmount,
    NodeExpandVolume: ({ size }) => ({ bytes: sizeOf(size) }),
  }
}
