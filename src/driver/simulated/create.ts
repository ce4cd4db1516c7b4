// CreateVolume.
import { isDeepStrictEqual } from 'node:util'
import type { Aspect } from '../../domain/plugins/profiles/profile.ts'
import type { ContentSource, Disk, StorageVolume } from '../../domain/plugins/storage.ts'
import type { StringMap } from '../../domain/volumes/volume.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { CsiRequest } from '../csi.ts'
import { isMultiNode } from './attachments.ts'
import { existingDisk, idTemplate, withSeed } from './lookups.ts'
import { checkName, checkParameters, effectiveParameters, folded, reader, unsupportedMode } from './requests.ts'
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
  const topologies = placement(simulation, request.topologies)
  const facts = factsFor(simulation, request, topologies)
  const template = idTemplate(simulation, 'volume', facts.parameter)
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
  checkName(simulation, name)
  const badMode = unsupportedMode(simulation, capabilities, { name, parameters, hasSource: !!idOf(source) })
  if (badMode) throw badMode
  checkParameters(simulation, parameters)
  const key = source.volumeId ? 'CLONE_VOLUME' : 'CREATE_DELETE_SNAPSHOT'
  if (idOf(source) && !simulation.options.capabilities.includes(key)) enforce(simulation, 'unsupportedSource', { key })
}

function idOf({ snapshotId, volumeId }: ContentSource): string {
  return snapshotId || volumeId
}

function sizeOfSource(simulation: Simulation, { name, source: { snapshotId, volumeId } }: Request): Int64 {
  if (snapshotId) return restorableSnapshot(simulation, snapshotId, name).bytes
  if (!volumeId) return 0
  return simulation.storage.diskBytes(simulation.plugin, volumeId) ?? existingDisk(simulation, volumeId).bytes
}

/** Where a new disk can be reached from: the first topology that is asked for, or else the plugin's own. */
export function placement(simulation: Simulation, requested: Request['topologies']): StringMap[] {
  const { profile, options } = simulation
  const asked = [...(requested?.preferred ?? []), ...(requested?.required ?? [])]
  const keys = typeof profile.zoneKeys === 'object' ? profile.zoneKeys : undefined
  const hasZone = (segments: StringMap = {}): boolean => keys?.some((key) => segments[key]) ?? false

  if (keys && hasZone(options.topology)) {
    if (asked.length > 0 && !asked.some(hasZone)) enforce(simulation, 'missingTopologyKey', { key: keys[0] })
    // A `topology` option may give the nodes only one of the key's names.
    const key = keys.find((candidate) => options.topology?.[candidate]) ?? keys[0]
    return [{ [key]: zoneIn(simulation, ...asked, options.topology) }]
  }
  const takesAny = profile.zoneKeys === 'any' || options.topology !== profile.options.topology
  const segments = takesAny ? (asked[0] ?? options.topology) : undefined
  return segments ? [segments] : []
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
  return { id, bytes: profile.sizes.isHidden ? 0 : bytes, source, topologies, context }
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
      effectiveParameters(simulation, known.parameters),
      effectiveParameters(simulation, wanted.parameters),
    ),
  capabilities: (known, wanted) =>
    wanted.capabilities.every((capability) => known.capabilities.some((had) => isDeepStrictEqual(had, capability))),
  topology: ({ topologies }, wanted, request) =>
    !request.topologies?.required.length ||
    [...wanted.topologies, ...request.topologies.required].some((fit) => isDeepStrictEqual(topologies[0], fit)),
}
