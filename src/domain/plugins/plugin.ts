import { CSI_DIRECTORY } from '../jobs/mounts.ts'
import type { PluginTask } from '../jobs/plugins.ts'
import type { ControllerCapability, NodeCapability } from './capabilities.ts'

export type PluginRole = 'controller' | 'node'

/** A plugin's controller or node service on one node. A monolith's task makes one of each. */
export interface PluginInstance {
  pluginId: string
  role: PluginRole
  nodeId: string
  allocationId: string
  type: PluginTask['type']
  /** Once its task has stopped, the plugin forgets it, but its node goes on showing it as unhealthy. */
  running: boolean
  healthy: boolean
  /** Why a real driver is unhealthy, as Nomad describes it. */
  problem?: string
  /** The instance's health when its node went down. The node, which reports nothing more, goes on showing that. */
  healthyWhenLost?: boolean
  provider: string
  version: string
  capabilities: ControllerCapability[]
  /** Absent from the records of earlier releases: read it through `nodeSupports`. */
  nodeCapabilities?: NodeCapability[]
  /** Where it is absent, a node that reports a topology requires one. */
  requiresTopologies?: boolean
  /** Whether a failed NodeUnpublishVolume leaves a mount behind. */
  mounts?: boolean
  externalNodeId: string
  topology: Record<string, string> | null
  /** 0 is no limit. */
  maxVolumes: number
  /** Where it stages and publishes volumes, as it sees the file system. */
  directory: string
  updateTime: number
}

/** A job that runs a plugin, and how many instances it is expected to give. */
export interface PluginJob {
  namespace: string
  id: string
  role: PluginRole
  expected: number
}

/** A plugin's instances are kept apart, so that a plugin on a thousand nodes is as quick to read as any. */
export interface Plugin {
  id: string
  provider: string
  version: string
  controllerRequired: boolean
  controllersHealthy: number
  controllersExpected: number
  nodesHealthy: number
  nodesExpected: number
  /** The running controller that calls go to: a healthy one if there is any. */
  controller: PluginInstance | null
  jobs: PluginJob[]
  /** Where jobs have been purged. Nomad goes on showing such a namespace, even when it is empty. */
  vacated?: Pick<PluginJob, 'namespace' | 'role'>[]
  createTime: number
  modifyTime: number
  createIndex: number
  modifyIndex: number
}

export function rolesOf(type: PluginTask['type']): PluginRole[] {
  return type === 'monolith' ? ['controller', 'node'] : [type]
}

/** The directory on the node that is mounted into the plugin's task. */
export function directoryOnNode({ type, pluginId }: Pick<PluginInstance, 'type' | 'pluginId'>): string {
  return `${CSI_DIRECTORY}/${type}/${pluginId}`
}

export function nodeSupports({ nodeCapabilities }: PluginInstance, capability: NodeCapability): boolean {
  return (nodeCapabilities ?? ['STAGE_UNSTAGE_VOLUME', 'EXPAND_VOLUME']).includes(capability)
}

export function controllerSupports({ controller }: Plugin, capability: ControllerCapability): boolean {
  return controller?.capabilities.includes(capability) ?? false
}
