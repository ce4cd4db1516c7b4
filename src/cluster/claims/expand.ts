import { storageIdOf, targetPath } from '../../domain/claims/claim.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import { combined, type Refusal } from '../../domain/refusal.ts'
import { nodeExpandFailed } from '../../domain/refusals/claim-calls.ts'
import { Secrets } from '../../domain/secrets.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { CapacityRange } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { endpointOf } from '../plugins/instances.ts'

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
