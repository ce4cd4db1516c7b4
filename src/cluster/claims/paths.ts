import type { Allocation } from '../../domain/allocations/allocation.ts'
import { perAllocationPath, targetPath, useOf, volumeIdOf, type Claim } from '../../domain/claims/claim.ts'
import type { VolumeRequest } from '../../domain/jobs/job.ts'
import { directoryOnNode } from '../../domain/plugins/plugin.ts'
import type { Driver } from '../../driver/driver.ts'
import type { Store } from '../../store/store.ts'

/** Where on its node a claimed volume is published. With a real driver, that is a folder of this machine. */
export function publishedPath(driver: Driver, claim: Claim, use = claim.uses[0]): string {
  const real = driver.locate?.(claim.pluginId, claim.nodeId, targetPath(claim, use))
  return real ?? perAllocationPath(claim.directory.onNode, claim, use)
}

/** Where on its node an allocation's volume is published, or was, or would be. */
export function pathOnNode(store: Store, driver: Driver, allocation: Allocation, request: VolumeRequest): string {
  const volumeId = volumeIdOf(request, allocation.index)
  const claim = store.claims.get(allocation.id, volumeId)
  if (claim) return publishedPath(driver, claim, useOf(request))
  const pluginId = store.volumes.get(allocation.namespace, volumeId)?.pluginId ?? 'unknown'
  const instance = store.instances.get(pluginId, 'node', allocation.nodeId)
  const directory = directoryOnNode(instance ?? { pluginId, type: 'node' })
  return perAllocationPath(directory, { allocationId: allocation.id, volumeId }, useOf(request))
}
