// Policies, roles and tokens that change while the tokens are used on storage.
import fc from 'fast-check'
import { anyOf, few, line, mostly, sometimes, weighted } from '../choices.ts'
import { operationSet } from '../history.ts'
import type { Request } from '../requests.ts'
import { emptyStorage, sendAndInspect, startBarePlugin, storageRequest } from './_storage.ts'

const policyName = mostly(anyOf('p', 'q'), anyOf('anonymous', 'a_b'))
const roleName = anyOf('ops', 'dev')
const tokenName = anyOf('ci', 'app')
const description = sometimes(anyOf('a', 'b'))

const grant = fc.oneof(
  anyOf('write', 'write', 'read', 'scale', 'deny').map((policy) => `policy = "${policy}"`),
  fc
    .subarray(['csi-write-volume', 'csi-read-volume', 'csi-list-volume', 'csi-mount-volume', 'read-job', 'list-jobs'])
    .map((capabilities) => `capabilities = ${JSON.stringify(capabilities)}`),
)
const rules = fc
  .tuple(
    few(fc.tuple(anyOf('default', 'default', 'team', 'team*', '*'), grant)),
    mostly(fc.constant('read'), anyOf('', 'list', 'write', 'deny'), 3),
  )
  .map(([grants, plugin]) =>
    [
      ...grants.map(([namespace, granted]) => `namespace "${namespace}" { ${granted} }`),
      plugin && `plugin { policy = "${plugin}" }`,
    ].join('\n'),
  )

const putPolicy = fc
  .record({ Name: policyName, Description: description, Rules: rules })
  .map((body) => ({ line: `PUT /v1/acl/policy/${body.Name}`, body }))

const role = { Description: description, Policies: few(fc.record({ Name: policyName })) }
const putRole = roleName.chain((name) =>
  fc.record({
    line: fc.constant('PUT /v1/acl/role'),
    body: fc.record({ ID: anyOf(undefined, `@${name}.ID`), Name: mostly(fc.constant(name), roleName), ...role }),
    remember: fc.constant(name),
  }),
)

const token = {
  Name: description,
  Type: mostly(fc.constant('client'), fc.constant('management')),
  Policies: mostly(few(policyName), fc.constant(undefined), 4),
  Roles: sometimes(
    few(fc.oneof(fc.record({ Name: roleName }), fc.record({ ID: roleName.map((name) => `@${name}.ID`) }))),
  ),
  ExpirationTTL: sometimes(anyOf('1h', '2h', '1s', '48h'), 8),
  Global: sometimes(fc.constant(true), 12),
}
const putToken = tokenName.chain((name) =>
  fc.record({
    line: fc.constant('PUT /v1/acl/token'),
    body: fc.record({ AccessorID: sometimes(fc.constant(`@${name}.AccessorID`), 1), ...token }),
    remember: fc.constant(name),
  }),
)

const record = fc.oneof(
  policyName.map((name) => `policy/${name}`),
  roleName.map((name) => `role/@${name}.ID`),
  tokenName.map((name) => `token/@${name}.AccessorID`),
)
const others = anyOf(
  ...['policies', 'policies?prefix=p', 'policy/self', 'roles', 'role/name/ops'],
  ...['tokens', 'tokens?reverse=true', 'tokens?per_page=2', 'tokens?global=true', 'token/self'],
)

const aclRequest = weighted<Request>(
  [4, putPolicy],
  [3, putRole],
  [3, putToken],
  [2, fc.record({ line: line('DELETE /v1/acl/$', record) })],
  [5, fc.record({ line: line('GET /v1/acl/$', fc.oneof(record, others)) })],
)

const caller = mostly(
  tokenName.map((name) => `@${name}.SecretID`),
  fc.constant(null),
  8,
)
/** A listed difference: Nomad shows a token that may list some namespace the volumes of all. */
const listsAllNamespaces = ({ line, query }: Request) =>
  /^(GET \/v1\/volumes|POST \/v1\/search.*)$/.test(line) && query?.namespace === '*'
const operation = weighted<Request>(
  [2, fc.tuple(aclRequest, sometimes(caller, 6)).map(([request, token]) => ({ ...request, token }))],
  [
    3,
    fc
      .tuple(storageRequest, mostly(caller, fc.constant(undefined), 2))
      .map(([request, token]) => (listsAllNamespaces(request) ? request : { ...request, token })),
  ],
)

export default operationSet({
  needs: { acl: true, calls: true },
  length: 60,
  operation,

  async begin(player) {
    const { nomad, memory } = player
    await startBarePlugin(player)
    const Rules = 'namespace "default" { policy = "write" }\nplugin { policy = "read" }'
    await nomad.call('PUT /v1/acl/policy/p', { Name: 'p', Rules })
    for (const Name of ['ci', 'app']) {
      memory.set(Name, await nomad.call('PUT /v1/acl/token', { Name, Type: 'client', Policies: ['p', 'q'] }))
    }
  },

  perform: (player, request) =>
    sendAndInspect(player, request, {
      // The hash of a token covers the IDs of its roles, which are random, and roles are listed by them.
      mask: request.line.includes('/token') ? [[/^[\w+/]{43}=$/g, '<hash>']] : [],
      unordered: /(roles|policy\/self)$/.test(request.line) || [],
    }),

  async end(player) {
    const { nomad } = player
    await emptyStorage(player)
    for (const { ID } of await nomad.call('GET /v1/acl/roles')) await nomad.call(`DELETE /v1/acl/role/${ID}`)
    for (const { Name } of await nomad.call('GET /v1/acl/policies')) await nomad.call(`DELETE /v1/acl/policy/${Name}`)
    // The first is the root token.
    const [, ...tokens] = await nomad.call('GET /v1/acl/tokens')
    for (const { AccessorID } of tokens) await nomad.call(`DELETE /v1/acl/token/${AccessorID}`)
  },
})
