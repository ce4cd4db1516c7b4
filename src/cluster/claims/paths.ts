import type { Allocation } from '../../domain/allocations/allocation.ts'
import { perAllocationPath, useOf, volumeIdOf } from '../../domain/claims/claim.ts'
import type { VolumeRequest } from '../../domain/jobs/job.ts'
import { directoryOnNode } from '../../domain/plugins/plugin.ts'
import type { Cluster } from '../cluster.ts'

/** Where on its node an allocation's volume is published, or was, or would be. */
export function pathOnNode({ store }: Cluster, allocation: Allocation, request: VolumeRequest): string {
  const volumeId = volumeIdOf(request, allocation.index)
  const pluginId = store.volumes.get(allocation.namespace, volumeId)?.pluginId ?? 'unknown'
  const instance = store.instances.get(pluginId, 'node', allocation.nodeId)
  const directory =
    store.claims.get(allocation.id, volumeId)?.directory.onNode ??
    directoryOnNode(instance ?? { pluginId, type: 'node' })
  return perAllocationPath(directory, { allocationId: allocation.id, volumeId }, useOf(request))
}
