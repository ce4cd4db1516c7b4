// The reason of each hazard, which is also the hint for the request that causes it.
import type { Content, WritableMount } from '../hazards/contents.ts'
import type { VolumeName } from '../volumes/volume.ts'

export interface Writer {
  mount: WritableMount
  /** Absent once the allocation has been purged, and for a direct claim. */
  jobId: string | undefined
}

function nameOf({ mount, jobId }: Writer): string {
  const job = jobId === undefined ? '' : ` of the job "${jobId}"`
  return `allocation ${mount.allocationId.slice(0, 8)}${job} on ${mount.nodeName}`
}

export function copiedUnderWriter({ kind, name }: Content, source: VolumeName, writer: Writer): string {
  return (
    `The ${kind === 'disk' ? 'clone' : 'snapshot'} "${name}" was taken of "${source.id}" while ${nameOf(writer)} had ` +
    'that mounted for writing. It may hold half a write, and lacks all that is written later. Stop the writer, and ' +
    'wait until the volume has no write claim.'
  )
}

/** `takesSnapshots` where the plugin deleted the disk's snapshots with it. */
export function dataLost({ kind, id }: Content, owner: VolumeName, takesSnapshots: boolean): string {
  const deleted = `The ${kind} "${id}" was deleted${takesSnapshots ? ', and this plugin deletes its snapshots with it' : ''}`
  return (
    `${deleted}. No other disk or snapshot holds the latest data of "${owner.id}". To keep data, copy it after its ` +
    "last writer has stopped, and give the new volume the copy's ID as its snapshot_id or clone_id."
  )
}

export function twoWriters(disk: string, first: Writer, second: Writer): string {
  const through = (writer: Writer): string => `as "${writer.mount.volumeId}" by ${nameOf(writer)}`
  return (
    `The disk "${disk}" is mounted for writing ${through(first)}, and ${through(second)}. Only a volume with the ` +
    'capability multi-node-multi-writer is meant for that. Stop one writer before the other starts.'
  )
}
