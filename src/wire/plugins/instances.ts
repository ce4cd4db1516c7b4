// A plugin on one node, as both the plugin's and the node's replies show it.
import type { ControllerCapability, NodeCapability } from '../../domain/plugins/capabilities.ts'
import { nodeSupports, type PluginInstance } from '../../domain/plugins/plugin.ts'
import { NOT_READY } from '../../domain/plugins/remote.ts'
import { MAX_INT64 } from '../../lang/int64.ts'
import {
  bool,
  int64,
  nullable,
  optional,
  record,
  string,
  struct,
  time,
  type Of,
  type StructOf,
} from '../../lang/shape/shape.ts'
import { formatTime } from '../../lang/time.ts'

/** The capability behind each flag. */
const CONTROLLER_FLAGS: Record<string, ControllerCapability> = {
  SupportsAttachDetach: 'PUBLISH_UNPUBLISH_VOLUME',
  SupportsClone: 'CLONE_VOLUME',
  SupportsCondition: 'VOLUME_CONDITION',
  SupportsCreateDelete: 'CREATE_DELETE_VOLUME',
  SupportsCreateDeleteSnapshot: 'CREATE_DELETE_SNAPSHOT',
  SupportsExpand: 'EXPAND_VOLUME',
  SupportsGet: 'GET_VOLUME',
  SupportsGetCapacity: 'GET_CAPACITY',
  SupportsListSnapshots: 'LIST_SNAPSHOTS',
  SupportsListVolumes: 'LIST_VOLUMES',
  SupportsListVolumesAttachedNodes: 'LIST_VOLUMES_PUBLISHED_NODES',
  SupportsReadOnlyAttach: 'PUBLISH_READONLY',
}

const nodeInfoShape = struct('structs.CSINodeInfo', {
  AccessibleTopology: nullable(struct('structs.CSITopology', { Segments: record(string) })),
  ID: string,
  MaxVolumes: int64,
  RequiresNodeStageVolume: bool,
  SupportsCondition: bool,
  SupportsExpand: bool,
  SupportsStats: bool,
})

const controllerFields = Object.fromEntries(Object.keys(CONTROLLER_FLAGS).map((flag) => [flag, bool]))

export const instanceShape = struct('structs.CSIInfo', {
  AllocID: string,
  ControllerInfo: optional(struct('structs.CSIControllerInfo', controllerFields)),
  HealthDescription: string,
  Healthy: bool,
  NodeInfo: optional(nodeInfoShape),
  PluginID: string,
  Provider: string,
  ProviderVersion: string,
  RequiresControllerPlugin: bool,
  RequiresTopologies: bool,
  UpdateTime: time,
})
type InstanceReply = Of<typeof instanceShape>

export const nodePluginFields = { CSIControllerPlugins: record(instanceShape), CSINodePlugins: record(instanceShape) }

const STOPPED = 'failed fingerprinting with error: rpc error: code = Canceled desc = context canceled'

/** For a node's reply, from its instances. */
export function nodePlugins(instances: readonly PluginInstance[]): StructOf<typeof nodePluginFields> {
  const reported = instances.map(asReported)
  return {
    CSIControllerPlugins: instancesBy('pluginId', 'controller', reported),
    CSINodePlugins: instancesBy('pluginId', 'node', reported),
  }
}

function asReported(instance: PluginInstance): PluginInstance {
  const { healthyWhenLost: healthy } = instance
  return healthy === undefined ? instance : { ...instance, running: true, healthy }
}

export function instancesBy(
  key: 'pluginId' | 'nodeId',
  role: PluginInstance['role'],
  instances: readonly PluginInstance[],
): Record<string, InstanceReply> {
  const inRole = instances.filter((instance) => instance.role === role)
  return Object.fromEntries(inRole.map((instance) => [instance[key], instanceReply(instance)]))
}

function instanceReply(instance: PluginInstance): InstanceReply {
  const { role, running, healthy, capabilities } = instance
  return {
    AllocID: instance.allocationId,
    ControllerInfo: role === 'controller' ? controllerInfo(instance) : undefined,
    HealthDescription: running ? (healthy ? 'healthy' : (instance.problem ?? NOT_READY)) : STOPPED,
    Healthy: healthy,
    NodeInfo: role === 'node' ? nodeInfo(instance) : undefined,
    PluginID: instance.pluginId,
    Provider: instance.provider,
    ProviderVersion: instance.version,
    RequiresControllerPlugin: capabilities.length > 0,
    RequiresTopologies: instance.requiresTopologies ?? instance.topology !== null,
    UpdateTime: formatTime(instance.updateTime),
  }
}

/** A plugin that cannot be asked shows no capabilities. */
function answers({ running, problem = NOT_READY }: PluginInstance): boolean {
  return running && problem === NOT_READY
}

function controllerInfo(instance: PluginInstance): Record<string, boolean> {
  const has = (capability: ControllerCapability): boolean =>
    answers(instance) && instance.capabilities.includes(capability)
  return Object.fromEntries(Object.entries(CONTROLLER_FLAGS).map(([flag, capability]) => [flag, has(capability)]))
}

function nodeInfo(instance: PluginInstance): Of<typeof nodeInfoShape> {
  const { topology, externalNodeId, maxVolumes } = instance
  const has = (capability: NodeCapability): boolean => answers(instance) && nodeSupports(instance, capability)
  return {
    AccessibleTopology: topology && { Segments: topology },
    ID: externalNodeId,
    MaxVolumes: maxVolumes || MAX_INT64,
    RequiresNodeStageVolume: has('STAGE_UNSTAGE_VOLUME'),
    SupportsCondition: has('VOLUME_CONDITION'),
    SupportsExpand: has('EXPAND_VOLUME'),
    SupportsStats: has('GET_VOLUME_STATS'),
  }
}
