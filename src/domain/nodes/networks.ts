// The networks of a node, on which its allocations get their ports.
import { NODE_ADDRESS } from './facts.ts'
import type { NodeTraits } from './node.ts'

export const DYNAMIC_PORTS = { min: 20_000, max: 32_000 }
export const NETWORK_DEVICE = 'lo'
/** In Mbit/s. */
export const BANDWIDTH = 1000

/** The one address of each host network, by its name. */
export function hostNetworksOf({ hostNetworks = {} }: NodeTraits): Map<string, string> {
  return new Map([['default', NODE_ADDRESS], ...Object.entries(hostNetworks)])
}

export function networkModesOf({ cniNetworks = [] }: NodeTraits): string[] {
  return ['bridge', ...cniNetworks.map((name) => `cni/${name}`), 'host']
}
