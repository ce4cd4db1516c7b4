// What each block of a policy may name, and what its coarse `policy = "…"` stands for. The order is Nomad's.

const NAMESPACE_READ = [
  'list-jobs',
  'parse-job',
  'read-job',
  'csi-list-volume',
  'csi-read-volume',
  'read-job-scaling',
  'list-scaling-policies',
  'read-scaling-policy',
  'host-volume-read',
] as const

const NAMESPACE_WRITE = [
  ...NAMESPACE_READ,
  'scale-job',
  'submit-job',
  'dispatch-job',
  'read-logs',
  'read-fs',
  'alloc-exec',
  'alloc-lifecycle',
  'csi-mount-volume',
  'csi-write-volume',
  'submit-recommendation',
  'host-volume-create',
] as const

const NAMESPACE_SCALE = [
  'list-scaling-policies',
  'read-scaling-policy',
  'read-job-scaling',
  'scale-job',
  'read-job',
  'submit-recommendation',
] as const

const NAMESPACE_BY_NAME_ONLY = [
  'csi-register-plugin',
  'alloc-node-exec',
  'sentinel-override',
  'host-volume-register',
  'host-volume-write',
  'host-volume-delete',
  'register-job',
  'revert-job',
  'deregister-job',
  'purge-job',
  'evaluate-job',
  'plan-job',
  'stable-job',
  'tag-job-version',
  'force-periodic-job',
  'fail-deployment',
  'pause-deployment',
  'promote-deployment',
  'unblock-deployment',
  'cancel-deployment',
  'set-alloc-health-deployment',
  'gc-allocation',
  'pause-allocation',
  'delete-service-registration',
] as const

export type Capability = (typeof NAMESPACE_WRITE | typeof NAMESPACE_BY_NAME_ONLY)[number]

export interface Vocabulary {
  read: readonly string[]
  write: readonly string[]
  scale?: readonly string[]
  byNameOnly?: readonly string[]
  /** Capabilities that bring others with them. */
  implied?: Readonly<Record<string, readonly string[]>>
}

export const NAMESPACE: Vocabulary = {
  read: NAMESPACE_READ,
  write: NAMESPACE_WRITE,
  scale: NAMESPACE_SCALE,
  byNameOnly: NAMESPACE_BY_NAME_ONLY,
  implied: {
    'host-volume-write': ['host-volume-register', 'host-volume-create', 'host-volume-delete', 'host-volume-read'],
    'host-volume-register': ['host-volume-create', 'host-volume-read'],
    'host-volume-create': ['host-volume-read'],
  },
}

export const HOST_VOLUME: Vocabulary = { read: ['mount-readonly'], write: ['mount-readonly', 'mount-readwrite'] }

export const NODE_POOL: Vocabulary = { read: ['read'], write: ['delete', 'read', 'write'] }

export const OPERATOR: Vocabulary = {
  read: ['license-read', 'keyring-read'],
  write: ['snapshot-save', 'license-read', 'keyring-rotate', 'keyring-read', 'keyring-delete'],
}

export const SENTINEL: Vocabulary = {
  read: ['sentinel-read'],
  write: ['sentinel-read', 'sentinel-submit', 'sentinel-delete'],
}

export const VARIABLE_CAPABILITIES = ['read', 'write', 'list', 'destroy', 'deny']
export const LEVELS = ['read', 'write', 'scale', 'deny']
export const PLUGIN_LEVELS = ['list', 'read', 'write', 'deny']

export function capabilitiesIn({ write, byNameOnly = [] }: Vocabulary): string[] {
  return [...write, ...byNameOnly, 'deny']
}

/** The capabilities as written, then those of the coarse level, then those implied. Nomad keeps the repeats. */
export function expand(vocabulary: Vocabulary, level: string, written: string[] | null): string[] | null {
  const { read, write, scale, implied = {} } = vocabulary
  const ofLevel = { read, write, scale, deny: ['deny'] }[level]
  if (!ofLevel) return written && withImplied(written, implied)
  return withImplied([...(written ?? []), ...ofLevel], implied)
}

function withImplied(capabilities: string[], implied: NonNullable<Vocabulary['implied']>): string[] {
  return [...capabilities, ...capabilities.flatMap((capability) => implied[capability] ?? [])]
}
