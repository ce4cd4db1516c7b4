// Which capabilities a profile takes.
import type { CsiError } from '../../domain/plugins/grpc.ts'
import type { ModeRule, Modes, Occasion } from '../../domain/plugins/profiles/profile.ts'
import { ACCESS_MODES, ATTACHMENT_MODES } from '../../domain/volumes/volume.ts'
import type { VolumeCapability } from '../csi.ts'
import { describeSetting, isSet, type Reader } from './parameters.ts'
import { errorOf, type Simulation } from './simulation.ts'

/** What is known of a volume that is to be created. */
interface NewVolume {
  name?: string
  hasSource?: boolean
  parameter: Reader
}

/** The error for the first capability that the profile does not take. */
export function unsupportedMode(
  simulation: Simulation,
  occasion: Occasion,
  capabilities: readonly VolumeCapability[],
  volume: NewVolume = { parameter: () => undefined },
): CsiError | undefined {
  const rules = (simulation.profile.modes ?? []).filter((rule) => holds(rule, occasion, volume))
  for (const rule of rules) {
    const index = firstRefused(capabilities, rule)
    const capability = capabilities[index]
    if (!capability) continue
    const [MODE, fsType] = [capability.accessMode.toUpperCase().replaceAll('-', '_'), capability.mountOptions?.fsType]
    const key = rule.with?.find((setting) => isSet(volume.parameter, setting))?.key
    const modes = describe(capability, capabilities, rule) + (key ? ` with the parameter "${key}"` : '')
    const choices = rule.fsTypeOtherThan ? '' : ` It takes ${modesPassing(rules)}.`
    const facts = { name: volume.name, index, key, MODE, fsType, modes, remedy: remedyFor(rule), choices }
    return errorOf(simulation, 'unsupportedMode', rule.error, facts)
  }
  return undefined
}

function holds(
  { on, with: settings, unless }: ModeRule,
  occasion: Occasion,
  { hasSource, parameter }: NewVolume,
): boolean {
  if (on?.includes(occasion) === false || settings?.some((setting) => isSet(parameter, setting)) === false) return false
  return !(unless?.hasSource && hasSource) && !(unless?.parameter && isSet(parameter, unless.parameter))
}

/** The index of the first capability that the rule refuses, or -1. */
function firstRefused(capabilities: readonly VolumeCapability[], rule: ModeRule): number {
  const has = (modes: Modes): boolean => capabilities.some(meets(modes))
  if ((rule.beside && !has(rule.beside)) || rule.unless?.beside?.some(has)) return -1
  return capabilities.findIndex(meets(rule))
}

function meets({ access, attachment, fsTypeOtherThan: fsTypes }: Modes): (capability: VolumeCapability) => boolean {
  return ({ accessMode, attachmentMode, mountOptions }) =>
    (!access || access.some((mode) => mode === accessMode)) &&
    (!attachment || attachment === attachmentMode) &&
    (!fsTypes || (!!mountOptions?.fsType && !fsTypes.includes(mountOptions.fsType)))
}

function modesPassing(rules: readonly ModeRule[]): string {
  const passes = (capability: VolumeCapability): boolean => rules.every((rule) => firstRefused([capability], rule) < 0)
  return ATTACHMENT_MODES.flatMap((attachmentMode) => {
    const modes = ACCESS_MODES.filter((accessMode) => passes({ accessMode, attachmentMode, mountOptions: null }))
    return modes.length > 0 ? `${modes.join(' or ')} as ${attachmentMode}` : []
  }).join(', and ')
}

function describe(refused: VolumeCapability, all: readonly VolumeCapability[], rule: ModeRule): string {
  if (rule.fsTypeOtherThan) return `an fs_type other than ${rule.fsTypeOtherThan.join(' or ')}`
  const other = rule.beside && all.find(meets(rule.beside))
  const named = [...new Set([refused, other ?? refused])]
  return named.map(({ accessMode, attachmentMode }) => `${accessMode} as ${attachmentMode}`).join(' beside ')
}

function remedyFor({ unless }: ModeRule): string {
  const ways = [
    unless?.hasSource && 'a snapshot or a clone as its source',
    unless?.parameter && describeSetting(unless.parameter),
  ].filter(Boolean)
  return ways.length > 0 ? `, except for a volume with ${ways.join(', or with ')}` : ''
}
