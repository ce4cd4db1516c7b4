// Reads what `nomad volume status -json` prints, so that a cluster's volumes can be copied in.
import { outlineOf, tokensOf } from '../../lang/hcl/outline.ts'
import { decodeJson } from '../../lang/shape/decode.ts'
import { int64, map, nullable, slice, string, struct, type Of } from '../../lang/shape/shape.ts'
import type { VolumeEntry } from './volume-entry.ts'

const statusShape = struct('api.CSIVolume', {
  ID: string,
  Name: string,
  Namespace: string,
  PluginID: string,
  ExternalID: string,
  Capacity: int64,
  Context: map(string),
  Parameters: map(string),
  MountOptions: nullable(struct('api.CSIMountOptions', { FSType: string })),
  RequestedCapabilities: slice(struct('api.CSIVolumeCapability', { AccessMode: string, AttachmentMode: string })),
  Topologies: slice(nullable(struct('api.CSITopology', { Segments: map(string) }))),
  // Only a host volume has these.
  NodeID: string,
  NodePool: string,
  HostPath: string,
  CapacityBytes: int64,
})

/** A list may be empty. */
export function isVolumeStatus(source: string): boolean {
  const has = (...keys: string[]): boolean => outlineOf(source).some(({ key }) => keys.includes(key))
  return /^\s*\[[\s[\]]*$/.test(source) || (has('PluginID') && has('Schedulable', 'CapacityBytes'))
}

/**
 * Takes one volume or a list, or several of those in a row, as the command prints without `-type` and in a loop.
 * Secrets and mount flags are never printed, and a list has no capabilities or context. Throws an `InputError`.
 */
export function readVolumeStatus(source: string): VolumeEntry[] {
  const lists = valuesIn(source).map((text) => (text.startsWith('[') ? text : `[${text}]`))
  return lists.flatMap((text) => decodeJson(slice(statusShape), text) ?? []).map(entryOf)
}

function valuesIn(source: string): string[] {
  const values: string[] = []
  let [depth, start] = [0, 0]
  for (const { text, kind, end } of tokensOf(source)) {
    if (kind !== 'sign' || !'[]{}'.includes(text)) continue
    depth += '[{'.includes(text) ? 1 : -1
    if (depth === 0) values.push(source.slice(start, (start = end)))
  }
  return [...values, source.slice(start)].map((text) => text.trim()).filter(Boolean)
}

function entryOf(status: Of<typeof statusShape>): VolumeEntry {
  const capabilities = status.RequestedCapabilities?.map(({ AccessMode, AttachmentMode }) => ({
    accessMode: AccessMode,
    attachmentMode: AttachmentMode,
  }))
  const common = {
    isCopy: true,
    register: true,
    name: status.Name,
    namespace: status.Namespace,
    capabilities: capabilities?.length ? capabilities : undefined,
    parameters: status.Parameters ?? undefined,
  }
  if (status.NodeID) {
    const { NodeID: node, NodePool: pool, HostPath, ID, CapacityBytes: capacity } = status
    return { ...common, type: 'host', node, pool, capacity, hostPath: HostPath || `/srv/${ID}` }
  }
  const required = (status.Topologies ?? []).flatMap((topology) => (topology?.Segments ? [topology.Segments] : []))
  return {
    ...common,
    id: status.ID,
    plugin: status.PluginID,
    externalId: status.ExternalID,
    capacity: status.Capacity,
    context: status.Context ?? undefined,
    mountOptions: status.MountOptions ? { fsType: status.MountOptions.FSType } : undefined,
    topologyRequest: required.length > 0 ? { required } : undefined,
  }
}
