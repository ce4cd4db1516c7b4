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

t.test("a page counts as the emulator's own only under a name that no site can rebind", async (t) => {
  const nomad = await startWorld(t, { cors: ['http://allowed.example:1'] })
  const reset = (Host: string) => nomad.send('POST /_mock/reset', from(`http://${Host}`, { Host }))
  for (const host of ['site.example:1', 'localhost.site.example', '127.0.0.1.site.example:1']) {
    t.match(
      await reset(host),
      { status: 403, headers: { 'x-mock-hint': /loopback name or an IP address.*--cors/ } },
      host,
    )
  }
  for (const host of ['localhost:1', 'nomad.localhost', '192.0.2.1:1', '[::1]:1', 'allowed.example:1']) {
    t.equal((await reset(host)).status, 200, host)
  }
  t.equal(
    (await nomad.send('POST /_mock/reset', { headers: { Host: 'site.example:1' } })).status,
    200,
    'with no Origin',
  )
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
