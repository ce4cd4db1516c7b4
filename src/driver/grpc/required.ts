// What the CSI specification demands of a call before any plugin's own rules apply.
import type { ControllerCapability, NodeCapability } from '../../domain/plugins/capabilities.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { CsiRequest, Fingerprint } from '../csi.ts'
import { at } from './codec.ts'

interface Demands {
  controller?: ControllerCapability
  node?: NodeCapability
  fields?: string[]
}

const DEMANDS: Record<string, Demands> = {
  CreateVolume: { controller: 'CREATE_DELETE_VOLUME', fields: ['name', 'volume_capabilities'] },
  DeleteVolume: { controller: 'CREATE_DELETE_VOLUME', fields: ['volume_id'] },
  ValidateVolumeCapabilities: { fields: ['volume_id', 'volume_capabilities'] },
  ListVolumes: { controller: 'LIST_VOLUMES' },
  ControllerGetVolume: { controller: 'GET_VOLUME', fields: ['volume_id'] },
  GetCapacity: { controller: 'GET_CAPACITY' },
  ControllerExpandVolume: { controller: 'EXPAND_VOLUME', fields: ['volume_id', 'capacity_range'] },
  ControllerPublishVolume: {
    controller: 'PUBLISH_UNPUBLISH_VOLUME',
    fields: ['volume_id', 'node_id', 'volume_capability'],
  },
  ControllerUnpublishVolume: { controller: 'PUBLISH_UNPUBLISH_VOLUME', fields: ['volume_id'] },
  CreateSnapshot: { controller: 'CREATE_DELETE_SNAPSHOT', fields: ['name', 'source_volume_id'] },
  DeleteSnapshot: { controller: 'CREATE_DELETE_SNAPSHOT', fields: ['snapshot_id'] },
  ListSnapshots: { controller: 'LIST_SNAPSHOTS' },
  NodeStageVolume: { node: 'STAGE_UNSTAGE_VOLUME', fields: ['volume_id', 'staging_target_path', 'volume_capability'] },
  NodeUnstageVolume: { node: 'STAGE_UNSTAGE_VOLUME', fields: ['volume_id', 'staging_target_path'] },
  NodePublishVolume: { fields: ['volume_id', 'target_path', 'volume_capability'] },
  NodeUnpublishVolume: { fields: ['volume_id', 'target_path'] },
  NodeExpandVolume: { node: 'EXPAND_VOLUME', fields: ['volume_id', 'volume_path'] },
  NodeGetVolumeStats: { node: 'GET_VOLUME_STATS', fields: ['volume_id', 'volume_path'] },
}

/** Throws a `CsiError` for a call that the plugin has not declared, or that lacks a required field. */
export function checkCall({ capabilities, nodeCapabilities }: Fingerprint, rpc: string, request: unknown): void {
  const { controller, node, fields = [] } = DEMANDS[rpc] ?? {}
  if ((controller && !capabilities.includes(controller)) || (node && nodeCapabilities?.includes(node) === false)) {
    throw new CsiError('UNIMPLEMENTED', `${rpc} needs the capability ${controller ?? node}`, '')
  }
  const missing = fields.find((path) => !at(request, path))
  if (missing) throw new CsiError('INVALID_ARGUMENT', `${missing} is required`, '')
  if (Number(at(request, 'max_entries')) < 0) throw new CsiError('INVALID_ARGUMENT', 'max_entries is negative', '')
}

/** Throws a `CsiError` for a volume capability that lacks its access mode or its access type. */
export function checkCapabilities(rpc: string, request: unknown): void {
  const required = DEMANDS[rpc]?.fields?.filter((path) => path.startsWith('volume_capabilit')) ?? []
  for (const capability of required.flatMap((path) => at(request, path))) {
    const hasMode = (at(capability, 'access_mode.mode') ?? 'UNKNOWN') !== 'UNKNOWN'
    if (hasMode && (at(capability, 'block') || at(capability, 'mount'))) continue
    throw new CsiError(
      'INVALID_ARGUMENT',
      `a volume capability needs an ${hasMode ? 'access_type' : 'access_mode'}`,
      '',
    )
  }
}

type Publish = CsiRequest<'NodePublishVolume'>

/** Throws a `CsiError` for a publish that skips staging, or that contradicts the `earlier` one at its path. */
export function checkPublish({ nodeCapabilities }: Fingerprint, wanted: Publish, earlier: Publish | undefined): void {
  if (!wanted.stagingPath && nodeCapabilities?.includes('STAGE_UNSTAGE_VOLUME')) {
    throw new CsiError('FAILED_PRECONDITION', 'staging_target_path is required with STAGE_UNSTAGE_VOLUME', '')
  }
  const useOf = ({ volumeId, readonly, capability: { accessMode, attachmentMode } }: Publish): string =>
    `volume ${volumeId} as a ${readonly ? 'read-only' : 'writable'} ${accessMode} ${attachmentMode}`
  if (earlier && useOf(earlier) !== useOf(wanted)) {
    throw new CsiError('ALREADY_EXISTS', `${wanted.targetPath} already has ${useOf(earlier)}`, '')
  }
}
