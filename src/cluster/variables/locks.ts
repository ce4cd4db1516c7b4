import * as refuse from '../../domain/refusals/variables.ts'
import { checkAcquisition, checkRelease } from '../../domain/variables/checks.ts'
import type { Variable, VariableName, VariableRequest } from '../../domain/variables/variable.ts'
import type { Cluster } from '../cluster.ts'
import { freeAt, isWithinTtl, startTtl, unlock } from './expiry.ts'
import { lockConflict, storeVariable, withDefaults, type Conflict } from './variables.ts'

/** The request's items replace the stored ones, even if it has none. Acquiring a lock again does not renew it. */
export function acquireLock(cluster: Cluster, request: VariableRequest): Variable | Conflict {
  const lock = withDefaults(cluster, request.lock)
  checkAcquisition(request, lock)
  const current = cluster.store.variables.get(request)
  const conflict = lockConflict(cluster, current, lock.id)
  if (conflict) return conflict
  if (freeAt(cluster.store, request) === undefined) {
    lock.firstDelay = lock.delay
    startTtl(cluster, request, lock)
  }
  return storeVariable(cluster, { ...request, lock }, current)
}

export function renewLock(cluster: Cluster, name: VariableName, lockId: string | undefined): Variable {
  const { store } = cluster
  if (!lockId) throw refuse.missingLockId()
  const current = store.variables.get(name)
  if (!current) throw refuse.noVariableToUnlock(404, name)
  if (!current.lock) throw refuse.notLocked(409)
  if (current.lock.id !== lockId) throw refuse.lockedByAnother(name, freeAt(store, name))
  if (!isWithinTtl(cluster, name, current.lock)) throw refuse.tooLateToRenew(freeAt(store, name))
  startTtl(cluster, name, current.lock)
  return current
}

export function releaseLock(cluster: Cluster, request: VariableRequest): Variable | Conflict {
  checkRelease(request)
  const current = cluster.store.variables.get(request)
  if (!current) throw refuse.noVariableToUnlock(500, request)
  if (!current.lock) throw refuse.notLocked(500)
  return lockConflict(cluster, current, request.lock?.id) ?? unlock(cluster, current)
}
