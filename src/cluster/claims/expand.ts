import { stagingPath, storageIdOf, targetPath } from '../../domain/claims/claim.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import { combined, type Refusal } from '../../domain/refusal.ts'
import { nodeExpandFailed } from '../../domain/refusals/claim-calls.ts'
import { Secrets } from '../../domain/secrets.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import type { CapacityRange } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { nodePluginOf, isStaged } from '../plugins/instances.ts'

/** Sends NodeExpandVolume wherever the volume is mounted. The caller holds the volume's lock. */
export async function expandOnNodes({ store, driver }: Cluster, volume: Volume, range: CapacityRange): Promise<void> {
  const failures: Refusal[] = []
  for (const claim of store.claims.ofVolume(volume.namespace, volume.id)) {
    if (!claim.mounted) continue
    const [use] = claim.uses
    const request = {
      volumeId: storageIdOf(volume),
      volumePath: targetPath(claim, use),
      // Nomad names a staging path even where it made none, and then leaves the namespace out.
      stagingPath: stagingPath(isStaged(store, claim) ? claim : { ...claim, namespace: '' }, use),
      capability: { accessMode: use.accessMode, attachmentMode: use.attachmentMode, mountOptions: null },
      range,
      secrets: Secrets.NONE,
    }
    try {
      await driver.call(nodePluginOf(claim), 'NodeExpandVolume', request)
    } catch (error) {
      if (!(error instanceof CsiError)) throw error
      if (error.code !== 'NOT_FOUND') failures.push(nodeExpandFailed(error, request.volumeId))
    }
  }
  if (failures.length > 0) throw combined(failures)
}
