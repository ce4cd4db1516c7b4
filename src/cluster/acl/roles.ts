import { isDeepStrictEqual } from 'node:util'
import type { Draft, Role } from '../../domain/acl/records.ts'
import { roleFaults } from '../../domain/acl/validate.ts'
import * as refuse from '../../domain/refusals/acl.ts'
import type { Cluster } from '../cluster.ts'

/** With an empty `id` it creates a role, and otherwise it updates that one. */
export function putRole({ store, ids }: Cluster, request: Draft<Role>): Role {
  const faults = roleFaults(request)
  if (faults.length > 0) throw refuse.invalid('role', faults)

  const earlier = store.roles.get(request.id)
  const namesake = store.roles.named(request.name)
  if (request.id !== '' && !earlier) throw refuse.cannotFind('role', request.id)
  if (namesake && !earlier) throw refuse.roleNameTaken(request.name)
  const policies = [...new Set(request.policies)]
  const missing = policies.find((name) => !store.policies.get(name))
  if (missing !== undefined) throw refuse.cannotFind('policy', missing)
  if (namesake && namesake.id !== request.id) throw refuse.roleRenamedToTaken(request.name)

  const draft = { ...request, id: request.id || ids.uuid(), policies }
  if (earlier && isDeepStrictEqual(earlier, { ...earlier, ...draft })) {
    store.ledger.writeNothing()
    return earlier
  }
  return store.ledger.write('ACLRoleUpserted', () => store.roles.put(draft))
}

export function deleteRole({ store }: Cluster, id: string): void {
  const role = store.roles.get(id)
  if (!role) throw refuse.notFound('role', 500)
  store.ledger.write('ACLRoleDeleted', () => store.roles.delete(role))
}
