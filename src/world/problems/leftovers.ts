// What should have been cleaned up: claims that cannot be released, and what storage holds and Nomad has forgotten.
import type { Cluster } from '../../cluster/cluster.ts'
import { command, listed } from '../../cluster/diagnosis/advice.ts'
import { howToUnstick } from '../../cluster/diagnosis/holders.ts'
import { askAboutPlugin } from '../../cluster/diagnosis/placement.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import { claimKey } from '../../domain/work.ts'
import { formatBinarySize } from '../../lang/size.ts'
import { formatTime } from '../../lang/time.ts'
import { findStrays, nodesByExternalId, type Stray } from '../disks.ts'
import type { World } from '../world.ts'
import { sourceOfClaim, type Finding } from './finding.ts'
import type { Problem } from './shape.ts'

export function stuckClaims(cluster: Cluster): Finding[] {
  const { store } = cluster
  return store.claims.inState('stuck').map((claim) => {
    const { allocationId, namespace, volumeId, pluginId, nodeId, nodeName } = claim
    const isServed = store.instances.get(pluginId, 'node', nodeId)?.running
    const question = { pluginId, role: 'node', nodes: [{ id: nodeId, name: nodeName }] } as const
    const cause =
      claim.mounted && !isServed
        ? askAboutPlugin({ cluster }, question).remedy
        : 'Remove the fault, or mend the driver.'
    const retryAt = formatTime(store.work.get('release', claimKey(claim))?.dueAt ?? cluster.clock.now())
    const problem: Problem = {
      kind: 'stuck claim',
      id: `${allocationId} ${volumeId}`,
      name: volumeId,
      namespace,
      reason: `Allocation ${allocationId.slice(0, 8)} has ended, but its volume cannot be taken off ${nodeName}: ${claim.problem}`,
      remedy: `${cause} ${howToUnstick(claim)} The next try is at ${retryAt}.`,
      volume: volumeId,
      plugin: pluginId,
      node: nodeName,
    }
    return { problem, source: sourceOfClaim(claim), likeness: sourceOfClaim(claim) }
  })
}

export async function leaks(world: World): Promise<Finding[]> {
  const alone = (problem: Problem): Finding => ({
    problem,
    source: `leak ${problem.id}`,
    likeness: `leak ${problem.id}`,
  })
  const nodesOf = nodesByExternalId(world.cluster.store)
  try {
    return (await findStrays(world)).flatMap((stray) => leakOf(world, stray, nodesOf) ?? []).map(alone)
  } catch (error) {
    if (!(error instanceof CsiError)) throw error
    const reason = `A driver does not list its volumes, so leaks cannot be found: ${error.message}`
    const remedy = 'Check that the driver runs, and listens on its socket.'
    return [alone({ kind: 'leak', id: 'unknown', name: 'storage', namespace: null, reason, remedy })]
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
