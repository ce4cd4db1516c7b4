// What a profile demands of a request, whatever is in storage: its parameters, secrets, modes and contexts.
import { CsiError, type Rpc } from '../../domain/plugins/grpc.ts'
import type { ModeRule } from '../../domain/plugins/profiles/profile.ts'
import type { Secrets } from '../../domain/secrets.ts'
import { ACCESS_MODES, ATTACHMENT_MODES, type StringMap } from '../../domain/volumes/volume.ts'
import { matchesGlob } from '../../lang/glob.ts'
import type { VolumeCapability } from '../csi.ts'
import { enforce, errorOf, type Simulation } from './simulation.ts'

/** A key as the plugin compares it. */
export function folded({ profile }: Simulation, key: string): string {
  return profile.parameters?.ignoresCase ? key.toLowerCase() : key
}

/** The parameters that make a difference: with their keys folded, and without those that only restate a default. */
export function effectiveParameters(simulation: Simulation, parameters: StringMap): StringMap {
  const fold = (map: StringMap): [string, string][] =>
    Object.entries(map).map(([key, value]) => [folded(simulation, key), value])
  const defaults = new Map(fold(simulation.profile.parameters?.defaults ?? {}))
  return Object.fromEntries(fold(parameters).filter(([key, value]) => defaults.get(key) !== value))
}

/** Looks keys up in parameters or in a context. Where several have a key, the last counts. */
export function reader(simulation: Simulation, ...maps: StringMap[]): (key: string) => string | undefined {
  let values: Map<string, string> | undefined
  return (key) => {
    values ??= new Map(maps.flatMap((map) => Object.entries(effectiveParameters(simulation, map))))
    return values.get(folded(simulation, key))
  }
}

export function checkName(simulation: Simulation, name: string): void {
  const { nameForm } = simulation.profile.ids
  if (nameForm?.test(name) === false) enforce(simulation, 'badName', { name, choices: nameForm.source })
}

export function checkKnownParameters(
  simulation: Simulation,
  rpc: 'CreateVolume' | 'CreateSnapshot',
  parameters: StringMap,
): void {
  const known = simulation.profile.parameters?.[rpc === 'CreateVolume' ? 'known' : 'knownForSnapshots']
  const isKnown = (key: string) => (choice: string) =>
    choice.includes('*') ? matchesGlob(choice, key) : folded(simulation, choice) === folded(simulation, key)
  // A map's keys reach a plugin in any order.
  const [key] = Object.keys(parameters)
    .filter((given) => known && !known.some(isKnown(given)))
    .sort()
  if (key !== undefined) enforce(simulation, 'unknownParameter', { key, rpc, choices: known?.join(', ') })
}

export function checkParameters(simulation: Simulation, parameters: StringMap): void {
  checkKnownParameters(simulation, 'CreateVolume', parameters)
  const { required = [], values = {}, pairs = [] } = simulation.profile.parameters ?? {}
  const valueOf = reader(simulation, parameters)
  for (const { keys, text } of required) {
    if (!keys.some(valueOf)) throw errorOf(simulation, 'missingParameter', ['INVALID_ARGUMENT', text], { key: keys[0] })
  }
  for (const [key, form] of Object.entries(values)) {
    const value = valueOf(key)
    if (value && !form.test(value)) enforce(simulation, 'badParameter', { key, choices: form.source })
  }
  for (const pair of pairs.filter((keys) => keys.some(valueOf))) {
    const key = pair.find((candidate) => !valueOf(candidate))
    if (key) enforce(simulation, 'unpairedParameter', { key, choices: pair.join(' and ') })
  }
}

export function checkSecrets(simulation: Simulation, rpc: Rpc, secrets: Secrets): void {
  const sent = secrets.reveal()
  const demands = simulation.profile.secrets
  const code = demands?.calls[rpc]
  for (const [key, text] of Object.entries(demands?.required ?? {})) {
    if (!demands || !code || sent[key]) continue
    throw errorOf(simulation, 'missingSecret', [code, secrets.keys().length > 0 ? text : demands.none], { key, rpc })
  }
  for (const [key, value] of Object.entries(simulation.options.requiredSecrets?.reveal() ?? {})) {
    if (sent[key] === value) continue
    const carried = secrets.keys().length > 0 ? `the keys ${secrets.keys().join(', ')}` : 'no secrets'
    const hint = `The plugin requires the right value for the secret "${key}", and ${rpc} carried ${carried}.`
    throw new CsiError('PERMISSION_DENIED', `missing or wrong secret ${key}`, hint)
  }
}

