import { parseWait } from '../../domain/plugins/options.ts'
import type { Disk, Snapshot, StoredSnapshot } from '../../domain/plugins/storage.ts'
import type { CsiRequest, CsiResponse } from '../csi.ts'
import { existingDisk, idTemplate, page, withSeed } from './lookups.ts'
import { checkKnownParameters, reader } from './parameters.ts'
import { checkName } from './requests.ts'
import { enforce, refusal, type Simulation } from './simulation.ts'
import { fill, formOf, isOpaque } from './templates.ts'

export function createSnapshot(
  simulation: Simulation,
  { volumeId, name, parameters }: CsiRequest<'CreateSnapshot'>,
): Snapshot {
  const { plugin, options, storage, clock } = simulation
  checkName(simulation, name, 'snapshotNameForm')
  checkKnownParameters(simulation, 'CreateSnapshot', parameters)
  const disk = sourceOf(simulation, volumeId)
  const parameter = reader(simulation, disk.context, disk.parameters, parameters)
  const facts = { name, volume: volumeId, source: disk.name, parameter }
  const template = idTemplate(simulation, 'snapshot', reader(simulation, parameters))
  const known =
    storage.snapshotNamed(plugin, name) ??
    (isOpaque(template) ? undefined : storage.snapshot(plugin, fill(template, facts)))
  if (known && known.volumeId !== volumeId) {
    throw refusal(simulation, 'repeatedSnapshotName', { name, snapshot: known.id, volume: known.volumeId })
  }
  if (known) return reported(simulation, known)

  const id = fill(
    template,
    withSeed(simulation, template, facts, (taken) => storage.snapshot(plugin, taken) !== undefined),
  )
  const [now, delay] = [clock.now(), parseWait(options.snapshotsReadyAfter ?? '0')]
  const readyAt = delay > 0 ? Math.floor(now + delay) : 0
  const snapshot = { id, name, volumeId, bytes: disk.bytes, createdSeconds: Math.floor(now / 1000), readyAt }
  storage.putSnapshot(plugin, snapshot)
  return reported(simulation, snapshot)
}

function sourceOf(simulation: Simulation, id: string): Pick<Disk, 'name' | 'bytes' | 'context' | 'parameters'> {
  const { plugin, profile, storage } = simulation
  const { name, ...context } = profile.ids.folderForm?.exec(id)?.groups ?? {}
  if (!name) return existingDisk(simulation, id)
  return storage.disk(plugin, id) ?? { name, bytes: 0, context, parameters: {} }
}

export function listSnapshots(
  simulation: Simulation,
  request: CsiRequest<'ListSnapshots'>,
): CsiResponse<'ListSnapshots'> {
  const { plugin, profile, storage } = simulation
  const { snapshotId, volumeId, maxEntries } = request
  const { leastSnapshotPage: least = 1 } = profile.lists ?? {}
  if (maxEntries > 0 && maxEntries < least) enforce(simulation, 'smallPage', { choices: least })
  const { entries, nextToken } = page(simulation, request, (from, limit) => {
    if (!snapshotId) return storage.snapshots(plugin, from, limit, volumeId)
    const only = storage.snapshot(plugin, snapshotId)
    return only && (!volumeId || only.volumeId === volumeId) ? [only] : []
  })
  return { entries: entries.map((snapshot) => reported(simulation, snapshot)), nextToken }
}

/** `name` is that of the volume to be made from it. */
export function restorableSnapshot(simulation: Simulation, id: string, name: string): Snapshot {
  const { plugin, profile, storage, clock } = simulation
  const stored = storage.snapshot(plugin, id)
  if (!stored) {
    throw refusal(simulation, 'unknownSnapshot', { snapshot: id, form: formOf(idTemplate(simulation, 'snapshot')) })
  }
  const snapshot = profile.isLenient ? snapshotAt(clock.now(), stored) : reported(simulation, stored)
  if (!snapshot.isReady) throw refusal(simulation, 'snapshotNotReady', { snapshot: id, name })
  return snapshot
}

export function snapshotAt(now: number, { name: _name, readyAt, ...snapshot }: StoredSnapshot): Snapshot {
  return { ...snapshot, isReady: readyAt === 0 || readyAt <= now }
}

function reported({ options, clock }: Simulation, stored: StoredSnapshot): Snapshot {
  const snapshot = snapshotAt(clock.now(), stored)
  return options.snapshotsReady === false ? { ...snapshot, isReady: false } : snapshot
}
