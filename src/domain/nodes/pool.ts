import type { Int64 } from '../../lang/int64.ts'
import type { Draft, Indexed } from '../acl/records.ts'
import * as refuse from '../refusals/node-pools.ts'
import type { StringMap } from '../volumes/volume.ts'

export interface NodePool extends Indexed {
  name: string
  description: string
  meta: StringMap | null
  /** In nanoseconds. */
  identityTtl: Int64
  /** Whether it was written through the API. Nomad gives no other pool a hash. */
  isDeclared: boolean
}

export const DEFAULT_POOL = 'default'
/** A job in this pool may run on any node, and no node is in it. */
export const ALL_POOLS = 'all'
export const DEFAULT_IDENTITY_TTL = 24 * 3600e9
export const POOL_NAME = /^[a-zA-Z0-9-_]{1,128}$/

const LONGEST_DESCRIPTION = 256

/** The pool that comes about when a node names one that does not exist. */
export function impliedPool(name: string, description = ''): Draft<NodePool> {
  return { name, description, meta: null, identityTtl: DEFAULT_IDENTITY_TTL, isDeclared: false }
}

export const BUILT_IN_POOLS: readonly NodePool[] = [
  impliedPool(ALL_POOLS, 'Node pool with all nodes in the cluster.'),
  impliedPool(DEFAULT_POOL, 'Default node pool.'),
].map((pool) => ({ ...pool, createIndex: 1, modifyIndex: 1 }))

export function isBuiltIn(name: string): boolean {
  return name === ALL_POOLS || name === DEFAULT_POOL
}

/** Whether what asks for the pool `wanted` may have something that is in `pool`. */
export function poolIncludes(wanted: string, pool: string): boolean {
  return wanted === ALL_POOLS || wanted === pool
}

export function requireValidPool({ name, description }: Draft<NodePool>): void {
  const faults = [
    ...(POOL_NAME.test(name) ? [] : [refuse.badPoolName(name, POOL_NAME)]),
    ...(Buffer.byteLength(description) > LONGEST_DESCRIPTION ? [refuse.longPoolDescription(LONGEST_DESCRIPTION)] : []),
  ]
  if (faults.length > 0) throw refuse.invalidPool(name, faults)
  if (isBuiltIn(name)) throw refuse.builtInPoolStays('modifying', name)
}
