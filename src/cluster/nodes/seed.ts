import type { Cluster } from '../cluster.ts'
import { newNode } from './nodes.ts'

/** Adds the nodes node-1 to node-N to a cluster that has no jobs yet. */
export function seedNodes(cluster: Cluster, count: number): void {
  const { store } = cluster
  for (let number = 1; number <= count; number++) {
    store.ledger.write('NodeRegistration', () => store.nodes.put(newNode(cluster, `node-${number}`)))
  }
}
