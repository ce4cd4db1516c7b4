// Refusals of volume and snapshot requests that never reach a plugin. Those that do are in controller-calls.ts.
import { goQuote } from '../../lang/go-text.ts'
import type { Int64 } from '../../lang/int64.ts'
import { formatSize } from '../../lang/size.ts'
import type { ControllerCapability } from '../plugins/capabilities.ts'
import { Refusal } from '../refusal.ts'
import { ACCESS_MODES, ATTACHMENT_MODES } from '../volumes/volume.ts'

const refuse = (message: string, hint: string): Refusal => new Refusal(500, message, hint)

const noVolumeHint = (namespace: string, id: string): string =>
  `The namespace "${namespace}" has no volume "${id}". The ID must be whole, and the namespace is "default" unless given.`
const noPluginHint = (id: string): string =>
  id ? `No plugin "${id}" is running. Run its job, or start it with PUT /_mock/plugins/${id}.` : 'Give a plugin_id.'
const lacks = (plugin: string, capability: ControllerCapability): string =>
  `The plugin "${plugin}" has no controller with the capability ${capability}.`

export const missingVolumeId = (): Refusal => refuse('missing volume ID', 'Put the ID in the path: /v1/volume/csi/ID.')
export const invalidForce = (): Refusal => new Refusal(400, 'invalid force value', 'force takes true or false.')

export const volumeNotFound = (namespace: string, id: string): Refusal =>
  new Refusal(404, 'volume not found', noVolumeHint(namespace, id))
export const noVolumeToRemove = (namespace: string, id: string): Refusal =>
  refuse(`volume not found: ${id}`, noVolumeHint(namespace, id))
export const volumeInUse = (id: string, hint = ''): Refusal => refuse(`volume in use: ${id}`, hint)

export const missingDefinition = (): Refusal =>
  refuse('missing volume definition', 'The body is {"Volumes":[{...}]}, with at least one volume.')
export const nullSnapshot = (): Refusal => refuse('snapshot cannot be nil', 'Snapshots must not hold null.')
export const invalidFields = (problems: readonly string[]): Refusal =>
  refuse(
    `validation: ${problems.join(', ')}`,
    problems.some((problem) => /^(missing|must include)/.test(problem))
      ? 'A volume needs ID, PluginID and RequestedCapabilities. Keys are as in the API, not as in HCL: PluginID, not plugin_id.'
      : 'A volume has at most one source, a snapshot or another volume, and each topology needs a segment.',
  )
export const nonexistentNamespace = (id: string, namespace: string): Refusal =>
  refuse(
    `volume ${id} is in nonexistent namespace ${namespace}`,
    `Create the namespace "${namespace}" first. The plugin has already been called.`,
  )
export const identityChanged = (id: string): Refusal =>
  refuse(`volume identity cannot be updated: ${id}`, 'The batch names this ID twice, for different volumes.')

export const noPluginNamed = (id: string): Refusal =>
  refuse(`no CSI plugin named: ${id} could be found`, noPluginHint(id))
export const pluginGone = (id: string): Refusal => refuse(`plugin not found: ${id}`, noPluginHint(id))
export const noSuchPlugin = (id: string): Refusal => refuse('no such plugin', noPluginHint(id))
export const noSuchSnapshotPlugin = (id: string): Refusal => refuse(`no such plugin ${goQuote(id)}`, noPluginHint(id))
export const noSuchSnapshotSource = (namespace: string, id: string): Refusal =>
  refuse(
    `no such volume ${goQuote(id)}`,
    `${noVolumeHint(namespace, id)} SourceVolumeID is Nomad's ID, not the external one.`,
  )

export const noController = (plugin: string): Refusal =>
  refuse('plugin has no controller', `The plugin "${plugin}" has no controller, so its volumes can only be registered.`)
export const noHealthyControllers = (plugin: string): Refusal =>
  refuse(`no healthy controllers for CSI plugin: ${plugin}`, `Start a controller of the plugin "${plugin}".`)
export const noControllerToDelete = (plugin: string, id: string): Refusal =>
  refuse(
    `plugin ${goQuote(plugin)} for volume ${goQuote(id)} not found`,
    `The plugin "${plugin}" is gone or has no controller, so its volumes can only be deregistered.`,
  )
export const cannotCreate = (plugin: string): Refusal =>
  refuse('plugin does not support creating volumes', lacks(plugin, 'CREATE_DELETE_VOLUME'))
export const cannotExpand = (plugin: string): Refusal =>
  refuse('expand is not implemented by this controller plugin', lacks(plugin, 'EXPAND_VOLUME'))
export const cannotList = (plugin: string): Refusal =>
  refuse('unimplemented for this plugin', lacks(plugin, 'LIST_VOLUMES'))
export const cannotSnapshot = (plugin: string): Refusal =>
  refuse(`plugin ${goQuote(plugin)} does not support snapshot`, lacks(plugin, 'CREATE_DELETE_SNAPSHOT'))
export const cannotDeleteSnapshot = (plugin: string): Refusal =>
  refuse('plugin does not support snapshot', lacks(plugin, 'CREATE_DELETE_SNAPSHOT'))
export const cannotListSnapshots = (plugin: string): Refusal =>
  refuse('plugin does not support listing snapshots', lacks(plugin, 'LIST_SNAPSHOTS'))

export const fixedField = (field: string): Refusal =>
  refuse(
    `volume ${field} cannot be updated`,
    `The ID is taken, and its ${field} cannot change. Leave that out, or deregister it.`,
  )
export const capabilityInUse = (): Refusal =>
  refuse(
    'volume requested capabilities update was not compatible with existing capability in use',
    'Keep the capability that the volume is claimed with.',
  )
export const topologyChanged = (): Refusal =>
  refuse(
    'volume topology request update was not compatible with existing topology',
    'Send RequestedTopologies as it was at first: leaving it out counts as a change.',
  )
export const mountOptionsInUse = (): Refusal =>
  refuse(
    'can not update mount options while volume is in use',
    'Send MountOptions as they were, or release the volume first. With none, send {}, or in HCL an empty mount_options.',
  )
export const maxBelow = (what: 'min' | 'current', max: Int64, size: Int64): Refusal =>
  refuse(
    `max requested capacity (${formatSize(max)}) less than or equal to ${what} (${formatSize(size)})`,
    `RequestedCapacityMax must be 0, or at least ${size}. A volume never shrinks.`,
  )

export const unknownAccessMode = (mode: string): Refusal =>
  refuse(`unknown volume access mode: ${mode}`, `AccessMode is one of ${ACCESS_MODES.join(', ')}.`)
export const unknownAttachmentMode = (mode: string): Refusal =>
  refuse(`unknown volume attachment mode: ${mode}`, `AttachmentMode is one of ${ATTACHMENT_MODES.join(', ')}.`)
export const missingArgument = (name: string, hint: string): Refusal => refuse(`missing ${name}`, hint)
export const limitBelowRequired = (): Refusal =>
  refuse(
    'LimitBytes cannot be less than RequiredBytes',
    'RequestedCapacityMax must be 0, or at least RequestedCapacityMin.',
  )
export const negativePageSize = (): Refusal => refuse('MaxEntries cannot be negative', 'per_page must be 0 or more.')
export const otherCapabilityConfirmed = (problem: string): Refusal =>
  refuse(
    problem,
    'The plugin answered ValidateVolumeCapabilities with other capabilities than those it was asked about.',
  )
export const capabilityMismatch = (problem: string): Refusal =>
  refuse(problem, 'Nomad cannot register a block-device capability beside another one. Register with just one.')
