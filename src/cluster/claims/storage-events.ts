import type { Claim } from '../../domain/claims/claim.ts'
import { withEvents } from '../../domain/nodes/node.ts'
import { groupBy } from '../../lang/collections.ts'
import type { Cluster } from '../cluster.ts'
import { nodeEvent } from '../nodes/events.ts'

/** Adds to each node's events the volumes that it has mounted or unmounted, or has failed to. */
export function noteStorageEvents(
  cluster: Cluster,
  message: 'Mount volume' | 'Unmount volume',
  volumes: readonly (Pick<Claim, 'nodeId' | 'volumeId'> & { error?: string })[],
): void {
  if (volumes.length === 0) return
  const { store } = cluster
  store.ledger.write('NodeStreamEvent', () => {
    for (const [id, onNode] of groupBy(volumes, ({ nodeId }) => nodeId)) {
      const node = store.nodes.get(id)
      const details = onNode.map(({ volumeId, error }) => ({
        ...(error && { error }),
        success: String(!error),
        volume_id: volumeId,
      }))
      const events = details.map((detail) => nodeEvent(cluster, 'Storage', message, detail))
      if (node) store.nodes.put(withEvents(node, events), { isRoutine: true })
    }
  })
}
