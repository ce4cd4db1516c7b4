// Nomad's index, as it stands in the bodies of some replies.
import { bool, counter, int, string, struct, type Shape, type StructOf } from '../lang/shape/shape.ts'

export const queryMetaFields = { Index: int, KnownLeader: bool, LastContact: int, NextToken: string }
export type QueryMeta = StructOf<typeof queryMetaFields>

/** Without an index, it is a reply that came straight from a plugin. */
export function queryMeta({ index = 0, nextToken = '' } = {}): QueryMeta {
  return { Index: index, KnownLeader: index > 0, LastContact: 0, NextToken: nextToken }
}

/** Of a write that tells nothing else. `name` is Go's. */
export function indexShape(name: string): Shape<{ Index: number }> {
  return struct(name, { Index: counter })
}

export function indexReply(index: number): { Index: number } {
  return { Index: index }
}
