// Where each field of csi.ts stands in the messages of proto/csi.proto.
import { CONTROLLER_CAPABILITIES, NODE_CAPABILITIES } from '../../domain/plugins/capabilities.ts'
import type { Rpc } from '../../domain/plugins/grpc.ts'
import type { AttachedVolume, ContentSource, Snapshot, StorageVolume } from '../../domain/plugins/storage.ts'
import { Secrets } from '../../domain/secrets.ts'
import { MountFlags, type MountOptions } from '../../domain/volumes/mount-options.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { CapacityRange, CsiRequest, CsiResponse, Page, PageRequest, VolumeCapability } from '../csi.ts'
import { at, converted, flag, inside, int64, list, maybe, message, nothing, omitting, plain, text } from './codec.ts'
import type { Codec, Fields } from './codec.ts'

const stringMap = plain<StringMap>({})
const count = converted(int64, Number, Math.trunc)
const optionalText = omitting((value) => value === '', text)
const topology = inside('segments', stringMap)

const range = omitting(
  ({ requiredBytes, limitBytes }) => !requiredBytes && !limitBytes,
  message<CapacityRange>({ requiredBytes: ['required_bytes', int64], limitBytes: ['limit_bytes', int64] }),
)

const source = omitting(
  ({ snapshotId, volumeId }) => !snapshotId && !volumeId,
  message<ContentSource>({
    snapshotId: ['snapshot.snapshot_id', optionalText],
    volumeId: ['volume.volume_id', optionalText],
  }),
)

const mountOptions = message<MountOptions>({
  fsType: ['fs_type', text],
  flags: [
    'mount_flags',
    converted(
      list(text),
      (flags) => (flags.length > 0 ? new MountFlags(flags) : null),
      (flags) => [...(flags?.reveal() ?? [])],
    ),
  ],
})

const capability: Codec<VolumeCapability> = {
  write: ({ accessMode, attachmentMode, mountOptions: options }) => ({
    access_mode: { mode: accessMode.toUpperCase().replaceAll('-', '_') },
    ...(attachmentMode === 'block-device' ? { block: {} } : { mount: options ? mountOptions.write(options) : {} }),
  }),
  read: (wire) => ({
    // A mode that the specification has added since arrives as its number.
    accessMode: String(at(wire, 'access_mode.mode') ?? '')
      .toLowerCase()
      .replaceAll('_', '-'),
    attachmentMode: at(wire, 'block') ? 'block-device' : 'file-system',
    mountOptions: maybe(mountOptions, null).read(at(wire, 'mount')),
  }),
}

// Nomad sends an empty one for none.
const topologyRequest: Codec<CsiRequest<'CreateVolume'>['topologies']> = converted(
  message<Record<'required' | 'preferred', StringMap[]>>({
    required: ['requisite', list(topology)],
    preferred: ['preferred', list(topology)],
  }),
  (request) => (request.required.length + request.preferred.length > 0 ? request : null),
  (request) => request ?? { required: [], preferred: [] },
)

const volumeFields: Fields<StorageVolume> = {
  id: ['volume.volume_id', text],
  bytes: ['volume.capacity_bytes', int64],
  source: ['volume.content_source', source],
  topologies: ['volume.accessible_topology', list(topology)],
  context: ['volume.volume_context', stringMap],
}

const condition = message<NonNullable<AttachedVolume['condition']>>({
  isAbnormal: ['abnormal', flag],
  message: ['message', text],
})

export const volumeEntry = message<AttachedVolume>({
  ...volumeFields,
  nodes: ['status.published_node_ids', list(text)],
  condition: ['status.volume_condition', maybe(condition, undefined)],
})

const snapshotEntry = message<Snapshot>({
  id: ['snapshot.snapshot_id', text],
  volumeId: ['snapshot.source_volume_id', text],
  bytes: ['snapshot.size_bytes', int64],
  createdSeconds: ['snapshot.creation_time.seconds', int64],
  isReady: ['snapshot.ready_to_use', flag],
})

const page = <Entry>(entry: Codec<Entry>): Codec<Page<Entry>> =>
  message({ entries: ['entries', list(entry)], nextToken: ['next_token', text] })

const pageFields: Fields<PageRequest> = {
  maxEntries: ['max_entries', plain(0)],
  startingToken: ['starting_token', text],
}

const field = <T>(path: string, codec: Codec<T>): [string, Codec<T>] => [path, codec]

