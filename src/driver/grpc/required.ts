// What the CSI specification demands of a call before any plugin's own rules apply.
import type { ControllerCapability, NodeCapability } from '../../domain/plugins/capabilities.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { Fingerprint } from '../csi.ts'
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
