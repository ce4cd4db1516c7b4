import { bootstrap, createToken, deleteToken, updateToken } from '../../../cluster/acl/tokens.ts'
import type { Token } from '../../../domain/acl/records.ts'
import * as refuse from '../../../domain/refusals/acl.ts'
import { invalidMethod } from '../../../domain/refusals/http.ts'
import { InputError } from '../../../lang/input-error.ts'
import { described, list, string, struct, type Of } from '../../../lang/shape/shape.ts'
import { parseUuidPrefix } from '../../../lang/uuid-prefix.ts'
import * as wire from '../../../wire/acl/token.ts'
import { explainingBadTokens, goodToken, management, open } from '../../needs.ts'
import { queryHeaders } from '../../reply/meta.ts'
import { page, PAGING_QUERY, uuidPrefixOf } from '../../request/paging.ts'
import { readOptionsOf } from '../../request/read-options.ts'
import { PUT_OR_POST, route, type Answer, type RequestContext, type Resource } from '../../route.ts'
import { watchList, watchRecord } from '../../watch.ts'
import { found, ownOrManagement, requireAcls, written } from './shared.ts'

const PREFIX = '/v1/acl/token/'
const UUID_LENGTH = 36
const oneToken = { url: `${PREFIX}:accessor`, aliases: [`${PREFIX}:accessor/*`], beforeBody }

function accessorOf({ path }: RequestContext): string {
  return path.slice(PREFIX.length)
}

function beforeBody(call: RequestContext): void {
  if (accessorOf(call) === '') throw refuse.missingFromPath('Missing Token Accessor')
  if (accessorOf(call) === 'self') throw invalidMethod(['GET'])
}

/** Nomad words the refusal by what it was about to do. */
function checkAccessor(accessor: string, { status = 500, prefix = '' } = {}): void {
  try {
    if (Buffer.byteLength(accessor) !== UUID_LENGTH) throw new InputError(`UUID must be ${UUID_LENGTH} characters`)
    parseUuidPrefix(accessor)
  } catch (error) {
    throw error instanceof InputError ? refuse.badAccessor(error.message, status).prefixed(prefix) : error
  }
}

function withSecret({ cluster: { store } }: RequestContext, token: Token): Of<typeof wire.tokenShape> {
  return wire.tokenReply(token, store.tokens.secretOf(token), store.roles.among(token.roleIds))
}

const writing = {
  needs: management,
  body: wire.tokenRequestShape,
  reply: wire.tokenShape,
  refusals: () => [refuse.invalid('token', [refuse.clientWithoutPolicies()]), refuse.cannotFind('role', 'storage')],
  handle(call: RequestContext<Of<typeof wire.tokenRequestShape>>): Answer {
    const { cluster, body } = call
    const request = wire.tokenRequestOf(body)
    if (body.AccessorID === '') return written(call, withSecret(call, createToken(cluster, request)))
    checkAccessor(body.AccessorID, { prefix: 'token lookup failed: ' })
    return written(call, withSecret(call, updateToken(cluster, body.AccessorID, request)))
  },
}

export const aclTokens: Resource = {
  name: 'ACL tokens',
  description: 'Bootstrap, and tokens. Pass a secret in `X-Nomad-Token` or as `Authorization: Bearer`.',
  unmatched: {
    [PREFIX]: (_method, rest) => (rest === '' ? refuse.missingFromPath('Missing Token Accessor') : undefined),
  },
  routes: [
    route({
      method: PUT_OR_POST,
      url: '/v1/acl/bootstrap',
      name: 'bootstrapAcls',
      summary: 'Create the first management token',
      needs: open,
      body: struct('structs.ACLTokenBootstrapRequest', {
        BootstrapSecret: described(string, "A UUID to be the token's secret. Without it, one is generated"),
      }),
      bodyIsOptional: true,
      bodyRefusal: (usual) => usual.prefixed('failed to decode request body: '),
      reply: wire.tokenShape,
      refusals: () => [refuse.alreadyBootstrapped(7), refuse.badBootstrapSecret(), refuse.aclsDisabled()],
      beforeAuth: requireAcls,
      handle: (call) => written(call, withSecret(call, bootstrap(call.cluster, call.body.BootstrapSecret))),
    }),
    route({
      method: 'GET',
      url: '/v1/acl/tokens',
      name: 'listTokens',
      summary: 'List tokens, without their secrets',
      needs: management,
      query: PAGING_QUERY,
      reply: list(wire.tokenStubShape),
      watch: watchList('token'),
      beforeAuth: requireAcls,
      handle(call) {
        const { prefix, order } = uuidPrefixOf(call, 'acl token')
        return page(call, {
          order,
          rows: (range) => call.cluster.store.tokens.list(prefix, range),
          position: ({ accessor, createIndex }) => ({ id: accessor, createIndex }),
          stored: { shape: wire.storedTokenShape, of: wire.storedToken },
          stub: wire.tokenStub,
        })
      },
    }),
    route({
      method: 'GET',
      url: `${PREFIX}self`,
      name: 'readOwnToken',
      summary: 'Read the token that the request carries',
      needs: explainingBadTokens(goodToken),
      reply: wire.tokenShape,
      // This route never blocks, yet refuses what a blocking read would.
      beforeAuth: ({ query }) => void readOptionsOf(query),
      handle(call) {
        const { token } = call.caller
        const body = token ? withSecret(call, token) : wire.standInToken(call.cluster.acl.enabled)
        return { headers: queryHeaders(body.ModifyIndex), body }
      },
    }),
    route({
      method: 'GET',
      ...oneToken,
      name: 'readToken',
      summary: 'Read a token, with its secret',
      needs: ownOrManagement('the token itself', (call) => accessorOf(call).toLowerCase() === call.caller.accessor),
      reply: wire.tokenShape,
      refusals: () => [refuse.notFound('token')],
      watch: watchRecord('token', 'accessor'),
      beforeAuth(call) {
        requireAcls(call)
        if (!call.caller.problem) checkAccessor(accessorOf(call))
      },
      handle(call) {
        const token = call.cluster.store.tokens.get(accessorOf(call))
        if (!token) throw refuse.notFound('token')
        return found(token, withSecret(call, token))
      },
    }),
    route({
      method: PUT_OR_POST,
      url: '/v1/acl/token',
      name: 'createToken',
      summary: 'Create a token',
      beforeAuth: requireAcls,
      ...writing,
    }),
    route({
      method: PUT_OR_POST,
      ...oneToken,
      name: 'updateToken',
      summary: 'Update a token',
      ...writing,
      body: described(wire.tokenRequestShape, 'The token as it was read, with the changes', null),
      beforeAuth(call) {
        if (call.body.AccessorID !== accessorOf(call)) throw refuse.pathMismatch('ACL token accessor', 'AccessorID')
        requireAcls(call)
      },
    }),
    route({
      method: 'DELETE',
      ...oneToken,
      name: 'deleteToken',
      summary: 'Delete a token',
      needs: management,
      refusals: () => [refuse.noTokenToDelete('00000000-0000-4000-8000-000000000002')],
      beforeAuth: requireAcls,
      handle(call) {
        checkAccessor(accessorOf(call), { status: 400, prefix: 'token lookup failed: ' })
        deleteToken(call.cluster, accessorOf(call))
        return written(call)
      },
    }),
  ],
}
