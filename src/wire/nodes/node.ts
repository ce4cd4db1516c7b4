import { nodeFacts, NOMAD_VERSION } from '../../domain/nodes/facts.ts'
import type { Drain, LastDrain, Node, NodeEvent, NodeVolume } from '../../domain/nodes/node.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import {
  anything,
  bool,
  counter,
  int,
  int64,
  list,
  map,
  nullable,
  optional,
  record,
  string,
  struct,
  time,
  type Of,
  type StructOf,
} from '../../lang/shape/shape.ts'
import { formatTime, ZERO_TIME } from '../../lang/time.ts'
import { COMPUTED_CLASS } from '../evaluations/evaluation.ts'
import { nodePluginFields, nodePlugins } from '../plugins/instances.ts'
import { bareHost, httpAddress, type ServedAt } from '../served-at.ts'
import { drivers, driversShape, hostNetworks, nodeResources, RESERVED_RESOURCES } from './machine.ts'

const SIGNING_KEY_ID = '5c51c0de-0000-4000-8000-000000000002'

const drainShape = struct('structs.DrainStrategy', {
  Deadline: int64,
  ForceDeadline: time,
  IgnoreSystemJobs: bool,
  StartedAt: time,
})

function drainReply({ deadline, forceAt, ignoreSystemJobs, startedAt }: Drain): Of<typeof drainShape> {
  return {
    Deadline: deadline,
    ForceDeadline: forceAt === null || deadline <= 0 ? ZERO_TIME : formatTime(forceAt),
    IgnoreSystemJobs: ignoreSystemJobs,
    StartedAt: formatTime(startedAt),
  }
}

const lastDrainShape = struct('structs.DrainMetadata', {
  AccessorID: string,
  Meta: map(string),
  StartedAt: time,
  Status: string,
  UpdatedAt: time,
})

function lastDrainReply({ accessor, meta, startedAt, status, updatedAt }: LastDrain): Of<typeof lastDrainShape> {
  const toTheSecond = (ms: number): string => formatTime(ms - (ms % 1000))
  return {
    AccessorID: accessor,
    Meta: meta,
    StartedAt: toTheSecond(startedAt),
    Status: status,
    UpdatedAt: toTheSecond(updatedAt),
  }
}

const eventShape = struct('structs.NodeEvent', {
  CreateIndex: counter,
  Details: map(string),
  Message: string,
  Subsystem: string,
  Timestamp: time,
})

function eventReply(event: NodeEvent): Of<typeof eventShape> {
  const { createIndex: CreateIndex, details: Details, message: Message, subsystem: Subsystem } = event
  return { CreateIndex, Details, Message, Subsystem, Timestamp: formatTime(event.time) }
}

const volumeShape = struct('structs.ClientHostVolumeConfig', { ID: string, Name: string, Path: string, ReadOnly: bool })

function volumeReply({ volumeId, name, path, readOnly }: NodeVolume): Of<typeof volumeShape> {
  return { ID: volumeId, Name: name, Path: path, ReadOnly: readOnly }
}

const sharedFields = {
  CreateIndex: counter,
  Datacenter: string,
  Drain: bool,
  Drivers: driversShape,
  HostVolumes: record(volumeShape),
  ID: string,
  LastDrain: nullable(lastDrainShape),
  ModifyIndex: counter,
  Name: string,
  NodeClass: string,
  NodePool: string,
  SchedulingEligibility: string,
  Status: string,
  StatusDescription: string,
}

function sharedPart(node: Node, volumes: readonly NodeVolume[]): StructOf<typeof sharedFields> {
  return {
    CreateIndex: node.createIndex,
    Datacenter: node.datacenter,
    Drain: node.drain !== null,
    Drivers: drivers(node, formatTime(node.statusUpdatedAt)),
    HostVolumes: Object.fromEntries(volumes.map((volume) => [volume.name, volumeReply(volume)])),
    ID: node.id,
    LastDrain: node.lastDrain && lastDrainReply(node.lastDrain),
    ModifyIndex: node.modifyIndex,
    Name: node.name,
    NodeClass: node.traits.class,
    NodePool: node.traits.pool,
    SchedulingEligibility: node.eligible ? 'eligible' : 'ineligible',
    Status: node.status,
    StatusDescription: '',
  }
}

export const nodeStubShape = struct('structs.NodeListStub', {
  ...sharedFields,
  Address: string,
  Attributes: optional(record(string), 'Only with os=true'),
  NodeResources: optional(record(anything), 'Only with resources=true'),
  ReservedResources: optional(record(anything), 'Only with resources=true'),
  Version: string,
})

export function nodeStub(
  node: Node,
  volumes: readonly NodeVolume[],
  extras: { os: boolean; resources: boolean },
  servedAt: ServedAt,
): Of<typeof nodeStubShape> {
  return inFieldOrder({
    ...sharedPart(node, volumes),
    Address: bareHost(servedAt),
    Version: NOMAD_VERSION,
    ...(extras.os && { Attributes: { 'os.name': nodeFacts(node).Attributes['os.name'] ?? '' } }),
    ...(extras.resources && { NodeResources: nodeResources(node), ReservedResources: RESERVED_RESOURCES }),
  })
}

export const nodeShape = struct('structs.Node', {
  ...sharedFields,
  ...nodePluginFields,
  Attributes: record(string),
  CgroupParent: string,
  ComputedClass: string,
  DrainStrategy: nullable(drainShape),
  Events: list(eventShape),
  GCVolumesOnNodeGC: bool,
  HTTPAddr: string,
  HostNetworks: map(anything),
  IdentitySigningKeyID: string,
  LastAllocUpdateIndex: counter,
  LastMissedHeartbeatIndex: counter,
  Links: record(string),
  Meta: record(string),
  NodeMaxAllocs: int,
  NodeResources: record(anything),
  ReservedResources: record(anything),
  SecretID: string,
  StatusUpdatedAt: int64,
  TLSEnabled: bool,
})

const { Drain: _derived, ...storedFields } = nodeShape.fields

/** What a filter sees. `Drain` exists only in replies. */
export const storedNodeShape = struct('structs.Node', storedFields)

export function nodeReply(
  node: Node,
  plugins: PluginInstance[],
  volumes: readonly NodeVolume[],
  servedAt: ServedAt,
): Of<typeof nodeShape> {
  const { Attributes, Meta } = nodeFacts(node)
  return inFieldOrder({
    ...sharedPart(node, volumes),
    ...nodePlugins(plugins),
    Attributes,
    CgroupParent: 'nomad.slice',
    ComputedClass: COMPUTED_CLASS,
    DrainStrategy: node.drain && drainReply(node.drain),
    Events: node.events.map(eventReply),
    GCVolumesOnNodeGC: false,
    HTTPAddr: httpAddress(servedAt),
    HostNetworks: hostNetworks(node),
    IdentitySigningKeyID: SIGNING_KEY_ID,
    LastAllocUpdateIndex: node.modifyIndex,
    LastMissedHeartbeatIndex: node.status === 'ready' ? 0 : node.modifyIndex,
    Links: {},
    Meta,
    NodeMaxAllocs: 0,
    NodeResources: nodeResources(node),
    ReservedResources: RESERVED_RESOURCES,
    SecretID: '',
    StatusUpdatedAt: Math.floor(node.statusUpdatedAt / 1000),
    TLSEnabled: servedAt.isTls,
  })
}

function inFieldOrder<T extends object>(reply: T): T {
  return Object.fromEntries(Object.entries(reply).sort(([a], [b]) => (a < b ? -1 : 1))) as T
}
