// The devices of a node, such as GPUs.
import type { Resources } from '../jobs/blocks/task.ts'
import type { NodeTraits } from './node.ts'

/** All the devices of one model on a node. */
export interface DeviceGroup {
  vendor: string
  type: string
  model: string
  ids: string[]
}

export function devicesOf({ devices = {} }: NodeTraits): DeviceGroup[] {
  return Object.entries(devices).map(([name, count]) => {
    const [vendor = '', type = '', ...model] = name.split('/')
    return { vendor, type, model: model.join('/'), ids: Array.from({ length: count }, (_, at) => `${name}/${at}`) }
  })
}

export type DeviceRequest = NonNullable<Resources['Devices']>[number]

/** A request names a `type`, a `vendor/type` or a `vendor/type/model`. Its constraints count as met. */
function matchesRequest({ vendor, type, model }: DeviceGroup, { Name }: DeviceRequest): boolean {
  return [type, `${vendor}/${type}`, `${vendor}/${type}/${model}`].includes(Name)
}

/** Takes the devices for a request out of `free`, if one model has enough. */
export function takeDevices(free: DeviceGroup[], request: DeviceRequest): DeviceGroup | undefined {
  const found = free.find((group) => group.ids.length >= request.Count && matchesRequest(group, request))
  return found && { ...found, ids: found.ids.splice(0, request.Count) }
}
