import type { Draft } from '../../domain/acl/records.ts'
import { faultsAmong } from '../../domain/acl/validate.ts'
import { isBuiltIn, requireValidPool, type NodePool } from '../../domain/nodes/pool.ts'
import { combined } from '../../domain/refusal.ts'
import * as refuse from '../../domain/refusals/node-pools.ts'
import type { Cluster } from '../cluster.ts'

export function putNodePool({ store }: Cluster, pool: Draft<NodePool>): NodePool {
  requireValidPool(pool)
  return store.ledger.write('NodePoolUpserted', () => store.nodePools.put(pool))
}

export function deleteNodePool({ store, region }: Cluster, name: string): void {
  if (name === '') throw refuse.emptyPoolName()
  const faults = faultsAmong(
    store.jobs.anyLiveInPool(name) && refuse.poolHasJobs(name, region),
    store.nodes.anyIn(name) && refuse.poolHasNodes(name, region),
  )
  if (faults.length > 0) throw combined(faults)
  const pool = store.nodePools.get(name)
  if (!pool) throw refuse.noPoolToDelete(name)
  if (isBuiltIn(name)) throw refuse.builtInPoolStays('deleting', name)
  store.ledger.write('NodePoolDeleted', () => store.nodePools.delete(pool))
}
