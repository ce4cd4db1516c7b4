import type { Capability } from './capabilities.ts'
import { policyOf, type Clause } from './rights.ts'

// One preset a duty. None has `read-job`, or `submit-job` with its plans: either shows what a plugin job's Env holds.
const CAPABILITIES = {
  'csi-provisioner': ['csi-list-volume', 'csi-read-volume', 'csi-write-volume'],
  'csi-attacher': ['csi-list-volume', 'csi-read-volume', 'csi-mount-volume'],
  'csi-registrar': ['csi-register-plugin', 'register-job', 'purge-job'],
  'csi-viewer': ['csi-list-volume', 'csi-read-volume'],
} satisfies Record<string, Capability[]>

export type Preset = keyof typeof CAPABILITIES
export const PRESETS = Object.keys(CAPABILITIES) as Preset[]

/** An ordinary policy, which works unchanged on a real cluster. */
export function presetRules(preset: Preset, namespace: string): string {
  const clauses: Clause[] = [
    { block: 'namespace', label: namespace, capabilities: CAPABILITIES[preset] },
    { block: 'plugin', level: 'read' },
  ]
  // `nomad volume detach` looks its node up first.
  if (preset === 'csi-attacher') clauses.push({ block: 'node', level: 'read' })
  return policyOf(clauses)
}
