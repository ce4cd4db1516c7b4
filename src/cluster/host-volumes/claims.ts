// What is kept of the host volumes that allocations were placed with.
import { hasEnded, type Allocation } from '../../domain/allocations/allocation.ts'
import { volumeIdOf } from '../../domain/claims/claim.ts'
import { HOST_VOLUME_DIRECTORY } from '../../domain/host-volumes/host-volume.ts'
import { hostVolumesOf } from '../../domain/host-volumes/requests.ts'
import type { Job, TaskGroup, VolumeRequest } from '../../domain/jobs/job.ts'
import { noClaimToDelete } from '../../domain/refusals/host-volumes.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from '../cluster.ts'

/**
 * Nomad knows a volume's users by the `source` that they give. So a `per_alloc` volume, whose name adds an index to
 * that, never counts as in use, and can be deleted from under its task. Runs inside a write.
 */
export function claimHostVolumes(cluster: Cluster, placed: readonly { after: Allocation; group: TaskGroup }[]): void {
  const { hostVolumeUses } = cluster.store
  for (const [group, ofGroup] of groupBy(placed, ({ group }) => group)) {
    for (const { Source, ReadOnly, Sticky } of hostVolumesOf(group)) {
      for (const [nodeId, onNode] of groupBy(ofGroup, ({ after }) => after.nodeId)) {
        hostVolumeUses.forgetEnded(nodeId, Source)
        for (const { after } of onNode) hostVolumeUses.add(nodeId, Source, after.id, ReadOnly)
        if (Sticky) stick(cluster, (onNode.at(-1) ?? onNode[0]).after, Source, onNode.length === 1)
      }
    }
  }
}

/**
 * A claim keeps its ID only if its allocation has ended, and one alone takes over. A static volume has no ID to be
 * claimed by.
 */
function stick({ store, ids }: Cluster, allocation: Allocation, volumeName: string, isAlone: boolean): void {
  const { id: allocationId, namespace, jobId, group, nodeId } = allocation
  const volumeId = store.nodeVolumes.get(nodeId, volumeName)?.volumeId
  if (!volumeId) return
  const earlier = store.stickyClaims.onVolume({ namespace, jobId, group, volumeId })
  const holder = earlier && store.allocations.get(earlier.allocationId)
  const id = earlier && isAlone && (!holder || hasEnded(holder)) ? earlier.id : ids.uuid()
  store.stickyClaims.put({ id, namespace, jobId, group, allocationId, volumeId, volumeName })
}

/** Gives the index of the write. */
export function deleteStickyClaim({ store }: Cluster, id: string): number {
  const claim = store.stickyClaims.get(id)
  if (!claim) throw noClaimToDelete()
  store.ledger.write('TaskGroupHostVolumeClaimDeleted', () => store.stickyClaims.delete(claim))
  return store.ledger.index
}

/** For a job that is being purged. Runs inside a write. */
export function forgetStickyClaims({ stickyClaims }: Store, job: Job): void {
  stickyClaims.deleteOfJob(job.Namespace, job.ID)
}

export function hostPathOf(store: Store, { nodeId, index }: Allocation, request: VolumeRequest): string {
  return store.nodeVolumes.get(nodeId, volumeIdOf(request, index))?.path ?? `${HOST_VOLUME_DIRECTORY}/unknown`
}
