// Whether a node can take an allocation. The checks come in Nomad's order, since only the first that fails is named.
import { isLive, type Allocation } from '../../domain/allocations/allocation.ts'
import type { Reservation } from '../../domain/allocations/reservation.ts'
import { acceptsWriters } from '../../domain/claims/access-modes.ts'
import { volumeIdOf } from '../../domain/claims/claim.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import * as obstacles from '../../domain/refusals/placement.ts'
import { canReach, healthOf, type Volume } from '../../domain/volumes/volume.ts'
import { memoised } from '../../lang/collections.ts'
import { rivalClaim } from '../claims/admit.ts'
import type { Draft } from './draft.ts'
import { hostVolumeChecks } from './host-volumes.ts'
import { missingNetwork } from './ports.ts'
import { missingDevice, reserver } from './reserve.ts'

type Check = (node: NodeIdentity, index: number) => Obstacle | undefined

/**
 * Gives what the allocation would take on the node, or why it cannot go there. The answers hold for one plan. Like
 * Nomad's, they see the claims that exist, and not those that the plan will make.
 */
export function feasibility(
  draft: Draft,
  group: TaskGroup,
): (node: NodeIdentity, index: number) => Reservation | Obstacle {
  const { occupancy } = draft
  const misfitOn = memoised((node: NodeIdentity) => {
    const constraint = draft.unmetConstraint(group, node)
    if (constraint !== undefined) return obstacles.unmet(constraint)
    return missingDevice(group, node) ?? missingNetwork(group, node)
  })
  const checks: Check[] = [
    misfitOn,
    ...hostVolumeChecks(draft, group),
    ...csiVolumeChecks(draft, group),
    ({ id }) => occupancy.obstacleOn(id, group.Name),
  ]
  const reserveOn = reserver(draft, group)
  return (node, index) => {
    const ruleOut = (obstacle: Obstacle, check: number): Obstacle => ({
      ...obstacle,
      group,
      attempt: { node, check },
      nodeClass: node.traits.class,
    })
    for (const [check, obstacleOn] of checks.entries()) {
      const obstacle = obstacleOn(node, index)
      if (obstacle) return ruleOut(obstacle, check)
    }
    const outcome = reserveOn(node)
    return 'text' in outcome ? ruleOut(outcome, checks.length) : outcome
  }
}

/**
 * Whether an allocation of an older version has to be replaced. Nomad updates one in place only if its node could take
 * it anew. So even a change of the count is blocked on a node that holds as many volumes as it can, or that is overfull
 * with what is still stopping.
 */
export function replacementTest(draft: Draft, group: TaskGroup): (allocation: Allocation) => boolean {
  const checks = [...hostVolumeChecks(draft, group, { isInPlace: true }), ...csiVolumeChecks(draft, group)]
  const reserveOn = reserver(draft, group)
  const lacksRoom = (node: NodeIdentity, allocation: Allocation): boolean => {
    draft.room.release(allocation)
    const outcome = reserveOn(node)
    draft.room.keep(allocation)
    return 'text' in outcome
  }
  return (allocation) => {
    if (draft.mustBeReplaced(allocation, group)) return true
    const node = isLive(allocation) && draft.nodeOf(allocation.nodeId)
    return !!node && (checks.some((check) => check(node, allocation.index)) || lacksRoom(node, allocation))
  }
}

function csiVolumeChecks(draft: Draft, group: TaskGroup): Check[] {
  const { store, job } = draft
  const pluginOn = memoised((pluginId: string) => memoised((node: NodeIdentity) => nodePlugin(draft, pluginId, node)))
  return csiVolumes(group).map((request): Check => {
    const lookUp = memoised((id: string) => {
      const volume = store.volumes.get(job.Namespace, id)
      if (!volume) return { obstacle: obstacles.missingVolume(id) }
      return { volume, obstacle: claimObstacle(draft, volume, request.ReadOnly) }
    })
    return (node, index) => {
      const { volume, obstacle } = lookUp(volumeIdOf(request, index))
      if (!volume) return obstacle
      const instance = pluginOn(volume.pluginId)(node)
      const found =
        'text' in instance ? instance : canReach(instance, volume) ? obstacle : obstacles.outsideTopology(volume)
      return found && { ...found, pluginId: volume.pluginId }
    }
  })
}

/** The node's plugin, if it can take one more volume. */
function nodePlugin({ store }: Draft, pluginId: string, node: NodeIdentity): PluginInstance | Obstacle {
  const instance = store.instances.get(pluginId, 'node', node.id)
  if (!instance) return obstacles.missingPlugin(pluginId, node)
  if (!instance.healthy) return obstacles.unhealthyPlugin(pluginId, node)
  const isFull = instance.maxVolumes > 0 && store.claims.countVolumes(pluginId, node.id) >= instance.maxVolumes
  return isFull ? obstacles.nodeIsFull(pluginId, node) : instance
}

/** Readers are not counted here: one too many is placed all the same, and then waits on its node. */
function claimObstacle({ store, job }: Draft, volume: Volume, readOnly: boolean): Obstacle | undefined {
  const { schedulable } = healthOf(store.plugins.get(volume.pluginId))
  if (!schedulable) return obstacles.withoutController(volume, readOnly)
  if (readOnly) return undefined
  if (!acceptsWriters(volume)) {
    const reader =
      acceptsWriters({ ...volume, accessMode: '' }) && store.claims.holder(volume.namespace, volume.id, 'read')
    return reader ? obstacles.heldReadOnly(reader) : obstacles.withoutWriterMode(volume.id)
  }

  const writer = rivalClaim(store, volume, 'write')
  if (!writer) return undefined
  const holder = store.allocations.get(writer.allocationId)
  if (!holder) return obstacles.heldByCollected(writer)
  // A job's own allocation is taken to be on its way out.
  return holder.jobId === job.ID ? undefined : obstacles.writersExhausted(writer)
}