const volumeId = field('volume_id', text)
const nodeId = field('node_id', text)
const name = field('name', text)
const readonly = field('readonly', flag)
const parameters = field('parameters', stringMap)
const context = field('volume_context', stringMap)
const publishContext = field('publish_context', stringMap)
const stagingPath = field('staging_target_path', text)
const targetPath = field('target_path', text)
const oneCapability = field('volume_capability', capability)
const capabilities = field('volume_capabilities', list(capability))
const secrets = field(
  'secrets',
  converted(
    stringMap,
    (values) => new Secrets(values),
    (values) => values.reveal(),
  ),
)

const staging = { volumeId, publishContext, context, stagingPath, capability: oneCapability, secrets }
const expansion = {
  volumeId,
  secrets,
  range: field('capacity_range', range),
  capability: field('volume_capability', maybe(capability, undefined)),
}

export const MESSAGES: { [R in Rpc]: { request: Codec<CsiRequest<R>>; response: Codec<CsiResponse<R>> } } = {
  CreateVolume: {
    request: message({
      name,
      range: expansion.range,
      capabilities,
      parameters,
      secrets,
      source: ['volume_content_source', source],
      topologies: ['accessibility_requirements', topologyRequest],
    }),
    response: message(volumeFields),
  },
  DeleteVolume: { request: message({ volumeId, secrets }), response: nothing },
  ValidateVolumeCapabilities: {
    request: message({ volumeId, capabilities, parameters, context, secrets }),
    response: message({
      confirmed: ['confirmed.volume_capabilities', omitting(({ length }) => length === 0, list(capability))],
      message: ['message', text],
    }),
  },
  ListVolumes: { request: message(pageFields), response: page(volumeEntry) },
  ControllerExpandVolume: {
    request: message(expansion),
    response: message({ bytes: ['capacity_bytes', int64], nodeExpansionRequired: ['node_expansion_required', flag] }),
  },
  ControllerPublishVolume: {
    request: message({ volumeId, nodeId, capability: oneCapability, readonly, secrets, context }),
    response: message({ publishContext }),
  },
  ControllerUnpublishVolume: { request: message({ volumeId, nodeId, secrets }), response: nothing },

  CreateSnapshot: {
    request: message({ volumeId: ['source_volume_id', text], name, parameters, secrets }),
    response: snapshotEntry,
  },
  DeleteSnapshot: { request: message({ snapshotId: ['snapshot_id', text], secrets }), response: nothing },
  ListSnapshots: {
    request: message({
      ...pageFields,
      secrets,
      snapshotId: ['snapshot_id', maybe(text, undefined)],
      volumeId: ['source_volume_id', maybe(text, undefined)],
    }),
    response: page(snapshotEntry),
  },

  NodeStageVolume: { request: message(staging), response: nothing },
  NodeUnstageVolume: { request: message({ volumeId, stagingPath }), response: nothing },
  NodePublishVolume: { request: message({ ...staging, targetPath, readonly }), response: nothing },
  NodeUnpublishVolume: { request: message({ volumeId, targetPath }), response: nothing },
  NodeExpandVolume: {
    request: message({ ...expansion, volumePath: ['volume_path', text], stagingPath }),
    response: message({ bytes: ['capacity_bytes', int64] }),
  },
}

/** Those that Nomad does not know are passed over. */
function capabilitiesAmong<Name extends string>(known: readonly Name[], path: string): Codec<Name[]> {
  return converted(
    inside('capabilities', list(inside(path, text))),
    (names) => known.filter((one) => names.includes(one)),
    (names) => names,
  )
}

/** The replies by which a plugin introduces itself. Their requests are empty. */
export const INTRODUCTIONS = {
  // A plugin that says nothing of its readiness is ready.
  Probe: converted(
    inside('ready', maybe(inside('value', flag), undefined)),
    (isReady) => isReady ?? true,
    (isReady) => isReady,
  ),
  GetPluginInfo: message({ provider: name, version: field('vendor_version', text) }),
  GetPluginCapabilities: capabilitiesAmong(['CONTROLLER_SERVICE', 'VOLUME_ACCESSIBILITY_CONSTRAINTS'], 'service.type'),
  ControllerGetCapabilities: capabilitiesAmong(CONTROLLER_CAPABILITIES, 'rpc.type'),
  NodeGetCapabilities: capabilitiesAmong(NODE_CAPABILITIES, 'rpc.type'),
  NodeGetInfo: message<{ externalNodeId: string; maxVolumes: number; topology: StringMap | null }>({
    externalNodeId: nodeId,
    maxVolumes: ['max_volumes_per_node', count],
    topology: ['accessible_topology', maybe(topology, null)],
  }),
}
