// Why a node has no room for an allocation, or lacks its devices or networks.
import { goQuote } from '../../lang/go-text.ts'
import { RESOURCES, type AssignedPort } from '../allocations/reservation.ts'
import type { Port } from '../jobs/blocks/network.ts'
import type { NodeIdentity, NodeResources } from '../nodes/node.ts'
import type { Obstacle } from './placement.ts'

const UNITS = {
  cpu: { unit: 'MHz of CPU', field: "its tasks' `cpu` or `cores`" },
  cores: { unit: 'reserved cores', field: "its tasks' `cores`" },
  memory: { unit: 'MB of memory', field: "its tasks' `memory`" },
  disk: { unit: 'MB of disk', field: 'the `size` of its `ephemeral_disk`' },
}

export function tooLittle(
  name: keyof NodeResources,
  node: NodeIdentity,
  { needed, free, total }: Record<'needed' | 'free' | 'total', number>,
): Obstacle {
  const { unit, field } = UNITS[name]
  const has = needed > total ? `has only ${total}` : `had ${Math.max(0, free)} of its ${total} free`
  const remedies = `Lower ${field}${needed > total ? '' : ', stop another job there'}, or raise resources.${name}`
  return {
    text: name,
    hint: `The group needs ${needed} ${unit}, and ${node.name} ${has}. ${remedies} with PUT /_mock/nodes/${node.name}.`,
    shortage: { nodeId: node.id, resource: name, lacking: needed - free },
  }
}

/** Without a `holder`, it is the job itself. */
export function portTaken({ label, value, address }: AssignedPort, node: NodeIdentity, holder?: string): Obstacle {
  const cause = holder
    ? `by the job "${holder}". Stop that`
    : 'by another allocation of this job, and each one, a canary too, needs a node to itself. Add a node'
  return {
    text: `network: reserved port collision ${label}=${value}`,
    hint: `The static port ${value} is taken on ${node.name} ${cause}, or take \`static\` out of the port "${label}".`,
    shortage: { nodeId: node.id, resource: RESOURCES.port(address, value), lacking: 1 },
  }
}

export const invalidPort = ({ label, value, address }: AssignedPort, node: NodeIdentity): Obstacle => ({
  text: `network: invalid port ${value} (out of range)`,
  hint: `Give the port "${label}" a \`static\` number from 1 to 65535, or none.`,
  shortage: { nodeId: node.id, resource: RESOURCES.port(address, value), lacking: Infinity },
})

export const dynamicPortsTaken = (address: string, node: NodeIdentity, lacking: number): Obstacle => ({
  text: 'network: dynamic port selection failed',
  hint: `${node.name} has run out of dynamic ports. Ask for fewer, stop another job there, or add a node.`,
  shortage: { nodeId: node.id, resource: RESOURCES.dynamicPorts(address), lacking },
})

export const devicesTaken = (name: string, node: NodeIdentity): Obstacle => ({
  text: 'devices: no devices match request',
  hint: `Too few "${name}" devices are free on ${node.name}. Stop a job that has one, or add to the node's devices.`,
  shortage: { nodeId: node.id, resource: RESOURCES.devices, lacking: 1 },
})

export const missingDevices = (name: string): Obstacle => ({
  text: 'missing devices',
  hint: `The group asks for the device "${name}". Give a node enough of it, as with PUT /_mock/nodes/NAME {"devices": {"VENDOR/TYPE/MODEL": 1}}.`,
})

export const missingMode = (mode: string): Obstacle => ({
  text: 'missing network',
  hint: mode.startsWith('cni/')
    ? `Give a node the network "${mode}", with PUT /_mock/nodes/NAME {"cniNetworks": [${JSON.stringify(mode.slice(4))}]}.`
    : `No node has the network mode "${mode}". Write host, bridge, none or cni/NAME.`,
})

export const missingHostNetwork = (name: string, { Label = '' }: Port): Obstacle => ({
  text: `missing host network ${goQuote(name)} for port ${goQuote(Label)}`,
  hint: `Give a node that host network, with PUT /_mock/nodes/NAME {"hostNetworks": {${JSON.stringify(name)}: "ADDRESS"}}.`,
})

export const unknownHostNetworkVariable = ({ Label = '', HostNetwork = '' }: Port): Obstacle => ({
  text: `invalid host network ${goQuote(HostNetwork)} template for port ${goQuote(Label)}`,
  hint: `The host_network of the port "${Label}" is ${HostNetwork}. Give a node that meta or attribute.`,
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
