// How a profile reads parameters and contexts, and what it demands of the parameters.
import type { Setting, ValueRule } from '../../domain/plugins/profiles/profile.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import { matchesGlob } from '../../lang/glob.ts'
import { enforce, errorOf, type Simulation } from './simulation.ts'

export type Reader = (key: string) => string | undefined

/** A key as the plugin compares it. */
export function folded({ profile }: Simulation, key: string): string {
  const { ignoresCase, prefix } = profile.parameters ?? {}
  const bare = prefix ? key.replace(prefix, '') : key
  return ignoresCase ? bare.toLowerCase() : bare
}

function isAmong(simulation: Simulation, choices: readonly string[], key: string): boolean {
  return choices.some((choice) =>
    choice.includes('*') ? matchesGlob(choice, key) : folded(simulation, choice) === folded(simulation, key),
  )
}

/** With their keys folded, and without those that only restate a default. */
function effectiveEntries(simulation: Simulation, entries: [string, string][]): [string, string][] {
  const fold = ([key, value]: [string, string]): [string, string] => [folded(simulation, key), value]
  const defaults = new Map(Object.entries(simulation.profile.parameters?.defaults ?? {}).map(fold))
  return entries
    .map(fold)
    .filter(([key, value]) => !defaults.has(key) || (value && defaults.get(key) !== value.toLowerCase()))
}

/** The parameters that tell two requests for one name apart. */
export function comparedParameters(simulation: Simulation, parameters: StringMap): StringMap {
  const { compared } = simulation.profile.parameters ?? {}
  const entries = Object.entries(parameters).filter(([key]) => !compared || isAmong(simulation, compared, key))
  return Object.fromEntries(effectiveEntries(simulation, entries))
}

/** Looks keys up in parameters or in a context. Where several have a key, the last counts. */
export function reader(simulation: Simulation, ...maps: StringMap[]): Reader {
  let values: Map<string, string> | undefined
  return (key) => {
    values ??= new Map(maps.flatMap((map) => effectiveEntries(simulation, Object.entries(map))))
    return values.get(folded(simulation, key))
  }
}

export function isSet(valueOf: Reader, { key, value, spellings }: Setting): boolean {
  const given = valueOf(key)
  return !!given && (spellings?.test(given) ?? (value === undefined || given === value))
}

/** For a hint. */
export function describeSetting({ key, value }: Setting): string {
  return value === undefined ? `"${key}"` : `${key}=${value}`
}

export function checkKnownParameters(
  simulation: Simulation,
  rpc: 'CreateVolume' | 'CreateSnapshot',
  parameters: StringMap,
): void {
  const known = simulation.profile.parameters?.[rpc === 'CreateVolume' ? 'known' : 'knownForSnapshots']
  // A map's keys reach a plugin in any order.
  const [key] = Object.keys(parameters)
    .filter((given) => known && !isAmong(simulation, known, given))
    .sort()
  if (key !== undefined) enforce(simulation, 'unknownParameter', { key, rpc, choices: known?.join(', ') })
}

export function checkParameters(simulation: Simulation, parameters: StringMap): void {
  checkKnownParameters(simulation, 'CreateVolume', parameters)
  const { required = [], values, pairs = [] } = simulation.profile.parameters ?? {}
  const valueOf = reader(simulation, parameters)
  for (const { keys, text } of required) {
    if (!keys.some(valueOf)) throw errorOf(simulation, 'missingParameter', ['INVALID_ARGUMENT', text], { key: keys[0] })
  }
  checkValues(simulation, 'badParameter', parameters, values)
  for (const { key, needs, text } of pairs) {
    if (!valueOf(key) || isSet(valueOf, needs)) continue
    throw errorOf(simulation, 'unpairedParameter', ['INVALID_ARGUMENT', text], { key, choices: describeSetting(needs) })
  }
}

export function checkValues(
  simulation: Simulation,
  rule: 'badParameter' | 'badContext',
  map: StringMap,
  rules: readonly ValueRule[] = [],
): void {
  for (const { keys, form, text } of rules) {
    for (const [key, value] of Object.entries(map)) {
      if (!isAmong(simulation, keys, key) || form.test(value)) continue
      throw errorOf(simulation, rule, ['INVALID_ARGUMENT', text], { key, value, choices: form.description })
    }
  }
}
