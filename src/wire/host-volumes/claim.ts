import type { StickyClaim } from '../../domain/host-volumes/host-volume.ts'
import { counter, described, string, struct, type Of } from '../../lang/shape/shape.ts'

export const stickyClaimShape = struct('structs.TaskGroupHostVolumeClaim', {
  AllocID: string,
  CreateIndex: counter,
  ID: described(string, 'It changes when an allocation takes over from one that has not ended'),
  JobID: string,
  ModifyIndex: counter,
  Namespace: string,
  TaskGroupName: string,
  VolumeID: string,
  VolumeName: string,
})

export function stickyClaimReply(claim: StickyClaim): Of<typeof stickyClaimShape> {
  return {
    AllocID: claim.allocationId,
    CreateIndex: claim.createIndex,
    ID: claim.id,
    JobID: claim.jobId,
    ModifyIndex: claim.modifyIndex,
    Namespace: claim.namespace,
    TaskGroupName: claim.group,
    VolumeID: claim.volumeId,
    VolumeName: claim.volumeName,
  }
}
