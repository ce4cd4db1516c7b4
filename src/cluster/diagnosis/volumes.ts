// Why a job's volume is not to be had: it does not exist, or it is where the job cannot go.
import { isLive } from '../../domain/allocations/allocation.ts'
import { volumeIdsOf } from '../../domain/claims/claim.ts'
import { hostVolumesOf } from '../../domain/host-volumes/requests.ts'
import type { Job, TaskGroup } from '../../domain/jobs/job.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { canReach, type StringMap, type Volume } from '../../domain/volumes/volume.ts'
import { nearest } from '../../lang/suggest.ts'
import type { Store } from '../../store/store.ts'
import { command, listed, quoted, type Advice } from './advice.ts'
import { whyNotOnNodes } from './nodes.ts'

/** A typo is looked for among so many volumes with the same first letter. */
const COMPARED = { order: 'namespace', reverse: false, limit: 200 } as const

/** Names all that the group lacks, where Nomad stops at the first. `seesAllNamespaces` lets it name other namespaces. */
export function adviceOnMissingVolume(
  store: Store,
  job: Job,
  group: TaskGroup,
  id: string,
  seesAllNamespaces: boolean,
): Advice {
  const { Namespace: namespace } = job
  const wanted = volumeIdsOf(csiVolumes(group), group)
  const missing = [...new Set([id, ...wanted.filter((each) => !store.volumes.get(namespace, each))])]
  const create = `Create or register the ${missing.length > 1 ? 'volumes' : 'volume'} ${quoted(missing)} in the namespace "${namespace}".`
  return {
    remedy: [create, likelyMistake(store, job, id, wanted, seesAllNamespaces)].join(' ').trim(),
    about: { volume: id },
  }
}

function likelyMistake(
  store: Store,
  { Namespace }: Job,
  id: string,
  wanted: readonly string[],
  seesAllNamespaces: boolean,
): string {
  const { volumes, namespaces, hostVolumes } = store
  if (volumes.get(Namespace, `${id}[0]`)) return `Or set per_alloc = true, for "${id}[0]" and those after it.`
  const shared = id.replace(/\[0\]$/, '')
  if (volumes.get(Namespace, shared)) return `Or take out per_alloc, for "${shared}".`
  const elsewhere = seesAllNamespaces && namespaces.list().find(({ name }) => volumes.get(name, id))
  if (elsewhere) return `The one in "${elsewhere.name}" is only for the jobs of that namespace.`
  if (hostVolumes.list({ namespace: Namespace, prefix: id }, COMPARED).some(({ name }) => name === id)) {
    return 'Or set type = "host", for the host volume of that name.'
  }
  const used = new Set(wanted)
  const others = volumes
    .keys({ namespace: Namespace, prefix: [...id][0] }, COMPARED)
    .map((key) => key.slice(Namespace.length + 1))
  const guess = nearest(
    id,
    others.filter((other) => !used.has(other)),
  )
  return guess === undefined ? '' : `Or did you mean "${guess}"?`
}

/** For a host volume that is missing on each node that would otherwise suit the job. */
export function adviceOnMissingHostVolume(
  store: Store,
  job: Job,
  group: TaskGroup,
  name: string,
  tried: readonly Obstacle[],
): Advice {
  const nodes = store.nodes.all()
  const isOn = (nodeId: string, each: string): boolean =>
    !!store.nodeVolumes.get(nodeId, each) || store.hostVolumes.named(nodeId, each)?.namespace === job.Namespace
  const homes = nodes.filter(({ id }) => isOn(id, name))
  const about = { volume: name, node: homes[0]?.name }
  const lackingIds = new Set(
    tried
      .filter(({ cause }) => cause?.kind === 'missing host volume' && cause.name === name)
      .map(({ attempt }) => attempt?.node.id),
  )
  if (homes.some(({ id }) => lackingIds.has(id))) {
    return { remedy: `The host volume "${name}" is pending, until its node has reported it.`, about, isUnderWay: true }
  }
  if (homes.length > 0) {
    const where = `The host volume "${name}" is on ${listed(homes.map((node) => node.name))}.`
    return {
      remedy: `${where} ${whyNotOnNodes(job, homes, tried)} Or create one on a node that the job can use.`,
      about,
    }
  }
  const missing = [
    name,
    ...volumeIdsOf(hostVolumesOf(group), group).filter((each) => !nodes.some(({ id }) => isOn(id, each))),
  ]
  const create = `No node has a host volume named ${quoted(missing)}. Create or register it, or give a node a static one with PUT /_mock/nodes/NAME.`
  return {
    remedy: store.volumes.get(job.Namespace, name)
      ? `${create} Or set type = "csi", for the CSI volume of that name.`
      : create,
    about,
  }
}

/** A group's claim on a sticky volume ties it to that volume's node. */
export function adviceOnStickyClaim(store: Store, job: Job, group: TaskGroup, tried: readonly Obstacle[]): Advice {
  const open = store.stickyClaims.ofJob(job.Namespace, job.ID).filter((claim) => {
    const holder = store.allocations.get(claim.allocationId)
    return claim.group === group.Name && !(holder && isLive(holder))
  })
  const [claim = store.stickyClaims.ofJob(job.Namespace, job.ID)[0]] = open
  const node = store.nodes.get(store.hostVolumes.get(job.Namespace, claim?.volumeId ?? '')?.nodeId ?? '')
  const remedy =
    `"${claim?.volumeName}" is sticky, and the group has claimed the one on ${node?.name ?? 'a node that is gone'}. ` +
    `${node ? `${whyNotOnNodes(job, [node], tried)} ` : ''}To let it start on another, without that data, run ` +
    `${command('volume claim delete -y', job.Namespace, claim?.id ?? '')} and ${command('job eval', job.Namespace, job.ID)}.`
  return { remedy, about: { volume: claim?.volumeName, node: node?.name } }
}

export function adviceOnTopology(store: Store, job: Job, volume: Volume, tried: readonly Obstacle[]): Advice {
  const { id, pluginId, topologies } = volume
  const about = { volume: id, plugin: pluginId }
  const inWords = (segments: StringMap | null | undefined): string =>
    Object.entries(segments ?? {})
      .map((pair) => pair.join('='))
      .join(',') || 'no topology'
  const where = `"${id}" can be reached from ${(topologies ?? []).flatMap((each) => (each ? inWords(each.segments) : [])).join(' or ')}.`
  const instances = store.nodes.all().flatMap((node) => {
    const instance = store.instances.get(pluginId, 'node', node.id)
    return instance ? [{ node, instance }] : []
  })
  const near = instances.filter(({ instance }) => canReach(instance, volume)).map(({ node }) => node)
  if (near.length > 0)
    return {
      remedy: `${where} That is ${listed(near.map(({ name }) => name))}. ${whyNotOnNodes(job, near, tried)}`,
      about,
    }
  const reported = listed(instances.map(({ instance }) => inWords(instance.topology)))
  const remedy = `${where} The nodes' plugins report ${reported}. Make the volume there, or give a node its "topology" with PUT /_mock/nodes/NAME/plugins/${pluginId}.`
  return { remedy, about }
}
