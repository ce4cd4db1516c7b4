// An event is encoded when a reader first wants it, by which time the store may have moved on. So what its record does
// not hold comes from today's store, with the later writes undone. Keeping a copy at each write would slow them all.
import type { Allocation } from '../../domain/allocations/allocation.ts'
import type { Claim } from '../../domain/claims/claim.ts'
import type { Job } from '../../domain/jobs/job.ts'
import type { PluginInstance } from '../../domain/plugins/plugin.ts'
import type { VolumeName } from '../../domain/volumes/volume.ts'
import type { Change, Kind, Write } from '../../store/changes.ts'
import type { Store } from '../../store/store.ts'

export interface Surroundings {
  store: Store
  /** Oldest first. */
  laterWrites(): Write[]
}

type ChangeOf<K extends Kind> = Extract<Change, { kind: K }>

function laterChanges<K extends Kind>(kind: K, { laterWrites }: Surroundings): ChangeOf<K>[] {
  const isOfKind = (change: Change): change is ChangeOf<K> => change.kind === kind
  return laterWrites().flatMap(({ changes }) => changes.filter(isOfKind))
}

export function claimsThen({ namespace, id }: VolumeName, surroundings: Surroundings): Claim[] {
  const claims = new Map(surroundings.store.claims.ofVolume(namespace, id).map((claim) => [claim.allocationId, claim]))
  for (const { record, deleted } of laterChanges('claim', surroundings).reverse()) {
    if (record.volumeId !== id || record.namespace !== namespace) continue
    if (deleted) claims.set(record.allocationId, record)
    else claims.delete(record.allocationId)
  }
  return [...claims.values()]
}

export function runningInstancesThen(pluginId: string, surroundings: Surroundings): PluginInstance[] {
  const later = laterChanges('instance', surroundings).filter(({ record }) => record.pluginId === pluginId)
  return undone(surroundings.store.instances.running(pluginId), later).filter(({ running }) => running)
}

export function instancesOnNodeThen(nodeId: string, surroundings: Surroundings): PluginInstance[] {
  const later = laterChanges('instance', surroundings).filter(({ record }) => record.nodeId === nodeId)
  return undone(surroundings.store.instances.onNode(nodeId), later)
}

function undone(today: PluginInstance[], later: ChangeOf<'instance'>[]): PluginInstance[] {
  const keyOf = ({ nodeId, role, pluginId }: PluginInstance): string => `${nodeId} ${role} ${pluginId}`
  const instances = new Map(today.map((instance) => [keyOf(instance), instance]))
  for (const { record, replaced } of later.toReversed()) {
    if (replaced) instances.set(keyOf(record), replaced)
    else instances.delete(keyOf(record))
  }
  return [...instances.values()]
}

/** After a purge the job is left only in the notice of that. */
export function jobThen({ namespace, jobId, jobVersion }: Allocation, surroundings: Surroundings): Job | undefined {
  return (
    surroundings.store.jobs.version(namespace, jobId, jobVersion) ??
    laterChanges('job', surroundings).find((change) => change.id === jobId && change.namespace === namespace)?.record
  )
}
