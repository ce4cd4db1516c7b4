// Work that cannot go on sleeps until one of the things that it waits for changes, so it costs other writes nothing.
// The work itself is in the store. This only says which of it is worth another try, and when in doubt, all is.
import { hasEnded, isLive } from '../../domain/allocations/allocation.ts'
import { usageOf } from '../../domain/allocations/reservation.ts'
import { workKey, type WorkKind } from '../../domain/work.ts'
import type { Change, Notice } from '../../store/changes.ts'
import type { Store } from '../../store/store.ts'

/** The things that can be waited for. */
export const TOPICS = {
  /** Any node's status, eligibility or facts. */
  nodes: 'nodes',
  plugin: (id: string): string => `plugin ${id}`,
  /** The progress of any release. */
  releases: 'releases',
  /** What any node lists, or the end of any allocation. As on Nomad, a volume that gains a capability wakes nobody. */
  hostVolumes: 'host volumes',
  /** A job, or any of its allocations. */
  job: (namespace: string, id: string): string => `job ${namespace} ${id}`,
  /** The node itself, and its allocations. */
  node: (id: string): string => `node ${id}`,
  /** The end of an allocation that had some of this resource on the node. */
  room: (nodeId: string, resource: string): string => `room ${nodeId} ${resource}`,
  /** A CSI volume, or a claim on it ending. `db[0]` and `db[1]` count as `db`, which `per_alloc` asks for. */
  volume: (namespace: string, id: string): string => `volume ${namespace} ${id.replace(/(\[\d{1,9}\])+$/, '')}`,
}

export interface Sleep {
  topics: readonly string[]
  /**
   * Names an obstacle that holds up all who wait for it alike, such as the writer of one volume. They share their topics,
   * and only the first is woken. The next follows once that one has gone on, so a release costs two tries and not N.
   */
  waitlist?: string
  /** Whether a change of the topic has gone far enough to be worth a try. Default: any has. */
  isNews?: (topic: string) => boolean
  /** The lowest goes first. */
  rank?: number
}

export interface Sleeper {
  kind: WorkKind
  subject: string
  rank: number
  /** The sleeper was woken because the one before it went on, so the lag has already passed. */
  isNext?: boolean
}

/** Sleepers that are woken one after another. Work that names no `waitlist` has a list of its own. */
interface Waitlist extends Pick<Sleep, 'topics' | 'isNews'> {
  key: string
  sleepers: Sleeper[]
}

export class Waiters {
  readonly #lists = new Map<string, Waitlist>()
  readonly #listOf = new Map<string, Waitlist>()
  readonly #listsOn = new Map<string, Set<Waitlist>>()
  /** For each list whose first is to be woken, whether that is because another has left. */
  readonly #woken = new Map<Waitlist, boolean>()
  /** The keys of sleepers whose work has left the queue since the last `takeWoken`. Most were tried in vain, and sleep again in the same place. */
  readonly #left = new Set<string>()
  #isAllWoken = true

  constructor({ ledger, work }: Store) {
    ledger.observe((notice) => this.#hear(notice))
    work.onRemove = (kind, subject) => {
      const key = workKey({ kind, subject })
      if (this.#listOf.has(key)) this.#left.add(key)
    }
  }

  sleep(kind: WorkKind, subject: string, { topics, isNews, waitlist, rank = 0 }: Sleep): void {
    const key = workKey({ kind, subject })
    const listKey = waitlist === undefined ? key : `${kind} for ${waitlist}`
    this.#left.delete(key)
    if (waitlist !== undefined && this.#listOf.get(key)?.key === listKey) return
    this.#forget(key)

    const list = this.#lists.get(listKey) ?? this.#open({ key: listKey, topics, isNews, sleepers: [] })
    const { sleepers } = list
    sleepers.splice(sleepers.findLastIndex((other) => other.rank <= rank) + 1, 0, { kind, subject, rank })
    this.#listOf.set(key, list)
  }

  wakeAll(): void {
    for (const each of [this.#lists, this.#listOf, this.#listsOn, this.#woken, this.#left]) each.clear()
    this.#isAllWoken = true
  }

  /** The sleepers that have been woken since the last call. */
  takeWoken(): Sleeper[] | 'all' {
    if (this.#isAllWoken) {
      this.#isAllWoken = false
      return 'all'
    }
    for (const key of this.#left) this.#forget(key)
    const woken = [...this.#woken].flatMap(([{ sleepers }, isNext]) => (sleepers[0] ? { ...sleepers[0], isNext } : []))
    this.#woken.clear()
    return woken
  }

  #open(list: Waitlist): Waitlist {
    const { key, topics } = list
    this.#lists.set(key, list)
    for (const topic of topics) this.#listsOn.set(topic, (this.#listsOn.get(topic) ?? new Set<Waitlist>()).add(list))
    return list
  }

  #forget(key: string): void {
    const list = this.#listOf.get(key)
    this.#left.delete(key)
    if (!list) return
    this.#listOf.delete(key)
    const place = list.sleepers.findIndex((sleeper) => workKey(sleeper) === key)
    list.sleepers.splice(place, 1)
    // One that was woken may since have been overtaken, so whoever leaves passes the turn on.
    if (list.sleepers.length > 0) return void this.#woken.set(list, this.#woken.get(list) ?? true)
    this.#lists.delete(list.key)
    for (const topic of list.topics) {
      const lists = this.#listsOn.get(topic)
      if (lists?.delete(list) && lists.size === 0) this.#listsOn.delete(topic)
    }
  }

  #hear(notice: Notice): void {
    if (notice === 'everything') return this.wakeAll()
    if (this.#lists.size === 0) return
    for (const topic of new Set(notice.changes.flatMap((change) => topicsOf(change, notice.cause)))) {
      for (const list of this.#listsOn.get(topic) ?? []) if (list.isNews?.(topic) ?? true) this.#woken.set(list, false)
    }
  }
}

function topicsOf(change: Change, cause: string): string[] {
  const { namespace, id, deleted } = change
  switch (change.kind) {
    case 'volume':
      // Taking a claim makes room for nobody.
      return [cause === 'CSIVolumeClaim' ? TOPICS.releases : TOPICS.volume(namespace, id)]
    case 'claim':
      return deleted ? [TOPICS.releases, TOPICS.volume(namespace, id)] : []
    case 'plugin':
      return [TOPICS.plugin(id)]
    case 'instance':
      return [TOPICS.plugin(change.record.pluginId)]
    case 'job':
      return [TOPICS.job(namespace, id)]
    case 'nodeVolume':
      return [TOPICS.hostVolumes]
    case 'node':
      return change.isRoutine ? [] : [TOPICS.nodes, TOPICS.node(id)]
    case 'allocation': {
      const { nodeId, jobId, volumeIds } = change.record
      if (isLive(change.record) && !deleted) return [TOPICS.job(namespace, jobId)]
      const freed = deleted || hasEnded(change.record) ? usageOf(change.record) : []
      return [
        TOPICS.job(namespace, jobId),
        TOPICS.node(nodeId),
        TOPICS.hostVolumes,
        ...volumeIds.map((volume) => TOPICS.volume(namespace, volume)),
        ...freed.map(([resource]) => TOPICS.room(nodeId, resource)),
      ]
    }
    default:
      return []
  }
}
