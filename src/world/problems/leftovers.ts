// What should have been cleaned up: claims that cannot be released, and what storage holds and Nomad has forgotten.
import type { Cluster } from '../../cluster/cluster.ts'
import { command, listed } from '../../cluster/diagnosis/advice.ts'
import { unheardAllocations } from '../../cluster/diagnosis/departures.ts'
import { howToReach, howToUnstick } from '../../cluster/diagnosis/holders.ts'
import { askAboutPlugin } from '../../cluster/diagnosis/placement.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { isLive } from '../../domain/allocations/allocation.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import { claimKey } from '../../domain/work.ts'
import type { Listing } from '../../driver/driver.ts'
import { formatBinarySize } from '../../lang/size.ts'
import { formatTime } from '../../lang/time.ts'
import { findStrays, nodesByExternalId, type Stray } from '../disks.ts'
import type { World } from '../world.ts'
import { sourceOfAttachment, sourceOfClaim, type Finding } from './finding.ts'
import type { Problem } from './shape.ts'

export function stuckClaims(cluster: Cluster): Finding[] {
  const { claims } = cluster.store
  const stoppedUnseen = unheardAllocations(cluster.store).filter((allocation) => !isLive(allocation))
  return [
    ...claims.inState('stuck').map((claim) => findingOfClaim(claim, failedRelease(cluster, claim))),
    ...stoppedUnseen
      .flatMap(({ id }) => claims.ofAllocation(id))
      .map((claim) => findingOfClaim(claim, unseenStop(claim))),
  ]
}

type Explanation = Pick<Problem, 'reason' | 'remedy'>

function findingOfClaim(claim: Claim, explanation: Explanation): Finding {
  const { allocationId, namespace, volumeId: volume, pluginId: plugin, nodeName: node } = claim
  const id = `${allocationId} ${volume}`
  const source = sourceOfClaim(claim)
  return {
    problem: { kind: 'stuck claim', id, name: volume, namespace, ...explanation, volume, plugin, node },
    source,
    likeness: source,
  }
}

function failedRelease(cluster: Cluster, claim: Claim): Explanation {
  const { store, clock } = cluster
  const { allocationId, pluginId, nodeId, nodeName, mounted, problem } = claim
  const lacksPlugin = mounted && !store.instances.get(pluginId, 'node', nodeId)?.running
  const question = { pluginId, role: 'node', nodes: [{ id: nodeId, name: nodeName }] } as const
  const cause = lacksPlugin ? askAboutPlugin({ cluster }, question).remedy : 'Remove the fault, or mend the driver.'
  const retryAt = formatTime(store.work.get('release', claimKey(claim))?.dueAt ?? clock.now())
  return {
    reason: `Allocation ${allocationId.slice(0, 8)} has ended, but its volume cannot be taken off ${nodeName}: ${problem?.replace(/\.?$/, '.')}`,
    remedy: `${cause} ${howToUnstick(claim)} The next try is at ${retryAt}, and Retry on the dashboard makes one now.`,
  }
}

function unseenStop({ allocationId, nodeName }: Claim): Explanation {
  return {
    reason: `Allocation ${allocationId.slice(0, 8)} is stopped, and keeps its volume, since ${nodeName} disconnected before it reported the end.`,
    remedy: howToReach(nodeName),
  }
}

export async function leaks(world: World, listing?: Listing): Promise<Finding[]> {
  const findingOf = (problem: Problem, owner?: VolumeName): Finding => {
    const likeness = `leak ${problem.id}`
    return { problem, source: owner ? sourceOfAttachment(owner) : likeness, likeness }
  }
  const nodesOf = nodesByExternalId(world.cluster.store)
  try {
    return (await findStrays(world, listing)).flatMap((stray) => {
      const problem = leakOf(world, stray, nodesOf)
      return problem ? findingOf(problem, stray.owner) : []
    })
  } catch (error) {
    if (!(error instanceof CsiError)) throw error
    const reason = `A driver does not list its volumes, so leaks cannot be found: ${error.message}`
    const remedy = 'Check that the driver runs, and listens on its socket.'
    return [findingOf({ kind: 'leak', id: 'unknown', name: 'storage', namespace: null, reason, remedy })]
  }
}

/** A disk that was made elsewhere, or that its plugin keeps when it is deleted, is not Nomad's to clean up. */
function leakOf(
  { cluster, driver }: World,
  { plugin, disk, owner, nodes }: Stray,
  nodesOf: (plugin: string) => Map<string, Node>,
): Problem | undefined {
  const content = cluster.store.contents.get({ plugin, kind: 'disk', id: disk.id })
  const known = nodes.flatMap((id) => nodesOf(plugin).get(id) ?? [])
  // A real driver's disk may be in use on machines that are none of Nomad's.
  const unknown = driver.isRemote(plugin) ? [] : nodes.filter((id) => !nodesOf(plugin).has(id))
  const isAbandoned = !owner && content?.isCreated
  if (!isAbandoned && known.length + unknown.length === 0) return undefined

  const { namespace, id } = owner ?? content?.volume ?? { namespace: DEFAULT_NAMESPACE, id: 'leaked' }
  // The ID may have gone to another volume since.
  const handle = owner || !cluster.store.volumes.get(namespace, id) ? id : `${id}-leaked`
  const size = Number(disk.bytes) > 0 ? ` of ${formatBinarySize(disk.bytes)}` : ''
  const attached = listed([...known.map(({ name }) => name), ...unknown])
  const reason = owner
    ? `The plugin "${plugin}" has the disk of the volume "${id}" attached to ${attached}, and no claim accounts for that.`
    : `The plugin "${plugin}" holds this disk${size}, and no volume names it.` +
      (content?.volume ? ` It was the volume "${id}" in the namespace "${namespace}".` : '') +
      (attached && ` It is still attached to ${attached}.`)
  const steps = [
    !owner && `Register a volume "${handle}" with plugin_id "${plugin}" and external_id "${disk.id}".`,
    ...known.map((node) => `Run ${command('volume detach', namespace, handle, node.id)}.`),
    ...unknown.map(
      (node) =>
        `No node is "${node}" to the plugin now: give one that "externalId" with PUT /_mock/nodes/NAME/plugins/${plugin}, and detach the volume from it.`,
    ),
    isAbandoned && `If the disk is not needed, run ${command('volume delete', namespace, handle)}.`,
  ]
  return {
    kind: 'leak',
    id: `${plugin} ${disk.id}`,
    name: disk.id,
    namespace: owner || content?.volume ? namespace : null,
    reason,
    remedy: steps.filter(Boolean).join(' '),
    volume: (owner ?? content?.volume)?.id,
    plugin,
    node: known[0]?.name,
  }
}
