// Nomad's index, as it stands in headers and in the bodies of some replies.
import { bool, int, string } from '../../lang/shape/shape.ts'
import type { Kind } from '../../store/changes.ts'
import type { Answer, Call, Headers } from '../route.ts'

export const queryMetaFields = { Index: int, KnownLeader: bool, LastContact: int, NextToken: string }

export const INDEX_HEADER = 'X-Nomad-Index'

export function indexHeader(index: number): Headers {
  return { [INDEX_HEADER]: String(index) }
}

/** For the reads whose index on Nomad is 1, and not 0, until something of their kind is written. */
export function withIndexOf(kind: Kind, { cluster }: Pick<Call, 'cluster'>, answer: Answer): Answer {
  return { ...answer, headers: { ...answer.headers, ...indexHeader(Math.max(1, cluster.store.ledger.indexOf(kind))) } }
}

export function queryHeaders(index: number, knownLeader = true): Headers {
  return { [INDEX_HEADER]: String(index), 'X-Nomad-Knownleader': String(knownLeader), 'X-Nomad-Lastcontact': '0' }
}

/** For fields that sort after `NextToken`. Without an index, it is a reply that came straight from a plugin. */
export function withQueryMeta(fields: object, { index = 0, nextToken = '' } = {}): Answer {
  const knownLeader = index > 0
  return {
    headers: queryHeaders(index, knownLeader),
    body: { Index: index, KnownLeader: knownLeader, LastContact: 0, NextToken: nextToken, ...fields },
  }
}
