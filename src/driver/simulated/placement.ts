// Where a new disk can be reached from.
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { CsiRequest } from '../csi.ts'
import { describeSetting, isSet, reader } from './parameters.ts'
import { enforce, zoneIn, type Simulation } from './simulation.ts'

type Wishes = Partial<Pick<CsiRequest<'CreateVolume'>, 'topologies' | 'source' | 'parameters'>>

/** The first topology that is asked for, or else the plugin's own. */
export function placement(simulation: Simulation, wishes: Wishes = {}): StringMap[] {
  const { profile, options } = simulation
  const asked = [...(wishes.topologies?.preferred ?? []), ...(wishes.topologies?.required ?? [])]
  if (asked.length > 0 && !options.topology) enforce(simulation, 'unsupportedTopology')

  const keys = typeof profile.zoneKeys === 'object' ? profile.zoneKeys : []
  // A `topology` option may give the nodes only one of the key's names.
  const key = keys.find((candidate) => options.topology?.[candidate])
  if (key) {
    const zones = asked.flatMap((segments) => keys.map((name) => segments[name]).find(Boolean) ?? [])
    if (asked.length > 0 && zones.length === 0) enforce(simulation, 'missingTopologyKey', { key: keys[0] })
    return zonesFor(simulation, wishes, zones).map((zone) => ({ [key]: zone }))
  }
  const takesAny = profile.zoneKeys === 'any' || options.topology !== profile.options.topology
  const segments = takesAny ? (asked[0] ?? options.topology) : undefined
  return segments ? [segments] : []
}

function zonesFor(simulation: Simulation, wishes: Wishes, asked: readonly string[]): string[] {
  const { profile, options } = simulation
  const first = zoneOfSource(simulation, wishes, asked) ?? asked[0] ?? zoneIn(simulation, options.topology)
  const { twoZonesWith } = profile
  if (!twoZonesWith || !isSet(reader(simulation, wishes.parameters ?? {}), twoZonesWith)) return [first]
  const second = asked.find((zone) => zone !== first)
  if (asked.length > 0 && !second) enforce(simulation, 'tooFewZones', { choices: describeSetting(twoZonesWith) })
  return [first, second ?? first.replace(/.$/, (letter) => (letter === 'b' ? 'c' : 'b'))]
}

/** The zone that a clone must stay in, if the profile keeps it in one. */
function zoneOfSource(simulation: Simulation, wishes: Wishes, asked: readonly string[]): string | undefined {
  const { plugin, profile, storage } = simulation
  if (!profile.errors.cloneElsewhere || !wishes.source?.volumeId) return undefined
  const source = storage.disk(plugin, wishes.source.volumeId)
  // A disk that was made elsewhere has no name, and its true zone is not known.
  if (!source?.name || source.topologies.length !== 1) return undefined
  const zone = zoneIn(simulation, ...source.topologies)
  const isConfined = asked.length > 0 && !!wishes.topologies?.required.length
  if (isConfined && !asked.includes(zone)) enforce(simulation, 'cloneElsewhere', { zone })
  return zone
}
