// Nomad's own service registrations: which an allocation has, and at what address.
import { createHash } from 'node:crypto'
import { compareBytes } from '../../lang/go-text.ts'
import { hasEnded, type Allocation } from '../allocations/allocation.ts'
import { isCanary } from '../deployments/health.ts'
import { environmentOf, type Placed } from '../allocations/environment.ts'
import { groupOf } from '../allocations/group.ts'
import { allocationAddress, containerAddress } from '../allocations/reservation.ts'
import type { TaskState } from '../allocations/task-states.ts'
import type { Service } from '../jobs/blocks/service.ts'
import type { Task, TaskGroup } from '../jobs/job.ts'
import { interpolator } from '../nodes/facts.ts'
import type { Refusal } from '../refusal.ts'
import * as refusals from '../refusals/services.ts'
import type { AddressProblem } from '../refusals/services.ts'

export interface ServiceRegistration {
  id: string
  name: string
  namespace: string
  jobId: string
  allocationId: string
  nodeId: string
  datacenter: string
  address: string
  port: number
  tags: string[]
  /** Of its task. Each run registers anew. */
  restarts: number
  createIndex: number
  modifyIndex: number
}

export type Registration = Omit<ServiceRegistration, 'createIndex' | 'modifyIndex'>

const CONTAINER_DRIVERS = ['docker', 'podman']

export function hasOwnServices(group: TaskGroup): boolean {
  return [group, ...group.Tasks].some(({ Services }) => Services?.some(isOwn))
}

/**
 * Who is to have its services registered: the group, as `undefined`, and each task. A group's go as soon as it is
 * stopped, so that its `shutdown_delay` can drain them. A task's last while it runs, and has not been told of a kill.
 */
export function registrantsOf(allocation: Allocation): (TaskState | undefined)[] {
  if (hasEnded(allocation)) return []
  const tasks = allocation.tasks.filter(
    ({ state, kill }) => state === 'running' && (kill?.stage ?? 'ordered') === 'ordered',
  )
  return allocation.desiredStatus === 'run' ? [undefined, ...tasks] : tasks
}

/** One service without an address keeps all of its group's, or of its task's, from being registered. */
export function registrationsOf(placed: Placed): Registration[] {
  const group = groupOf(placed.job, placed.allocation)
  const tasks = new Map(group.Tasks.map((task) => [task.Name, task]))
  return registrantsOf(placed.allocation).flatMap((state) => {
    const task = state && tasks.get(state.name)
    const outcomes = resolve(placed, (task ?? group).Services?.filter(isOwn) ?? [], task)
    const registrations = outcomes.flatMap((outcome) => ('id' in outcome ? outcome : []))
    return registrations.length < outcomes.length
      ? []
      : registrations.map((each) => ({ ...each, restarts: state?.restarts ?? 0 }))
  })
}

/** Why the allocation cannot be set up, if one of its group's services has no address. Connect brings ports of its own. */
export function groupServiceFailure(placed: Placed): Refusal | undefined {
  const services = groupOf(placed.job, placed.allocation).Services?.filter(({ Connect }) => !Connect) ?? []
  const [first, ...more] = resolve(placed, services).flatMap((outcome) => ('id' in outcome ? [] : outcome))
  return first && refusals.noAddresses([first, ...more], { isOwn: services.some(isOwn) })
}

/** The same key gets the same ones, and as others come and go, most of its choice stays. */
export function choose<T extends { id: string }>(registrations: readonly T[], count: number, key: string): T[] {
  const weighted = registrations.map((each) => ({
    each,
    weight: createHash('sha256').update(`${key} ${each.id}`).digest('hex'),
  }))
  return weighted
    .sort((a, b) => compareBytes(a.weight, b.weight))
    .slice(0, count)
    .map(({ each }) => each)
}

/** Whether Nomad itself registers it, and not Consul. */
export function isOwn({ Provider }: Service): boolean {
  return Provider === 'nomad'
}

function resolve(placed: Placed, services: readonly Service[], task?: Task): (Registration | AddressProblem)[] {
  if (services.length === 0) return []
  const { allocation, node } = placed
  const { id: allocationId, namespace, jobId, nodeId } = allocation
  const environment = environmentOf(placed, task)
  return services.map((service) => {
    const fill = interpolator(environment)
    const [name, label] = [fill(service.Name), fill(service.PortLabel)]
    const endpoint = endpointOf(
      placed,
      { ...service, Name: name, PortLabel: label, Address: fill(service.Address) },
      task,
    )
    if ('text' in endpoint) return endpoint
    const tags = (isCanary(allocation) && service.CanaryTags?.length ? service.CanaryTags : service.Tags) ?? []
    const id = `_nomad-task-${allocationId}-${task?.Name ?? `group-${allocation.group}`}-${name}-${label}`
    const { datacenter } = node
    return {
      id,
      name,
      namespace,
      jobId,
      allocationId,
      nodeId,
      datacenter,
      ...endpoint,
      tags: tags.map(fill),
      restarts: 0,
    }
  })
}

function endpointOf(
  { allocation, job }: Placed,
  service: Service,
  task: Task | undefined,
): Pick<Registration, 'address' | 'port'> | AddressProblem {
  const { PortLabel: label, AddressMode: mode, Address } = service
  const ports =
    allocation.reservation.ports?.filter((port) => port.task === undefined || port.task === task?.Name) ?? []
  const port = ports.find((candidate) => candidate.label === label)
  const isInside = !['auto', 'host'].includes(mode)
  const group = groupOf(job, allocation)
  const shared = allocationAddress(allocation, group)
  const isContainer = task && CONTAINER_DRIVERS.includes(task.Driver)
  const inside = mode !== 'driver' ? shared : isContainer ? (shared ?? containerAddress(allocation)) : undefined
  // Without a port it has the node's address, if its own group or task has a network.
  const hasNetwork = label === '' && (task?.Resources ?? group).Networks?.length
  const onHost = hasNetwork ? allocation.reservation.address : port?.address
  const address = isInside ? inside : Address || (onHost ?? '')

  if (address === undefined) return refusals.noNetworkOfItsOwn(service)
  if (port) return { address, port: (isInside && port.to > 0 && port.to) || port.value }
  if (label === '') return { address, port: 0 }
  if (!/^[+-]?\d{1,15}$/.test(label))
    return refusals.unknownPort(
      service,
      ports.map((each) => each.label),
    )
  return Number(label) > 0 ? { address, port: Number(label) } : refusals.portBelowOne(service)
}
