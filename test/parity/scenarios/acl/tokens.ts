import { putPolicy } from '../../../support/acl.ts'
import { scenario, type StepOptions } from '../../harness/scenario.ts'

const UNKNOWN = '00000000-0000-4000-8000-0000000000ff'
const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString()
const timeLeft: StepOptions = { mask: [[/was -?\d+h\d+m[\d.]+s/g, 'was <duration>']] }

export default scenario({ acl: true }, async (nomad) => {
  const create = (title: string, fields: object, options?: StepOptions) =>
    nomad.step(title, 'PUT /v1/acl/token', { body: { Type: 'management', ...fields }, ...options })
  await putPolicy(nomad, 'nodes', 'node { policy = "read" }')

  await nomad.step('the bootstrap token', 'GET /v1/acl/token/self')
  await nomad.step('bootstrap again', 'PUT /v1/acl/bootstrap', { token: null })
  await nomad.step('bootstrap again with a bad secret', 'POST /v1/acl/bootstrap', { body: { BootstrapSecret: 'x' } })
  await nomad.step('bootstrap with a broken body', 'PUT /v1/acl/bootstrap', { raw: 'x' })
  await nomad.step('bootstrap with an unknown token', 'PUT /v1/acl/bootstrap', { token: UNKNOWN })
  await nomad.step('bootstrap by GET', 'GET /v1/acl/bootstrap')

  const client = { Name: 'ci', Type: 'client', Policies: ['nodes', 'missing', 'nodes'] }
  const { json: ci } = await create('a client token', {
    ...client,
    SecretID: UNKNOWN,
    CreateTime: '2020-01-01T00:00:00Z',
  })
  const { json: admin } = await create('a global management token', { Global: true, Policies: [], Roles: [] })
  const { json: brief } = await create('with a TTL', { ...client, ExpirationTTL: '1h' })
  nomad.note('it lives for', Date.parse(brief.ExpirationTime) - Date.parse(brief.CreateTime))
  await create('an empty policy name', { Type: 'client', Policies: [''] })
  await create('the longest name', { Name: 'n'.repeat(256) })
  for (const ExpirationTTL of [150e9, '1m', '24h', '', true, '59s', '25h', '-1h', 'zz', '5']) {
    await create(`a TTL of ${JSON.stringify(ExpirationTTL)}`, { ExpirationTTL })
  }
  await create('with an expiry', { ExpirationTime: inHours(2) })
  await create('with an expiry and a TTL', { ExpirationTime: inHours(2), ExpirationTTL: '1h' })
  await create('with the zero time', { ExpirationTime: '0001-01-01T00:00:00Z' })
  await create('an expiry in the past', { ExpirationTime: '2020-01-01T00:00:00Z' }, timeLeft)
  await create('an expiry too far off', { ExpirationTime: inHours(30) }, timeLeft)
  await create('every fault at once', { Name: 'n'.repeat(257), Type: 'x', ExpirationTTL: '1s' })
  await create('a client without policies', { Type: 'client' })
  await create('management with a policy', { Policies: ['nodes'] })
  await create('an unknown accessor', { AccessorID: UNKNOWN })
  await create('a malformed accessor', { AccessorID: 'x' })
  await create('a type that is no string', { Type: 1 }, { ownWordsAfter: 'json: cannot unmarshal number into' })
  await nomad.step('no body', 'PUT /v1/acl/token')

  const update = (title: string, token: any, fields: object) =>
    nomad.step(title, `POST /v1/acl/token/${token.AccessorID}`, { body: { ...token, ...fields } })
  await update('update', ci, { Name: 'renamed', SecretID: UNKNOWN, CreateTime: '2020-01-01T00:00:00Z' })
  await create('update on the collection', { ...brief, Policies: ['nodes'] })
  await update('update what cannot change', brief, { Global: true, ExpirationTTL: '2h', ExpirationTime: inHours(3) })
  await update('update without the TTL', brief, { ExpirationTTL: undefined })
  await update('update without the expiry', brief, { ExpirationTime: undefined })
  await update('update without the accessor', ci, { AccessorID: '' })

  await nomad.step('read', `GET /v1/acl/token/${ci.AccessorID}`)
  nomad.note('read in upper case', (await nomad.call(`GET /v1/acl/token/${ci.AccessorID.toUpperCase()}`)).Name)
  await nomad.step('list', 'GET /v1/acl/tokens')
  const oddReads = [
    'GET ',
    'GET /',
    'GET /x',
    `GET /${'z'.repeat(36)}`,
    `GET /${UNKNOWN}`,
    'GET /a/b',
    'GET /self?index=x',
  ]
  const oddWrites = [
    'DELETE ',
    'DELETE /',
    'PUT /',
    'DELETE /x',
    `DELETE /${UNKNOWN}`,
    'PUT /self',
    'DELETE /self',
    'PATCH /x',
  ]
  for (const request of [...oddReads, ...oddWrites]) {
    await nomad.step(`odd request ${request}`, request.replace(' ', ' /v1/acl/token'))
  }

  for (const [who, token] of [
    ['a client', ci.SecretID],
    ['no token', null],
  ]) {
    const targets = {
      self: 'self',
      client: ci.AccessorID,
      management: admin.AccessorID,
      unknown: UNKNOWN,
      malformed: 'x',
    }
    for (const [what, accessor] of Object.entries(targets)) {
      await nomad.step(`${who} reads: ${what}`, `GET /v1/acl/token/${accessor}`, { token })
    }
    await nomad.step(`${who} lists`, 'GET /v1/acl/tokens', { token })
    await create(`${who} creates`, {}, { token })
    await create(`${who} creates with a bad TTL`, { ExpirationTTL: 'zz' }, { token })
    await nomad.step(`${who} deletes`, `DELETE /v1/acl/token/${ci.AccessorID}`, { token })
  }

  await update('promote to management', ci, { Type: 'management', Policies: null })
  await nomad.step('it may now delete a token', `DELETE /v1/acl/token/${admin.AccessorID}`, { token: ci.SecretID })
  await nomad.step('the deleted token is refused', 'GET /v1/nodes', { token: admin.SecretID })
  await nomad.step('read the deleted token', `GET /v1/acl/token/${admin.AccessorID}`)
  await nomad.step('a token deletes itself', `DELETE /v1/acl/token/${ci.AccessorID}`, { token: ci.SecretID })
})
