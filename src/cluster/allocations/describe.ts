import { allocationName } from '../../domain/allocations/allocation.ts'
import type { Store } from '../../store/store.ts'

/** For the texts of due work, such as `allocation db.main[0] on node-1`. */
export function describeAllocation(store: Store, id: string): string {
  const allocation = store.allocations.get(id)
  return `allocation ${allocation ? `${allocationName(allocation)} on ${allocation.nodeName}` : id}`
}
