// What the volume operations need from plugins and claims.
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { ControllerCapability } from '../../domain/plugins/options.ts'
import type { Plugin } from '../../domain/plugins/plugin.ts'
import { combined, type Refusal } from '../../domain/refusal.ts'
import { nodeExpandFailed } from '../../domain/refusals/claim-calls.ts'
import { noHealthyController } from '../../domain/refusals/workloads.ts'
import { Secrets } from '../../domain/secrets.ts'
import { storageIdOf, targetPath } from '../../domain/volumes/claim.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { CapacityRange, Endpoint } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { endpointOf } from './plugins/instances.ts'

export function canController({ controller }: Plugin, capability: ControllerCapability): boolean {
  return controller?.capabilities.includes(capability) ?? false
}

/** The healthy controller that gets a call, or a refusal when there is none. */
export function controllerOf({ id, controller }: Plugin): Endpoint {
  if (!controller?.healthy) throw noHealthyController(id)
  return endpointOf(controller)
}

/** Sends NodeExpandVolume wherever the volume is mounted. The caller holds the volume's lock. */
export async function expandOnNodes({ store, driver }: Cluster, volume: Volume, range: CapacityRange): Promise<void> {
  const failures: Refusal[] = []
  for (const claim of store.claims.ofVolume(volume.namespace, volume.id)) {
    if (!claim.mounted) continue
    const request = { volumeId: storageIdOf(volume), volumePath: targetPath(claim, claim.uses[0]), range }
    try {
      await driver.call(endpointOf({ ...claim, role: 'node' }), 'NodeExpandVolume', {
        ...request,
        secrets: Secrets.NONE,
      })
    } catch (error) {
      if (!(error instanceof CsiError)) throw error
      if (error.code !== 'NOT_FOUND') failures.push(nodeExpandFailed(error, request.volumeId))
    }
  }
  if (failures.length > 0) throw combined(failures)
}

/** Whether the volume's claims let it be deregistered. `force` drops those of ended allocations. Runs inside a write. */
export function freeForDeregister({ store }: Cluster, volume: Volume, force: boolean): boolean {
  const claims = store.claims.ofVolume(volume.namespace, volume.id)
  if (claims.some(({ state }) => !force || state === 'held')) return false
  for (const claim of claims) store.claims.delete(claim)
  return true
}
