// The calls that bring a disk to a node, and take it away. Nothing is ever really mounted.
import { MULTI_NODE, type Occasion } from '../../domain/plugins/profiles/profile.ts'
import type { Attachment, Disk } from '../../domain/plugins/storage.ts'
import type { Capability, StringMap } from '../../domain/volumes/volume.ts'
import type { CsiRequest, CsiResponse, VolumeCapability } from '../csi.ts'
import { existingDisk, factsOf, findDisk } from './lookups.ts'
import { unsupportedMode } from './modes.ts'
import { checkContexts } from './requests.ts'
import { enforce, nodeIdOf, type Simulation } from './simulation.ts'
import { sizeFor } from './sizes.ts'
import { fillAll } from './templates.ts'

const READ_ONLY = 'read-only'

export function isMultiNode({ accessMode }: Capability): boolean {
  return MULTI_NODE.some((mode) => mode === accessMode)
}

export function nodesUsing({ plugin, storage }: Simulation, volumeId: string): string[] {
  return [...storage.attachments(plugin, volumeId).map(({ node }) => node), ...storage.mountedNodes(plugin, volumeId)]
}

export function attach(
  simulation: Simulation,
  { volumeId, nodeId: node, capability, readonly, context }: CsiRequest<'ControllerPublishVolume'>,
): CsiResponse<'ControllerPublishVolume'> {
  const { plugin, profile, options, storage } = simulation
  checkMode(simulation, 'attachment', capability)
  if (readonly && !options.capabilities.includes('PUBLISH_READONLY')) enforce(simulation, 'readOnlyAttach')
  const disk = existingDisk(simulation, volumeId)
  checkOwnContext(simulation, disk, context)

  const use = `${readonly ? READ_ONLY : 'writable'} ${capability.attachmentMode}`
  const earlier = storage.attachments(plugin, volumeId).find((attachment) => attachment.node === node)
  if (earlier?.use && earlier.use !== use) {
    enforce(simulation, 'attachedOtherwise', { volume: volumeId, node, modes: earlier.use })
  }
  const { slot } = earlier ?? newAttachment(simulation, disk, capability, { node, use })
  return { publishContext: fillAll(profile.contexts?.publish, { volume: volumeId, slot: deviceLetters(slot) }) }
}

function newAttachment(
  simulation: Simulation,
  disk: Disk,
  capability: Capability,
  { node, use }: Omit<Attachment, 'slot'>,
): Attachment {
  const { plugin, profile, options, storage } = simulation
  const onlyReads = (how: Attachment['use']): boolean => how.startsWith(READ_ONLY)
  const isAmongReaders =
    profile.sharesAmongReaders &&
    onlyReads(use) &&
    storage.attachments(plugin, disk.id).every((other) => onlyReads(other.use))
  if (!isAmongReaders) checkSharing(simulation, disk, capability, node)
  if (profile.errors.unknownNode && !storage.runsOn(plugin, node)) enforce(simulation, 'unknownNode', { node })
  // Only under a limit are a node's disks few enough to look at on every call.
  const { maxVolumes = 0 } = options
  const taken = profile.errors.nodeFull && maxVolumes > 0 ? storage.slotsInUse(plugin, node) : []
  if (maxVolumes > 0 && taken.length >= maxVolumes) {
    enforce(simulation, 'nodeFull', { volume: disk.id, node, choices: maxVolumes })
  }
  const attachment = { node, use, slot: firstFree(new Set(taken)) }
  storage.attach(plugin, disk.id, attachment)
  return attachment
}

function firstFree(taken: ReadonlySet<number>): number {
  let slot = 0
  while (taken.has(slot)) slot++
  return slot
}

/** `aa`, `ab` and so on. */
function deviceLetters(slot: number): string {
  return [Math.floor(slot / 26), slot].map((digit) => (10 + (digit % 26)).toString(36)).join('')
}

/** An empty node ID stands for all. */
export function detach(simulation: Simulation, { volumeId, nodeId }: CsiRequest<'ControllerUnpublishVolume'>): void {
  const { plugin, storage } = simulation
  for (const node of nodeId ? [nodeId] : nodesUsing(simulation, volumeId)) storage.detach(plugin, volumeId, node)
}

/** For both staging and publishing. */
export function mount(simulation: Simulation, request: CsiRequest<'NodeStageVolume'>, path: string): void {
  const { plugin, endpoint, storage } = simulation
  const { volumeId, capability, context = {}, publishContext } = request
  checkMode(simulation, 'mount', capability)
  checkContexts(simulation, context, publishContext)
  const disk = findDisk(simulation, volumeId, 'unknownDiskAtMount')
  if (!disk) return
  checkOwnContext(simulation, disk, context)
  checkAttachmentMode(simulation, disk, capability)
  if (!guardsMounts(simulation)) return
  const node = nodeIdOf(simulation)
  checkSharing(simulation, disk, capability, node)
  storage.mount(plugin, node, { volume: volumeId, endpoint, path })
}

export function unmount({ plugin, endpoint, profile, storage }: Simulation, volume: string, path: string): void {
  if (!profile.isLenient) storage.unmount(plugin, { volume, endpoint, path })
}

export function expandOnNode(
  simulation: Simulation,
  { volumeId, range }: CsiRequest<'NodeExpandVolume'>,
): CsiResponse<'NodeExpandVolume'> {
  const disk = findDisk(simulation, volumeId, 'unknownDiskAtMount')
  return { bytes: disk?.bytes ?? sizeFor(simulation, range) }
}

/** Where no controller attaches a disk, it is the mount that finds it in use. */
function guardsMounts({ profile, options }: Simulation): boolean {
  return !!profile.errors.secondNode && !options.capabilities.includes('PUBLISH_UNPUBLISH_VOLUME')
}

/** Nomad does not hold a job's modes to those of its volume, so a plugin may first meet them here. */
function checkMode(simulation: Simulation, occasion: Occasion, capability: VolumeCapability): void {
  const badMode = unsupportedMode(simulation, occasion, [capability])
  if (badMode) throw badMode
}

function checkAttachmentMode(simulation: Simulation, { id, capabilities }: Disk, { attachmentMode }: Capability): void {
  const [first] = capabilities
  if (!first || capabilities.some((had) => had.attachmentMode === attachmentMode)) return
  enforce(simulation, 'exceedsCapabilities', { volume: id, modes: first.attachmentMode })
}

function checkOwnContext(simulation: Simulation, { id, context: own }: Disk, context: StringMap): void {
  const key = Object.keys(own).find((candidate) => context[candidate] !== own[candidate])
  if (key !== undefined) enforce(simulation, 'wrongContext', { volume: id, key })
}

function checkSharing(simulation: Simulation, disk: Disk, capability: Capability, node: string): void {
  const { sharing = [], sharedModes = MULTI_NODE } = simulation.profile
  const isShared = ({ accessMode }: Capability): boolean => sharedModes.some((mode) => mode === accessMode)
  // Of a disk that was made elsewhere, the request is all that is known.
  const modes = { disk: disk.capabilities.length > 0 ? disk.capabilities : [capability], request: [capability] }
  if (sharing.every((side) => modes[side].some(isShared))) return
  const others = nodesUsing(simulation, disk.id).filter((other) => other !== node)
  if (others.length > 0)
    enforce(simulation, 'secondNode', { ...factsOf(simulation, disk), node, nodes: others.join(', ') })
}
