// What storage holds and Nomad has forgotten.
import { command, listed } from '../../cluster/diagnosis/advice.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Listing } from '../../driver/driver.ts'
import { formatBinarySize } from '../../lang/size.ts'
import { findStrays, nodesByExternalId, type Stray } from '../disks.ts'
import type { World } from '../world.ts'
import { keyOfAttachment, type Finding } from './finding.ts'
import type { Problem } from './shape.ts'

export async function leaks(world: World, listing?: Listing): Promise<Finding[]> {
  const findingOf = (problem: Problem, owner?: VolumeName): Finding => {
    const causeKey = `leak ${problem.id}`
    return { problem, subject: owner ? keyOfAttachment(owner) : causeKey, causeKey }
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
