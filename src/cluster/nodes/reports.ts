// What is done on a node counts for the servers only once the node has registered again, which under lag is later.
import { isDeepStrictEqual } from 'node:util'
import { dynamicMetaAfter, ownMeta } from '../../domain/nodes/meta.ts'
import type { MetaChanges, Node } from '../../domain/nodes/node.ts'
import { afterLag, lagFromNow, type Cluster, type Step } from '../cluster.ts'
import { evaluateNode, register } from './nodes.ts'

export const nodeReports: Step = {
  run(cluster) {
    const { store, clock } = cluster
    const nodeId = store.nodeReports.nextNodeId(clock.now())
    const node = nodeId && store.nodes.get(nodeId)
    if (!node) return false
    const registered = store.ledger.write('NodeRegistration', () => register(cluster, node))
    evaluateNode(cluster, registered)
    return true
  },

  nextDueTime: (store) => store.nodeReports.nextDueTime(),

  recover: (cluster) => cluster.store.nodeReports.bringForward(lagFromNow(cluster)),
}

export function applyMeta(cluster: Cluster, node: Node, changes: MetaChanges): Node {
  const { store } = cluster
  const changed = { ...node, dynamicMeta: dynamicMetaAfter(node, changes) }
  store.ledger.atomically(() => store.nodes.update(changed))
  if (!isDeepStrictEqual(ownMeta(changed), ownMeta(node))) store.nodeReports.add({ nodeId: node.id }, afterLag(cluster))
  return changed
}
