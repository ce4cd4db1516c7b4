// A volume as Nomad stores it, which is what a filter sees. A reply fills in what is unset, and leaves the claims out.
import type { Claim } from '../domain/claim.ts'
import type { Volume } from '../domain/volume.ts'
import { anything, map, nullable, string, struct, time, uint64, type Of } from '../lang/shape.ts'
import { ZERO_TIME } from '../lang/time.ts'
import { volumeFields } from './volume-shapes.ts'
import { volumeReply } from './volume.ts'

const claimsShape = map(nullable(struct('structs.CSIVolumeClaim', { AllocationID: string, NodeID: string })))
const allocationsShape = map(anything)

export const storedVolumeShape = struct('structs.CSIVolume', {
  ...volumeFields,
  CreateIndex: uint64,
  ModifyIndex: uint64,
  PastClaims: claimsShape,
  ReadAllocs: allocationsShape,
  ReadClaims: claimsShape,
  ResourceExhausted: time,
  WriteAllocs: allocationsShape,
  WriteClaims: claimsShape,
})

type StoredVolume = Of<typeof storedVolumeShape>

export function storedVolume(volume: Volume, claims: readonly Claim[]): StoredVolume {
  const reply = volumeReply(volume, volume.health, { Allocations: [], ReadAllocs: {}, WriteAllocs: {} })
  const readers = claims.filter(({ mode }) => mode === 'read')
  const writers = claims.filter(({ mode }) => mode === 'write')
  // The maps come into being together, with the first claim.
  const byAllocation = <T>(some: Claim[], valueOf: (claim: Claim) => T): Record<string, T> | null =>
    claims.length > 0 ? Object.fromEntries(some.map((claim) => [claim.allocationId, valueOf(claim)])) : null
  const describe = ({ allocationId, nodeId }: Claim) => ({ AllocationID: allocationId, NodeID: nodeId })
  return {
    ...reply,
    Context: volume.context,
    MountOptions: volume.mountOptions && reply.MountOptions,
    Parameters: volume.parameters,
    PastClaims: byAllocation([], describe),
    ReadAllocs: byAllocation(readers, () => null),
    ReadClaims: byAllocation(readers, describe),
    ResourceExhausted: volume.resourceExhausted ?? ZERO_TIME,
    WriteAllocs: byAllocation(writers, () => null),
    WriteClaims: byAllocation(writers, describe),
  }
}
