// A volume as Nomad stores it, which is what a filter sees. A reply fills in what is unset, and leaves the claims out.
import type { Claim } from '../domain/claim.ts'
import type { Volume } from '../domain/volume.ts'
import { anything, map, nullable, string, struct, time, type Of } from '../lang/shape.ts'
import { ZERO_TIME } from '../lang/time.ts'
import type { Store } from '../store/store.ts'
import type { ListedVolume } from '../store/volumes.ts'
import { volumeFields } from './volume-shapes.ts'
import { volumeReply } from './volume.ts'

const claimsShape = map(nullable(struct('structs.CSIVolumeClaim', { AllocationID: string, NodeID: string })))
const allocationsShape = map(anything)

export const storedVolumeShape = struct('structs.CSIVolume', {
  ...volumeFields,
  PastClaims: claimsShape,
  ReadAllocs: allocationsShape,
  ReadClaims: claimsShape,
  ResourceExhausted: time,
  WriteAllocs: allocationsShape,
  WriteClaims: claimsShape,
})

type StoredVolume = Of<typeof storedVolumeShape>

/** Most filters ask only for fields that a list has read already, so the rest of the volume is read on demand. */
export function storedVolume(store: Store, listed: ListedVolume): Partial<StoredVolume> {
  const { id, name, namespace, pluginId, externalId, readers, writers } = listed
  let whole: StoredVolume | undefined
  function readWhole(): StoredVolume | undefined {
    const volume = store.volumes.get(namespace, id)
    return volume && wholeOf(volume, readers + writers > 0 ? store.claims.ofVolume(namespace, id) : [])
  }
  const known: Partial<StoredVolume> = {
    ID: id,
    Name: name,
    Namespace: namespace,
    PluginID: pluginId,
    ExternalID: externalId,
  }
  return new Proxy(known, { get: (_, field: keyof StoredVolume) => known[field] ?? (whole ??= readWhole())?.[field] })
}

function wholeOf(volume: Volume, claims: readonly Claim[]): StoredVolume {
  const reply = volumeReply(volume, volume.health, { Allocations: [], ReadAllocs: {}, WriteAllocs: {} })
  const readers = claims.filter(({ mode }) => mode === 'read')
  const writers = claims.filter(({ mode }) => mode === 'write')
  // The maps come into being together, with the first claim.
  const byAllocation = <T>(some: Claim[], valueOf: (claim: Claim) => T): Record<string, T> | null =>
    claims.length > 0 ? Object.fromEntries(some.map((claim) => [claim.allocationId, valueOf(claim)])) : null
  const describe = ({ allocationId, nodeId }: Claim) => ({ AllocationID: allocationId, NodeID: nodeId })
  // A filter may call this for every volume, and spreading so many fields is several times slower.
  return Object.assign(reply, {
    Context: volume.context,
    MountOptions: volume.mountOptions && reply.MountOptions,
    Parameters: volume.parameters,
    PastClaims: byAllocation([], describe),
    ReadAllocs: byAllocation(readers, () => null),
    ReadClaims: byAllocation(readers, describe),
    ResourceExhausted: volume.resourceExhausted ?? ZERO_TIME,
    WriteAllocs: byAllocation(writers, () => null),
    WriteClaims: byAllocation(writers, describe),
  })
}
