// What will be in use on each node once the plan so far is carried out. As on Nomad, the plan may use the room of the
// allocations that it stops, and any other keeps its own until its tasks have ended.
import { hasEnded, type Allocation } from '../../domain/allocations/allocation.ts'
import { usageOf, type Holder, type Reservation } from '../../domain/allocations/reservation.ts'
import type { NodeIdentity } from '../../domain/nodes/node.ts'
import type { Obstacle } from '../../domain/refusals/placement.ts'
import { memoised } from '../../lang/collections.ts'
import type { Store } from '../../store/store.ts'

/** Finds an allocation its ports, its cores or its devices on a node. Absent for a group that asks for none. */
export type Assigner = ((node: NodeIdentity) => Partial<Reservation> | Obstacle) | undefined

export class Room {
  readonly #store: Store
  readonly #stops: readonly { allocation: Allocation }[]
  readonly #usedOn = memoised((_nodeId: string) => new Map<string, number>())
  readonly #released = new Set<string>()
  #stopsSeen = 0

  /** `stops` are the plan's, and may grow. */
  constructor(store: Store, stops: readonly { allocation: Allocation }[]) {
    this.#store = store
    this.#stops = stops
  }

  used(nodeId: string, resource: string): number {
    while (this.#stopsSeen < this.#stops.length) {
      const stop = this.#stops[this.#stopsSeen++]
      if (stop) this.release(stop.allocation)
    }
    return this.#counted(nodeId, resource)
  }

  take(holder: Holder): void {
    this.#add(holder, 1)
  }

  /** For an allocation that is stopped only if its replacement fits. Otherwise `keep` follows. */
  release(allocation: Allocation): void {
    if (hasEnded(allocation) || this.#released.has(allocation.id)) return
    this.#released.add(allocation.id)
    this.#add(allocation, -1)
  }

  keep(allocation: Allocation): void {
    if (this.#released.delete(allocation.id)) this.take(allocation)
  }

  #add(holder: Holder, sign: number): void {
    const { nodeId } = holder
    for (const [resource, amount] of usageOf(holder)) {
      this.#usedOn(nodeId).set(resource, this.#counted(nodeId, resource) + sign * amount)
    }
  }

  #counted(nodeId: string, resource: string): number {
    const used = this.#usedOn(nodeId)
    let amount = used.get(resource)
    if (amount === undefined) used.set(resource, (amount = this.#store.nodeUsage.get(nodeId, resource)))
    return amount
  }
}
