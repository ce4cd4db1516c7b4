import t from 'tap'
import { volumeBody } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

const from = (Origin: string, headers = {}) => ({ headers: { Origin, ...headers } })

t.test("another site's page is refused, and changes nothing", async (t) => {
  const nomad = await startWorld(t)
  for (const origin of ['http://example.com', 'null', 'http://127.0.0.1:1']) {
    const reply = await nomad.send('POST /v1/volumes', { ...from(origin), body: volumeBody('db') })
    t.match(reply, { status: 403, headers: { 'x-mock-hint': /--cors/ } }, origin)
    t.equal((await nomad.send('POST /_mock/reset', from(origin))).status, 403)
  }
  t.strictSame(await nomad.volumeIds(), [])
  t.equal((await nomad.send('GET /v1/regions', from(nomad.address))).status, 200, 'its own pages pass')
})

const FOREIGN = ['site.example:1', 'localhost.site.example', '127.0.0.1.site.example:1', 'site.contest', 'ai.']

t.test('it answers only to a name that no outside site can own, or that is allowed', async (t) => {
  const allowHosts = ['Nomad.Example.com:4646', '*.lab.example', 'https://bücher.example/']
  const nomad = await startWorld(t, { cors: ['http://page.example:1'], allowHosts })
  for (const path of ['/v1/jobs', '/_mock/journal', '/_mock/ui', '/_mock/docs', '/_mock/docs/json', '/v1/no', '/']) {
    await nomad.send(`GET ${path}`)
    for (const Host of FOREIGN) {
      t.match(await nomad.send(`GET ${path}`, { headers: { Host } }), { status: 403, text: /--allow-host/ }, path)
    }
  }
  const suffixes = ['internal', 'local', 'localhost.', 'svc', 'consul', 'TEST:1']
  const allowed = ['nomad.example.com.', 'a.lab.example:1', 'xn--bcher-kva.example', 'page.example:2']
  for (const Host of ['nomad:1', '192.0.2.1:1', '[::1]:1', ...suffixes.map((end) => `a.b.${end}`), ...allowed]) {
    t.equal((await nomad.send('POST /_mock/reset', from(`http://${Host}`, { Host }))).status, 200, Host)
  }
})

t.test('with ACLs any name is answered, but no page under it', async (t) => {
  const nomad = await startWorld(t, { acl: true })
  const Host = 'site.example:1'
  t.equal((await nomad.send('GET /v1/jobs', { headers: { Host } })).status, 200)
  t.match(await nomad.send('POST /v1/acl/bootstrap', from(`http://${Host}`, { Host })), { text: /--allow-host/ })
})

t.test('a site that cors names may ask first, and read the reply', async (t) => {
  const site = 'http://localhost:3000'
  const nomad = await startWorld(t, { cors: [`${site}/`] })
  const asking = { 'Access-Control-Request-Method': 'PUT', 'Access-Control-Request-Headers': 'x-nomad-token' }
  t.has(await nomad.send('OPTIONS /v1/volumes', from(site, asking)), {
    status: 204,
    headers: { 'access-control-allow-origin': site, 'access-control-allow-headers': 'x-nomad-token' },
  })
  t.has(await nomad.send('GET /v1/volumes?type=csi', from(site)), {
    status: 200,
    headers: { 'access-control-allow-origin': site },
  })
  t.notOk((await nomad.send('GET /v1/volumes?type=csi')).headers['access-control-allow-origin'], 'it is not cached')
  t.equal((await nomad.send('GET /v1/regions', from('http://localhost:3001'))).status, 403)
})
