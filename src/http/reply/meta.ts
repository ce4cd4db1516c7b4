// Nomad's index, as it stands in headers.
import type { Kind } from '../../store/changes.ts'
import type { QueryMeta } from '../../wire/query-meta.ts'
import type { Answer, RequestContext, Headers } from '../route.ts'

export const INDEX_HEADER = 'X-Nomad-Index'

export function indexHeader(index: number): Headers {
  return { [INDEX_HEADER]: String(index) }
}

/** For the reads whose index on Nomad is 1, and not 0, until something of their kind is written. */
export function withIndexOf(kind: Kind, { cluster }: Pick<RequestContext, 'cluster'>, answer: Answer): Answer {
  return { ...answer, headers: { ...answer.headers, ...indexHeader(Math.max(1, cluster.store.ledger.indexOf(kind))) } }
}

export function queryHeaders(index: number, knownLeader = true): Headers {
  return { [INDEX_HEADER]: String(index), 'X-Nomad-Knownleader': String(knownLeader), 'X-Nomad-Lastcontact': '0' }
}

/** For a body that repeats what the headers say. */
export function withQueryHeaders(body: QueryMeta): Answer {
  return { headers: queryHeaders(body.Index, body.KnownLeader), body }
}
