// One copy of a simulated plugin: its profile, with its options on top.
import { CsiError } from '../../domain/plugins/grpc.ts'
import type { LaunchOptions } from '../../domain/plugins/options.ts'
import { PROFILES } from '../../domain/plugins/profiles/index.ts'
import { COMMON_ERRORS, type ErrorText, type Profile } from '../../domain/plugins/profiles/profile.ts'
import { RULES, type Rule } from '../../domain/plugins/profiles/rules.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { Clock } from '../../runtime/clock.ts'
import type { StorageTables } from '../../store/storage.ts'
import type { Endpoint } from '../csi.ts'
import { fill, type Facts } from './templates.ts'

export interface Simulation {
  plugin: string
  endpoint: string
  profile: Profile
  options: Omit<LaunchOptions, keyof Profile['options']> & Profile['options']
  storage: StorageTables
  clock: Clock
}

export function simulationOf(
  { plugin, id }: Endpoint,
  given: LaunchOptions,
  storage: StorageTables,
  clock: Clock,
): Simulation {
  const profile = PROFILES[given.profile ?? 'sim']
  const options = { ...profile.options, ...(given.snapshotsReady && { snapshotsReadyAfter: undefined }), ...given }
  if (given.stages !== undefined) {
    const others = options.nodeCapabilities.filter((capability) => capability !== 'STAGE_UNSTAGE_VOLUME')
    options.nodeCapabilities = given.stages ? ['STAGE_UNSTAGE_VOLUME', ...others] : others
  }
  return { plugin, endpoint: id, profile, options, storage, clock }
}

/** The error for a rule that is broken, in the words that are given. Its hint names the rule. */
export function errorOf({ plugin, options }: Simulation, rule: Rule, [code, text]: ErrorText, facts: Facts): CsiError {
  const reason = fill(RULES[rule], { plugin, ...facts })
  const hint = `The plugin "${plugin}" (profile ${options.profile ?? 'sim'}) refuses this by its rule ${rule}: ${reason}`
  return new CsiError(code, fill(text, facts), hint)
}

/** For a rule that every plugin has. */
export function refusal(simulation: Simulation, rule: keyof typeof COMMON_ERRORS, facts: Facts): CsiError {
  return errorOf(simulation, rule, simulation.profile.errors[rule] ?? COMMON_ERRORS[rule], facts)
}

/** For a rule that is broken. Throws, unless the profile lets it pass. */
export function enforce(simulation: Simulation, rule: Rule, facts: Facts = {}): void {
  const error = simulation.profile.errors[rule]
  if (error) throw errorOf(simulation, rule, error, facts)
}

/** The plugin's own ID for the node that this copy runs on. */
export function nodeIdOf(simulation: Simulation): string {
  const { node: name = '', topology } = simulation.options
  const { node: template, nodeForm } = simulation.profile.ids
  if (!template || nodeForm?.test(name)) return name
  return fill(template, { seed: name, name, zone: zoneIn(simulation, topology) })
}

/** The zone that a topology names, or else the profile's own. */
export function zoneIn({ profile }: Simulation, ...topologies: (StringMap | undefined)[]): string {
  const keys = typeof profile.zoneKeys === 'object' ? profile.zoneKeys : []
  const zones = [...topologies, profile.options.topology].flatMap((segments) => keys.map((key) => segments?.[key]))
  return zones.find(Boolean) ?? ''
}
