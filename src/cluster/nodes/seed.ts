import type { Cluster } from '../cluster.ts'
import { newNode } from './nodes.ts'

/** Adds the nodes node-1 to node-N to a cluster that has no jobs yet. Those that are `listed` get the ID given there. */
export function seedNodes(cluster: Cluster, count: number, listed: readonly { name: string; id?: string }[]): void {
  const { store } = cluster
  for (let number = 1; number <= count; number++) {
    const name = `node-${number}`
    const { id } = listed.find((node) => node.name === name && node.id && !store.nodes.get(node.id)) ?? {}
    store.ledger.write('NodeRegistration', () => store.nodes.put(newNode(cluster, name, id)))
  }
}
