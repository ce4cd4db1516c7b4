// How the simulated plugin names what it stores, and finds it again.
import type { Rule } from '../../domain/plugins/profiles/rules.ts'
import type { Disk } from '../../domain/plugins/storage.ts'
import type { Page, PageRequest } from '../csi.ts'
import { isSet, reader, type Reader } from './parameters.ts'
import { enforce, refusal, type Simulation } from './simulation.ts'
import { fill, formOf, isOpaque, type Facts } from './templates.ts'

/** A profile without snapshots can be given the capability. */
const ANY_SNAPSHOT = 'snap-{hex:16}'

export function idTemplate(
  { profile: { ids } }: Simulation,
  kind: 'volume' | 'snapshot',
  parameter: Reader = () => undefined,
): string {
  const variant = ids.variants?.find(
    (candidate) => candidate[kind] && candidate.with.every((setting) => isSet(parameter, setting)),
  )
  return (variant ?? ids)[kind] ?? ANY_SNAPSHOT
}

/** The facts for a new ID. An opaque one is new even where the name is not, as on a real provider. */
export function withSeed(
  simulation: Simulation,
  template: string,
  facts: Facts,
  isTaken: (id: string) => boolean,
): Facts {
  if (!isOpaque(template)) return facts
  const seeded = { ...facts, seed: `${simulation.storage.nextSerial(simulation.plugin)} ${facts.name}` }
  return isTaken(fill(template, seeded)) ? withSeed(simulation, template, facts, isTaken) : seeded
}

export function existingDisk(simulation: Simulation, id: string): Disk {
  const disk = findDisk(simulation, id)
  if (disk) return disk
  throw refusal(simulation, 'unknownDisk', { volume: id, form: formOf(idTemplate(simulation, 'volume')) })
}

/** `ifMissing` is the rule that a call breaks by naming a disk that is not there. */
export function findDisk(simulation: Simulation, id: string, ifMissing?: Rule): Disk | undefined {
  const disk = simulation.storage.disk(simulation.plugin, id)
  if (disk) return disk
  const { volumeForm } = simulation.profile.ids
  if (volumeForm?.test(id) === false)
    enforce(simulation, 'malformedId', { volume: id, choices: volumeForm.description })
  if (ifMissing) enforce(simulation, ifMissing, { volume: id })
  return undefined
}

export function factsOf(simulation: Simulation, { id, name, parameters, context }: Disk): Facts {
  return { volume: id, name, parameter: reader(simulation, parameters, context) }
}

export function page<Entry extends { id: string }>(
  simulation: Simulation,
  { maxEntries, startingToken }: PageRequest,
  read: (from: string, limit: number) => Entry[],
): Page<Entry> {
  const entries = read(startingToken, maxEntries > 0 ? maxEntries + 1 : -1)
  if (startingToken && entries[0]?.id !== startingToken) throw refusal(simulation, 'badToken', { key: startingToken })
  const next = maxEntries > 0 && entries.length > maxEntries ? entries.pop() : undefined
  return { entries, nextToken: next?.id ?? '' }
}
