import { rulesOf } from '../../../cluster/acl/caller.ts'
import { deletePolicy, putPolicy } from '../../../cluster/acl/policies.ts'
import { ANONYMOUS_POLICY } from '../../../domain/acl/records.ts'
import * as refuse from '../../../domain/refusals/acl.ts'
import { invalidMethod } from '../../../domain/refusals/http.ts'
import { permissionDenied } from '../../../domain/refusals/permission.ts'
import { list, slice } from '../../../lang/shape/shape.ts'
import * as wire from '../../../wire/acl/policy.ts'
import { goodToken, management } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../../route.ts'
import { watchList, watchRecord } from '../../watch.ts'
import { found, ownOrManagement, requireAcls, written } from './shared.ts'

const PREFIX = '/v1/acl/policy/'
const onePolicy = { url: `${PREFIX}:name`, aliases: [`${PREFIX}:name/*`], beforeBody, beforeAuth: requireAcls }

/** The rest of the path, slashes and all. */
function nameOf({ path }: RequestContext): string {
  return path.slice(PREFIX.length)
}

function beforeBody(call: RequestContext): void {
  if (nameOf(call) === '') throw refuse.missingFromPath('Missing Policy Name')
  if (nameOf(call) === 'self') throw invalidMethod(['GET'])
}

function listVisible({ cluster, caller, query }: RequestContext, whenEmpty: [] | null): Answer {
  const { policies, ledger } = cluster.store
  const visible = policies
    .list(query.get('prefix') ?? '')
    .filter(({ name }) => caller.unrestricted || caller.policies.includes(name))
  const body = visible.length > 0 ? visible.map(wire.policyStub) : whenEmpty
  return { headers: indexHeader(ledger.indexOf('policy') || 1), body }
}

export const aclPolicies: Resource = {
  name: 'ACL policies',
  description: 'Named sets of rules. The one named `anonymous` applies to requests without a token.',
  unmatched: { [PREFIX]: (_method, name) => (name === '' ? refuse.missingFromPath('Missing Policy Name') : undefined) },
  routes: [
    route({
      method: 'GET',
      url: '/v1/acl/policies',
      name: 'listPolicies',
      summary: 'List policies',
      description: 'A client token sees only its own, those of its roles included.',
      needs: goodToken,
      query: { prefix: 'Only names that start with this' },
      reply: list(wire.policyStubShape),
      refusals: () => [refuse.aclsDisabled()],
      watch: watchList('policy'),
      beforeAuth: requireAcls,
      handle: (call) => listVisible(call, []),
    }),
    route({
      method: 'GET',
      url: `${PREFIX}self`,
      name: 'listOwnPolicies',
      summary: "List the token's own policies",
      needs: { ...goodToken, words: 'a valid token' },
      reply: slice(wire.policyStubShape),
      watch: { kind: 'policy' },
      handle(call) {
        if (!call.caller.token) throw permissionDenied('This route needs ACLs switched on, and a token.')
        return listVisible(call, null)
      },
    }),
    route({
      method: 'GET',
      ...onePolicy,
      name: 'readPolicy',
      summary: 'Read a policy',
      needs: ownOrManagement('a token that has the policy (any, for `anonymous`)', (call) =>
        [ANONYMOUS_POLICY, ...call.caller.policies].includes(nameOf(call)),
      ),
      reply: wire.policyShape,
      refusals: () => [refuse.notFound('policy')],
      watch: watchRecord('policy', 'name'),
      handle(call) {
        const policy = call.cluster.store.policies.get(nameOf(call))
        if (!policy) throw refuse.notFound('policy')
        return found(policy, wire.policyReply(policy, rulesOf(call.cluster, policy)))
      },
    }),
    route({
      method: PUT_OR_POST,
      ...onePolicy,
      name: 'putPolicy',
      summary: 'Create or replace a policy',
      needs: management,
      body: wire.policyRequestShape,
      refusals: () => [refuse.invalid('policy', [refuse.badName('a_b')])],
      beforeAuth(call) {
        if (call.body.Name !== nameOf(call)) throw refuse.pathMismatch('ACL policy name', 'Name')
        requireAcls(call)
      },
      handle(call) {
        putPolicy(call.cluster, wire.policyDraftOf(call.body))
        return written(call)
      },
    }),
    route({
      method: 'DELETE',
      ...onePolicy,
      name: 'deletePolicy',
      summary: 'Delete a policy',
      description: 'Succeeds even if there is no such policy.',
      needs: management,
      handle(call) {
        deletePolicy(call.cluster, nameOf(call))
        return written(call)
      },
    }),
  ],
}
