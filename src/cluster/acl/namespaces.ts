import { DEFAULT_NAMESPACE, type Draft, type Namespace } from '../../domain/acl/records.ts'
import { faultsAmong, namespaceFaults } from '../../domain/acl/validate.ts'
import { combined } from '../../domain/refusal.ts'
import * as refuse from '../../domain/refusals/namespaces.ts'
import type { Cluster } from '../cluster.ts'

export interface NamespaceRequest extends Partial<Draft<Namespace>> {
  name: string
  /** What only Nomad Enterprise accepts. */
  quota?: string
  licensed?: refuse.LicensedConfiguration[]
}

export function putNamespace({ store }: Cluster, request: NamespaceRequest): Namespace {
  const { name, description = '', meta = null, capabilities = null, quota, licensed = [] } = request
  const draft = { name, description, meta, capabilities }
  const faults = namespaceFaults(draft, licensed)
  if (faults.length > 0) throw refuse.invalidNamespace(name, faults)
  if (quota) throw refuse.unknownQuota(name, quota)
  return store.ledger.write('NamespaceUpserted', () => store.namespaces.put(draft))
}

export function deleteNamespace({ store, region }: Cluster, name: string): void {
  if (name === DEFAULT_NAMESPACE) throw refuse.defaultNamespaceStays()
  const namespace = store.namespaces.get(name)
  if (!namespace) throw refuse.noNamespaceToDelete()
  const faults = faultsAmong(
    store.jobs.anyLiveIn(name) && refuse.namespaceHasJobs(name, region),
    store.volumes.anyIn(name) && refuse.namespaceHasVolumes(name, region),
    store.variables.anyIn(name) && refuse.namespaceHasVariables(name, region),
  )
  if (faults.length > 0) throw combined(faults)
  store.ledger.write('NamespaceDeleted', () => store.namespaces.delete(namespace))
}
