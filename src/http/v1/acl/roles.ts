import { deleteRole, putRole } from '../../../cluster/acl/roles.ts'
import type { Role } from '../../../domain/acl/records.ts'
import type { Refusal } from '../../../domain/refusal.ts'
import * as refuse from '../../../domain/refusals/acl.ts'
import { described, list, type Of } from '../../../lang/shape/shape.ts'
import { roleDraftOf, roleReply, roleRequestShape, roleShape } from '../../../wire/acl/role.ts'
import { goodToken, management } from '../../needs.ts'
import { indexHeader } from '../../reply/meta.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../../route.ts'
import { watchList, watchRecord } from '../../watch.ts'
import { found, ownOrManagement, requireAcls, written } from './shared.ts'

const PREFIX = '/v1/acl/role/'

function pathRefusal(rest: string): Refusal | undefined {
  if (rest === '') return refuse.missingFromPath('missing ACL role ID')
  if (rest === 'name/') return refuse.missingFromPath('missing ACL role name')
  return /^(name\/)?[^/]*$/.test(rest) ? undefined : refuse.badRolePath()
}

function beforeBody({ path }: RequestContext): void {
  const refusal = pathRefusal(path.slice(PREFIX.length))
  if (refusal) throw refusal
}

function holds({ caller }: RequestContext, role: Role | undefined): boolean {
  return role !== undefined && caller.token?.roleIds.includes(role.id) === true
}

/** The parts of a route that reads the role that `find` gives. */
function reading(find: (call: RequestContext) => Role | undefined) {
  return {
    needs: ownOrManagement('a token that has the role', (call) => holds(call, find(call))),
    reply: roleShape,
    refusals: () => [refuse.notFound('role')],
    beforeBody,
    beforeAuth: requireAcls,
    handle(call: RequestContext): Answer {
      const role = find(call)
      if (!role) throw refuse.notFound('role')
      return found(role, roleReply(role))
    },
  }
}

const writing = {
  needs: management,
  body: roleRequestShape,
  reply: roleShape,
  refusals: () => [refuse.cannotFind('policy', 'ops'), refuse.invalid('role', [refuse.roleWithoutPolicies()])],
  handle: (call: RequestContext<Of<typeof roleRequestShape>>) =>
    written(call, roleReply(putRole(call.cluster, roleDraftOf(call.body)))),
}

export const aclRoles: Resource = {
  name: 'ACL roles',
  description: 'Named groups of policies, which tokens can share.',
  unmatched: { [PREFIX]: (_method, rest) => (rest === 'name/' ? undefined : pathRefusal(rest)) },
  routes: [
    route({
      method: 'GET',
      url: '/v1/acl/roles',
      name: 'listRoles',
      summary: 'List roles',
      description: 'A client token sees only its own.',
      needs: goodToken,
      query: { prefix: 'Only IDs that start with this' },
      reply: list(roleShape),
      refusals: () => [refuse.aclsDisabled()],
      watch: watchList('role'),
      beforeAuth: requireAcls,
      handle(call) {
        const { roles, ledger } = call.cluster.store
        const visible = roles
          .list(call.query.get('prefix') ?? '')
          .filter((role) => call.caller.unrestricted || holds(call, role))
        return { headers: indexHeader(ledger.indexOf('role') || 1), body: visible.map(roleReply) }
      },
    }),
    route({
      method: 'GET',
      url: `${PREFIX}:id`,
      name: 'readRole',
      summary: 'Read a role',
      watch: watchRecord('role'),
      ...reading(({ cluster, param }) => cluster.store.roles.get(param('id'))),
    }),
    route({
      method: 'GET',
      url: `${PREFIX}name/:name`,
      name: 'readRoleByName',
      summary: 'Read a role by its name',
      watch: { kind: 'role' },
      ...reading(({ cluster, param }) => cluster.store.roles.named(param('name'))),
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/acl/role',
      name: 'createRole',
      summary: 'Create a role',
      beforeAuth: requireAcls,
      ...writing,
    }),
    route({
      method: PUT_OR_POST,
      url: `${PREFIX}:id`,
      name: 'updateRole',
      summary: 'Update a role',
      ...writing,
      body: described(roleRequestShape, 'The role as it was read, with the changes', null),
      beforeBody,
      beforeAuth(call) {
        if (call.body.ID !== call.param('id')) throw refuse.pathMismatch('ACL role ID', 'ID')
        requireAcls(call)
      },
    }),
    route({
      method: 'DELETE',
      url: `${PREFIX}:id`,
      name: 'deleteRole',
      summary: 'Delete a role',
      needs: management,
      refusals: () => [refuse.notFound('role', 500)],
      beforeBody,
      beforeAuth: requireAcls,
      handle(call) {
        deleteRole(call.cluster, call.param('id'))
        return written(call)
      },
    }),
  ],
}
