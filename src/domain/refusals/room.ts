// Why a node has no room for an allocation, or lacks its devices or networks.
import { goQuote } from '../../lang/go-text.ts'
import { RESOURCES, type AssignedPort } from '../allocations/reservation.ts'
import type { Port } from '../jobs/blocks/network.ts'
import type { Job } from '../jobs/job.ts'
import type { NodeIdentity, NodeResources } from '../nodes/node.ts'
import { splitJobKey } from '../work.ts'
import type { Obstacle } from './placement.ts'

const UNITS = {
  cpu: { unit: 'MHz of CPU', setting: "its tasks' `cpu` or `cores`" },
  cores: { unit: 'reserved cores', setting: "its tasks' `cores`" },
  memory: { unit: 'MB of memory', setting: "its tasks' `memory`" },
  disk: { unit: 'MB of disk', setting: 'the `size` of its `ephemeral_disk`' },
}

/** `toRaise` is the node's setting that would help. */
export function tooLittle(
  name: keyof NodeResources,
  node: NodeIdentity,
  { needed, free, total }: Record<'needed' | 'free' | 'total', number>,
  toRaise = name,
): Obstacle {
  const { unit, setting } = UNITS[name]
  const has = needed > total ? `has only ${total}` : `has ${Math.max(0, free)} of its ${total} free`
  const remedies = `Lower ${setting}${needed > total ? '' : ', run less there'}, or raise resources.${toRaise}`
  return {
    text: name,
    hint: `Each allocation needs ${needed} ${unit}, and ${node.name} ${has}. ${remedies} with PUT /_mock/nodes/${node.name}.`,
    field: name === 'disk' ? 'ephemeral_disk' : 'resources',
    shortage: { nodeId: node.id, resource: name, lacking: needed - free },
  }
}

/** `holder` is a `jobKey`. Without one, the job's own plan has taken the port. */
export function portTaken(
  { label, value, address }: AssignedPort,
  node: NodeIdentity,
  job: Job,
  holder?: string,
): Obstacle {
  const [namespace, id] = holder ? splitJobKey(holder) : [job.Namespace, job.ID]
  const other = namespace === job.Namespace ? `the job "${id}"` : 'a job of another namespace'
  const cause =
    namespace === job.Namespace && id === job.ID
      ? 'another allocation of this job, and each one, a canary too, needs a node to itself. Add a node'
      : `${other}. Stop that`
  return {
    text: `network: reserved port collision ${label}=${value}`,
    hint: `The static port ${value} is taken on ${node.name} by ${cause}, or take \`static\` out of the port "${label}".`,
    field: 'network',
    shortage: { nodeId: node.id, resource: RESOURCES.port(address, value), lacking: 1 },
  }
}

export const invalidPort = ({ label, value, address }: AssignedPort, node: NodeIdentity): Obstacle => ({
  text: `network: invalid port ${value} (out of range)`,
  hint: `Give the port "${label}" a \`static\` number from 1 to 65535, or none.`,
  shortage: { nodeId: node.id, resource: RESOURCES.port(address, value), lacking: Infinity },
  field: 'network',
})

export const dynamicPortsTaken = (address: string, node: NodeIdentity, lacking: number): Obstacle => ({
  text: 'network: dynamic port selection failed',
  hint: `${node.name} has run out of dynamic ports. Ask for fewer, stop another job there, or add a node.`,
  shortage: { nodeId: node.id, resource: RESOURCES.dynamicPorts(address), lacking },
  field: 'network',
})

export const devicesTaken = (name: string, node: NodeIdentity): Obstacle => ({
  text: 'devices: no devices match request',
  hint: `Too few "${name}" devices are free on ${node.name}. Stop a job that has one, or add to the node's devices.`,
  shortage: { nodeId: node.id, resource: RESOURCES.devices, lacking: 1 },
  field: 'device',
})

export const missingDevices = (name: string): Obstacle => ({
  text: 'missing devices',
  hint: `The group asks for the device "${name}". Give a node enough of it, as with PUT /_mock/nodes/NAME {"devices": {"VENDOR/TYPE/MODEL": 1}}.`,
  field: 'device',
})

export const missingMode = (mode: string): Obstacle => ({
  text: 'missing network',
  hint: mode.startsWith('cni/')
    ? `Give a node the network "${mode}", with PUT /_mock/nodes/NAME {"cniNetworks": [${JSON.stringify(mode.slice(4))}]}.`
    : `No node has the network mode "${mode}". Write host, bridge, none or cni/NAME.`,
  field: 'network',
})

export const missingHostNetwork = (name: string, { Label = '' }: Port): Obstacle => ({
  text: `missing host network ${goQuote(name)} for port ${goQuote(Label)}`,
  hint: `Give a node that host network, with PUT /_mock/nodes/NAME {"hostNetworks": {${JSON.stringify(name)}: "ADDRESS"}}.`,
  field: 'network',
})

export const unknownHostNetworkVariable = ({ Label = '', HostNetwork = '' }: Port): Obstacle => ({
  text: `invalid host network ${goQuote(HostNetwork)} template for port ${goQuote(Label)}`,
  hint: `The host_network of the port "${Label}" is ${HostNetwork}. Give a node that meta or attribute.`,
  field: 'network',
})

/** Of the nodes that lack the same thing, all get the hint of the one that lacks least, so that one cause is told once. */
export function withNearestMiss(obstacles: readonly Obstacle[]): Obstacle[] {
  const nearest = new Map<string, { hint?: string; lacking: number }>()
  for (const { text, hint, shortage } of obstacles) {
    if (shortage && shortage.lacking < (nearest.get(text)?.lacking ?? Infinity))
      nearest.set(text, { hint, ...shortage })
  }
  return obstacles.map((obstacle) => ({ ...obstacle, hint: nearest.get(obstacle.text)?.hint ?? obstacle.hint }))
}
