// An allocation's networks and ports. Nomad leaves their empty fields out.
import { allocationAddress, type AssignedPort, type Reservation } from '../../domain/allocations/reservation.ts'
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Task, TaskGroup } from '../../domain/jobs/job.ts'
import { NETWORK_DEVICE } from '../../domain/nodes/networks.ts'
import {
  anything,
  bool,
  int,
  list,
  nullable,
  optional,
  slice,
  string,
  struct,
  type Of,
} from '../../lang/shape/shape.ts'

const portFields = { IgnoreCollision: optional(bool), Label: optional(string), To: optional(int), Value: optional(int) }
const portList = optional(list(struct('structs.Port', { HostNetwork: optional(string), ...portFields })))
const dnsShape = struct('structs.DNSConfig', {
  Options: slice(string),
  Searches: slice(string),
  Servers: slice(string),
})

export const portMappingShape = struct('structs.AllocatedPortMapping', { HostIP: string, ...portFields })

export const networkShape = struct('structs.NetworkResource', {
  CIDR: optional(string),
  CNI: optional(anything),
  DNS: optional(dnsShape),
  Device: optional(string),
  DynamicPorts: portList,
  Hostname: optional(string),
  IP: optional(string),
  MBits: optional(int),
  Mode: optional(string),
  ReservedPorts: portList,
})
type Network = Of<typeof networkShape>

export const networkStatusShape = struct('structs.AllocNetworkStatus', {
  Address: string,
  AddressIPv6: string,
  DNS: nullable(dnsShape),
  InterfaceName: string,
})

export function portMappings({ ports = [] }: Reservation): Of<typeof portMappingShape>[] | null {
  return ports.length > 0 ? ports.map((port) => ({ HostIP: port.address, ...portReply(port) })) : null
}

export function groupNetworks({ Networks }: TaskGroup, reservation: Reservation): Network[] | null {
  return Networks?.[0] ? [networkReply(Networks[0], reservation)] : null
}

export function taskNetworks({ Name, Resources }: Task, reservation: Reservation): Network[] | null {
  return Resources.Networks?.[0] ? [networkReply(Resources.Networks[0], reservation, Name)] : null
}

/** Without the group, it is that of an allocation on the host's network. */
export function networkStatus(allocation: Allocation, group?: TaskGroup): Of<typeof networkStatusShape> {
  const Address = (group && allocationAddress(allocation, group)) ?? ''
  return { Address, AddressIPv6: '', DNS: dnsReply(group?.Networks?.[0]) ?? null, InterfaceName: Address && 'eth0' }
}

type Request = NonNullable<TaskGroup['Networks']>[number]

function networkReply(request: Request, { address, ports = [] }: Reservation, task?: string): Network {
  const portsThat = (areDynamic: boolean): Network['DynamicPorts'] => {
    const own = ports.filter((port) => port.task === task && Boolean(port.isDynamic) === areDynamic)
    return own.length > 0 ? own.map((port) => ({ HostNetwork: port.hostNetwork, ...portReply(port) })) : undefined
  }
  return {
    CIDR: request.CIDR,
    CNI: request.CNI,
    DNS: dnsReply(request),
    Device: task === undefined ? undefined : NETWORK_DEVICE,
    DynamicPorts: portsThat(true),
    Hostname: request.Hostname,
    IP: address,
    MBits: request.MBits,
    Mode: request.Mode,
    ReservedPorts: portsThat(false),
  }
}

function dnsReply({ DNS }: Request = {}): Of<typeof dnsShape> | undefined {
  return DNS ? { Options: DNS.Options, Searches: DNS.Searches, Servers: DNS.Servers } : undefined
}

function portReply({ ignoresCollision, label, to, value }: AssignedPort): Omit<Of<typeof portMappingShape>, 'HostIP'> {
  return {
    IgnoreCollision: ignoresCollision || undefined,
    Label: label || undefined,
    To: to || undefined,
    Value: value || undefined,
  }
}
