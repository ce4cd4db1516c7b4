// Writing and deleting variables, with check-and-set.
import type { Refusal } from '../../domain/refusal.ts'
import * as refuse from '../../domain/refusals/variables.ts'
import { Secrets } from '../../domain/secrets.ts'
import { checkWrite, DEFAULT_LOCK } from '../../domain/variables/checks.ts'
import type { Lock, Variable, VariableName, VariableRequest } from '../../domain/variables/variable.ts'
import type { Int64 } from '../../lang/int64.ts'
import type { Cluster } from '../cluster.ts'
import { freeAt } from './expiry.ts'

/** A write that lost to another. Nomad shows the stored variable only where the check index was stale. */
export interface Conflict {
  conflict: Refusal
  current?: Variable
}

/** As on Nomad, a request that has a lock also locks the variable, and nothing lets that lock run out. */
export function putVariable(cluster: Cluster, request: VariableRequest, checkIndex?: Int64): Variable | Conflict {
  checkWrite(request)
  const current = cluster.store.variables.get(request)
  const lock = request.lock && withDefaults(cluster, request.lock)
  return (
    checkIndexConflict(cluster, request, current, checkIndex) ??
    lockConflict(cluster, current, lock?.id) ??
    storeVariable(cluster, { ...request, lock }, current)
  )
}

export function deleteVariable(cluster: Cluster, name: VariableName, checkIndex?: Int64): Conflict | undefined {
  const { ledger, variables } = cluster.store
  const current = variables.get(name)
  const conflict = checkIndexConflict(cluster, name, current, checkIndex) ?? lockConflict(cluster, current)
  if (conflict) return conflict
  if (current) ledger.write('VariableDeleted', () => variables.delete(current))
  else ledger.writeNothing()
  return undefined
}

export function withDefaults({ ids }: Cluster, lock: Lock | null): Lock {
  return { id: lock?.id || ids.uuid(), ttl: lock?.ttl || DEFAULT_LOCK.ttl, delay: lock?.delay || DEFAULT_LOCK.delay }
}

export function storeVariable({ store, clock }: Cluster, request: VariableRequest, current?: Variable): Variable {
  const now = clock.now()
  const { createIndex = 0, createTime = now } = current ?? {}
  const lock = request.lock && { firstDelay: current?.lock?.firstDelay, ...request.lock }
  const variable = {
    ...request,
    lock,
    items: new Secrets(request.items),
    createIndex,
    createTime,
    modifyIndex: 0,
    modifyTime: now,
  }
  return store.ledger.write('VariableUpserted', () => store.variables.put(variable))
}

export function lockConflict({ store }: Cluster, current: Variable | undefined, lockId?: string): Conflict | undefined {
  if (!current?.lock || current.lock.id === lockId) return undefined
  store.ledger.writeNothing()
  return { conflict: refuse.lockedByAnother(current, freeAt(store, current)) }
}

function checkIndexConflict(
  { store }: Cluster,
  name: VariableName,
  current: Variable | undefined,
  checkIndex?: Int64,
): Conflict | undefined {
  if (checkIndex === undefined || checkIndex === (current?.modifyIndex ?? 0)) return undefined
  store.ledger.writeNothing()
  return { conflict: refuse.staleCheckIndex(name, current), current }
}
