import type { Int64 } from '../../lang/int64.ts'
import type { Plugin, PluginInstance } from '../plugins/plugin.ts'
import type { Secrets } from '../secrets.ts'
import type { MountOptions } from './mount-options.ts'

export const ACCESS_MODES = [
  'single-node-reader-only',
  'single-node-writer',
  'multi-node-reader-only',
  'multi-node-single-writer',
  'multi-node-multi-writer',
] as const

export const ATTACHMENT_MODES = ['file-system', 'block-device'] as const

export type StringMap = Record<string, string>

/** The modes are plain text, because Nomad stores unknown ones too. */
export interface Capability {
  accessMode: string
  attachmentMode: string
}

export interface Topology {
  segments: StringMap | null
}

export interface TopologyRequest {
  required: (Topology | null)[] | null
  preferred: (Topology | null)[] | null
}

/** What a volume shows of its plugin. */
export interface VolumeHealth {
  schedulable: boolean
  provider: string
  providerVersion: string
  controllerRequired: boolean
  controllersHealthy: number
  controllersExpected: number
  nodesHealthy: number
  nodesExpected: number
}

/** The part of a volume that lists show. The modes are those in force: empty unless it is claimed. */
export interface VolumeSummary extends Capability {
  namespace: string
  id: string
  name: string
  pluginId: string
  externalId: string
  topologies: (Topology | null)[] | null
  resourceExhausted: string | null
  createTime: Int64
  modifyTime: Int64
  createIndex: number
  modifyIndex: number
}

/** `null` and empty differ wherever Nomad's replies or filters tell them apart. */
export interface Volume extends VolumeSummary {
  cloneId: string
  snapshotId: string
  capacity: Int64
  requestedMin: Int64
  requestedMax: Int64
  capabilities: Capability[]
  requestedTopologies: TopologyRequest | null
  mountOptions: MountOptions | null
  parameters: StringMap | null
  context: StringMap | null
  secrets: Secrets
  /** As of the volume's last write, which is what filters and events see. Reads have `shownHealth`. */
  health: VolumeHealth
}

export function healthOf(plugin: Plugin | undefined): VolumeHealth {
  return {
    schedulable:
      plugin !== undefined && plugin.nodesHealthy > 0 && (!plugin.controllerRequired || plugin.controllersHealthy > 0),
    provider: plugin?.provider ?? '',
    providerVersion: plugin?.version ?? '',
    controllerRequired: plugin?.controllerRequired ?? false,
    controllersHealthy: plugin?.controllersHealthy ?? 0,
    controllersExpected: plugin?.controllersExpected ?? 0,
    nodesHealthy: plugin?.nodesHealthy ?? 0,
    nodesExpected: plugin?.nodesExpected ?? 0,
  }
}

/** What a read shows: the plugin's health, or what the volume remembers of a plugin that is gone. */
export function shownHealth({ health }: Volume, plugin: Plugin | undefined): VolumeHealth {
  return plugin ? healthOf(plugin) : { ...health, schedulable: false, controllersHealthy: 0, nodesHealthy: 0 }
}

export type VolumeName = Pick<Volume, 'namespace' | 'id'>

/** Names a volume among all namespaces, as locks and page tokens do. A namespace cannot hold a dot. */
export function volumeKey({ namespace, id }: VolumeName): string {
  return `${namespace}.${id}`
}

/** A volume with topologies can be reached from a node that has all the segments of any one of them. */
export function canReach({ topology }: PluginInstance, { topologies }: Volume): boolean {
  if (!topologies?.length) return true
  const isMet = (segments: StringMap): boolean => Object.entries(segments).every(([k, v]) => topology?.[k] === v)
  return topology !== null && topologies.some((wanted) => wanted?.segments && isMet(wanted.segments))
}

export function isEmptyMap(map: StringMap | null): boolean {
  return map === null || Object.keys(map).length === 0
}
