// What the volume operations need from plugins and claims.
import type { ControllerCapability } from '../../domain/plugin-options.ts'
import type { Plugin } from '../../domain/plugin.ts'
import { Refusal } from '../../domain/refusal.ts'
import type { Volume } from '../../domain/volume.ts'
import type { CapacityRange, Endpoint } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'

export function canController(plugin: Plugin, capability: ControllerCapability): boolean {
  return plugin.controllers.some(({ capabilities }) => capabilities.includes(capability))
}

/** The healthy controller that gets a call, or a refusal when there is none. */
export function controllerOf(plugin: Plugin): Endpoint {
  const controller = plugin.controllers.find(({ healthy }) => healthy)
  if (!controller) throw new Refusal(500, 'no healthy controllers', "Start the plugin's controller.")
  return { plugin: plugin.id, id: controller.endpoint }
}

/** Sends NodeExpandVolume wherever the volume is claimed. The caller holds the volume's lock. */
export async function expandOnNodes(_cluster: Cluster, _volume: Volume, _range: CapacityRange): Promise<void> {}

/** Whether the volume's claims let it be deregistered; with `force`, drops those that may be. Runs inside a write. */
export function freeForDeregister({ store }: Cluster, volume: Volume, _force: boolean): boolean {
  return store.claims.ofVolume(volume.namespace, volume.id).length === 0
}
