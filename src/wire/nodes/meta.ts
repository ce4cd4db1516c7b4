import { metaWith, ownMeta } from '../../domain/nodes/meta.ts'
import type { Node } from '../../domain/nodes/node.ts'
import { described, map, nullable, record, string, struct, type Of } from '../../lang/shape/shape.ts'
import { queryOptionFields } from '../addressing.ts'

export const metaRequestShape = struct('structs.NodeMetaApplyRequest', {
  ...queryOptionFields,
  Meta: described(map(nullable(string)), 'The keys to set. `null` takes one away', { rack: 'r1' }),
  NodeID: described(string, 'Counts when the query names no node'),
})

export const nodeMetaShape = struct('structs.NodeMetaResponse', {
  Dynamic: described(record(nullable(string)), 'What was set through the API. `null` hides a static key'),
  Meta: described(record(string), 'The two together'),
  Static: record(string),
})

export function nodeMetaReply(node: Node): Of<typeof nodeMetaShape> {
  return { Dynamic: node.dynamicMeta, Meta: metaWith(ownMeta(node)), Static: metaWith(node.staticMeta) }
}
