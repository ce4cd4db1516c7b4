// Why a node cannot take an allocation. There is one for each node that is tried, so they are plain data.
import { LIMITS } from '../../lang/limits.ts'
import type { Claim } from '../claims/claim.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import type { Capability } from '../volumes/volume.ts'

export interface Obstacle {
  /** A key of Nomad's `ConstraintFiltered`. */
  text: string
  hint: string
  /** Of the node that it rules out, if that has one. */
  nodeClass?: string
  /** The release of any volume may lift it, and not only of those that the job asks for. */
  isNodeFull?: boolean
  isHostVolume?: boolean
  /** The CSI volume that does not exist. */
  missingVolume?: string
  /** The CSI volume that another's claim keeps from this kind of use. */
  heldVolume?: { id: string; mode: Claim['mode'] }
  /** The node suits the job, but has too little of this resource free. `text` is then a key of `DimensionExhausted`. */
  shortage?: { nodeId: string; resource: string; lacking: number }
  /** A change of this plugin may lift it. */
  pluginId?: string
}

export const hintsOf = (obstacles: readonly Obstacle[]): string =>
  [...new Set(obstacles.map(({ hint }) => hint))].join(' ')

export const unmet = (constraint: string): Obstacle => ({
  text: constraint,
  hint: `No node gets past "${constraint}". Change the job, or add a node with PUT /_mock/nodes/NAME.`,
})

export const noNodes = (): Obstacle => ({
  text: 'No nodes were eligible for evaluation',
  hint: "A node must be ready, eligible, not draining, in the job's node pool, and in one of its datacenters.",
})

export const tooLargeToShare = (id: string): Obstacle => ({
  text: `claiming CSI volume ${id} so many times takes more than the limit of ${LIMITS.workSteps} steps`,
  hint: "Lower the group's count, or give the volume fewer parameters and secrets.",
})

export const missingVolume = (id: string, namespace: string): Obstacle => ({
  text: `missing CSI Volume ${id}`,
  hint: `Create or register the volume "${id}" in the namespace "${namespace}".`,
  missingVolume: id,
})

export const missingPlugin = (plugin: string, node: NodeIdentity): Obstacle => ({
  text: `CSI plugin ${plugin} is missing from client ${node.id}`,
  hint: `Run a node plugin "${plugin}" there, by a job or with PUT /_mock/plugins/${plugin}.`,
})

export const unhealthyPlugin = (plugin: string, node: NodeIdentity): Obstacle => ({
  text: `CSI plugin ${plugin} is unhealthy on client ${node.id}`,
  hint: `The plugin "${plugin}" has stopped there, or was reported unhealthy. Start it, or report it healthy.`,
})

export const nodeIsFull = (plugin: string, node: NodeIdentity): Obstacle => ({
  text: `CSI plugin ${plugin} has the maximum number of volumes on client ${node.id}`,
  hint: `Release a claim there, or raise the option maxVolumes of the plugin "${plugin}".`,
  isNodeFull: true,
})

export const outsideTopology = (id: string): Obstacle => ({
  text: 'did not meet topology requirement',
  hint: `A node's plugin must report every segment of one of the topologies of the volume "${id}".`,
})

export const notReadable = (id: string): Obstacle => ({
  text: `CSI volume ${id} is unschedulable or has exhausted its available reader claims`,
  hint: `The plugin of "${id}" has no healthy controller. Start one.`,
})

export const notWritable = (id: string): Obstacle => ({
  text: `CSI volume ${id} is unschedulable or is read-only`,
  hint: `"${id}" needs a healthy controller and a capability that writes, and must not be held in a reader-only mode.`,
})

export const writersExhausted = (holder: Claim): Obstacle => ({
  text: `CSI volume ${holder.volumeId} has exhausted its available writer claims`,
  hint: howToFree(holder),
  heldVolume: { id: holder.volumeId, mode: 'write' },
})

export function heldByCollected(holder: Claim): Obstacle {
  const { text, ...rest } = writersExhausted(holder)
  const collected = `is claimed by a garbage collected allocation ${holder.allocationId}`
  return { ...rest, text: `${text} and ${collected}; waiting for claim to be released` }
}

export function howToFree({ allocationId, volumeId, nodeName, state, problem }: Claim): string {
  const holds = `Allocation ${allocationId} holds "${volumeId}" on ${nodeName}`
  if (state !== 'stuck') return `${holds}. Stop its job, or DELETE /_mock/claims/${allocationId}.`
  return `${holds}, and its release is stuck (${problem}). Mend that, then detach the volume or run system gc.`
}

/** Nomad gives every problem with a host volume the same words. */
const hostVolume = (hint: string): Obstacle => ({ text: 'missing compatible host volumes', hint, isHostVolume: true })

export const missingHostVolume = (name: string): Obstacle =>
  hostVolume(
    `Create or register a host volume named "${name}", or give a node a static one with PUT /_mock/nodes/NAME.`,
  )

export const readOnlyHostVolume = (name: string): Obstacle =>
  hostVolume(`The static volume "${name}" is read-only. Set read_only on the group's volume, not just on the mount.`)

export const foreignHostVolume = (name: string, namespace: string): Obstacle =>
  hostVolume(`The node's host volume "${name}" is not one of the namespace "${namespace}".`)

export const pendingHostVolume = (name: string): Obstacle =>
  hostVolume(`The host volume "${name}" is pending. The job runs once it is ready.`)

export const missingHostCapability = (name: string, { accessMode, attachmentMode }: Capability): Obstacle =>
  hostVolume(
    `The host volume "${name}" needs a capability of ${accessMode} and ${attachmentMode}. Once it has that, run \`nomad job eval\`.`,
  )

export const readOnlyWriter = (name: string): Obstacle =>
  hostVolume(`Nomad never places "${name}" as single-node-writer with read_only. Ask for single-node-reader-only.`)

export const hostVolumeHasWriter = (name: string): Obstacle =>
  hostVolume(`"${name}" is asked for as single-node-single-writer, and another allocation writes to it. Stop that one.`)

export const claimedElsewhere = (name: string): Obstacle =>
  hostVolume(`"${name}" is sticky, and the group has claimed another volume. \`nomad volume claim delete\` frees it.`)
