// What stands behind a world's plugins. It may be slow and remote, so every method is asynchronous.
import type { GrpcCode, Rpc } from '../domain/plugins/grpc.ts'
import type { DiskSpec, LaunchOptions } from '../domain/plugins/options.ts'
import type { AttachedVolume, Snapshot } from '../domain/plugins/storage.ts'
import type { CallTarget, CsiRequest, CsiResponse, Endpoint, Fingerprint } from './csi.ts'

/** A controller that has no answer by then fails the call with `DEADLINE_EXCEEDED`. */
export const CALL_DEADLINE_MS = 120_000

/** What Nomad asks of plugins. Each method may take minutes, so never call one inside a store write. */
export interface CsiClient {
  /** Starts a copy of a plugin, or starts it again with other options. */
  launch(endpoint: Endpoint, options: LaunchOptions): Promise<Fingerprint>
  shutDown(endpoint: Endpoint): Promise<void>
  /** Rejects with a `CsiError`. */
  call<R extends Rpc>(target: CallTarget, rpc: R, request: CsiRequest<R>): Promise<CsiResponse<R>>
}

export interface Driver extends CsiClient {
  /** Whether the plugin's storage lies outside our database, where no rollback reaches it. */
  isRemote(plugin: string): boolean
  /** Where a path that a remote plugin is given on a node lies on this machine. */
  locate?(plugin: string, nodeId: string, path: string): string | undefined
  /** The plugins that may have something in storage, whether they run or not. */
  plugins(): Promise<string[]>
  /** What storage holds, seen without a CSI call: no fault strikes this, and no journal shows it. */
  volumes(plugin: string, listing?: Listing): Promise<AttachedVolume[]>
  snapshots(plugin: string, limit: number, listing?: Listing): Promise<Snapshot[]>
  /** What a `DeleteVolume` that succeeds does, where that is more or less than deleting the disk. */
  deletionOf(endpoint: Endpoint, id: string): Deletion
  /** Puts a disk into the storage of a plugin that is not remote, or changes one. */
  seed(endpoint: Endpoint, id: string, spec: DiskSpec): Promise<AttachedVolume>
  save(): Promise<SavedStorage>
  /** Back to empty storage, with no plugin running. */
  reset(): Promise<void>
  /** The slow part of `reset`, which need hold nobody else up. Rejects where `reset` would. */
  prepareReset?(): Promise<void>
  /** The calls that remote plugins have yet to answer. */
  unanswered?(): Unanswered[]
  /** Waits for those answers, and rejects after `PATIENCE_MS`. */
  untilAnswered?(): Promise<void>
  /** Fails the calls that still wait for a remote plugin, so that none holds up a shutdown. */
  close(): Promise<void>
}

/**
 * Where a remote plugin gives no list, the emulator's own account of what it made stands in. A `quick` listing waits
 * only briefly before that, and an `exact` one rejects instead.
 */
export type Listing = 'quick' | 'exact'

export interface Unanswered {
  plugin: string
  rpcs: string[]
}

export interface Deletion {
  keepsDisk?: boolean
  /** The form of the IDs of those of its snapshots that go with it. */
  snapshotsTaken?: RegExp
}

export interface SavedStorage {
  /** The memory that it takes. */
  bytes: number
  restore(): Promise<void>
  /** The slow part of `restore`. */
  prepare?(): Promise<void>
  /** Real disks may have been written to since, so a reset does better to make them again. */
  holdsDisposables?: boolean
}

/** A call that has had its answer. */
export interface CsiCall {
  rpc: Rpc
  plugin: string
  volume: string | undefined
  namespace: string | undefined
  request: CsiRequest<Rpc>
  code: GrpcCode | 'OK'
}
