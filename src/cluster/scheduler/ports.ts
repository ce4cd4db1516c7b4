// Gives an allocation its ports. Nomad reads only the first network of a group or a task.
import { RESOURCES, type AssignedPort } from '../../domain/allocations/reservation.ts'
import type { Port } from '../../domain/jobs/blocks/network.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { nodeFacts, resolveTarget } from '../../domain/nodes/facts.ts'
import { DYNAMIC_PORTS, hostNetworksOf, networkModesOf } from '../../domain/nodes/networks.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import * as shortages from '../../domain/refusals/room.ts'
import { addTo, memoised } from '../../lang/collections.ts'
import type { Draft } from './draft.ts'
import type { Assigner } from './room.ts'

const RANGE = DYNAMIC_PORTS.max - DYNAMIC_PORTS.min + 1
/** Nomad draws dynamic ports by chance. Steps of this size scatter them as widely, and reach each one in turn. */
const STRIDE = 7417

/** Whether the node has the group's kind of network, and the host networks of its ports. */
export function missingNetwork({ Networks }: TaskGroup, node: NodeIdentity): Obstacle | undefined {
  if (!Networks?.[0]) return undefined
  const { Mode = 'host', DynamicPorts, ReservedPorts } = Networks[0]
  if (Mode !== 'none' && !networkModesOf(node.traits).includes(Mode)) return shortages.missingMode(Mode)
  const known = hostNetworksOf(node.traits)
  for (const port of [...(DynamicPorts ?? []), ...(ReservedPorts ?? [])]) {
    const name = hostNetworkOf(port, node)
    if (name === undefined) return shortages.unknownHostNetworkVariable(port)
    if (!known.has(name)) return shortages.missingHostNetwork(name, port)
  }
  return undefined
}

export function portAssigner({ store, room, job }: Draft, group: TaskGroup): Assigner {
  if (!group.Networks?.length && !group.Tasks.some(({ Resources }) => Resources.Networks?.length)) return undefined
  const requestsOn = memoised((node: NodeIdentity) => requestedPorts(group, node))
  let turn = store.ledger.index

  return (node) => {
    const ports = requestsOn(node).map((port) => ({ ...port }))
    const own = new Set<string>()
    const isTaken = (resource: string): boolean => own.has(resource) || room.used(node.id, resource) > 0
    const dynamicCounts = new Map<string, number>()

    for (const port of ports) {
      const resource = RESOURCES.port(port.address, port.value)
      if (port.isDynamic) addTo(dynamicCounts, port.address)
      else if (port.value < 0) return shortages.invalidPort(port, node)
      else if (port.ignoresCollision || !isTaken(resource)) own.add(resource)
      else return shortages.portTaken(port, node, job, store.nodeUsage.lastTaker(node.id, resource))
    }
    for (const [address, needed] of dynamicCounts) {
      const free = RANGE - own.size - room.used(node.id, RESOURCES.dynamicPorts(address))
      if (needed > free) return shortages.dynamicPortsTaken(address, node, needed - free)
    }
    for (const port of ports.filter(({ isDynamic }) => isDynamic)) {
      let offset = (turn++ * STRIDE) % RANGE
      while (isTaken(RESOURCES.port(port.address, DYNAMIC_PORTS.min + offset))) offset = (offset + 1) % RANGE
      port.value = DYNAMIC_PORTS.min + offset
      if (port.to === -1) port.to = port.value
      own.add(RESOURCES.port(port.address, port.value))
    }
    return { address: hostNetworksOf(node.traits).get('default'), ports }
  }
}

/** In the order in which Nomad lists them. A task's own ports are all on the default network. */
function requestedPorts({ Networks, Tasks }: TaskGroup, node: NodeIdentity): AssignedPort[] {
  const addresses = hostNetworksOf(node.traits)
  const request = (ports: Port[] | null | undefined, isDynamic: boolean, task?: string): AssignedPort[] =>
    (ports ?? []).map((port) => {
      const { Label: label = '', Value: value = 0, To: to = 0, IgnoreCollision: ignoresCollision } = port
      const hostNetwork = hostNetworkOf(port, node) ?? ''
      const address = addresses.get(task === undefined ? hostNetwork : 'default') ?? ''
      return { label, value, to, hostNetwork, address, isDynamic, ignoresCollision, task }
    })
  return [
    ...request(Networks?.[0]?.ReservedPorts, false),
    ...request(Networks?.[0]?.DynamicPorts, true),
    ...Tasks.flatMap(({ Name, Resources }) => [
      ...request(Resources.Networks?.[0]?.DynamicPorts, true, Name),
      ...request(Resources.Networks?.[0]?.ReservedPorts, false, Name),
    ]),
  ]
}

function hostNetworkOf({ HostNetwork = 'default' }: Port, node: NodeIdentity): string | undefined {
  return HostNetwork.startsWith('${') ? resolveTarget(HostNetwork, nodeFacts(node)) : HostNetwork
}
