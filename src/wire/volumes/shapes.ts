import {
  bool,
  counter,
  described,
  goNamed,
  int,
  int64,
  list,
  map,
  nullable,
  slice,
  string,
  struct,
  time,
} from '../../lang/shape/shape.ts'
import { queryMetaFields } from '../query-meta.ts'
import { holderFields } from './holders.ts'

const accessMode = goNamed('structs.VolumeAccessMode', string)
const attachmentMode = goNamed('structs.VolumeAttachmentMode', string)

const topologyShape = struct('structs.CSITopology', { Segments: map(string) })
const topologies = slice(nullable(topologyShape))

export const secretsShape = described(
  goNamed('structs.CSISecrets', map(string)),
  'Kept for the plugin; always null in replies',
)

const sharedFields = {
  AccessMode: described(accessMode, 'That of the claims; empty while there are none'),
  AttachmentMode: attachmentMode,
  ControllerRequired: bool,
  ControllersExpected: int,
  ControllersHealthy: int,
  CreateIndex: counter,
  CreateTime: int64,
  ExternalID: described(string, "The plugin's ID for the volume", 'vol-db'),
  ID: described(string, "Nomad's ID for the volume", 'db'),
  ModifyIndex: counter,
  ModifyTime: int64,
  Name: described(string, 'The name that the plugin is asked to create', 'db'),
  Namespace: described(string, 'Wins over the query', 'default'),
  NodesExpected: int,
  NodesHealthy: int,
  PluginID: described(string, 'The plugin that serves it', 'sim'),
  Provider: string,
  ResourceExhausted: goNamed('time.Time', nullable(time)),
  Schedulable: bool,
  Topologies: topologies,
}

export const volumeFields = {
  ...sharedFields,
  Capacity: described(int64, 'Bytes, as the plugin made it', 1073741824),
  CloneID: described(string, 'The external ID of a volume to copy'),
  Context: map(string),
  MountOptions: nullable(
    struct('structs.CSIMountOptions', {
      FSType: described(string, 'The file system', 'ext4'),
      MountFlags: described(slice(string), 'Kept for the plugin; replies show ["[REDACTED]"]'),
    }),
  ),
  Parameters: map(string),
  ProviderVersion: string,
  RequestedCapabilities: slice(
    nullable(
      struct('structs.CSIVolumeCapability', {
        AccessMode: described(accessMode, 'Who may read and write', 'single-node-writer'),
        AttachmentMode: described(attachmentMode, 'file-system or block-device', 'file-system'),
      }),
    ),
  ),
  RequestedCapacityMax: described(int64, 'Bytes; 0 is no limit'),
  RequestedCapacityMin: described(int64, 'Bytes. Raising it past Capacity grows the volume', 1073741824),
  RequestedTopologies: nullable(struct('structs.CSITopologyRequest', { Preferred: topologies, Required: topologies })),
  Secrets: secretsShape,
  SnapshotID: described(string, 'The ID of a snapshot to restore'),
}

/** By ID. Nomad stores no more of an allocation here than that. */
export const storedAllocationsShape = map(nullable(struct('structs.Allocation', {})))
const ignoredAllocations = described(storedAllocationsShape, 'Ignored')

export const volumeDefinitionShape = struct('structs.CSIVolume', {
  ...volumeFields,
  ReadAllocs: ignoredAllocations,
  WriteAllocs: ignoredAllocations,
})
export const volumeShape = struct('api.CSIVolume', { ...volumeFields, ...holderFields })
export const volumeStubShape = struct('structs.CSIVolListStub', {
  ...sharedFields,
  CurrentReaders: int,
  CurrentWriters: int,
})

export const externalVolumeShape = struct('structs.CSIVolumeExternalStub', {
  CapacityBytes: int64,
  CloneID: string,
  ExternalID: string,
  IsAbnormal: bool,
  PublishedExternalNodeIDs: slice(string),
  SnapshotID: string,
  Status: string,
  VolumeContext: map(string),
})

export const volumeBatchShape = struct('structs.CSIVolumeRegisterResponse', {
  ...queryMetaFields,
  Volumes: list(volumeShape),
  Warnings: string,
})

export const externalListShape = struct('structs.CSIVolumeExternalListResponse', {
  ...queryMetaFields,
  Volumes: list(externalVolumeShape),
})