interface Creation {
  name: string
  hasSource: boolean
  parameters: StringMap
}

/** The error for the first capability that the profile does not take. */
export function unsupportedMode(
  simulation: Simulation,
  capabilities: readonly VolumeCapability[],
  creation?: Creation,
): CsiError | undefined {
  const isMixed = new Set(capabilities.map(({ attachmentMode }) => attachmentMode)).size > 1
  const rules = (simulation.profile.modes ?? []).filter((rule) => !isLifted(simulation, rule, creation))
  for (const rule of rules) {
    if (rule.isMixed && !isMixed) continue
    const index = capabilities.findIndex((capability) => meets(capability, rule))
    const capability = capabilities[index]
    if (!capability) continue
    const [MODE, fsType] = [capability.accessMode.toUpperCase().replaceAll('-', '_'), capability.mountOptions?.fsType]
    const modes = describe(capability, rule)
    const choices = rule.isMixed || rule.fsTypeOtherThan ? '' : ` It takes ${modesPassing(rules)}.`
    const facts = { name: creation?.name, index, MODE, fsType, modes, remedy: remedyFor(rule), choices }
    return errorOf(simulation, 'unsupportedMode', rule.error, facts)
  }
  return undefined
}

function modesPassing(rules: readonly ModeRule[]): string {
  const passes = (capability: VolumeCapability): boolean =>
    !rules.some((rule) => !rule.isMixed && meets(capability, rule))
  return ATTACHMENT_MODES.flatMap((attachmentMode) => {
    const modes = ACCESS_MODES.filter((accessMode) => passes({ accessMode, attachmentMode, mountOptions: null }))
    return modes.length > 0 ? `${modes.join(' or ')} as ${attachmentMode}` : []
  }).join(', and ')
}

function isLifted(simulation: Simulation, { unless }: ModeRule, creation: Creation | undefined): boolean {
  if (!unless) return false
  if (!creation || (unless.hasSource && creation.hasSource)) return true
  return !!unless.parameter && reader(simulation, creation.parameters)(unless.parameter[0]) === unless.parameter[1]
}

function meets({ accessMode, attachmentMode, mountOptions }: VolumeCapability, rule: ModeRule): boolean {
  const { access, attachment = attachmentMode, fsTypeOtherThan: fsTypes } = rule
  const fsType = mountOptions?.fsType
  return (
    (!access || access.some((mode) => mode === accessMode)) &&
    attachment === attachmentMode &&
    (!fsTypes || (!!fsType && !fsTypes.includes(fsType)))
  )
}

function describe({ accessMode, attachmentMode }: VolumeCapability, { isMixed, fsTypeOtherThan }: ModeRule): string {
  if (isMixed) return 'file-system and block-device together'
  return fsTypeOtherThan
    ? `an fs_type other than ${fsTypeOtherThan.join(' or ')}`
    : `${accessMode} as ${attachmentMode}`
}

function remedyFor({ unless }: ModeRule): string {
  const ways = [unless?.hasSource && 'a snapshot or a clone as its source', unless?.parameter?.join('=')]
  return unless ? `, except for a volume with ${ways.filter(Boolean).join(', or with ')}` : ''
}

export function checkContexts(simulation: Simulation, context: StringMap, publishContext: StringMap): void {
  const { needed = {}, neededFromPublish = {}, known } = simulation.profile.contexts ?? {}
  for (const [key, text] of Object.entries(neededFromPublish)) {
    if (!publishContext[key]) throw errorOf(simulation, 'notAttached', ['INVALID_ARGUMENT', text], { key })
  }
  for (const [key, text] of Object.entries(needed)) {
    if (reader(simulation, context)(key)) continue
    throw errorOf(simulation, 'missingContext', ['INVALID_ARGUMENT', text], { key })
  }
  const [key] = Object.keys(context)
    .filter((given) => known?.every((choice) => choice.toLowerCase() !== given.toLowerCase()))
    .sort()
  if (key !== undefined) enforce(simulation, 'unknownContext', { key, choices: known?.join(', ') })
}
