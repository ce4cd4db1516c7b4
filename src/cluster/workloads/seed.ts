import type { Cluster } from '../cluster.ts'

/** Adds the nodes node-1 to node-N. */
export async function seedNodes(_cluster: Cluster, _count: number): Promise<void> {}

/** Starts the plugin `sim` on every node. */
export async function seedPlugin({ store, driver }: Cluster): Promise<void> {
  const { provider, version, capabilities } = driver.launch({ plugin: 'sim', id: 'sim' }, {})
  const counts = { controllersHealthy: 1, controllersExpected: 1, nodesHealthy: 1, nodesExpected: 1 }
  const controllers = [{ endpoint: 'sim', healthy: true, capabilities }]
  store.ledger.write('NodeRegistration', () =>
    store.plugins.put({ id: 'sim', provider, version, controllerRequired: true, ...counts, controllers }),
  )
}
