// An event is encoded when a reader first wants it, by which time the store may have moved on. So what its record does
// not hold comes from today's store, with the later writes undone. Keeping a copy at each write would slow them all.
import type { Role, Token } from '../domain/acl/records.ts'
import type { Allocation } from '../domain/allocations/allocation.ts'
import type { Claim } from '../domain/claims/claim.ts'
import type { Job } from '../domain/jobs/job.ts'
import type { NodeVolume } from '../domain/nodes/node.ts'
import type { PluginInstance } from '../domain/plugins/plugin.ts'
import type { VolumeName } from '../domain/volumes/volume.ts'
import { groupBy } from '../lang/collections.ts'
import { lazily } from '../lang/lazily.ts'
import type { Change, Kind, Write } from '../store/changes.ts'
import type { Store } from '../store/store.ts'

type ChangeOf<K extends Kind> = Extract<Change, { kind: K }>

/** The records around an event, as of its write. */
export class EventContext {
  readonly #store: Store
  /** Each is worked out once, since one write can have thousands of events. */
  readonly #laterByKind: () => Map<Kind, Change[]>
  readonly #laterClaims = lazily(() =>
    groupBy(this.#laterChanges('claim').toReversed(), ({ record }) => `${record.namespace} ${record.volumeId}`),
  )

  /** `laterWrites` gives the oldest first. */
  constructor(store: Store, laterWrites: () => Write[]) {
    this.#store = store
    this.#laterByKind = lazily(() =>
      groupBy(
        laterWrites().flatMap(({ changes }) => changes),
        ({ kind }) => kind,
      ),
    )
  }

  claimsAsOf({ namespace, id }: VolumeName): Claim[] {
    const claims = new Map(this.#store.claims.ofVolume(namespace, id).map((claim) => [claim.allocationId, claim]))
    for (const { record, deleted } of this.#laterClaims().get(`${namespace} ${id}`) ?? []) {
      if (deleted) claims.set(record.allocationId, record)
      else claims.delete(record.allocationId)
    }
    return [...claims.values()]
  }

  runningInstancesAsOf(pluginId: string): PluginInstance[] {
    const later = this.#laterChanges('instance').filter(({ record }) => record.pluginId === pluginId)
    return undone(this.#store.instances.running(pluginId), later).filter(({ running }) => running)
  }

  instancesOnNodeAsOf(nodeId: string): PluginInstance[] {
    const later = this.#laterChanges('instance').filter(({ record }) => record.nodeId === nodeId)
    return undone(this.#store.instances.onNode(nodeId), later)
  }

  volumesOnNodeAsOf(nodeId: string): NodeVolume[] {
    const volumes = new Map(this.#store.nodeVolumes.onNode(nodeId).map((volume) => [volume.name, volume]))
    for (const { id, record, replaced } of this.#laterChanges('nodeVolume').toReversed()) {
      if (id !== nodeId) continue
      if (replaced) volumes.set(record.name, replaced)
      else volumes.delete(record.name)
    }
    return [...volumes.values()]
  }

  /** After a purge the job is left only in the notice of that. */
  jobAsOf({ namespace, jobId, jobVersion }: Allocation): Job | undefined {
    return (
      this.#store.jobs.version(namespace, jobId, jobVersion) ??
      this.#laterChanges('job').find((change) => change.id === jobId && change.namespace === namespace)?.record
    )
  }

  rolesOf({ roleIds }: Token): Role[] {
    return this.#store.roles.among(roleIds)
  }

  #laterChanges<K extends Kind>(kind: K): ChangeOf<K>[] {
    return (this.#laterByKind().get(kind) ?? []) as ChangeOf<K>[]
  }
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
