export interface Indexed {
  createIndex: number
  modifyIndex: number
}

/** A record before the store has stamped it with the index of its write. */
export type Draft<Record> = Omit<Record, keyof Indexed>

export const DEFAULT_NAMESPACE = 'default'
export const ANONYMOUS_POLICY = 'anonymous'

/** Ties a policy to the identity of a workload. The emulator keeps it, but runs no task that could use it. */
export interface Workload {
  namespace: string
  jobId: string
  group: string
  task: string
}

export interface Policy extends Indexed {
  name: string
  description: string
  rules: string
  workload: Workload | null
}

export interface Role extends Indexed {
  id: string
  name: string
  description: string
  policies: string[]
}

/** The secret is no part of the record, so it cannot reach an event or a filter. The store gives it on request. */
export interface Token extends Indexed {
  accessor: string
  name: string
  type: string
  policies: string[] | null
  /** A deleted role's ID stays here, and grants nothing. */
  roleIds: string[]
  global: boolean
  createTime: string
  expirationTime: string | null
  /** In nanoseconds; 0 for none. */
  expirationTtl: number
  /** The name of the one node that the token may act for. Nomad has no such thing. */
  node: string | null
}

export interface NamespaceCapabilities {
  DisabledNetworkModes: string[] | null
  DisabledTaskDrivers: string[] | null
  EnabledNetworkModes: string[] | null
  EnabledTaskDrivers: string[] | null
}

export interface Namespace extends Indexed {
  name: string
  description: string
  meta: Record<string, string> | null
  capabilities: NamespaceCapabilities | null
}
