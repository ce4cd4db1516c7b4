import type { Cluster } from '../../cluster/cluster.ts'
import { putVariable } from '../../cluster/variables/variables.ts'
import { DEFAULT_NAMESPACE } from '../../domain/acl/records.ts'
import { contentFault } from '../../domain/variables/checks.ts'
import { ShapeError } from '../../lang/shape/check.ts'
import type { Scenario } from './load.ts'
import { each, expectKnown } from './steps.ts'

export async function addVariables(cluster: Cluster, scenario: Scenario): Promise<void> {
  const namespaces = new Set(cluster.store.namespaces.list().map(({ name }) => name))
  await each(cluster, scenario, 'variables', scenario.variables, ({ path, items = {}, ...entry }) => {
    const namespace = entry.namespace || DEFAULT_NAMESPACE
    if (!path) throw new ShapeError([], 'missing key "path"')
    if (Object.keys(items).length === 0) throw new ShapeError([], 'needs at least one item')
    expectKnown('namespace', namespace, ['namespace'], namespaces)
    const fault = contentFault({ path, items })
    if (fault) throw fault
    putVariable(cluster, { namespace, path, items, lock: null })
  })
}
