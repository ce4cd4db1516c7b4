// What a task group asks of host volumes.
import type { TaskGroup, VolumeRequest } from '../jobs/job.ts'
import type { Capability } from '../volumes/volume.ts'
import { DEFAULT_CAPABILITY } from './host-volume.ts'

export function hostVolumesOf({ Volumes }: TaskGroup): VolumeRequest[] {
  return Object.values(Volumes ?? {}).filter(({ Type }) => Type === 'host')
}

/** The defaults are not written into the job. */
export function modesOf({ AccessMode, AttachmentMode, ReadOnly }: VolumeRequest): Capability {
  return {
    accessMode: AccessMode || (ReadOnly ? 'single-node-reader-only' : DEFAULT_CAPABILITY.accessMode),
    attachmentMode: AttachmentMode || DEFAULT_CAPABILITY.attachmentMode,
  }
}
