import { PRESETS, presetRules } from '../../../../src/domain/acl/presets.ts'
import { namespaceRule, PLUGIN_READ } from '../../../support/acl.ts'

const level = (block: string, policy: string) => `${block} { policy = "${policy}" }\n`
const inApps = (...capabilities: string[]) => namespaceRule('apps', ...capabilities)

/** Everything at `write`, and still no volume can be created or claimed. */
const CLASSIC = `
  namespace "*" {
    policy       = "write"
    capabilities = ["csi-register-plugin", "csi-write-volume", "csi-read-volume", "csi-list-volume", "csi-mount-volume"]
  }
  ${['agent', 'operator', 'quota', 'node', 'host_volume "*"'].map((block) => level(block, 'write')).join('')}`

const SINGLE_CAPABILITIES = [
  'csi-list-volume',
  'csi-read-volume',
  'csi-write-volume',
  'csi-mount-volume',
  'list-jobs',
  'read-job',
  'submit-job',
  'register-job',
  'deregister-job',
  'purge-job',
  'host-volume-read',
  'plan-job',
  'evaluate-job',
  'alloc-lifecycle',
]

/** The policies of each token in the matrix. */
export const TOKENS: Record<string, string[]> = {
  'empty rules': [''],
  ...Object.fromEntries(SINGLE_CAPABILITIES.map((capability) => [capability, [inApps(capability)]])),
  ...Object.fromEntries(PRESETS.map((preset) => [preset, [presetRules(preset, 'apps')]])),
  'csi-write-volume and plugin list': [inApps('csi-write-volume') + level('plugin', 'list')],
  'submit, mount and plugin read': [inApps('submit-job', 'csi-mount-volume') + PLUGIN_READ],
  'submit and register plugins': [inApps('submit-job', 'csi-register-plugin')],
  'submit and read host volumes': [inApps('submit-job') + level('host_volume "h*"', 'read')],
  'namespace read': [level('namespace "apps"', 'read')],
  'namespace write': [level('namespace "apps"', 'write')],
  'namespace write and plugin read': [level('namespace "apps"', 'write'), PLUGIN_READ],
  'namespace scale': [level('namespace "apps"', 'scale')],
  'write in default only': [level('namespace "default"', 'write') + PLUGIN_READ + level('node', 'read')],
  'write in a namespace that does not exist': [level('namespace "none"', 'write') + PLUGIN_READ],
  'read everywhere': [level('namespace "*"', 'read') + PLUGIN_READ + level('node', 'read')],
  'read in each by name': ['default', 'apps', 'other'].map((name) => level(`namespace "${name}"`, 'read')),
  'write everywhere but apps': [level('namespace "*"', 'write') + PLUGIN_READ, level('namespace "apps"', 'deny')],
  'deny everywhere but apps': [level('namespace "*"', 'deny') + level('namespace "apps"', 'write') + PLUGIN_READ],
  'an empty block beats a glob': [level('namespace "*"', 'write') + inApps() + PLUGIN_READ],
  'the closest glob wins': [level('namespace "a*"', 'deny') + level('namespace "*pps"', 'read')],
  'of equal globs the later in order wins': [level('namespace "ap*"', 'read') + level('namespace "*ps"', 'write')],
  'policies unite': [inApps('csi-write-volume'), inApps('csi-read-volume'), PLUGIN_READ, level('plugin', 'list')],
  'deny wins': [level('namespace "apps"', 'write') + PLUGIN_READ, inApps('deny') + level('plugin', 'deny')],
  'plugin list': [level('plugin', 'list')],
  'plugin read': [PLUGIN_READ],
  'plugin write': [level('plugin', 'write') + inApps('csi-write-volume')],
  'plugin write beside read': [level('plugin', 'write'), PLUGIN_READ],
  'node read': [level('node', 'read')],
  'node write beside read': [level('node', 'write'), level('node', 'read') + inApps('read-job')],
  'node deny beside write': [level('node', 'write'), level('node', 'deny')],
  'agent read': [level('agent', 'read')],
  'agent and operator write': [level('agent', 'write') + level('operator', 'write')],
  'the classic case': [CLASSIC],
  'the classic case with the plugin rule': [CLASSIC + PLUGIN_READ],
}

export const ANONYMOUS: Record<string, string> = {
  'anonymous: the classic case': CLASSIC,
  'anonymous: the classic case with the plugin rule': CLASSIC + PLUGIN_READ,
}
