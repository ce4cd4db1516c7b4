// The ways of passing a token, and what each kind of route makes of a token that is no good.
import { putPolicy, tokenWith } from '../../../support/acl.ts'
import { scenario } from '../../harness/scenario.ts'

const UNKNOWN = '00000000-0000-4000-8000-0000000000ff'
const PATHS = [
  'nodes',
  'volumes?type=csi',
  'volumes',
  'plugins?type=csi',
  'jobs',
  'acl/token/self',
  'acl/tokens',
  'acl/policies',
  'acl/policy/self',
  'acl/policy/anonymous',
  'acl/roles',
  'acl/role/name/x',
  'namespaces',
  'namespace/default',
  'agent/self',
  'agent/members',
  'agent/servers',
  'agent/health',
  'status/leader',
  'status/peers',
  'regions',
]

export default scenario({ acl: true }, async (nomad) => {
  const client = { Type: 'client', Policies: ['reader'] }
  const expiring = await nomad.call('PUT /v1/acl/token', { ...client, ExpirationTTL: '1m' })
  const { SecretID: secret } = await tokenWith(nomad, 'reader', 'node { policy = "read" }')
  const pick = ({ Name }: any) => Name

  const ways: Record<string, Record<string, string>> = {
    'its own header': { 'X-Nomad-Token': secret },
    'upper case': { 'X-Nomad-Token': secret.toUpperCase() },
    bearer: { Authorization: `Bearer ${secret}` },
    'bearer in lower case': { Authorization: `bearer ${secret}` },
    'bearer with more spaces': { Authorization: `BEARER   ${secret}` },
    'bearer and a word more': { Authorization: `Bearer ${secret} x` },
    'bearer alone': { Authorization: 'Bearer' },
    'no scheme': { Authorization: secret },
    basic: { Authorization: `Basic ${btoa(`user:${secret}`)}` },
    'both headers': { 'X-Nomad-Token': UNKNOWN, Authorization: `Bearer ${secret}` },
    'an empty header and bearer': { 'X-Nomad-Token': '', Authorization: `Bearer ${secret}` },
  }
  for (const [way, headers] of Object.entries(ways)) {
    await nomad.step(`passed as: ${way}`, 'GET /v1/acl/token/self', { token: null, headers, pick })
  }
  await nomad.step('passed in the query', `GET /v1/acl/token/self?token=${secret}`, { token: null, pick })

  async function tryEverywhere(who: string, token: string | null) {
    const answers: Record<string, unknown> = {}
    for (const path of PATHS) {
      const { status, text } = await nomad.send(`GET /v1/${path}`, { token })
      answers[path] = status === 200 ? status : `${status} ${text}`
    }
    nomad.note(who, answers)
  }
  await tryEverywhere('no token and no anonymous policy', null)
  await putPolicy(nomad, 'anonymous', 'namespace "*" { policy = "read" } plugin { policy = "list" }')
  await tryEverywhere('no token', null)
  await tryEverywhere('a valid token does not inherit the anonymous policy', secret)
  await tryEverywhere('an unknown token', UNKNOWN)
  await tryEverywhere('a token that is no UUID', 'anonymous')
  await tryEverywhere('a token about to expire', expiring.SecretID)

  if (nomad.target.isReal) await nomad.pause(61_000)
  else await nomad.call('POST /_mock/clock', { advance: '61s' })
  await tryEverywhere('an expired token', expiring.SecretID)
  await nomad.step('read an expired token', `GET /v1/acl/token/${expiring.AccessorID}`)
  await nomad.call('PUT /v1/system/gc')
  await nomad.pause(2000)
  await nomad.step('read it after garbage collection', `GET /v1/acl/token/${expiring.AccessorID}`)
})
