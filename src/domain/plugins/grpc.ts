/** gRPC's error codes: as options and faults spell them, and as Go prints them. */
export const GRPC_CODES = {
  CANCELLED: 'Canceled',
  UNKNOWN: 'Unknown',
  INVALID_ARGUMENT: 'InvalidArgument',
  DEADLINE_EXCEEDED: 'DeadlineExceeded',
  NOT_FOUND: 'NotFound',
  ALREADY_EXISTS: 'AlreadyExists',
  PERMISSION_DENIED: 'PermissionDenied',
  RESOURCE_EXHAUSTED: 'ResourceExhausted',
  FAILED_PRECONDITION: 'FailedPrecondition',
  ABORTED: 'Aborted',
  OUT_OF_RANGE: 'OutOfRange',
  UNIMPLEMENTED: 'Unimplemented',
  INTERNAL: 'Internal',
  UNAVAILABLE: 'Unavailable',
  DATA_LOSS: 'DataLoss',
  UNAUTHENTICATED: 'Unauthenticated',
} as const

export type GrpcCode = keyof typeof GRPC_CODES

export const GRPC_CODE_NAMES = Object.keys(GRPC_CODES) as GrpcCode[]

/** A CSI call that failed. The message is as a gRPC client prints it; `hint` tells the user why it happened. */
export class CsiError extends Error {
  readonly code: GrpcCode
  /** The plugin's own words. */
  readonly description: string
  readonly hint: string

  constructor(code: GrpcCode, description: string, hint: string) {
    super(`rpc error: code = ${GRPC_CODES[code]} desc = ${description}`)
    this.code = code
    this.description = description
    this.hint = hint
  }
}

/** A `NodeUnpublishVolume` that failed, and yet left no folder behind. */
export class NothingMounted extends CsiError {}

/** The calls that act on volumes and snapshots. */
export const RPCS = [
  'CreateVolume',
  'DeleteVolume',
  'ValidateVolumeCapabilities',
  'ListVolumes',
  'ControllerExpandVolume',
  'ControllerPublishVolume',
  'ControllerUnpublishVolume',
  'CreateSnapshot',
  'DeleteSnapshot',
  'ListSnapshots',
  'NodeStageVolume',
  'NodeUnstageVolume',
  'NodePublishVolume',
  'NodeUnpublishVolume',
  'NodeExpandVolume',
] as const

export type Rpc = (typeof RPCS)[number]

/** The calls by which Nomad learns what a plugin is, and whether it is healthy. */
export const FINGERPRINT_RPCS = [
  'Probe',
  'GetPluginInfo',
  'GetPluginCapabilities',
  'ControllerGetCapabilities',
  'NodeGetCapabilities',
  'NodeGetInfo',
] as const

export type FingerprintRpc = (typeof FINGERPRINT_RPCS)[number]
