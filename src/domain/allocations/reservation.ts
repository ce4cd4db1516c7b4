// What an allocation takes of its node, from when it is placed until its tasks have ended.
import type { Task, TaskGroup } from '../jobs/job.ts'
import { DYNAMIC_PORTS } from '../nodes/networks.ts'
import type { DeviceGroup } from '../nodes/devices.ts'

export const DIMENSIONS = ['cpu', 'memory', 'disk'] as const

/** `cpu` is in MHz, and the others are in MB. */
export type Amounts = Record<(typeof DIMENSIONS)[number], number>

export interface AssignedPort {
  label: string
  value: number
  /** Inside the allocation's network. 0 is none. */
  to: number
  hostNetwork: string
  address: string
  isDynamic?: boolean
  ignoresCollision?: boolean
  /** For a port in a task's own `resources`, which is the older form. */
  task?: string
}

export interface Reservation extends Amounts {
  /** The node's own, if the allocation has a network. */
  address?: string
  ports?: AssignedPort[]
  cores?: { task: string; ids: number[]; cpu: number }[]
  devices?: (DeviceGroup & { task: string })[]
}

/** The names under which a node counts what is in use, beside the `DIMENSIONS`. */
export const RESOURCES = {
  port: (address: string, value: number): string => `port ${address} ${value}`,
  /** Those of the address that lie in the dynamic range. */
  dynamicPorts: (address: string): string => `ports ${address}`,
  core: (id: number): string => `core ${id}`,
  cores: 'cores',
  device: (id: string): string => `device ${id}`,
  devices: 'devices',
  /** The allocations of one group, by which nodes are scored. */
  group: ({ namespace, jobId, group }: GroupName): string => `group ${JSON.stringify([namespace, jobId, group])}`,
}

type GroupName = Record<'namespace' | 'jobId' | 'group', string>

/** An allocation, or one that is about to be placed. */
export type Holder = GroupName & { nodeId: string; reservation: Reservation }

export type Usage = [resource: string, amount: number][]

export function usageOf(holder: Holder): Usage {
  const { reservation } = holder
  const { ports = [], cores = [], devices = [] } = reservation
  const units = [
    RESOURCES.group(holder),
    ...ports.flatMap(portResources),
    ...cores.flatMap(({ ids }) => ids.flatMap((id) => [RESOURCES.core(id), RESOURCES.cores])),
    ...devices.flatMap(({ ids }) => ids.flatMap((id) => [RESOURCES.device(id), RESOURCES.devices])),
  ]
  return [...DIMENSIONS.map((name): Usage[0] => [name, reservation[name]]), ...units.map((name): Usage[0] => [name, 1])]
}

function portResources({ address, value }: AssignedPort): string[] {
  const isInRange = value >= DYNAMIC_PORTS.min && value <= DYNAMIC_PORTS.max
  return [RESOURCES.port(address, value), ...(isInRange ? [RESOURCES.dynamicPorts(address)] : [])]
}

/** The folder for a task's secrets lies in memory. */
export function memoryOf({ Resources }: Task): number {
  return Resources.MemoryMB + Resources.SecretsMB
}

/** The most that the group needs at one time, beside its reserved cores. */
export function amountsOf({ Tasks, EphemeralDisk }: TaskGroup): Amounts {
  const peak = (amountOf: (task: Task) => number): number => {
    const sums = { sidecars: 0, prestart: 0, main: 0, poststop: 0 }
    for (const task of Tasks) sums[stageOf(task)] += amountOf(task)
    return Math.max(sums.sidecars + Math.max(sums.prestart, sums.main), sums.poststop)
  }
  return { cpu: peak(({ Resources }) => Resources.CPU), memory: peak(memoryOf), disk: EphemeralDisk.SizeMB }
}

function stageOf({ Lifecycle }: Task): 'sidecars' | 'prestart' | 'main' | 'poststop' {
  if (Lifecycle?.Hook === 'prestart') return Lifecycle.Sidecar ? 'sidecars' : 'prestart'
  return Lifecycle?.Hook === 'poststop' ? 'poststop' : 'main'
}

/** The address of an allocation that has a network of its own. It lies in the range of Nomad's bridge. */
export function allocationAddress(allocation: { id: string }, { Networks }: TaskGroup): string | undefined {
  const { Mode = 'host' } = Networks?.[0] ?? {}
  return Mode === 'host' || Mode === 'none' ? undefined : addressIn('172.26', allocation)
}

/** That of a container on its engine's own bridge. */
export function containerAddress(allocation: { id: string }): string {
  return addressIn('172.17', allocation)
}

function addressIn(network: string, { id }: { id: string }): string {
  const number = parseInt(id.slice(0, 4), 16)
  return `${network}.${64 + (number >> 12)}.${2 + (number % 253)}`
}
