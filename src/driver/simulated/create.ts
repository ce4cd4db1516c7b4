// CreateVolume.
import { isDeepStrictEqual } from 'node:util'
import type { Aspect } from '../../domain/plugins/profiles/profile.ts'
import type { ContentSource, Disk, StorageVolume } from '../../domain/plugins/storage.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { CsiRequest } from '../csi.ts'
import { isMultiNode } from './attachments.ts'
import { existingDisk, idTemplate, withSeed } from './lookups.ts'
import { unsupportedMode } from './modes.ts'
import { checkParameters, comparedParameters, folded, reader } from './parameters.ts'
import { placement } from './placement.ts'
import { checkName } from './requests.ts'
import { enforce, refusal, zoneIn, type Simulation } from './simulation.ts'
import { checkPool, sizeFor } from './sizes.ts'
import { restorableSnapshot } from './snapshots.ts'
import { fill, fillAll, isOpaque, type Facts } from './templates.ts'

type Request = CsiRequest<'CreateVolume'>
type Wanted = Omit<Disk, 'id' | 'context'>

export function createVolume(simulation: Simulation, request: Request): StorageVolume {
  const { plugin, profile, options, storage } = simulation
  const { name, range, source, parameters } = request
  checkRequest(simulation, request)
  const topologies = placement(simulation, request)
  const facts = factsFor(simulation, request, topologies)
  const template = idTemplate(simulation, 'volume', reader(simulation, parameters))
  const known = isOpaque(template) ? storage.diskNamed(plugin, name) : storage.disk(plugin, fill(template, facts))

  const capabilities = request.capabilities.map(({ accessMode, attachmentMode }) => ({ accessMode, attachmentMode }))
  const wanted = { name, source, topologies, parameters, capabilities }
  if (known) {
    checkRepeat(simulation, known, { ...wanted, bytes: sizeFor(simulation, range, { name }) }, request)
    // Other plugins answer a repeated request even when its source has gone since.
    if (!profile.isLenient) return reported(simulation, known)
  }
  const bytes = sizeFor(simulation, range, { name }, sizeOfSource(simulation, request))
  if (known) return reported(simulation, known)

  checkClone(simulation, request)
  checkPool(simulation, bytes)
  const seeded = withSeed(simulation, template, facts, (id) => storage.disk(plugin, id) !== undefined)
  const context = options.context ?? contextFor(simulation, parameters, seeded)
  const disk = { ...wanted, id: fill(template, seeded), bytes, context }
  storage.putDisk(plugin, disk)
  return reported(simulation, disk)
}

function checkRepeat(simulation: Simulation, known: Disk, wanted: Wanted, request: Request): void {
  const { repeatMustMatch } = simulation.profile
  const aspect = repeatMustMatch.find((candidate) => !FITS[candidate](known, wanted, request, simulation))
  if (!aspect) return
  throw refusal(simulation, 'repeatedName', {
    name: wanted.name,
    volume: known.id,
    key: ASPECT_WORDS[aspect] ?? aspect,
  })
}

function checkRequest(simulation: Simulation, { name, parameters, capabilities, source }: Request): void {
  checkName(simulation, name, 'nameForm')
  const volume = { name, parameter: reader(simulation, parameters), hasSource: !!idOf(source) }
  const badMode = unsupportedMode(simulation, 'creation', capabilities, volume)
  if (badMode) throw badMode
  checkParameters(simulation, parameters)
  const key = source.volumeId ? 'CLONE_VOLUME' : 'CREATE_DELETE_SNAPSHOT'
  if (idOf(source) && !simulation.options.capabilities.includes(key)) enforce(simulation, 'unsupportedSource', { key })
}

function checkClone(simulation: Simulation, { source, parameters }: Request): void {
  const { plugin, profile, storage } = simulation
  const { inherited } = profile.parameters ?? {}
  const original = inherited && storage.disk(plugin, source.volumeId)
  // A disk that was made elsewhere has no name, and its parameters are not known.
  if (!inherited || !original?.name) return
  const [had, wanted] = [reader(simulation, original.parameters), reader(simulation, parameters)]
  const key = inherited.find((candidate) => had(candidate)?.toLowerCase() !== wanted(candidate)?.toLowerCase())
  if (key) enforce(simulation, 'cloneDiffers', { key, choices: had(key) ? `"${had(key)}"` : 'the default' })
}

function idOf({ snapshotId, volumeId }: ContentSource): string {
  return snapshotId || volumeId
}

function sizeOfSource(simulation: Simulation, { name, source: { snapshotId, volumeId } }: Request): Int64 {
  if (snapshotId) return restorableSnapshot(simulation, snapshotId, name).bytes
  if (!volumeId) return 0
  return simulation.storage.diskBytes(simulation.plugin, volumeId) ?? existingDisk(simulation, volumeId).bytes
}

function factsFor(simulation: Simulation, request: Request, topologies: StringMap[]): Facts {
  const zone = zoneIn(simulation, ...topologies)
  return {
    name: request.name,
    zone,
    region: zone.replace(/-[^-]*$/, ''),
    source: idOf(request.source),
    isShared: request.capabilities.some(isMultiNode),
    parameter: reader(simulation, request.parameters),
  }
}

function contextFor(simulation: Simulation, parameters: StringMap, facts: Facts): StringMap {
  const { echoes = [], volume } = simulation.profile.contexts ?? {}
  const own = Object.entries(fillAll(volume, facts))
  if (echoes === 'all') return { ...Object.fromEntries(own.filter(([key]) => !facts.parameter?.(key))), ...parameters }
  const echoed = echoes.map((key) => [folded(simulation, key), facts.parameter?.(key) ?? ''] as const)
  return Object.fromEntries([...own, ...echoed.filter(([, value]) => value)])
}

function reported({ profile }: Simulation, { id, bytes, source, topologies, context }: Disk): StorageVolume {
  return { id, bytes: profile.sizes.isNominal ? 0 : bytes, source, topologies, context }
}

const ASPECT_WORDS: Partial<Record<Aspect, string>> = { minimum: 'size', range: 'size' }

/** Whether the disk that has the name will do for the request. */
const FITS: Record<Aspect, (known: Disk, wanted: Wanted, request: Request, simulation: Simulation) => boolean> = {
  minimum: ({ bytes }, _, { range }) => bytes >= range.requiredBytes,
  range: ({ bytes }, wanted, { range: { requiredBytes, limitBytes } }) =>
    bytes === wanted.bytes || (bytes >= requiredBytes && (!limitBytes || bytes <= limitBytes)),
  // A copy may have been made larger than it was asked for.
  size: ({ bytes, source }, wanted) => (idOf(source) ? bytes >= wanted.bytes : bytes === wanted.bytes),
  source: (known, wanted) => isDeepStrictEqual(known.source, wanted.source),
  parameters: (known, wanted, _, simulation) =>
    isDeepStrictEqual(
      comparedParameters(simulation, known.parameters),
      comparedParameters(simulation, wanted.parameters),
    ),
  capabilities: (known, wanted) =>
    wanted.capabilities.every((capability) => known.capabilities.some((had) => isDeepStrictEqual(had, capability))),
  topology: ({ topologies }, wanted, request) =>
    !request.topologies?.required.length ||
    [...wanted.topologies, ...request.topologies.required].some((fit) => isDeepStrictEqual(topologies[0], fit)),
}
