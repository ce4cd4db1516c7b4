import t from 'tap'
import { RESOURCES } from '../../src/http/resources.ts'
import { startServer } from '../../src/http/server.ts'
import { namespaceRule, putPolicy, startWithAcls, tokenWith } from '../support/acl.ts'
import { send } from '../support/http.ts'
import { volumeBody } from '../support/volumes.ts'

const SECRET = '00000000-0000-4000-8000-0000000000aa'
const LIST = 'GET /v1/volumes?type=csi'

t.test('without a root token, the emulator waits for one bootstrap', async (t) => {
  const server = await startServer({ acl: true })
  t.teardown(server.close)
  const bootstrap = (BootstrapSecret: string) => send(server, 'PUT /v1/acl/bootstrap', { body: { BootstrapSecret } })

  t.match(await bootstrap('x'), { status: 400, text: 'invalid acl token' })
  const { json: root } = await bootstrap(SECRET)
  t.match(root, { SecretID: SECRET, Name: 'Bootstrap Token', Type: 'management', Global: true })
  t.equal((await send(server, `DELETE /v1/acl/token/${root.AccessorID}`, { token: SECRET })).status, 200)
  t.equal((await bootstrap('')).text, `ACL bootstrap already done (reset index: ${root.CreateIndex})`)
})

t.test('tokens, policies and namespaces survive a restart, beside a new root token', async (t) => {
  const db = `${t.testdir()}/world.db`
  const first = await startWithAcls(t, { db })
  await first.call('PUT /v1/namespace', { Name: 'apps' })
  const { SecretID: token } = await tokenWith(first, 'lister', namespaceRule('apps', 'csi-list-volume'))
  await first.close()

  const second = await startWithAcls(t, { db, rootToken: SECRET })
  t.match((await second.send('GET /v1/namespaces', { token })).json, [{ Name: 'apps' }])
  t.equal((await second.send(LIST, { token })).status, 403)
  for (const root of [first.token, SECRET])
    t.equal((await second.send('GET /v1/acl/tokens', { token: root })).status, 200)
})

t.test('a change applies to the very next request, whatever is cached', async (t) => {
  const nomad = await startWithAcls(t)
  const rules = namespaceRule('default', 'csi-list-volume')
  const { AccessorID, SecretID: token } = await tokenWith(nomad, 'lister', rules)
  const status = async () => (await nomad.send(LIST, { token })).status

  t.strictSame([await status(), await status()], [200, 200])
  await nomad.checkpoints.save('allowed')
  await putPolicy(nomad, 'lister', '')
  t.equal(await status(), 403, 'a policy')
  await nomad.checkpoints.restore('allowed')
  t.equal(await status(), 200, 'a restore')
  await nomad.call('PUT /v1/acl/token', { AccessorID, Type: 'client', Policies: ['other'] })
  t.equal(await status(), 403, 'a token')
  await nomad.checkpoints.restore('allowed')
  t.equal(await status(), 200)
  await nomad.reset()
  t.equal(await status(), 403, 'a reset')
})

t.test('a token expires by the clock, with no write in between', async (t) => {
  const nomad = await startWithAcls(t)
  await nomad.clock.freeze()
  const { SecretID: token } = await nomad.call('PUT /v1/acl/token', { Type: 'management', ExpirationTTL: '1h' })
  await nomad.clock.advance('1h')
  t.equal((await nomad.send(LIST, { token })).status, 200)
  await nomad.clock.advance('1ms')
  t.equal((await nomad.send(LIST, { token })).status, 403)
})

t.test('namespace=* lists only what each token may see', async (t) => {
  const nomad = await startWithAcls(t)
  for (const Name of ['a', 'b']) {
    await nomad.call('PUT /v1/namespace', { Name })
    await nomad.call(`PUT /v1/volume/csi/in-${Name}/create?namespace=${Name}`, volumeBody(`in-${Name}`))
  }
  const seen = async (token?: string) =>
    (await nomad.send(`${LIST}&namespace=*`, { token })).json.map(({ ID }: any) => ID)
  const [inA, inB] = [
    await tokenWith(nomad, 'a', namespaceRule('a', 'list-jobs')),
    await tokenWith(nomad, 'b', namespaceRule('b', 'csi-list-volume')),
  ]
  t.strictSame(
    [await seen(), await seen(inA.SecretID), await seen(inB.SecretID)],
    [['in-a', 'in-b'], ['in-a'], ['in-b']],
  )
})

t.test('a filter cannot guess a secret', async (t) => {
  const nomad = await startWithAcls(t, { rootToken: SECRET })
  t.strictSame(await nomad.call(`GET /v1/acl/tokens?filter=${encodeURIComponent(`SecretID == "${SECRET}"`)}`), [])
})

t.test('every control but the open pages refuses a token that has no policy', async (t) => {
  const nomad = await startWithAcls(t)
  const { SecretID: token } = await tokenWith(nomad, 'nothing', '')
  const bodies: Record<string, unknown> = {
    '/_mock/tokens': { preset: 'csi-viewer' },
    '/_mock/claims': { volume: 'db', mode: 'read' },
    '/_mock/regions': { name: 'eu' },
    '/_mock/faults': { rpc: 'CreateVolume' },
    '/_mock/clock': { advance: '1s' },
    '/_mock/stubs': { path: '/v1/vars' },
    '/_mock/exits': { job: 'backup' },
  }
  const controls = RESOURCES.flatMap(({ routes }) => routes).filter(({ url }) =>
    /^\/_mock\/(?!health|ui|docs|openapi)/.test(url),
  )
  for (const { method, url } of controls) {
    const line = `${[method].flat()[0]} ${url.replace(/:\w+/g, 'x')}`
    t.equal(
      (await nomad.send(line, { token, body: line.startsWith('POST') ? bodies[url] : undefined })).status,
      403,
      line,
    )
  }
})
