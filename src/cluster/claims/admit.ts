// The moment at which a claim is decided. Nothing here awaits, so of any number of rivals exactly one is first.
import { may, meets } from '../../domain/acl/caller.ts'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { groupOf } from '../../domain/allocations/group.ts'
import { rivalsOf } from '../../domain/claims/access-modes.ts'
import { useOf, volumeIdOf, type Claim, type Use } from '../../domain/claims/claim.ts'
import { isDirectClaim } from '../../domain/claims/direct.ts'
import type { Job, VolumeRequest } from '../../domain/jobs/job.ts'
import { canMount } from '../../domain/jobs/mounts.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import { controllerSupports, directoryOnNode } from '../../domain/plugins/plugin.ts'
import { Refusal } from '../../domain/refusal.ts'
import * as refusals from '../../domain/refusals/claims.ts'
import { heldByRival, pluginNotReady, type Obstacle } from '../../domain/refusals/placement.ts'
import { healthOf, type Volume } from '../../domain/volumes/volume.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'
import { identify } from '../acl/caller.ts'
import type { Cluster } from '../cluster.ts'

interface Grant {
  claim: Claim
  volume: Volume
}

/** An obstacle makes the allocation wait, and a refusal fails it. */
type Verdict = Grant | Obstacle | Refusal

/** Gives the allocation all of its claims or none. Runs inside a write. */
export function admit(cluster: Cluster, allocation: Allocation, job: Job): 'admitted' | Obstacle | Refusal {
  const { store } = cluster
  const group = groupOf(job, allocation)
  const requests = csiVolumes(group)
  if (requests.length === 0) return 'admitted'
  if (!group.Tasks.some(canMount)) return refusals.noTaskCanMount()
  if (isDeniedAsAnonymous(cluster, job)) return refusals.anonymousMayNotClaim()

  const grants: Grant[] = []
  for (const verdict of verdictsOn(store, allocation, requests)) {
    if (verdict instanceof Refusal || 'text' in verdict) return verdict
    grants.push(verdict)
  }
  for (const grant of grants) take(store, grant)
  return 'admitted'
}

/** What keeps an allocation from its claims now, if it has to wait. */
export function waitOf(store: Store, allocation: Allocation, job: Job): Obstacle | undefined {
  const verdicts = verdictsOn(store, allocation, csiVolumes(groupOf(job, allocation)))
  return verdicts.find((verdict) => 'text' in verdict)
}

/** A claim that must go before the volume takes one of this kind. */
export function rivalClaim(store: Store, volume: Volume, mode: Claim['mode']): Claim | undefined {
  const holders = rivalsOf(mode, volume).map((rival) => store.claims.holder(volume.namespace, volume.id, rival))
  return holders.find(Boolean)
}

function isDeniedAsAnonymous(cluster: Cluster, job: Job): boolean {
  if (!cluster.quirks.has('claim-uses-anonymous-token') || isDirectClaim(job)) return false
  const anonymous = identify(cluster, '')
  return !may(anonymous, job.Namespace, 'csi-mount-volume') || !meets(anonymous, { block: 'plugin', level: 'read' })
}

/** Leaves out the claims that it has already, as after a start that was interrupted or is being retried. */
function verdictsOn(store: Store, allocation: Allocation, requests: readonly VolumeRequest[]): Verdict[] {
  return [...groupBy(requests, (request) => volumeIdOf(request, allocation.index))]
    .filter(([volumeId]) => !store.claims.get(allocation.id, volumeId))
    .map(([volumeId, blocks]) => judge(store, allocation, volumeId, blocks))
}

function judge(
  store: Store,
  { id, namespace, nodeId, nodeName }: Allocation,
  volumeId: string,
  [firstBlock, ...otherBlocks]: [VolumeRequest, ...VolumeRequest[]],
): Verdict {
  const volume = store.volumes.get(namespace, volumeId)
  if (!volume) return refusals.whileClaiming(volumeId, refusals.volumeGone(volumeId))
  const uses: [Use, ...Use[]] = [useOf(firstBlock), ...otherBlocks.map(useOf)]
  const mode = uses.every(({ readOnly }) => readOnly) ? 'read' : 'write'
  const rival = rivalClaim(store, volume, mode)
  if (rival) return { ...heldByRival(rival), heldVolume: { id: volumeId, mode } }
  if (volume.attachmentMode && uses.some(({ attachmentMode }) => attachmentMode !== volume.attachmentMode)) {
    return refusals.whileClaiming(volumeId, refusals.attachmentModeInUse(id, volumeId, volume.attachmentMode))
  }

  const plugin = store.plugins.get(volume.pluginId)
  const instance = store.instances.get(volume.pluginId, 'node', nodeId)
  const health = healthOf(plugin)
  if (!plugin?.nodesHealthy || !instance?.running) return pluginNotReady(volume, 'node plugin')
  if (!health.schedulable) return pluginNotReady(volume, 'controller')
  const claim: Claim = {
    namespace,
    volumeId,
    allocationId: id,
    pluginId: plugin.id,
    nodeId,
    nodeName,
    externalNodeId: instance.externalNodeId,
    mode,
    uses,
    directory: { inPlugin: instance.directory, onNode: directoryOnNode(instance) },
    state: 'held',
    attached: controllerSupports(plugin, 'PUBLISH_UNPUBLISH_VOLUME'),
    mounted: true,
  }
  return { claim, volume: { ...volume, health } }
}

function take(store: Store, { claim, volume }: Grant): void {
  store.claims.add(claim)
  // Thousands of claims in one write are one change to their volume.
  if (volume.modifyIndex === store.ledger.index) return
  const [{ accessMode, attachmentMode }] = claim.uses
  const inForce = {
    accessMode: volume.accessMode || accessMode,
    attachmentMode: volume.attachmentMode || attachmentMode,
  }
  store.volumes.put({ ...volume, ...inForce })
}
