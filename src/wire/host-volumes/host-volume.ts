import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { HostVolume, HostVolumeRequest } from '../../domain/host-volumes/host-volume.ts'
import { constraint } from '../../domain/jobs/blocks/placement.ts'
import {
  anything,
  counter,
  described,
  goNamed,
  int64,
  list,
  map,
  nullable,
  optional,
  record,
  slice,
  string,
  struct,
  type Of,
} from '../../lang/shape/shape.ts'
import { unixNanos } from '../../lang/time.ts'
import { allocationStub, allocationStubShape } from '../allocations/allocation.ts'
import { present } from '../volumes/definition.ts'

const capabilityShape = struct('structs.HostVolumeCapability', {
  AccessMode: goNamed('structs.VolumeAccessMode', string),
  AttachmentMode: goNamed('structs.VolumeAttachmentMode', string),
})

const constraintShape = { ...constraint, name: 'structs.Constraint' }

export const hostVolumeStubShape = struct('structs.HostVolumeStub', {
  CapacityBytes: described(int64, 'As the plugin reported it, which for mkdir is 0'),
  CreateIndex: counter,
  CreateTime: int64,
  ID: described(string, 'Made by the server. In a request, it makes that an update'),
  ModifyIndex: counter,
  ModifyTime: int64,
  Name: described(string, 'What a job gives as its `Source`'),
  Namespace: string,
  NodeID: string,
  NodePool: string,
  PluginID: string,
  State: goNamed('structs.HostVolumeState', string),
})

const wholeFields = {
  ...hostVolumeStubShape.fields,
  HostPath: string,
  RequestedCapabilities: slice(nullable(capabilityShape)),
  RequestedCapacityMaxBytes: int64,
  RequestedCapacityMinBytes: int64,
}

/** What a client sends, and what a filter sees. */
export const storedHostVolumeShape = struct('structs.HostVolume', {
  ...wholeFields,
  Allocations: goNamed('[]*structs.AllocListStub', slice(anything)),
  Constraints: slice(nullable(constraintShape)),
  Parameters: map(string),
})

export const hostVolumeShape = struct('structs.HostVolume', {
  ...wholeFields,
  Allocations: optional(list(allocationStubShape), 'Those that use it and have not ended'),
  Constraints: optional(list(constraintShape)),
  Parameters: optional(record(string)),
})

export const hostVolumeWriteShape = struct('structs.HostVolumeCreateResponse', {
  Index: counter,
  Volume: hostVolumeShape,
  Warnings: string,
})

/** The volume's own namespace beats the request's. */
export function hostVolumeRequestOf(sent: Of<typeof storedHostVolumeShape>, namespace: string): HostVolumeRequest {
  return {
    namespace: sent.Namespace || namespace,
    id: sent.ID,
    name: sent.Name,
    pluginId: sent.PluginID,
    nodeId: sent.NodeID,
    pool: sent.NodePool,
    hostPath: sent.HostPath,
    capacity: sent.CapacityBytes,
    requestedMin: sent.RequestedCapacityMinBytes,
    requestedMax: sent.RequestedCapacityMaxBytes,
    capabilities:
      sent.RequestedCapabilities?.map(
        (each) => each && { accessMode: each.AccessMode, attachmentMode: each.AttachmentMode },
      ) ?? null,
    parameters: sent.Parameters,
    constraints: sent.Constraints?.map((each) => present(each, 'Constraints')) ?? null,
    createIndex: sent.CreateIndex,
    modifyIndex: sent.ModifyIndex,
  }
}

export function hostVolumeStub(volume: HostVolume): Of<typeof hostVolumeStubShape> {
  return {
    CapacityBytes: volume.capacity,
    CreateIndex: volume.createIndex,
    CreateTime: unixNanos(volume.createTime),
    ID: volume.id,
    ModifyIndex: volume.modifyIndex,
    ModifyTime: unixNanos(volume.modifyTime),
    Name: volume.name,
    Namespace: volume.namespace,
    NodeID: volume.nodeId,
    NodePool: volume.pool,
    PluginID: volume.pluginId,
    State: volume.state,
  }
}

/** Only a read shows the `users`. */
export function hostVolumeReply(volume: HostVolume, users: readonly Allocation[] = []): Of<typeof hostVolumeShape> {
  const { constraints, parameters, capabilities } = volume
  const { CapacityBytes, CreateIndex, CreateTime, PluginID, State, ...idToNodePool } = hostVolumeStub(volume)
  return {
    Allocations: users.length > 0 ? users.map((user) => allocationStub(user)) : undefined,
    CapacityBytes,
    Constraints: constraints?.length ? constraints : undefined,
    CreateIndex,
    CreateTime,
    HostPath: volume.hostPath,
    ...idToNodePool,
    Parameters: parameters && Object.keys(parameters).length > 0 ? parameters : undefined,
    PluginID,
    RequestedCapabilities:
      capabilities?.map(({ accessMode, attachmentMode }) => ({
        AccessMode: accessMode,
        AttachmentMode: attachmentMode,
      })) ?? null,
    RequestedCapacityMaxBytes: volume.requestedMax,
    RequestedCapacityMinBytes: volume.requestedMin,
    State,
  }
}

export function storedHostVolume(volume: HostVolume): Of<typeof storedHostVolumeShape> {
  return {
    ...hostVolumeReply(volume),
    Allocations: null,
    Constraints: volume.constraints,
    Parameters: volume.parameters,
  }
}

export function hostVolumeWriteReply(volume: HostVolume, index: number): Of<typeof hostVolumeWriteShape> {
  return { Index: index, Volume: hostVolumeReply(volume), Warnings: '' }
}
