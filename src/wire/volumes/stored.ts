// A volume as Nomad stores it, which is what a filter sees. A reply fills in what is unset, and leaves the claims out.
import type { Claim } from '../../domain/claims/claim.ts'
import type { Volume } from '../../domain/volumes/volume.ts'
import { int, map, nullable, string, struct, time, type Of } from '../../lang/shape/shape.ts'
import { ZERO_TIME } from '../../lang/time.ts'
import type { ListedVolume } from '../../store/volumes.ts'
import { holdersBy } from './holders.ts'
import { volumeReply } from './replies.ts'
import { storedAllocationsShape, volumeFields } from './shapes.ts'

const claimShape = struct('structs.CSIVolumeClaim', {
  AccessMode: string,
  AllocationID: string,
  AttachmentMode: string,
  ExternalNodeID: string,
  Mode: int,
  NodeID: string,
  State: int,
})
const claimsShape = map(nullable(claimShape))

export const storedVolumeShape = struct('structs.CSIVolume', {
  ...volumeFields,
  PastClaims: claimsShape,
  ReadAllocs: storedAllocationsShape,
  ReadClaims: claimsShape,
  ResourceExhausted: time,
  WriteAllocs: storedAllocationsShape,
  WriteClaims: claimsShape,
})

type StoredVolume = Of<typeof storedVolumeShape>

/** Most filters ask only for fields that a list has read already, so the rest of the volume is read on demand. */
export function storedVolume(listed: ListedVolume, readWhole: () => StoredVolume | undefined): Partial<StoredVolume> {
  const { id, name, namespace, pluginId, externalId } = listed
  let whole: StoredVolume | undefined
  const known: Partial<StoredVolume> = {
    ID: id,
    Name: name,
    Namespace: namespace,
    PluginID: pluginId,
    ExternalID: externalId,
  }
  return new Proxy(known, { get: (_, field: keyof StoredVolume) => known[field] ?? (whole ??= readWhole())?.[field] })
}

export function wholeStoredVolume(volume: Volume, claims: readonly Claim[]): StoredVolume {
  const reply = volumeReply(volume, volume.health, holdersBy(claims))
  // Nomad changes a copy of a volume, and in a copy no map is nil, nor `Topologies`.
  const isCopy = volume.modifyIndex > volume.createIndex
  const onceCopied = <T>(entries: T): T | null => (isCopy ? entries : null)
  // A filter may call this for every volume, and spreading so many fields is several times slower.
  return Object.assign(reply, {
    Context: volume.context ?? onceCopied({}),
    MountOptions: volume.mountOptions || claims.length > 0 ? reply.MountOptions : null,
    Parameters: volume.parameters ?? onceCopied({}),
    PastClaims: onceCopied({}),
    ReadAllocs: onceCopied(reply.ReadAllocs),
    ReadClaims: onceCopied(storedClaims(claims, 'read')),
    ResourceExhausted: volume.resourceExhausted ?? ZERO_TIME,
    Topologies: volume.topologies ? reply.Topologies : onceCopied([]),
    WriteAllocs: onceCopied(reply.WriteAllocs),
    WriteClaims: onceCopied(storedClaims(claims, 'write')),
  })
}

function storedClaims(claims: readonly Claim[], wanted: Claim['mode']): Of<typeof claimsShape> {
  const inMode = claims.filter(({ mode }) => mode === wanted)
  return Object.fromEntries(inMode.map((claim) => [claim.allocationId, storedClaim(claim)]))
}

function storedClaim({ allocationId, nodeId, mode, uses: [use] }: Claim): Of<typeof claimShape> {
  return {
    AccessMode: use.accessMode,
    AllocationID: allocationId,
    AttachmentMode: use.attachmentMode,
    ExternalNodeID: '',
    Mode: mode === 'read' ? 0 : 1,
    NodeID: nodeId,
    State: 0,
  }
}
