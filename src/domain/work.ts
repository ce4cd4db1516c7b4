// Background work. A piece of it is a kind and a subject: the key of the record that it is about.

/** Each has its step in cluster/work/steps.ts. These names are stored, so renaming one takes a migration. */
export type WorkKind =
  | 'services'
  | 'stop'
  | 'task timer'
  | 'probe'
  | 'node report'
  | 'unmount'
  | 'start'
  | 'release'
  | 'retry'
  | 'blocked evaluation'
  | 'evaluation'
  | 'wait'
  | 'verdict'
  | 'deployment'
  | 'drain'
  | 'heartbeat'
  | 'launch'
  | 'snapshot'
  | 'lock'

export interface Work {
  kind: WorkKind
  subject: string
  /** `asleep` until something that it waits for changes; `taken` while it waits for a plugin. */
  state: 'scheduled' | 'asleep' | 'taken'
  /** By the emulated clock. 0 is at once, however the clock is set, and null is no time yet. */
  dueAt: number | null
}

export function workKey({ kind, subject }: Pick<Work, 'kind' | 'subject'>): string {
  return `${kind} ${subject}`
}

/** Names a job among all namespaces. A namespace cannot hold a dot. */
export function jobKey({ namespace, jobId }: { namespace: string; jobId: string }): string {
  return `${namespace}.${jobId}`
}

export function splitJobKey(key: string): [namespace: string, jobId: string] {
  const dot = key.indexOf('.')
  return [key.slice(0, dot), key.slice(dot + 1)]
}

export function claimKey({ allocationId, volumeId }: { allocationId: string; volumeId: string }): string {
  return `${allocationId}/${volumeId}`
}

export function splitClaimKey(key: string): [allocationId: string, volumeId: string] {
  const slash = key.indexOf('/')
  return [key.slice(0, slash), key.slice(slash + 1)]
}
