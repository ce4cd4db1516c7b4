// Volumes as replies show them. Keys are in Nomad's order.
import type { AttachedVolume } from '../../domain/plugins/storage.ts'
import { isEmptyMap, type Topology, type Volume, type VolumeHealth } from '../../domain/volumes/volume.ts'
import type { Of } from '../../lang/shape/shape.ts'
import type { ListedVolume } from '../../store/volumes.ts'
import { queryMeta } from '../query-meta.ts'
import type { Holders } from './holders.ts'
import {
  type externalListShape,
  type externalVolumeShape,
  type volumeBatchShape,
  type volumeShape,
  type volumeStubShape,
} from './shapes.ts'

type VolumeReply = Of<typeof volumeShape>

export function volumeReply(volume: Volume, health: VolumeHealth, holders: Holders): VolumeReply {
  const { mountOptions, requestedTopologies: requested } = volume
  return {
    AccessMode: volume.accessMode,
    Allocations: holders.Allocations,
    AttachmentMode: volume.attachmentMode,
    Capacity: volume.capacity,
    CloneID: volume.cloneId,
    Context: volume.context ?? {},
    ControllerRequired: health.controllerRequired,
    ControllersExpected: health.controllersExpected,
    ControllersHealthy: health.controllersHealthy,
    CreateIndex: volume.createIndex,
    CreateTime: volume.createTime,
    ExternalID: volume.externalId,
    ID: volume.id,
    ModifyIndex: volume.modifyIndex,
    ModifyTime: volume.modifyTime,
    MountOptions: { FSType: mountOptions?.fsType ?? '', MountFlags: mountOptions?.flags?.toJSON() ?? null },
    Name: volume.name,
    Namespace: volume.namespace,
    NodesExpected: health.nodesExpected,
    NodesHealthy: health.nodesHealthy,
    Parameters: volume.parameters ?? {},
    PluginID: volume.pluginId,
    Provider: health.provider,
    ProviderVersion: health.providerVersion,
    ReadAllocs: holders.ReadAllocs,
    RequestedCapabilities: volume.capabilities.map(({ accessMode, attachmentMode }) => ({
      AccessMode: accessMode,
      AttachmentMode: attachmentMode,
    })),
    RequestedCapacityMax: volume.requestedMax,
    RequestedCapacityMin: volume.requestedMin,
    RequestedTopologies: requested && {
      Preferred: topologiesReply(requested.preferred),
      Required: topologiesReply(requested.required),
    },
    ResourceExhausted: volume.resourceExhausted,
    Schedulable: health.schedulable,
    Secrets: null,
    SnapshotID: volume.snapshotId,
    Topologies: topologiesReply(volume.topologies ?? []),
    WriteAllocs: holders.WriteAllocs,
  }
}

export function volumeStub(volume: ListedVolume, health: VolumeHealth): Of<typeof volumeStubShape> {
  return {
    AccessMode: volume.accessMode,
    AttachmentMode: volume.attachmentMode,
    ControllerRequired: health.controllerRequired,
    ControllersExpected: health.controllersExpected,
    ControllersHealthy: health.controllersHealthy,
    CreateIndex: volume.createIndex,
    CreateTime: volume.createTime,
    CurrentReaders: volume.readers,
    CurrentWriters: volume.writers,
    ExternalID: volume.externalId,
    ID: volume.id,
    ModifyIndex: volume.modifyIndex,
    ModifyTime: volume.modifyTime,
    Name: volume.name,
    Namespace: volume.namespace,
    NodesExpected: health.nodesExpected,
    NodesHealthy: health.nodesHealthy,
    PluginID: volume.pluginId,
    Provider: health.provider,
    ResourceExhausted: volume.resourceExhausted,
    Schedulable: health.schedulable,
    Topologies: topologiesReply(volume.topologies ?? []),
  }
}

function externalVolumeReply(volume: AttachedVolume): Of<typeof externalVolumeShape> {
  const { id, bytes, source, nodes, context, condition } = volume
  return {
    CapacityBytes: bytes,
    CloneID: source.volumeId,
    ExternalID: id,
    IsAbnormal: condition?.isAbnormal ?? false,
    PublishedExternalNodeIDs: nodes.length > 0 ? nodes : null,
    SnapshotID: source.snapshotId,
    Status: condition?.message ?? '',
    VolumeContext: isEmptyMap(context) ? null : context,
  }
}

function topologiesReply(topologies: (Topology | null)[] | null): VolumeReply['Topologies'] {
  return topologies && topologies.map((topology) => topology && { Segments: topology.segments })
}

export function externalListReply(page: AttachedVolume[], nextToken: string): Of<typeof externalListShape> {
  return { ...queryMeta({ nextToken }), Volumes: page.map(externalVolumeReply) }
}

export function volumeBatchReply(index: number, Volumes: Of<typeof volumeShape>[]): Of<typeof volumeBatchShape> {
  return { ...queryMeta({ index }), Volumes, Warnings: '' }
}
