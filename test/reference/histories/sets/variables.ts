// Variables and their locks, used by tokens whose `variables` rules change meanwhile.
import fc from 'fast-check'
import { anyOf, few, mostly, sometimes, weighted } from '../choices.ts'
import { operationSet } from '../history.ts'
import { send, type Request } from '../requests.ts'

const PATHS = ['db', 'db/a', 'db/b', 'nomad/jobs/db']
const path = mostly(anyOf(...PATHS), anyOf('db.x', 'nomad/x', 'db/'), 20)
/** Not `team-b`, for a listed difference: Nomad's paging puts that before `team`. */
const namespace = sometimes(mostly(anyOf('team', 'teams'), anyOf('*', 'none'), 6), 2)
const Items = mostly(fc.dictionary(anyOf('a', 'b'), anyOf('1', '2', ''), { minKeys: 1 }), anyOf({}, undefined), 15)
const cas = (path: string) =>
  sometimes(weighted([4, fc.constant(`@${nameOf(path)}.ModifyIndex`)], [3, anyOf('0', '0', '1', 'x')]), 2)
const nameOf = (path: string) => path.replace(/\W/g, '_')

/** `SCOPE` keeps the IDs of two variables apart, which Nomad would mix up. */
const ID = mostly(anyOf('SCOPE first', 'SCOPE first', 'SCOPE second'), fc.constant(undefined))
/** No lock runs out within a history. */
const TTL = mostly(anyOf('1h', '2h'), anyOf('1s', '25h'))

const onVariable = path.chain((path) => {
  const request = (method: string, query: object, body?: object) =>
    fc.record({
      line: fc.constant(`${method} /v1/var/${path}`),
      query: fc.record({ namespace, ...query }),
      body: body ? fc.record({ Namespace: sometimes(namespace, 10), ...body }) : fc.constant(undefined),
      remember: fc.constant(nameOf(path)),
    }) as fc.Arbitrary<Request>
  const always = fc.constant('')
  return weighted(
    [4, request('GET', {})],
    [5, request('PUT', { cas: cas(path) }, { Items, Lock: sometimes(fc.record({ ID, TTL: sometimes(TTL, 8) }), 4) })],
    [3, request('DELETE', { cas: cas(path) })],
    [2, request('PUT', { 'lock-acquire': always }, { Items: sometimes(Items, 1), Lock: fc.record({ ID, TTL }) })],
    [2, request('PUT', { 'lock-renew': always }, { Lock: fc.record({ ID }) })],
    [3, request('PUT', { 'lock-release': always }, { Items: sometimes(Items, 10), Lock: fc.record({ ID }) })],
  )
})

const prefix = sometimes(anyOf('d', 'db/', 'nomad'))
const list = fc.record({
  line: fc.constant('GET /v1/vars'),
  query: fc.record({
    namespace,
    prefix,
    per_page: sometimes(anyOf('1', '2')),
    next_token: sometimes(anyOf('default.db/a', 'team.db'), 6),
    filter: sometimes(anyOf('VariableMetadata.Path contains "/"', 'VariableMetadata.Namespace != "team"'), 6),
  }),
})
const search = fc.record({
  line: anyOf('PUT /v1/search', 'PUT /v1/search/fuzzy'),
  query: fc.record({ namespace }),
  body: fc.record({ Context: fc.constant('vars'), Prefix: prefix, Text: anyOf('db', 'B/') }),
})

const pathRule = fc
  .tuple(
    anyOf('*', '*', 'db*', 'db/*', '*/a', ...PATHS),
    mostly(fc.subarray(['read', 'write', 'list', 'destroy']), fc.constant(['deny'])),
  )
  .map(([path, capabilities]) => `path "${path}" { capabilities = ${JSON.stringify(capabilities)} }`)
const block = fc
  .tuple(
    anyOf('default', 'default', 'team', 'teams', 'team*', '*'),
    anyOf('', '', 'policy = "write"', 'policy = "deny"'),
    few(pathRule),
  )
  .map(([label, policy, paths]) => `namespace "${label}" {\n${policy}\nvariables {\n${paths.join('\n')}\n}\n}`)
const putPolicy = fc
  .record({
    Name: anyOf('p', 'q'),
    Rules: fc.array(block, { minLength: 1, maxLength: 3 }).map((blocks) => blocks.join('\n')),
  })
  .map((body) => ({ line: `PUT /v1/acl/policy/${body.Name}`, body }))

const token = weighted<string | null | undefined>(
  [6, fc.constant(undefined)],
  [8, anyOf('@p.SecretID', '@both.SecretID')],
  [1, fc.constant(null)],
)
const operation = weighted<Request>(
  [
    30,
    fc
      .tuple(weighted<Request>([10, onVariable], [2, list], [1, search]), token)
      .map(([request, token]) => ({ ...request, token })),
  ],
  [2, putPolicy],
  [1, anyOf<Request>({ line: 'DELETE /v1/namespace/team' }, { line: 'PUT /v1/namespace', body: { Name: 'team' } })],
)

export default operationSet({
  needs: { acl: true },
  length: 60,
  operation,

  async begin({ nomad, memory }) {
    for (const Name of ['team', 'teams']) await nomad.call('PUT /v1/namespace', { Name })
    const Rules = 'namespace "*" { variables { path "*" { capabilities = ["read", "write", "destroy"] } } }'
    await nomad.call('PUT /v1/acl/policy/p', { Name: 'p', Rules })
    await nomad.call('DELETE /v1/acl/policy/q').catch(() => {})
    for (const [name, Policies] of Object.entries({ p: ['p'], both: ['p', 'q'] })) {
      memory.set(name, await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies }))
    }
  },

  async perform(player, request) {
    const { line, query, body } = request as Request & { body?: { Namespace?: string } }
    const where = 'lock-renew' in (query ?? {}) ? query?.namespace : (body?.Namespace ?? query?.namespace)
    const scope = `${player.scope} ${line.split(' ')[1]} ${where}`
    await send(player, JSON.parse(JSON.stringify(request).replaceAll('SCOPE', scope)))
  },

  async end({ nomad }) {
    for (const { Namespace, Path, Lock } of await nomad.call('GET /v1/vars?namespace=*')) {
      const url = `/v1/var/${Path}?namespace=${Namespace}`
      if (Lock) await nomad.call(`PUT ${url}&lock-release`, { Lock })
      await nomad.call(`DELETE ${url}`)
    }
  },
})
