import type { Draft, Policy } from '../../domain/acl/records.ts'
import { policyFaults } from '../../domain/acl/validate.ts'
import { invalid } from '../../domain/refusals/acl.ts'
import type { Cluster } from '../cluster.ts'

export function putPolicy({ store }: Cluster, draft: Draft<Policy>): Policy {
  const faults = policyFaults(draft)
  if (faults.length > 0) throw invalid('policy', faults)
  return store.ledger.write('ACLPolicyUpserted', () => store.policies.put(draft))
}

/** A policy that does not exist is no error. Tokens and roles keep the name, and regain the rights if it returns. */
export function deletePolicy({ store }: Cluster, name: string): void {
  const policy = store.policies.get(name)
  if (policy) store.ledger.write('ACLPolicyDeleted', () => store.policies.delete(policy))
  else store.ledger.writeNothing('policy')
}
