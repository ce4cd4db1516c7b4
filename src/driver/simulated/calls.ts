// What the simulated plugin does on each call.
import type { Rpc } from '../../domain/plugins/grpc.ts'
import type { CsiRequest, CsiResponse } from '../csi.ts'
import { attach, detach, expandOnNode, mount, unmount } from './attachments.ts'
import { createVolume } from './create.ts'
import type { Simulation } from './simulation.ts'
import { createSnapshot, listSnapshots } from './snapshots.ts'
import { deleteVolume, expandVolume, listVolumes, validateVolume } from './volumes.ts'

export const SIMULATED_CALLS: { [R in Rpc]: (simulation: Simulation, request: CsiRequest<R>) => CsiResponse<R> } = {
  CreateVolume: createVolume,
  DeleteVolume: deleteVolume,
  ValidateVolumeCapabilities: validateVolume,
  ListVolumes: listVolumes,
  ControllerExpandVolume: expandVolume,
  ControllerPublishVolume: attach,
  ControllerUnpublishVolume: detach,

  CreateSnapshot: createSnapshot,
  DeleteSnapshot: ({ plugin, storage }, { snapshotId }) => storage.deleteSnapshot(plugin, snapshotId),
  ListSnapshots: listSnapshots,

  NodeStageVolume: (simulation, request) => mount(simulation, request, request.stagingPath),
  NodeUnstageVolume: (simulation, { volumeId, stagingPath }) => unmount(simulation, volumeId, stagingPath),
  NodePublishVolume: (simulation, request) => mount(simulation, request, request.targetPath),
  NodeUnpublishVolume: (simulation, { volumeId, targetPath }) => unmount(simulation, volumeId, targetPath),
  NodeExpandVolume: expandOnNode,
}
