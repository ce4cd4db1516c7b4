// What the controls take and give. Most come from the shapes of the /_mock routes.
import type { Preset } from '../domain/acl/presets.ts'
import type { ControllerCapability, NodeCapability } from '../domain/plugins/capabilities.ts'
import type { GrpcCode, Rpc } from '../domain/plugins/grpc.ts'
import type { ProfileName } from '../domain/plugins/profiles/index.ts'
import type { LoggedCall } from '../world/calls.ts'
import type { CallFault, RouteFault } from './generated-types.ts'

export type { ClientStatus as AllocationStatus } from '../domain/allocations/allocation.ts'
export type { Hazard } from '../domain/hazards/hazard.ts'
export type { Leak } from '../domain/plugins/leak.ts'
export type { Quirk } from '../domain/quirks.ts'
export type { ClaimReply as Claim } from '../wire/claims/claim.ts'
export type { JournalEntry } from '../world/journal.ts'
export type { Problem } from '../world/problems/shape.ts'
export type { QuirkSwitches } from '../world/quirk-switches.ts'
export type { ControllerCapability, GrpcCode, NodeCapability, Preset, ProfileName, Rpc }

export type { CallFault, RouteFault }
export type {
  ClaimRequest,
  ClockReading,
  Disk,
  Exit,
  ExitRule,
  LeastPrivilege,
  Mount,
  NodeSettings,
  PluginReport,
  PluginSettings,
  PresetToken,
  StorageItem,
  Stub,
  TokenRequest,
} from './generated-types.ts'

type Without<Own, Other> = Own & { [Key in Exclude<keyof Other, keyof Own>]?: undefined }

/** One kind or the other, with no key of both. `fault.rpc` tells them apart. */
export type Fault = Without<CallFault, RouteFault> | Without<RouteFault, CallFault>

/** The fields of a CSI call, less its secrets and mount flags. Which it has depends on the call. */
export interface CallRequest {
  name?: string
  /** The disk's ID in storage. */
  volumeId?: string
  snapshotId?: string
  nodeId?: string
  range?: { requiredBytes: number; limitBytes: number }
  parameters?: Record<string, string>
  context?: Record<string, string>
  [field: string]: unknown
}

export interface CsiCall extends Omit<LoggedCall, 'request'> {
  request: CallRequest
}

export interface JournalFilter {
  /** Those that were refused or got no reply; with `false`, the others. */
  failed?: boolean
  method?: string
  /** `*` matches anything. */
  path?: string
  /** By the emulated clock, and inclusive. */
  since?: Date | string
}

export interface CallFilter {
  rpc?: Rpc
  plugin?: string
  /** Nomad's ID of the volume, in which `*` matches anything. */
  volume?: string
  failed?: boolean
  /** By the emulated clock, and inclusive. */
  since?: Date | string
}
