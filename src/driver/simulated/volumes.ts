// The controller's calls on a disk that exists, or is said to.
import type { DiskSpec } from '../../domain/plugins/options.ts'
import type { AttachedVolume, Disk } from '../../domain/plugins/storage.ts'
import type { StorageTables } from '../../store/storage.ts'
import type { CsiRequest, CsiResponse } from '../csi.ts'
import type { Deletion } from '../driver.ts'
import { isMultiNode, nodesUsing } from './attachments.ts'
import { existingDisk, factsOf, findDisk, page } from './lookups.ts'
import { unsupportedMode } from './modes.ts'
import { isSet, reader } from './parameters.ts'
import { placement } from './placement.ts'
import { enforce, refusal, type Simulation } from './simulation.ts'
import { bytesOf, checkPool, larger, sizeFor } from './sizes.ts'

/** Adds a disk that was made elsewhere, or changes one that is there. */
export function seedDisk(simulation: Simulation, id: string, { capacity, context }: DiskSpec): Disk {
  const { plugin, profile, storage } = simulation
  const known = storage.disk(plugin, id) ?? {
    id,
    name: '',
    bytes: profile.sizes.default,
    source: { snapshotId: '', volumeId: '' },
    topologies: placement(simulation),
    parameters: {},
    capabilities: [],
    context: {},
  }
  const disk = { ...known, bytes: bytesOf(capacity ?? known.bytes), context: context ?? known.context }
  storage.putDisk(plugin, disk)
  return disk
}

export function deletionOf({ profile }: Simulation, id: string): Deletion {
  return { keepsDisk: profile.ids.keptForm?.test(id), snapshotsTaken: profile.dependents?.snapshotForm }
}

export function deleteVolume(simulation: Simulation, { volumeId }: CsiRequest<'DeleteVolume'>): void {
  const { plugin, storage } = simulation
  const disk = storage.disk(plugin, volumeId)
  const { keepsDisk, snapshotsTaken } = deletionOf(simulation, volumeId)
  if (!disk || keepsDisk) return
  const nodes = nodesUsing(simulation, volumeId).join(', ')
  if (nodes) enforce(simulation, 'deleteAttached', { ...factsOf(simulation, disk), nodes })
  if (hasDependentCopies(simulation, volumeId)) enforce(simulation, 'deleteWithClones')
  const taken = snapshotsTaken ? storage.snapshotIdsOf(plugin, volumeId).filter((id) => snapshotsTaken.test(id)) : []
  for (const id of taken) storage.deleteSnapshot(plugin, id)
  storage.deleteDisk(plugin, volumeId)
}

function hasDependentCopies(simulation: Simulation, id: string): boolean {
  const { plugin, profile, storage } = simulation
  if (!profile.dependents) return false
  const { snapshotForm, cloneUnless, restoreUnless } = profile.dependents
  return storage.copiesOf(plugin, id).some(({ source: { snapshotId }, parameters }) => {
    const valueOf = reader(simulation, parameters)
    return snapshotId ? snapshotForm.test(snapshotId) && !isSet(valueOf, restoreUnless) : !isSet(valueOf, cloneUnless)
  })
}

export function validateVolume(
  simulation: Simulation,
  { volumeId, capabilities }: CsiRequest<'ValidateVolumeCapabilities'>,
): CsiResponse<'ValidateVolumeCapabilities'> {
  const { isLenient, refusesUnconfirmed, confirms, sharing } = simulation.profile
  const disk = findDisk(simulation, volumeId, 'unknownDiskAtRegister')
  if (!disk && isLenient) seedDisk(simulation, volumeId, {})

  const badMode = unsupportedMode(simulation, 'validation', capabilities)
  if (badMode && refusesUnconfirmed) throw badMode
  const isForOneNode = sharing?.includes('disk') && !!disk?.capabilities.length && !disk.capabilities.some(isMultiNode)
  const isConfirmed =
    !badMode &&
    !(isForOneNode && capabilities.some(isMultiNode)) &&
    capabilities.every(({ accessMode }) => confirms?.some((mode) => mode === accessMode) ?? true)
  return isConfirmed ? { confirmed: capabilities } : { confirmed: [], message: 'the volume lacks these capabilities' }
}

export function listVolumes(simulation: Simulation, request: CsiRequest<'ListVolumes'>): CsiResponse<'ListVolumes'> {
  const { plugin, profile, options, storage } = simulation
  const isOnePage = profile.lists?.hasOneVolumePage
  if (isOnePage && request.startingToken) throw refusal(simulation, 'badToken', { key: request.startingToken })
  const asked = isOnePage ? { ...request, maxEntries: 0 } : request
  const { entries, nextToken } = page(simulation, asked, (from, limit) => storage.disks(plugin, from, limit))
  const listsNodes = profile.isLenient || options.capabilities.includes('LIST_VOLUMES_PUBLISHED_NODES')
  const volumes = entries.map((disk) => withNodes(storage, plugin, disk))
  return { entries: listsNodes ? volumes : volumes.map((volume) => ({ ...volume, nodes: [] })), nextToken }
}

export function withNodes(storage: StorageTables, plugin: string, disk: Disk): AttachedVolume {
  const { id, bytes, source, topologies, context } = disk
  return { id, bytes, source, topologies, context, nodes: storage.attachments(plugin, id).map(({ node }) => node) }
}

export function expandVolume(
  simulation: Simulation,
  { volumeId, range, capability }: CsiRequest<'ControllerExpandVolume'>,
): CsiResponse<'ControllerExpandVolume'> {
  if (simulation.profile.sizes.isNominal && !findDisk(simulation, volumeId)) {
    return { bytes: sizeFor(simulation, range), nodeExpansionRequired: false }
  }
  const disk = existingDisk(simulation, volumeId)
  const bytes = larger(sizeFor(simulation, range, { name: disk.name }), disk.bytes)
  checkPool(simulation, BigInt(bytes) - BigInt(disk.bytes))
  simulation.storage.putDisk(simulation.plugin, { ...disk, bytes })
  const { growsOnNode = [] } = simulation.profile.sizes
  const attachmentMode = capability?.attachmentMode ?? 'file-system'
  return { bytes, nodeExpansionRequired: growsOnNode.some((mode) => mode === attachmentMode) }
}
