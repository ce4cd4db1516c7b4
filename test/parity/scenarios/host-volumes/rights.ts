// The rights to host volumes, node pools and node meta: the status of each request, for each policy.
import { hostJob, hostVolumeBody } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { create, CREATE, NOBODY, REGISTER, untilReported } from './_host-volumes.ts'

const inTeam = (capability: string) => `namespace "team" { capabilities = ["${capability}"] }`
const POLICIES = [
  ...['read', 'create', 'register', 'delete', 'write'].map((right) => inTeam(`host-volume-${right}`)),
  'namespace "team" { policy = "write" }\nhost_volume "d*" { policy = "read" }',
  `${inTeam('submit-job')}\nhost_volume "*" { policy = "write" }\nnode { policy = "write" }`,
  'node_pool "fast" { policy = "read" }',
  'node_pool "f*" { capabilities = ["write"] }',
  'node_pool "gone" { capabilities = ["delete"] }',
  'node_pool "*" { policy = "read" }\nnode { policy = "read" }\nnamespace "default" { capabilities = ["list-jobs"] }',
  'node_pool "*" { policy = "write" }\nnode_pool "fast" { policy = "deny" }',
]

export default scenario({ acl: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'team' })
  await nomad.call('PUT /v1/node/pools', { Name: 'fast' })
  const id = await create(nomad, 'db', { Namespace: 'team' })
  await untilReported(nomad)
  const job = (ReadOnly: boolean) => ({ Job: { ...hostJob('j', 'dx', { ReadOnly }).Job, Namespace: 'team' } })
  const requests: [line: string, body?: unknown][] = [
    ...['', '&namespace=team', '&namespace=*'].map((query): [string] => [`GET /v1/volumes?type=host${query}`]),
    ...['', '?namespace=team', '?namespace=*'].flatMap((query): [string][] => [
      [`GET /v1/volume/host/${id}${query}`],
      [`GET /v1/volumes/claims${query}`],
      [`DELETE /v1/volume/host/${NOBODY}${query}`],
      [`DELETE /v1/volumes/claim/${NOBODY}${query}`],
    ]),
    [CREATE, {}],
    [CREATE, hostVolumeBody('', { Namespace: 'team' })],
    [`${CREATE}?namespace=team`, hostVolumeBody('', { Namespace: 'default' })],
    [`${REGISTER}?namespace=team`, hostVolumeBody('')],
    ['PUT /v1/search?namespace=team', { Context: 'host_volumes', Prefix: '' }],
    ['PUT /v1/jobs', job(true)],
    ['PUT /v1/jobs', job(false)],
    ...['pools', 'pool/fast', 'pool/nope', 'pool/all/nodes', 'pool/default/jobs'].map((path): [string] => [
      `GET /v1/node/${path}`,
    ]),
    ['PUT /v1/node/pools', { Name: 'f !' }],
    ['PUT /v1/node/pools', { Name: '!' }],
    ['DELETE /v1/node/pool/gone'],
    ['PUT /v1/search', { Context: 'node_pools', Prefix: '' }],
    ['PUT /v1/search/fuzzy?namespace=*', { Context: 'node_pools', Text: 'fa' }],
    ['GET /v1/client/metadata'],
    ['POST /v1/client/metadata', {}],
    [`PUT /v1/node/${NOBODY}/evaluate`],
  ]

  async function tryAll(title: string, token: string | null) {
    const answers = []
    for (const [line, body] of requests) {
      const { status, json } = await nomad.send(line, { body, token })
      answers.push([line, status, ...(Array.isArray(json) ? [json.length] : json?.Matches ? [json.Matches] : [])])
    }
    nomad.note(title, answers)
  }
  await tryAll('no token', null)
  await tryAll('an unknown token', NOBODY)
  for (const [at, Rules] of POLICIES.entries()) {
    await nomad.call(`PUT /v1/acl/policy/p${at}`, { Name: `p${at}`, Rules })
    await tryAll(Rules, (await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: [`p${at}`] })).SecretID)
  }
})
