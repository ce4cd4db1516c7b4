import { presetRules, type Preset } from '../../domain/acl/presets.ts'
import type { Policy } from '../../domain/acl/records.ts'
import { isValidName } from '../../domain/acl/validate.ts'
import { noSuch } from '../../domain/refusals/control.ts'
import type { Cluster } from '../cluster.ts'
import { putPolicy } from './policies.ts'

/** The policy of a preset in a namespace, stored if it is not there yet. It never replaces a policy of the user's. */
export function presetPolicy(cluster: Cluster, preset: Preset, namespace: string): Policy {
  const { store, ids } = cluster
  if (!store.namespaces.has(namespace)) {
    throw noSuch(
      'namespace',
      namespace,
      store.namespaces.list().map(({ name }) => name),
    )
  }
  const rules = presetRules(preset, namespace)
  const usualName = `${preset}-${namespace}`
  const namesake = store.policies.get(usualName)
  if (namesake?.rules === rules) return namesake

  const name = namesake || !isValidName(usualName) ? `${preset}-${ids.uuid()}` : usualName
  return putPolicy(cluster, { name, description: `The preset ${preset}`, rules, workload: null })
}
