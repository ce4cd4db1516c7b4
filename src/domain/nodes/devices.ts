// The devices of a node, such as GPUs.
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
