// A volume as a scenario declares it.
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { HOST_ACCESS_MODES, type HostVolumeRequest } from '../../domain/host-volumes/host-volume.ts'
import { MKDIR } from '../../domain/nodes/node.ts'
import { Secrets } from '../../domain/secrets.ts'
import { MountFlags } from '../../domain/volumes/mount-options.ts'
import {
  ACCESS_MODES,
  ATTACHMENT_MODES,
  healthOf,
  type Capability,
  type StringMap,
  type Topology,
  type Volume,
} from '../../domain/volumes/volume.ts'
import type { Int64 } from '../../lang/int64.ts'
import { ShapeError } from '../../lang/shape/check.ts'
import {
  bool,
  converted,
  either,
  int64,
  list,
  object,
  oneOf,
  optional,
  record,
  string,
  type Of,
} from '../../lang/shape/shape.ts'
import { parseSize } from '../../lang/size.ts'

const size = either(int64, converted(string, parseSize))
const topologies = optional(list(record(string)))

export const volumeEntryShape = object({
  file: optional(string, 'A volume spec in HCL, relative to the scenario. Keys beside it replace what it says'),
  type: optional(oneOf(['csi', 'host']), 'Default: csi'),
  id: optional(string),
  name: optional(string, 'Default: the ID. A host volume has a name only'),
  namespace: optional(string),
  plugin: optional(string, 'Default: sim, or mkdir for a host volume'),
  externalId: optional(string, 'Its ID in storage'),
  register: optional(bool, 'Register it instead of creating it. Default: whether it has an externalId or a hostPath'),
  capacityMin: optional(size, 'Bytes, or a size such as 5G or 10GiB'),
  capacityMax: optional(size),
  capabilities: optional(
    list(
      object({
        accessMode: oneOf([...new Set([...ACCESS_MODES, ...HOST_ACCESS_MODES])]),
        attachmentMode: optional(oneOf(ATTACHMENT_MODES), 'Default: file-system'),
      }),
    ),
    'Default: single-node-writer',
  ),
  mountOptions: optional(object({ fsType: optional(string), mountFlags: optional(list(string)) })),
  topologyRequest: optional(object({ required: topologies, preferred: topologies })),
  snapshotId: optional(string, 'A snapshot to restore: its ID, such as snap-nightly, or its name in this scenario'),
  cloneId: optional(string, 'A volume to copy: its external ID, such as vol-db, or its ID in this scenario'),
  parameters: optional(record(string)),
  context: optional(record(string)),
  secrets: optional(record(string)),
  node: optional(string, "A host volume's node, by name. Default: the first that fits"),
  pool: optional(string, 'Only nodes in this pool get the host volume'),
  constraints: optional(
    list(object({ attribute: string, operator: optional(string, 'Default: ='), value: optional(string) })),
    'Only nodes that meet these get the host volume',
  ),
  hostPath: optional(string, 'A path on the node, to register as a host volume'),
})

export interface VolumeEntry extends Omit<Of<typeof volumeEntryShape>, 'capabilities'> {
  /** A spec file's modes are not checked until Nomad's own rules see them. */
  capabilities?: Partial<Capability>[]
  /** Only a spec file can state it, and only a registered volume keeps it. */
  capacity?: Int64
  /** Whether it comes from `nomad volume status -json`, and so exists in storage. */
  isCopy?: boolean
}

const KEYS_OF_ONE_TYPE = {
  csi: ['externalId', 'mountOptions', 'topologyRequest', 'snapshotId', 'cloneId', 'context', 'secrets'],
  host: ['node', 'pool', 'constraints', 'hostPath'],
} as const

export function requireKeysOfItsType(entry: VolumeEntry): void {
  const other = entry.type === 'host' ? 'csi' : 'host'
  const stray = KEYS_OF_ONE_TYPE[other].find((key) => entry[key] !== undefined)
  if (stray) throw new ShapeError([stray], `goes with type "${other}" only`)
}

export function isRegistration({ register, externalId, hostPath }: VolumeEntry): boolean {
  return register ?? Boolean(externalId || hostPath)
}

export function hostVolumeOfEntry(entry: VolumeEntry, nodeId: string): HostVolumeRequest {
  const { capabilities = [], constraints = [] } = entry
  return {
    namespace: entry.namespace || DEFAULT_NAMESPACE,
    id: entry.id ?? '',
    name: entry.name ?? '',
    pluginId: entry.plugin ?? (isRegistration(entry) ? '' : MKDIR),
    nodeId,
    pool: entry.pool ?? '',
    hostPath: entry.hostPath ?? '',
    capacity: entry.capacity ?? 0,
    requestedMin: entry.capacityMin ?? 0,
    requestedMax: entry.capacityMax ?? 0,
    capabilities: capabilities.map(capabilityOf),
    parameters: entry.parameters ?? null,
    constraints: constraints.map(({ attribute, operator, value = '' }) => ({
      LTarget: attribute,
      Operand: operator || '=',
      RTarget: value,
    })),
    createIndex: 0,
    modifyIndex: 0,
  }
}

function capabilityOf({ accessMode = '', attachmentMode = 'file-system' }: Partial<Capability>): Capability {
  return { accessMode, attachmentMode }
}

export function volumeOfEntry(entry: VolumeEntry): Volume {
  const { id = '', capabilities = [{ accessMode: 'single-node-writer' }], mountOptions: mount, topologyRequest } = entry
  return {
    namespace: entry.namespace || DEFAULT_NAMESPACE,
    id,
    name: entry.name ?? id,
    pluginId: entry.plugin ?? 'sim',
    externalId: entry.externalId ?? '',
    cloneId: entry.cloneId ?? '',
    snapshotId: entry.snapshotId ?? '',
    capacity: entry.capacity ?? 0,
    requestedMin: entry.capacityMin ?? 0,
    requestedMax: entry.capacityMax ?? 0,
    capabilities: capabilities.map(capabilityOf),
    mountOptions: mount
      ? { fsType: mount.fsType ?? '', flags: mount.mountFlags ? new MountFlags(mount.mountFlags) : null }
      : null,
    requestedTopologies: topologyRequest
      ? { required: topologiesOf(topologyRequest.required), preferred: topologiesOf(topologyRequest.preferred) }
      : null,
    parameters: entry.parameters ?? null,
    context: entry.context ?? null,
    secrets: new Secrets(entry.secrets ?? null),
    topologies: null,
    accessMode: '',
    attachmentMode: '',
    resourceExhausted: null,
    createTime: 0,
    modifyTime: 0,
    createIndex: 0,
    modifyIndex: 0,
    health: healthOf(undefined),
  }
}

function topologiesOf(all: StringMap[] = []): Topology[] | null {
  return all.length > 0 ? all.map((segments) => ({ segments })) : null
}
