// How Nomad words a controller's gRPC errors.
import { goQuote as q } from '../../lang/go-text.ts'
import type { CsiError, GrpcCode } from '../plugins/grpc.ts'
import type { ContentSource } from '../plugins/storage.ts'
import { Refusal } from '../refusal.ts'

export interface CallWording {
  /** What Nomad's server says before any failure, even that there is no controller to call. */
  context: string
  /** What Nomad's client then names, once the request has reached it. */
  method: string
  byCode: Partial<Record<GrpcCode, string>>
  otherwise?: string
}

const INTERNAL = 'controller plugin returned an internal error, check the plugin allocation logs for more information'

export const prefixOf = ({ context, method }: CallWording): string => `${context}CSI.${method}: `

export function failedCall(call: CallWording, error: CsiError): Refusal {
  const wording = error.code === 'INTERNAL' ? INTERNAL : (call.byCode[error.code] ?? call.otherwise)
  return new Refusal(500, `${prefixOf(call)}${wording ? `${wording}: ` : ''}${error.message}`, error.hint)
}

export const validating = (volume: string): CallWording => ({
  context: 'controller validate volume: ',
  method: 'ControllerValidateVolume',
  byCode: { NOT_FOUND: `volume ${q(volume)} could not be found` },
})

export function creating(name: string, { snapshotId, volumeId }: ContentSource): CallWording {
  const source = `&{${q(snapshotId)} ${q(volumeId)}}`
  return {
    context: 'controller create volume: ',
    method: 'ControllerCreateVolume',
    byCode: {
      INVALID_ARGUMENT: `volume ${q(name)} snapshot source ${source} is not compatible with these parameters`,
      NOT_FOUND: `volume ${q(name)} content source ${source} does not exist`,
      ALREADY_EXISTS: `volume ${q(name)} already exists but is incompatible with these parameters`,
      RESOURCE_EXHAUSTED: `unable to provision ${q(name)} in accessible_topology`,
      OUT_OF_RANGE: `unsupported capacity_range for volume ${q(name)}`,
    },
  }
}

export const expanding = (volume: string): CallWording => ({
  context: 'unable to expand volume: controller expand volume: ',
  method: 'ControllerExpandVolume',
  byCode: {
    INVALID_ARGUMENT: `requested capabilities not compatible with volume ${q(volume)}`,
    NOT_FOUND: `volume ${q(volume)} could not be found`,
    FAILED_PRECONDITION: `volume ${q(volume)} cannot be expanded online`,
    OUT_OF_RANGE: `unsupported capacity_range for volume ${q(volume)}`,
  },
  otherwise: 'controller plugin returned an error',
})

export const deleting = (volume: string): CallWording => ({
  context: 'controller delete volume: ',
  method: 'ControllerDeleteVolume',
  byCode: { FAILED_PRECONDITION: `volume ${q(volume)} is in use` },
})

export const listingVolumes = (token: string): CallWording => ({
  context: 'controller list volumes: ',
  method: 'ControllerListVolumes',
  byCode: { ABORTED: `invalid starting token ${q(token)}` },
})

export const listingSnapshots = (token: string): CallWording => ({
  ...listingVolumes(token),
  context: 'controller list snapshots: ',
  method: 'ControllerListSnapshots',
})

export const snapshotting = (name: string, volume: string): CallWording => ({
  context: 'could not create snapshot: controller create snapshot: ',
  method: 'ControllerCreateSnapshot',
  byCode: {
    ALREADY_EXISTS: `snapshot ${q(name)} already exists but is incompatible with volume ID ${q(volume)}`,
    ABORTED: `snapshot ${q(name)} is already pending`,
    RESOURCE_EXHAUSTED: 'storage provider does not have enough space for this snapshot',
  },
})

export const deletingSnapshot = (id: string): CallWording => ({
  context: `could not delete ${q(id)}: controller delete snapshot: `,
  method: 'ControllerDeleteSnapshot',
  byCode: {
    FAILED_PRECONDITION: `snapshot ${q(id)} could not be deleted because it is in use`,
    ABORTED: `snapshot ${q(id)} has a pending operation`,
  },
})
