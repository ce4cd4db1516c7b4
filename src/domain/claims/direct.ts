// A direct claim is a job of one allocation, written by the emulator, that does nothing but hold a volume.
import { object, oneOf, optional, string, type Of } from '../../lang/shape/shape.ts'
import { buildJob, type JobHome } from '../jobs/canonical.ts'
import type { Job } from '../jobs/job.ts'
import { ACCESS_MODES, ATTACHMENT_MODES, type Volume } from '../volumes/volume.ts'
import { isWriterMode } from './access-modes.ts'
import type { Use } from './claim.ts'

export const claimSpecShape = object({
  volume: string,
  mode: oneOf(['read', 'write']),
  namespace: optional(string, 'Default: default'),
  node: optional(string, "A node's name or ID. Default: the first that can take the claim"),
  accessMode: optional(oneOf(ACCESS_MODES), "Default: the mode in force, or the volume's first capability that fits"),
  attachmentMode: optional(oneOf(ATTACHMENT_MODES), 'Default: likewise'),
})
export type ClaimSpec = Of<typeof claimSpecShape>

export const DIRECT_CLAIM_MARK = 'nomad-csi-mock.direct-claim'

/** Such a job's allocation is never replaced: a claim that is drained, lost or stopped is simply gone. */
export function isDirectClaim({ Meta }: Job): boolean {
  return Meta?.[DIRECT_CLAIM_MARK] === 'true'
}

export function useFor({ mode, accessMode, attachmentMode }: ClaimSpec, volume: Volume): Use {
  const offered = [...(volume.accessMode && volume.attachmentMode ? [volume] : []), ...volume.capabilities]
  const fitting = offered.find(
    (capability) =>
      (accessMode ? capability.accessMode === accessMode : mode === 'read' || isWriterMode(capability.accessMode)) &&
      (!attachmentMode || capability.attachmentMode === attachmentMode),
  )
  const fallback = fitting ?? offered[0]
  return {
    accessMode: accessMode ?? fallback?.accessMode ?? '',
    attachmentMode: attachmentMode ?? fallback?.attachmentMode ?? '',
    readOnly: mode === 'read',
  }
}

export function directClaimJob(id: string, volumeId: string, use: Use, home: JobHome): Job {
  const modes = { AccessMode: use.accessMode, AttachmentMode: use.attachmentMode, ReadOnly: use.readOnly }
  const task = {
    Name: 'hold',
    Driver: 'docker',
    Config: { image: 'pause' },
    Resources: { CPU: 1, MemoryMB: 10 },
    LogConfig: { MaxFiles: 1, MaxFileSizeMB: 1 },
    VolumeMounts: [{ Volume: 'data', Destination: '/data', ReadOnly: use.readOnly }],
  }
  const group = {
    Name: 'claim',
    EphemeralDisk: { SizeMB: 10 },
    Volumes: { data: { Name: 'data', Type: 'csi', Source: volumeId, ...modes } },
    ReschedulePolicy: { Attempts: 0, Unlimited: false },
    Update: { MaxParallel: 0 },
    Tasks: [task],
  }
  return buildJob({ ID: id, Datacenters: ['*'], Meta: { [DIRECT_CLAIM_MARK]: 'true' }, TaskGroups: [group] }, home)
}
