// An event is encoded when a reader first wants it, by which time the store may have moved on. So what its record does
// not hold comes from today's store, with the later writes undone. Keeping a copy at each write would slow them all.
import type { Role, Token } from '../domain/acl/records.ts'
import type { Allocation } from '../domain/allocations/allocation.ts'
import type { Claim } from '../domain/claims/claim.ts'
import type { Job } from '../domain/jobs/job.ts'
import type { NodeVolume } from '../domain/nodes/node.ts'
import type { PluginInstance } from '../domain/plugins/plugin.ts'
import type { VolumeName } from '../domain/volumes/volume.ts'
import type { Write } from '../store/changes.ts'
import type { Store } from '../store/store.ts'

/** The records around an event, as of its write. A reader takes it from each write to the next. */
export class EventContext {
  readonly #store: Store
  readonly #claims = new History<Claim>(({ allocationId }) => allocationId)
  readonly #instancesOfPlugin = new History<PluginInstance>(instanceKey)
  readonly #instancesOnNode = new History<PluginInstance>(instanceKey)
  readonly #nodeVolumes = new History<NodeVolume>(({ name }) => name)
  readonly #jobs = new History<Job>(({ ID }) => ID)

  /** `laterWrites` gives the oldest first. */
  constructor(store: Store, laterWrites: Iterable<Write>) {
    this.#store = store
    for (const write of laterWrites) this.addLater(write)
  }

  addLater(write: Write): void {
    this.#eachChange(write, (history, group, change) => history.addLater(group, change))
  }

  /** Takes the oldest of the later writes. */
  moveTo(write: Write): void {
    this.#eachChange(write, (history, group, change) => history.pass(group, change))
  }

  claimsAsOf({ namespace, id }: VolumeName): Claim[] {
    return this.#claims.asOf(`${namespace} ${id}`, () => this.#store.claims.ofVolume(namespace, id))
  }

  runningInstancesAsOf(pluginId: string): PluginInstance[] {
    const instances = this.#instancesOfPlugin.asOf(pluginId, () => this.#store.instances.running(pluginId))
    return instances.filter(({ running }) => running)
  }

  instancesOnNodeAsOf(nodeId: string): PluginInstance[] {
    return this.#instancesOnNode.asOf(nodeId, () => this.#store.instances.onNode(nodeId))
  }

  volumesOnNodeAsOf(nodeId: string): NodeVolume[] {
    return this.#nodeVolumes.asOf(nodeId, () => this.#store.nodeVolumes.onNode(nodeId))
  }

  /** After a purge the job is left only in the notice of that. */
  jobAsOf({ namespace, jobId, jobVersion }: Allocation): Job | undefined {
    return this.#store.jobs.version(namespace, jobId, jobVersion) ?? this.#jobs.nextRecord(`${namespace} ${jobId}`)
  }

  rolesOf({ roleIds }: Token): Role[] {
    return this.#store.roles.among(roleIds)
  }

  #eachChange(
    { changes }: Write,
    visit: <R>(history: History<R>, group: string, change: RecordChange<R>) => void,
  ): void {
    for (const change of changes) {
      if (change.kind === 'claim') visit(this.#claims, `${change.namespace} ${change.id}`, change)
      if (change.kind === 'job') visit(this.#jobs, `${change.namespace} ${change.id}`, change)
      if (change.kind === 'nodeVolume') visit(this.#nodeVolumes, change.id, change)
      if (change.kind !== 'instance') continue
      visit(this.#instancesOfPlugin, change.record.pluginId, change)
      visit(this.#instancesOnNode, change.record.nodeId, change)
    }
  }
}

function instanceKey({ nodeId, role, pluginId }: PluginInstance): string {
  return `${nodeId} ${role} ${pluginId}`
}

interface RecordChange<R> {
  record: R
  replaced?: R
  deleted?: boolean
}

/**
 * Groups of records, such as each volume's claims, as they were before some later changes. A group's changes are undone
 * only once, and then done again one by one, so that catching up takes time in proportion to the backlog.
 */
class History<R> {
  readonly #keyOf: (record: R) => string
  readonly #groups = new Map<string, { later: Set<RecordChange<R>>; records?: Map<string, R> }>()

  constructor(keyOf: (record: R) => string) {
    this.#keyOf = keyOf
  }

  addLater(name: string, change: RecordChange<R>): void {
    const group = this.#groups.get(name) ?? { later: new Set() }
    this.#groups.set(name, group)
    group.later.add(change)
  }

  pass(name: string, change: RecordChange<R>): void {
    const group = this.#groups.get(name)
    group?.later.delete(change)
    if (group?.later.size === 0) this.#groups.delete(name)
    else if (group?.records) this.#put(group.records, change.record, change.deleted ? undefined : change.record)
  }

  asOf(name: string, today: () => R[]): R[] {
    const group = this.#groups.get(name)
    if (!group) return today()
    if (!group.records) {
      group.records = new Map(today().map((record) => [this.#keyOf(record), record]))
      for (const { record, replaced, deleted } of [...group.later].reverse()) {
        this.#put(group.records, record, deleted ? record : replaced)
      }
    }
    return [...group.records.values()]
  }

  nextRecord(name: string): R | undefined {
    const [next] = this.#groups.get(name)?.later ?? []
    return next?.record
  }

  #put(records: Map<string, R>, named: R, record: R | undefined): void {
    if (record) records.set(this.#keyOf(named), record)
    else records.delete(this.#keyOf(named))
  }
}
