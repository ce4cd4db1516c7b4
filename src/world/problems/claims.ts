// Volumes that cannot be taken off a node.
import { failedUnmount } from '../../cluster/claims/unmount.ts'
import type { Cluster } from '../../cluster/cluster.ts'
import type { Advice } from '../../cluster/diagnosis/advice.ts'
import { allocationsAwaitingNodes } from '../../cluster/diagnosis/forecast.ts'
import { adviceOnDisconnected, howToUnstick } from '../../cluster/diagnosis/holders.ts'
import { askAboutPlugin } from '../../cluster/diagnosis/placement.ts'
import { isLive } from '../../domain/allocations/allocation.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import { claimKey, type Work } from '../../domain/work.ts'
import { formatTime } from '../../lang/time.ts'
import { keyOfClaim, type Finding } from './finding.ts'

const MEND_PLUGIN: Advice = { remedy: 'Remove the fault, or mend the driver.' }

export function stuckClaims(cluster: Cluster): Finding[] {
  const { claims, work } = cluster.store
  const unreportedStops = allocationsAwaitingNodes(cluster.store).filter((allocation) => !isLive(allocation))
  return [
    ...claims.inState('stuck').map((claim) => failedRelease(cluster, claim)),
    ...unreportedStops.flatMap(({ id }) => claims.ofAllocation(id)).map(unreportedStop),
    ...work.ofKind('unmount').flatMap((retry) => leftMounted(cluster, retry) ?? []),
  ]
}

function findingOfClaim(claim: Claim, reason: string, { remedy, sharedCause }: Advice): Finding {
  const { allocationId, namespace, volumeId: volume, pluginId: plugin, nodeName: node } = claim
  const id = `${allocationId} ${volume}`
  const subject = keyOfClaim(claim)
  return {
    problem: { kind: 'stuck claim', id, name: volume, namespace, reason, remedy, volume, plugin, node },
    subject,
    causeKey: sharedCause ?? subject,
  }
}

function failedRelease(cluster: Cluster, claim: Claim): Finding {
  const { store, clock } = cluster
  const { allocationId, pluginId, nodeId, nodeName, mounted, problem } = claim
  const lacksPlugin = mounted && !store.instances.get(pluginId, 'node', nodeId)?.running
  const question = { pluginId, role: 'node', nodes: [{ id: nodeId, name: nodeName }] } as const
  const cause = lacksPlugin ? askAboutPlugin({ cluster }, question) : MEND_PLUGIN
  const retryAt = formatTime(store.work.get('release', claimKey(claim))?.dueAt ?? clock.now())
  const reason = `Allocation ${allocationId.slice(0, 8)} has ended, but its volume cannot be taken off ${nodeName}: ${problem?.replace(/\.?$/, '.')}`
  const remedy = `${cause.remedy} ${howToUnstick(claim)} The next try is at ${retryAt}, and Retry on the dashboard makes one now.`
  return findingOfClaim(claim, reason, { ...cause, remedy })
}

function unreportedStop(claim: Claim): Finding {
  const { allocationId, nodeName } = claim
  const reason = `Allocation ${allocationId.slice(0, 8)} is stopped, and keeps its volume, since ${nodeName} disconnected before it reported the end.`
  return findingOfClaim(claim, reason, adviceOnDisconnected(nodeName))
}

/** Nomad has freed the claim, and shows the failure only among the node's events. */
function leftMounted({ store, clock }: Cluster, { subject, state, dueAt }: Work): Finding | undefined {
  const { claim, problem } = failedUnmount(store, subject) ?? {}
  if (!claim || !problem || state === 'asleep' || store.nodes.get(claim.nodeId)?.status !== 'ready') return undefined
  const reason = `Allocation ${claim.allocationId.slice(0, 8)} has ended, but its volume is still mounted on ${claim.nodeName}: ${problem.replace(/\.?$/, '.')}`
  const remedy = `${MEND_PLUGIN.remedy} The node tries again at ${formatTime(dueAt ?? clock.now())}.`
  return findingOfClaim(claim, reason, { remedy })
}
