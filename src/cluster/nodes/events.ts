import type { NodeEvent } from '../../domain/nodes/node.ts'
import type { Cluster } from '../cluster.ts'

export function nodeEvent(
  { store, clock }: Cluster,
  subsystem: NodeEvent['subsystem'],
  message: string,
  details: NodeEvent['details'] = null,
): NodeEvent {
  return { subsystem, message, details, time: clock.now(), createIndex: store.ledger.index }
}
