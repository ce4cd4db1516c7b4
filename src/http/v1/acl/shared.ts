// What the routes for policies, roles, tokens and namespaces have in common.
import type { Indexed } from '../../../domain/acl/records.ts'
import { aclsDisabled } from '../../../domain/refusals/acl.ts'
import { depending, goodToken, management, type Need } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import type { Answer, RequestContext } from '../../route.ts'

export function requireAcls({ cluster }: Pick<RequestContext, 'cluster'>): void {
  if (!cluster.acl.enabled) throw aclsDisabled()
}

/** A client token may read what is its own, and cannot tell whether anything else exists. */
export function ownOrManagement(words: string, isOwn: (call: RequestContext) => boolean): Need {
  return depending(`${words}; otherwise a management token`, (call) => (isOwn(call) ? goodToken : management))
}

/** The reply to a read of one record has that record's index. */
export function found({ modifyIndex }: Indexed, body: unknown): Answer {
  return { headers: indexHeader(modifyIndex), body }
}

export function written({ cluster }: Pick<RequestContext, 'cluster'>, body?: unknown): Answer {
  return { headers: indexHeader(cluster.store.ledger.index), body }
}
