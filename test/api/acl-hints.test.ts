import t from 'tap'
import { namespaceRule, PLUGIN_READ, putPolicy, startWithAcls, tokenWith } from '../support/acl.ts'
import { volumeBody } from '../support/volumes.ts'

const nomad = await startWithAcls(t)
const WRITE_EVERYWHERE = 'namespace "*" { policy = "write" }'

async function create(token: string | null) {
  const { status, text, headers } = await nomad.send('PUT /v1/volume/csi/db/create', { token, body: volumeBody('db') })
  return { status, text, hint: String(headers['x-mock-hint']) }
}

async function hintFor(name: string, ...rules: string[]) {
  return (await create((await tokenWith(nomad, name, ...rules)).SecretID)).hint
}

t.test('the classic case', async (t) => {
  t.match(await create(null), { hint: 'the policy "anonymous", and there is no such policy' })
  await putPolicy(nomad, 'anonymous', WRITE_EVERYWHERE)
  t.strictSame(await create(null), {
    status: 403,
    text: 'Permission denied',
    hint: `The request has no token, so it has the rights of the policy "anonymous". It lacks plugin read. Add: ${PLUGIN_READ}`,
  })
  await putPolicy(nomad, 'anonymous', WRITE_EVERYWHERE + PLUGIN_READ)
  t.equal((await create(null)).status, 200)
})

t.test('adding the HCL of the hint makes the request work', async (t) => {
  const starts = [
    '',
    PLUGIN_READ,
    namespaceRule('other', 'csi-write-volume'),
    namespaceRule('def*', 'csi-read-volume'),
    namespaceRule('*', 'deny'),
    WRITE_EVERYWHERE + namespaceRule('default'),
  ]
  for (const rules of starts) {
    const { SecretID } = await tokenWith(nomad, 'mended', rules)
    const additions = (await create(SecretID)).hint.match(/(?<=Add: )[^}]*}/g) ?? []
    await putPolicy(nomad, 'mended', rules + additions.join('\n'))
    t.equal((await create(SecretID)).status, 200, `after ${additions.join(' and ')}`)
  }
})

t.test('where adding is no use, the hint says what to replace', async (t) => {
  t.match(
    await hintFor('w', WRITE_EVERYWHERE, 'plugin { policy = "write" }'),
    /"write" allows nothing.*Replace "write" with: plugin/,
  )
  t.match(await hintFor('l', WRITE_EVERYWHERE, 'plugin { policy = "list" }'), 'Replace "list" with: plugin')
  t.match(await hintFor('d', PLUGIN_READ, namespaceRule('default', 'deny')), 'a deny beats any grant')
})

t.test("the hint names the token's policies, also those of its roles and those that are missing", async (t) => {
  await putPolicy(nomad, 'plugins', PLUGIN_READ)
  await nomad.call('PUT /v1/acl/role', { Name: 'ops', Policies: [{ Name: 'plugins' }] })
  const token = await nomad.call('PUT /v1/acl/token', {
    Name: 'ci\r\né',
    Type: 'client',
    Policies: ['typo'],
    Roles: [{ Name: 'ops' }],
  })
  t.match(
    (await create(token.SecretID)).hint,
    'The token "ci \\u00e9" has the policies "typo" (which does not exist), "plugins".',
  )
  t.match(
    (await nomad.send('GET /v1/acl/tokens', { token: token.SecretID })).headers['x-mock-hint'],
    'needs a management token',
  )
})

t.test('a token that is no good is explained, and never quoted', async (t) => {
  const brief = await nomad.call('PUT /v1/acl/token', { Type: 'management', ExpirationTTL: '1h' })
  await nomad.clock.advance('61m')
  const unknown = '00000000-0000-4000-8000-00000000abcd'
  t.match((await create(brief.SecretID)).hint, 'has expired')
  t.match((await create(unknown)).hint, 'No token has this secret')
  t.match((await create('hunter2')).hint, 'not a UUID')
  t.notMatch(
    JSON.stringify(await nomad.journal.list()),
    new RegExp([brief.SecretID, unknown, 'hunter2', nomad.token].join('|')),
  )
})
