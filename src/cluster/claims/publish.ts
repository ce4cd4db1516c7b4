// The CSI calls that bring an allocation's volumes to its node: first every attach, then every mount.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import { stagingPath, storageIdOf, targetPath, useOf, volumeIdOf, type Claim } from '../../domain/claims/claim.ts'
import type { TaskGroup, VolumeRequest } from '../../domain/jobs/job.ts'
import { isWritable } from '../../domain/jobs/mounts.ts'
import { csiVolumes } from '../../domain/jobs/plugins.ts'
import { CsiError } from '../../domain/plugins/grpc.ts'
import { asRefusal, type Refusal } from '../../domain/refusal.ts'
import { attaching, publishFailed, stageFailed } from '../../domain/refusals/claim-calls.ts'
import { whileClaiming, whileMounting } from '../../domain/refusals/claims.ts'
import { failedCall, prefixOf } from '../../domain/refusals/controller-calls.ts'
import { unknownMode } from '../../domain/volumes/checks.ts'
import { MountFlags, type MountOptions } from '../../domain/volumes/mount-options.ts'
import { volumeKey, type StringMap, type Volume } from '../../domain/volumes/volume.ts'
import type { VolumeCapability } from '../../driver/csi.ts'
import type { Cluster } from '../cluster.ts'
import { endpointOf, nodePluginOf, isStaged } from '../plugins/instances.ts'

export type Publication = 'published' | 'retry' | Refusal

interface Mount {
  request: VolumeRequest
  claim: Claim
  volume: Volume
  publishContext: StringMap
  isWritable: boolean
}

export async function publish(cluster: Cluster, allocation: Allocation, group: TaskGroup): Promise<Publication> {
  const { namespace, volumeIds } = allocation
  if (volumeIds.length === 0) return 'published'
  const keys = volumeIds.map((id) => volumeKey({ namespace, id }))
  return cluster.locks.holding(keys, () => publishAll(cluster, mountsOf(cluster, allocation, group)))
}

/** Leaves out the claims that were released while the volume's lock was awaited. */
function mountsOf({ store }: Cluster, { id, namespace, index }: Allocation, group: TaskGroup): Mount[] {
  return csiVolumes(group).flatMap((request) => {
    const claim = store.claims.get(id, volumeIdOf(request, index))
    const volume = claim?.state === 'held' && store.volumes.get(namespace, claim.volumeId)
    return volume ? [{ request, claim, volume, publishContext: {}, isWritable: isWritable(group, request) }] : []
  })
}

async function publishAll(cluster: Cluster, mounts: Mount[]): Promise<Publication> {
  for (const mount of mounts.filter(({ claim }) => claim.attached)) {
    try {
      mount.publishContext = await attach(cluster, mount)
    } catch (error) {
      // The volume is said to be on another node, from which Nomad expects it to be detached soon.
      if (error instanceof CsiError && error.code === 'FAILED_PRECONDITION') return 'retry'
      markUnmounted(cluster, mounts)
      const { volume, claim } = mount
      const wording = attaching(storageIdOf(volume), claim.externalNodeId)
      const cause =
        error instanceof CsiError ? failedCall(wording, error) : asRefusal(error).prefixed(prefixOf(wording))
      return whileClaiming(volume.id, cause)
    }
  }
  try {
    for (const mount of mounts) await mountOnNode(cluster, mount)
    return 'published'
  } catch (error) {
    return whileMounting(asRefusal(error))
  }
}

async function attach({ store, driver }: Cluster, { request, claim, volume }: Mount): Promise<StringMap> {
  const controller = store.instances.best(claim.pluginId, 'controller') ?? { ...claim, role: 'controller' as const }
  const target = { ...endpointOf(controller), volume: volume.id, namespace: volume.namespace }
  const { publishContext } = await driver.call(target, 'ControllerPublishVolume', {
    volumeId: storageIdOf(volume),
    nodeId: claim.externalNodeId,
    capability: capabilityOf(request, volume.mountOptions),
    readonly: request.ReadOnly,
    secrets: volume.secrets,
    context: volume.context ?? {},
  })
  return publishContext
}

async function mountOnNode(
  { store, driver }: Cluster,
  { request, claim, volume, publishContext, isWritable }: Mount,
): Promise<void> {
  const endpoint = { ...nodePluginOf(claim), writer: isWritable ? claim.allocationId : undefined }
  const use = useOf(request)
  const staging = {
    volumeId: storageIdOf(volume),
    publishContext,
    context: volume.context ?? {},
    stagingPath: isStaged(store, claim) ? stagingPath(claim, use) : '',
    capability: capabilityOf(request, mountOptionsOf(request, volume)),
    secrets: volume.secrets,
  }
  const target = { targetPath: targetPath(claim, use), readonly: use.readOnly }
  if (staging.stagingPath) {
    await driver.call(endpoint, 'NodeStageVolume', staging).catch((error: unknown) => {
      throw error instanceof CsiError ? stageFailed(error, staging.volumeId, staging.stagingPath) : error
    })
  }
  await driver.call(endpoint, 'NodePublishVolume', { ...staging, ...target }).catch((error: unknown) => {
    throw error instanceof CsiError ? publishFailed(error, staging.volumeId, target.targetPath) : error
  })
}

/** Whatever the job sets replaces the volume's own. */
function mountOptionsOf({ MountOptions: asked }: VolumeRequest, { mountOptions }: Volume): MountOptions | null {
  if (!asked) return mountOptions
  const flags = asked.MountFlags ? new MountFlags(asked.MountFlags) : (mountOptions?.flags ?? null)
  return { fsType: asked.FSType || (mountOptions?.fsType ?? ''), flags }
}

function capabilityOf(request: VolumeRequest, mountOptions: MountOptions | null): VolumeCapability {
  const { accessMode, attachmentMode } = useOf(request)
  const refusal = unknownMode([{ accessMode, attachmentMode }])
  if (refusal) throw refusal
  return { accessMode, attachmentMode, mountOptions: attachmentMode === 'file-system' ? mountOptions : null }
}

/** So that the release of claims that never reached their node sends it no calls. */
function markUnmounted({ store }: Cluster, mounts: readonly Mount[]): void {
  store.ledger.atomically(() => {
    for (const { claim } of mounts) {
      const current = store.claims.get(claim.allocationId, claim.volumeId)
      if (current) store.claims.update({ ...current, mounted: false })
    }
  })
}
