// Whether a node has the host volumes that a group asks for. Unlike a CSI claim, what the plan has placed counts.
import { isLive } from '../../domain/allocations/allocation.ts'
import { volumeIdOf } from '../../domain/claims/claim.ts'
import type { HostVolume } from '../../domain/host-volumes/host-volume.ts'
import { hostVolumesOf, modesOf } from '../../domain/host-volumes/requests.ts'
import type { TaskGroup, VolumeRequest } from '../../domain/jobs/job.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import * as obstacles from '../../domain/refusals/placement.ts'
import { memoised } from '../../lang/collections.ts'
import type { Draft } from './draft.ts'

type Check = (node: NodeIdentity, index: number) => Obstacle | undefined

/** One check for each host volume of the group. An allocation that is updated in place has no rivals for its own. */
export function hostVolumeChecks(draft: Draft, group: TaskGroup, { isInPlace = false } = {}): Check[] {
  const requests = hostVolumesOf(group)
  if (requests.length === 0) return []
  const { store, job } = draft
  const outlook = isInPlace ? undefined : new Outlook(draft, group)

  return requests.map((request) => (node, index) => {
    const name = volumeIdOf(request, index)
    const listed = store.nodeVolumes.get(node.id, name)
    if (!listed) return obstacles.missingHostVolume(name)
    if (!listed.volumeId) return listed.readOnly && !request.ReadOnly ? obstacles.readOnlyHostVolume(name) : undefined
    const volume = store.hostVolumes.get(job.Namespace, listed.volumeId)
    return volume ? dynamicObstacle(volume, request, outlook) : obstacles.foreignHostVolume(name, job.Namespace)
  })
}

function dynamicObstacle(volume: HostVolume, request: VolumeRequest, outlook?: Outlook): Obstacle | undefined {
  const { name, state, capabilities } = volume
  if (state !== 'ready') return obstacles.pendingHostVolume(name)
  const modes = modesOf(request)
  const { accessMode, attachmentMode } = modes
  if (!capabilities?.some((each) => each.accessMode === accessMode && each.attachmentMode === attachmentMode)) {
    return obstacles.missingHostCapability(name, modes)
  }
  if (accessMode === 'single-node-writer' && request.ReadOnly) return obstacles.readOnlyWriter(name)
  if (accessMode === 'single-node-single-writer' && outlook?.hasWriter(volume))
    return obstacles.hostVolumeHasWriter(volume)
  return request.Sticky && outlook?.mustGoElsewhere(volume) ? obstacles.claimedElsewhere() : undefined
}

/** Who will use which volume, once the plan so far is carried out. */
class Outlook {
  readonly #draft: Draft
  readonly #group: TaskGroup
  /** Those of the groups that were planned before this one, or that the job has dropped. */
  readonly #stopped: Set<string>
  readonly #groupsOn = memoised((_nodeId: string) => new Set<TaskGroup>())
  #placementsSeen = 0
  #claims: { volume: HostVolume; holder: string | undefined }[] | undefined

  constructor(draft: Draft, group: TaskGroup) {
    this.#draft = draft
    this.#group = group
    this.#stopped = new Set(draft.plan.stops.map(({ allocation }) => allocation.id))
  }

  /** An allocation that another plan has stopped is a writer until its tasks have ended. */
  hasWriter(volume: HostVolume): boolean {
    const writes = ({ Source, ReadOnly }: VolumeRequest): boolean => Source === volume.name && !ReadOnly
    if ([...this.#placedOn(volume.nodeId)].some((group) => hostVolumesOf(group).some(writes))) return true
    return this.#draft.store.hostVolumeUses.users(volume, { onlyWriters: true }).some((id) => !this.#isLeaving(id))
  }

  /** A claim whose allocation is gone has to be taken up before any other volume is. */
  mustGoElsewhere({ id }: HostVolume): boolean {
    this.#claims ??= this.#readClaims()
    const open = this.#claims.filter(
      ({ volume, holder }) => (!holder || this.#isLeaving(holder)) && !this.#placedOn(volume.nodeId).has(this.#group),
    )
    return open.length > 0 && !open.some(({ volume }) => volume.id === id)
  }

  /** A claim on a volume that was deleted binds nobody. */
  #readClaims(): { volume: HostVolume; holder: string | undefined }[] {
    const { store, job } = this.#draft
    const claims = store.stickyClaims.ofJob(job.Namespace, job.ID).filter(({ group }) => group === this.#group.Name)
    return claims.flatMap(({ volumeId, allocationId }) => {
      const volume = store.hostVolumes.get(job.Namespace, volumeId)
      const allocation = store.allocations.get(allocationId)
      return volume ? { volume, holder: allocation && isLive(allocation) ? allocationId : undefined } : []
    })
  }

  #isLeaving(allocationId: string): boolean {
    return this.#stopped.has(allocationId) || this.#draft.occupancy.hasLeft(allocationId)
  }

  #placedOn(nodeId: string): ReadonlySet<TaskGroup> {
    const { placements } = this.#draft.plan
    for (const { node, group } of placements.slice(this.#placementsSeen)) this.#groupsOn(node.id).add(group)
    this.#placementsSeen = placements.length
    return this.#groupsOn(nodeId)
  }
}
