// What the controls take and give. These mirror the bodies of the /_mock routes.
import type { Preset } from '../domain/acl/presets.ts'
import type { ControllerCapability, NodeCapability } from '../domain/plugins/capabilities.ts'
import type { FingerprintRpc, GrpcCode, Rpc } from '../domain/plugins/grpc.ts'
import type { ProfileName } from '../domain/plugins/profiles/index.ts'
import type { ACCESS_MODES, ATTACHMENT_MODES } from '../domain/volumes/volume.ts'
import type { LoggedCall } from '../world/calls.ts'

export type { ClientStatus as AllocationStatus } from '../domain/allocations/allocation.ts'
export type { Hazard } from '../domain/hazards/hazard.ts'
export type { Leak } from '../domain/plugins/leak.ts'
export type { Quirk } from '../domain/quirks.ts'
export type { ClaimReply as Claim } from '../wire/claims/claim.ts'
export type { JournalCall } from '../world/calls.ts'
export type { JournalEntry } from '../world/journal.ts'
export type { Problem } from '../world/problems/shape.ts'
export type { StorageItem } from '../world/problems/storage.ts'
export type { QuirkSwitches } from '../world/quirk-switches.ts'
export type { ControllerCapability, GrpcCode, NodeCapability, Preset, ProfileName, Rpc }

export interface PluginSettings {
  /** Default: `monolith`. */
  type?: 'monolith' | 'split' | 'node'
  /** The driver to behave like. It sets the defaults of the options below. Default: `sim`. */
  profile?: ProfileName
  provider?: string
  version?: string
  capabilities?: ControllerCapability[]
  nodeCapabilities?: NodeCapability[]
  /** Whether `STAGE_UNSTAGE_VOLUME` is among those. */
  stages?: boolean
  /** A call that carries secrets gets `PERMISSION_DENIED` unless these are among them. */
  requiredSecrets?: Record<string, string>
  /** Volumes that one node can hold. 0 is no limit. */
  maxVolumes?: number
  /** The segments that each node reports. */
  topology?: Record<string, string>
  /** The context that a created volume gets. */
  context?: Record<string, string>
  /** The size of the pool: bytes, or such as `100GiB`. Past it, `RESOURCE_EXHAUSTED`. */
  capacity?: number | string
  /** With `false`, no snapshot is ever ready. With `true`, each is at once. */
  snapshotsReady?: boolean
  /** How long a snapshot takes on the emulated clock, such as `5m`. */
  snapshotsReadyAfter?: string
  /** Whether a failed `NodeUnpublishVolume` leaves a mount behind. */
  mounts?: boolean
  /** Calls that always fail. */
  fail?: Partial<Record<Rpc | FingerprintRpc, { code: GrpcCode; message?: string }>>
}

/** A disk that was made outside Nomad. */
export interface Disk {
  /** Bytes, or such as `10GiB`. */
  capacity?: number | string
  context?: Record<string, string>
}

export interface NodeSettings {
  /** The UUID of a new node. */
  id?: string
  datacenter?: string
  status?: 'ready' | 'down'
  selinux?: { label: string }
  class?: string
  /** The pool is made if it does not exist. Default: `default`. */
  pool?: string
  /** All of the node's static meta. */
  meta?: Record<string, string>
  /** Laid over the built-in attributes. `null` takes one away, and `driver.NAME` adds a driver. */
  attributes?: Record<string, string | null>
  /** `cpu` is in MHz. `memory` and `disk` are in MB, or such as `8GiB`. Default: room for 10,000 tasks. */
  resources?: { cpu?: number; cores?: number; memory?: number | string; disk?: number | string }
  /** How many it has of each device, by `vendor/type/model`. */
  devices?: Record<string, number>
  /** The address of each network that a port's `host_network` may name. */
  hostNetworks?: Record<string, string>
  /** The names that may follow `cni/` in the mode of a network. */
  cniNetworks?: string[]
  /** All of its static host volumes, by name. */
  hostVolumes?: Record<string, { path?: string; readOnly?: boolean }>
  /** All of its host volume plugins beside `mkdir`, by ID. `capacity` is the size that one reports, such as `10GiB`. */
  hostPlugins?: Record<string, { capacity?: number | string; version?: string }>
}

