import type { Cluster } from '../cluster.ts'
import { putPlugin } from '../plugins/managed.ts'
import { newNode } from './nodes.ts'

/** Adds the nodes node-1 to node-N to a cluster that has no jobs yet. */
export async function seedNodes(cluster: Cluster, count: number): Promise<void> {
  const { store } = cluster
  for (let number = 1; number <= count; number++) {
    store.ledger.write('NodeRegistration', () => store.nodes.put(newNode(cluster, `node-${number}`)))
  }
}

/** Starts the plugin `sim` on every node. */
export function seedPlugin(cluster: Cluster): Promise<void> {
  return putPlugin(cluster, 'sim', {})
}
