// Work that cannot go on sleeps until one of the things that it waits for changes, so it costs other writes nothing.
// The work itself is in the store. This only says which of it is worth another try, and when in doubt, all is.
import { isLive } from '../domain/allocations/allocation.ts'
import type { Node } from '../domain/nodes/node.ts'
import type { Change, Notice } from '../store/changes.ts'
import type { Ledger } from '../store/ledger.ts'

/** The things that can be waited for. */
export const TOPICS = {
  /** Any node's status, eligibility or facts. */
  nodes: 'nodes',
  plugins: 'plugins',
  /** The progress of any release. */
  releases: 'releases',
  /** What any node lists, or the end of any allocation. As on Nomad, a volume that gains a capability wakes nobody. */
  hostVolumes: 'host volumes',
  /** The node itself, and its allocations. */
  node: (id: string): string => `node ${id}`,
  /** A CSI volume, or a claim on it ending. `db[0]` and `db[1]` count as `db`, which `per_alloc` asks for. */
  volume: (namespace: string, id: string): string => `volume ${namespace} ${id.replace(/(\[\d{1,9}\])+$/, '')}`,
}

/** The sleepers of one kind, by their IDs. */
class WaitingRoom {
  readonly #topicsOf = new Map<string, readonly string[]>()
  readonly #sleepersOn = new Map<string, Set<string>>()
  #woken: string[] | 'all' = 'all'

  sleep(id: string, topics: readonly string[]): void {
    this.forget(id)
    this.#topicsOf.set(id, topics)
    for (const topic of topics) this.#sleepersOn.set(topic, (this.#sleepersOn.get(topic) ?? new Set<string>()).add(id))
  }

  forget(id: string): void {
    for (const topic of this.#topicsOf.get(id) ?? []) {
      const sleepers = this.#sleepersOn.get(topic)
      if (sleepers?.delete(id) && sleepers.size === 0) this.#sleepersOn.delete(topic)
    }
    this.#topicsOf.delete(id)
  }

  wake(topic: string): void {
    for (const id of this.#sleepersOn.get(topic) ?? []) {
      this.forget(id)
      if (this.#woken !== 'all') this.#woken.push(id)
    }
  }

  wakeAll(): void {
    this.#topicsOf.clear()
    this.#sleepersOn.clear()
    this.#woken = 'all'
  }

  /** Those that have been woken since the last call. Some may have stopped waiting. */
  takeWoken(): string[] | 'all' {
    const woken = this.#woken
    this.#woken = []
    return woken
  }

  get hasWoken(): boolean {
    return this.#woken === 'all' || this.#woken.length > 0
  }

  get isEmpty(): boolean {
    return this.#topicsOf.size === 0
  }
}

export class Waiters {
  readonly evaluations = new WaitingRoom()
  readonly allocations = new WaitingRoom()
  /** By the node's ID. */
  readonly drains = new WaitingRoom()
  readonly #rooms = [this.evaluations, this.allocations, this.drains]
  /** How each node last stood, while anything waits. */
  readonly #nodes = new Map<string, string>()

  constructor(ledger: Ledger) {
    ledger.observe((notice) => this.#hear(notice))
  }

  get anyWoken(): boolean {
    return this.#rooms.some((room) => room.hasWoken)
  }

  #hear(notice: Notice): void {
    if (notice === 'everything') for (const room of this.#rooms) room.wakeAll()
    if (notice === 'everything' || this.#rooms.every((room) => room.isEmpty)) return this.#nodes.clear()

    const topics = new Set(notice.changes.flatMap((change) => this.#topicsOf(change, notice.cause)))
    for (const room of this.#rooms) for (const topic of topics) room.wake(topic)
  }

  #topicsOf(change: Change, cause: string): string[] {
    const { namespace, id, deleted } = change
    switch (change.kind) {
      case 'volume':
        // Taking a claim makes room for nobody.
        return [cause === 'CSIVolumeClaim' ? TOPICS.releases : TOPICS.volume(namespace, id)]
      case 'claim':
        return deleted ? [TOPICS.releases, TOPICS.volume(namespace, id)] : []
      case 'plugin':
      case 'instance':
        return [TOPICS.plugins]
      case 'nodeVolume':
        return [TOPICS.hostVolumes]
      case 'node':
        return this.#hasChanged(change.record, deleted) ? [TOPICS.nodes, TOPICS.node(id)] : []
      case 'allocation': {
        const { nodeId, volumeIds } = change.record
        if (isLive(change.record) && !deleted) return []
        this.allocations.forget(id)
        return [TOPICS.node(nodeId), TOPICS.hostVolumes, ...volumeIds.map((volume) => TOPICS.volume(namespace, volume))]
      }
      case 'evaluation':
        if (change.record.status !== 'blocked' || deleted) this.evaluations.forget(id)
        return []
      default:
        return []
    }
  }

  /** Every mount and unmount adds to a node's events, which is no news to anyone who waits. */
  #hasChanged({ events, modifyIndex, ...node }: Node, deleted = false): boolean {
    const [before, after] = [this.#nodes.get(node.id), JSON.stringify(node)]
    if (deleted) this.#nodes.delete(node.id)
    else this.#nodes.set(node.id, after)
    return deleted || before !== after
  }
}