/** What a node says of its copy of a plugin. */
export interface PluginReport {
  healthy?: boolean
  externalId?: string
  topology?: Record<string, string>
}

export interface ClaimRequest {
  volume: string
  mode: 'read' | 'write'
  namespace?: string
  /** A node's name. Default: any that fits. */
  node?: string
  accessMode?: (typeof ACCESS_MODES)[number]
  attachmentMode?: (typeof ATTACHMENT_MODES)[number]
}

export interface Mount {
  task: string
  source: string
  destination: string
  /** Such as `ro,z`. */
  options: string
}

export interface Exit {
  /** Default: the main tasks, which have no `lifecycle` block. */
  task?: string
  /** Default: 0. */
  code?: number
}

export interface ExitRule extends Exit {
  /** A job's ID, or that of its parent. `*` matches anything. */
  job: string
  /** Default: any. */
  namespace?: string
  /** How long the task runs, such as `90s`, or `never`. Default: `0s`; with `stopsAfter`, `never`. */
  after?: string
  /** How long the task takes to obey a stop. Its `kill_timeout` cuts that short. Default: no time. */
  stopsAfter?: string
  /** How many starts it ends before it is gone. Default: all. */
  times?: number
}

export interface TokenRequest {
  preset: Preset
  namespace?: string
  /** Binds the token to this node. */
  node?: string
}

export interface PresetToken {
  accessor: string
  secret: string
  /** Its policy, in HCL. */
  rules: string
}

export interface LeastPrivilege {
  /** HCL; empty when no request needed a right. */
  rules: string
  /** Routes that were called, and that only a management token may call. */
  management?: string[]
}

interface FaultTiming {
  /** Real time to wait first. Alone, it makes the fault only slow. */
  delayMs?: number
  /** How many matches it lets pass first. */
  skip?: number
  /** How often it strikes. Default: always. */
  times?: number
}

export interface CallFault extends FaultTiming {
  /** Those by which a plugin introduces itself, such as `Probe`, are made only as it starts. */
  rpc: Rpc | FingerprintRpc
  plugin?: string
  /** Nomad's ID of the volume, in which `*` matches anything. */
  volume?: string
  /** The call does its work, and then fails, as one that timed out may. */
  takesEffect?: boolean
  /** Default: `UNAVAILABLE`. */
  code?: GrpcCode
  message?: string
}

export interface RouteFault extends FaultTiming {
  /** `*` matches anything. */
  path: string
  method?: 'GET' | 'PUT' | 'POST' | 'DELETE'
  /** Default: 500. */
  status?: number
  headers?: Record<string, string | number>
  /** Text, or data to send as JSON. */
  body?: string | object
  /** Closes the connection before or after the request takes effect. */
  drop?: 'before' | 'after'
}

type Without<Own, Other> = Own & { [Key in Exclude<keyof Other, keyof Own>]?: undefined }

/** `'rpc' in fault` tells the two kinds apart. */
export type Fault = Without<CallFault, Omit<RouteFault, 'path'>> | Without<RouteFault, Omit<CallFault, 'rpc'>>

/** One kind or the other, with no key of both. */
export type NewFault = Without<CallFault, RouteFault> | Without<RouteFault, CallFault>

/** An answer for a route that is not emulated. */
export interface Stub {
  /** `*` matches anything. */
  path: string
  /** Default: any. */
  method?: 'GET' | 'PUT' | 'POST' | 'DELETE'
  /** Default: 200. */
  status?: number
  headers?: Record<string, string | number>
  /** A string is sent as text, and anything else as JSON. */
  body?: unknown
}

/** The fields of a CSI call, less its secrets and mount flags. Which it has depends on the call. */
export interface CallRequest {
  name?: string
  /** Its ID in storage. */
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

export interface ClockReading {
  /** RFC 3339. */
  now: string
  frozen: boolean
  /** Left out while there is none. */
  lag?: string
  /** The next 20 pieces of background work, earliest first. */
  due: { time: string; what: string }[]
}
