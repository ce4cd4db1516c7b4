// Whether a node that suits a group has room for one more allocation of it. Only the first thing that it lacks is named.
import { amountsOf, DIMENSIONS, RESOURCES, type Reservation } from '../../domain/allocations/reservation.ts'
import type { TaskGroup } from '../../domain/jobs/job.ts'
import { devicesOf, takeDevices } from '../../domain/nodes/devices.ts'
import { coreSpeed, resourcesOf } from '../../domain/nodes/facts.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import * as shortages from '../../domain/refusals/room.ts'
import type { Draft } from './draft.ts'
import { portAssigner } from './ports.ts'
import type { Assigner } from './room.ts'

/** Gives what an allocation would take on a node. Nothing is taken until the caller tells the plan's room. */
export function reserver(draft: Draft, group: TaskGroup): (node: NodeIdentity) => Reservation | Obstacle {
  const amounts = amountsOf(group)
  const parts = [portAssigner(draft, group), deviceAssigner(draft, group), coreAssigner(draft, group)].flatMap(
    (part) => part ?? [],
  )
  return (node) => {
    const reservation: Reservation = { ...amounts }
    for (const assign of parts) {
      const assigned = assign(node)
      if ('text' in assigned) return assigned
      Object.assign(reservation, assigned)
    }
    for (const { cpu } of reservation.cores ?? []) reservation.cpu += cpu
    const offered = resourcesOf(node.traits)
    for (const name of DIMENSIONS) {
      const [needed, total] = [reservation[name], offered[name]]
      const free = total - draft.room.used(node.id, name)
      // A reserved core takes its share of the CPU, however much that is.
      const toRaise = name === 'cpu' && reservation.cores ? 'cores' : name
      if (needed > free) return shortages.tooLittle(name, node, { needed, free, total }, toRaise)
    }
    return reservation
  }
}

function coreAssigner({ room }: Draft, { Tasks }: TaskGroup): Assigner {
  const pinned = Tasks.filter(({ Resources }) => Resources.Cores > 0)
  if (pinned.length === 0) return undefined
  const needed = pinned.reduce((sum, { Resources }) => sum + Resources.Cores, 0)
  return (node) => {
    const offered = resourcesOf(node.traits)
    const all = Array.from({ length: offered.cores }, (_, id) => id)
    const free = all.filter((id) => !room.used(node.id, RESOURCES.core(id)))
    if (needed > free.length)
      return shortages.tooLittle('cores', node, { needed, free: free.length, total: all.length })
    const cores = pinned.map(({ Name, Resources: { Cores } }) => ({
      task: Name,
      ids: free.splice(0, Cores),
      cpu: Cores * coreSpeed(offered),
    }))
    return { cores }
  }
}

function deviceAssigner({ room }: Draft, { Tasks }: TaskGroup): Assigner {
  const requests = Tasks.flatMap(({ Name, Resources }) =>
    (Resources.Devices ?? []).map((request) => ({ Name, request })),
  )
  if (requests.length === 0) return undefined
  return (node) => {
    const free = devicesOf(node.traits).map((model) => ({
      ...model,
      ids: model.ids.filter((id) => !room.used(node.id, RESOURCES.device(id))),
    }))
    const devices: Reservation['devices'] = []
    for (const { Name, request } of requests) {
      const found = takeDevices(free, request)
      if (!found) return shortages.devicesTaken(request.Name, node)
      devices.push({ ...found, task: Name })
    }
    return { devices }
  }
}

/** Whether the node lacks a device of the group's, even with all of its own free. */
export function missingDevice({ Tasks }: TaskGroup, { traits }: NodeIdentity): Obstacle | undefined {
  const free = devicesOf(traits)
  const unmet = Tasks.flatMap(({ Resources }) => Resources.Devices ?? []).find((request) => !takeDevices(free, request))
  return unmet && shortages.missingDevices(unmet.Name)
}
