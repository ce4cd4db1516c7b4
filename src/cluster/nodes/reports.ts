// What is done on a node counts for the servers only once the node has registered again, which under lag is later.
import { isDeepStrictEqual } from 'node:util'
import { dynamicMetaAfter, ownMeta } from '../../domain/nodes/meta.ts'
import type { MetaChanges, Node, NodeChange } from '../../domain/nodes/node.ts'
import type { Cluster } from '../cluster.ts'
import { checkNodeLimits } from '../jobs/limits.ts'
import { schedule, type Step } from '../work/queue.ts'
import { evaluateNode } from './evaluate.ts'
import { register } from './nodes.ts'

export const nodeReports: Step = {
  run(cluster, [{ subject }]) {
    const { store } = cluster
    const node = store.nodes.get(subject)
    // The node may have told all when it last registered.
    if (!node || !store.nodeReports.anyOn(subject)) return
    const registered = store.ledger.write('NodeRegistration', () => register(cluster, node))
    evaluateNode(cluster, registered)
  },

  describe: (store, id) => `register the changes on ${store.nodes.get(id)?.name}`,
  oneAtATime: true,
}

/** A node tells all that it knows at once, so a change goes with any report that is already on its way. */
export function reportLater(cluster: Cluster, change: NodeChange): void {
  const { nodeReports } = cluster.store
  if (cluster.lag === 0 || !nodeReports.anyOn(change.nodeId)) schedule(cluster, 'node report', change.nodeId)
  nodeReports.add(change)
}

export function applyMeta(cluster: Cluster, node: Node, changes: MetaChanges): Node {
  const { store } = cluster
  const changed = { ...node, dynamicMeta: dynamicMetaAfter(node, changes) }
  checkNodeLimits(store, changed)
  store.ledger.atomically(() => store.nodes.update(changed))
  if (!isDeepStrictEqual(ownMeta(changed), ownMeta(node))) reportLater(cluster, { nodeId: node.id })
  return changed
}
