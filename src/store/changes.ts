import type { Volume } from '../domain/volumes/volume.ts'
import type { AclChange } from './acl/index.ts'
import type { WorkloadChange } from './workloads/index.ts'

/** One record that a write stored or deleted. `namespace` is empty for kinds that have none. */
export interface ChangeTo<Kind extends string, Record> {
  kind: Kind
  namespace: string
  id: string
  /** As stored, or as it was before deletion. Nobody may alter it afterwards: listeners keep it. */
  record: Record
  deleted?: boolean
}

export type Change = ChangeTo<'volume', Volume> | AclChange | WorkloadChange
export type Kind = Change['kind']

export interface Write {
  index: number
  /** The name that Nomad's event stream gives such a write, such as `CSIVolumeRegistered`. */
  cause: string
  changes: Change[]
}

/** `everything` follows a reset, a restore or a failed commit: whatever was read before is stale. */
export type Notice = Write | 'everything'
