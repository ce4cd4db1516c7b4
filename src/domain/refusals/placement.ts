// Why a node cannot take an allocation. There is one for each node that is tried, so they are plain data.
import type { Claim } from '../claims/claim.ts'
import type { HostVolume } from '../host-volumes/host-volume.ts'
import type { TaskGroup } from '../jobs/job.ts'
import type { NodeIdentity } from '../nodes/node.ts'
import type { Capability, Volume } from '../volumes/volume.ts'

/** What cluster/diagnosis/ looks into, since the hint depends on more than the one node. */
export type Cause =
  | { kind: 'no nodes' | 'constraint' | 'distinct' | 'sticky claim' }
  | { kind: 'missing volume'; id: string }
  | { kind: 'missing host volume'; name: string }
  | { kind: 'node plugin' | 'controller' | 'node full'; pluginId: string }
  | { kind: 'topology'; volume: Volume }
  | { kind: 'claim'; claim: Claim }
  | { kind: 'host writer'; volume: HostVolume }

/** Each has either a `hint` or a `cause`. */
export interface Obstacle {
  /** A key of Nomad's `ConstraintFiltered`. */
  text: string
  hint?: string
  cause?: Cause
  /** The volume that the hint is about. */
  volume?: string
  /** The block of the job that it is about. */
  field?: string
  /** It passes by itself, once background work has had its turn. */
  isUnderWay?: boolean
  /** The node that it rules out, and how many checks that had passed. */
  attempt?: { node: NodeIdentity; check: number }
  /** The group that was to be placed. */
  group?: TaskGroup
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

export const unmet = (text: string): Obstacle => ({ text, cause: { kind: 'constraint' } })

export const notDistinct = (text: string): Obstacle => ({ text, cause: { kind: 'distinct' } })

export const noNodes = (group: TaskGroup): Obstacle => ({
  group,
  text: 'No nodes were eligible for evaluation',
  cause: { kind: 'no nodes' },
})

export const missingVolume = (id: string): Obstacle => ({
  text: `missing CSI Volume ${id}`,
  cause: { kind: 'missing volume', id },
  missingVolume: id,
})

export const missingPlugin = (pluginId: string, node: NodeIdentity): Obstacle => ({
  text: `CSI plugin ${pluginId} is missing from client ${node.id}`,
  cause: { kind: 'node plugin', pluginId },
})

export const unhealthyPlugin = (pluginId: string, node: NodeIdentity): Obstacle => ({
  text: `CSI plugin ${pluginId} is unhealthy on client ${node.id}`,
  cause: { kind: 'node plugin', pluginId },
})

export const nodeIsFull = (pluginId: string, node: NodeIdentity): Obstacle => ({
  text: `CSI plugin ${pluginId} has the maximum number of volumes on client ${node.id}`,
  cause: { kind: 'node full', pluginId },
  isNodeFull: true,
})

export const outsideTopology = (volume: Volume): Obstacle => ({
  text: 'did not meet topology requirement',
  cause: { kind: 'topology', volume },
})

const notWritable = (id: string): string => `CSI volume ${id} is unschedulable or is read-only`

export const withoutController = ({ id, pluginId }: Volume, readOnly: boolean): Obstacle => ({
  text: readOnly ? `CSI volume ${id} is unschedulable or has exhausted its available reader claims` : notWritable(id),
  cause: { kind: 'controller', pluginId },
})

export const heldReadOnly = (reader: Claim): Obstacle => ({
  text: notWritable(reader.volumeId),
  cause: { kind: 'claim', claim: reader },
})

export const withoutWriterMode = (id: string): Obstacle => ({
  text: notWritable(id),
  hint: `"${id}" has no capability that writes. Register it again with one, or set read_only on the job's volume.`,
  volume: id,
})

export const writersExhausted = (holder: Claim): Obstacle => ({
  text: `CSI volume ${holder.volumeId} has exhausted its available writer claims`,
  cause: { kind: 'claim', claim: holder },
  heldVolume: { id: holder.volumeId, mode: 'write' },
})

export function heldByCollected(holder: Claim): Obstacle {
  const { text, ...rest } = writersExhausted(holder)
  const collected = `is claimed by a garbage collected allocation ${holder.allocationId}`
  return { ...rest, text: `${text} and ${collected}; waiting for claim to be released` }
}

/** This and the next keep an allocation waiting that has been placed. */
export const heldByRival = (holder: Claim): Obstacle => ({
  text: `It is placed, and waits until "${holder.volumeId}" is released`,
  cause: { kind: 'claim', claim: holder },
})

export const pluginNotReady = ({ id, pluginId }: Volume, kind: 'node plugin' | 'controller'): Obstacle => ({
  text: `It is placed, and waits for the plugin of "${id}"`,
  cause: { kind, pluginId },
})

/** Nomad gives every problem with a host volume the same words. */
const NO_HOST_VOLUME = { text: 'missing compatible host volumes', isHostVolume: true }

const hostVolume = (volume: string, hint: string): Obstacle => ({ ...NO_HOST_VOLUME, hint, volume })

export const missingHostVolume = (name: string): Obstacle => ({
  ...NO_HOST_VOLUME,
  cause: { kind: 'missing host volume', name },
})

export const readOnlyHostVolume = (name: string): Obstacle =>
  hostVolume(
    name,
    `The static volume "${name}" is read-only. Set read_only on the group's volume, not just on the mount.`,
  )

export const foreignHostVolume = (name: string, namespace: string): Obstacle =>
  hostVolume(
    name,
    `The node's host volume "${name}" is of another namespace than "${namespace}". Run the job there, or give it a volume of its own.`,
  )

export const pendingHostVolume = (name: string): Obstacle => ({
  ...hostVolume(name, `The host volume "${name}" is pending, until its node has reported it.`),
  isUnderWay: true,
})

export const missingHostCapability = (name: string, { accessMode, attachmentMode }: Capability): Obstacle =>
  hostVolume(
    name,
    `The host volume "${name}" needs a capability of ${accessMode} and ${attachmentMode}. Once it has that, run \`nomad job eval\`.`,
  )

export const readOnlyWriter = (name: string): Obstacle =>
  hostVolume(
    name,
    `Nomad never places "${name}" as single-node-writer with read_only. Ask for single-node-reader-only.`,
  )

export const hostVolumeHasWriter = (volume: HostVolume): Obstacle => ({
  ...NO_HOST_VOLUME,
  cause: { kind: 'host writer', volume },
})

export const claimedElsewhere = (): Obstacle => ({ ...NO_HOST_VOLUME, cause: { kind: 'sticky claim' } })
