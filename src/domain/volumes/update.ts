// Registering or creating an ID that is already known.
import { isDeepStrictEqual } from 'node:util'
import { combined } from '../refusal.ts'
import { capabilityInUse, fixedField, maxBelow, mountOptionsInUse, topologyChanged } from '../refusals/volumes.ts'
import { MountFlags, type MountOptions } from './mount-options.ts'
import { isEmptyMap, type TopologyRequest, type Volume } from './volume.ts'

const FIXED_FIELDS = [
  ['name', 'name'],
  ['externalId', 'external ID'],
  ['pluginId', 'plugin ID'],
  ['cloneId', 'clone ID'],
  ['snapshotId', 'snapshot ID'],
] as const

/** The known volume with all of the update but its sizes. Throws every reason against it at once. */
export function merged(known: Volume, update: Volume, isClaimed: boolean): Volume {
  const hasModes = known.accessMode !== '' || known.attachmentMode !== ''
  const keepsCapabilityInUse = update.capabilities.some(
    ({ accessMode, attachmentMode }) => accessMode === known.accessMode && attachmentMode === known.attachmentMode,
  )
  const keptMountOptions = known.mountOptions ?? { fsType: '', flags: null }
  const isPlaced = (known.topologies ?? []).length > 0

  const refusals = FIXED_FIELDS.filter(([field]) => update[field] && update[field] !== known[field]).map(([, name]) =>
    fixedField(name),
  )
  if (hasModes && !keepsCapabilityInUse) refusals.push(capabilityInUse())
  if (isPlaced && !sameTopologies(known.requestedTopologies, update.requestedTopologies))
    refusals.push(topologyChanged())
  if (isClaimed && !sameMountOptions(keptMountOptions, update.mountOptions)) refusals.push(mountOptionsInUse())
  if (!isEmptyMap(update.parameters) && !isDeepStrictEqual(known.parameters, update.parameters)) {
    refusals.push(fixedField('parameters'))
  }
  if (refusals.length > 0) throw combined(refusals)

  const { capabilities, secrets } = update
  return {
    ...known,
    capabilities,
    mountOptions: isClaimed ? keptMountOptions : update.mountOptions,
    secrets,
    context: isEmptyMap(update.context) ? known.context : update.context,
  }
}

/** The volume with the sizes that the update requests, and whether its plugin must grow it to meet them. */
export function resized(volume: Volume, { requestedMin, requestedMax }: Volume): { volume: Volume; mustGrow: boolean } {
  const isUnset = requestedMin === 0 && requestedMax === 0
  if (isUnset || (requestedMin === volume.requestedMin && requestedMax === volume.requestedMax)) {
    return { volume, mustGrow: false }
  }
  if (requestedMax > 0 && requestedMax < requestedMin) throw maxBelow('min', requestedMax, requestedMin)
  if (requestedMax > 0 && requestedMax < volume.capacity) throw maxBelow('current', requestedMax, volume.capacity)
  return { volume: { ...volume, requestedMin, requestedMax }, mustGrow: requestedMin > volume.capacity }
}

/** The order counts. An empty list is the same as none, but an empty request is not. */
function sameTopologies(a: TopologyRequest | null, b: TopologyRequest | null): boolean {
  const listsOf = (request: TopologyRequest | null): unknown =>
    request && [request.required ?? [], request.preferred ?? []]
  return isDeepStrictEqual(listsOf(a), listsOf(b))
}

/** To leave them out is a change even when there were none, so a claimed volume needs at least `{}`. */
function sameMountOptions(known: MountOptions, update: MountOptions | null): boolean {
  return known.fsType === update?.fsType && (known.flags ?? new MountFlags([])).equals(update.flags)
}
