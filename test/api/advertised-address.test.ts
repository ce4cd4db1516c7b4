import t from 'tap'
import { startWatched } from '../support/watching.ts'
import { scratch, startWorld } from '../support/world.ts'

const via = (Host: string) => ({ headers: { Host } })

t.test('nodes advertise the address at which each client reached the emulator', async (t) => {
  const nomad = await startWatched(t)
  const [{ ID }] = await nomad.call('GET /v1/nodes')
  const advertised = async (options?: object) => (await nomad.send(`GET /v1/node/${ID}`, options)).json.HTTPAddr
  const own = new URL(nomad.address).host

  t.equal(await advertised(), own)
  t.equal(await advertised(via('localhost:14646')), 'localhost:14646', 'a mapped port, and not the cached reply')
  t.equal(await advertised(via('[::1]:14646')), '[::1]:14646')
  t.equal(await advertised(via('nomad')), 'nomad:80')
  t.equal(await advertised(via('a b/c')), own, 'the socket, where Host names no address')
  t.has((await nomad.send('GET /v1/nodes', via('[::1]:14646'))).json, [{ Address: '::1' }])
  t.has((await nomad.send('GET /v1/agent/self', via('localhost:14646'))).json.config, {
    AdvertiseAddrs: { HTTP: 'localhost:14646' },
    Ports: { HTTP: 14646 },
  })

  for (const host of [own, 'localhost:14646']) {
    const stream = await nomad.follow('topic=Node', via(host))
    await stream.untilEvents(1)
    t.equal(stream.events[0].Payload.Node.HTTPAddr, host, 'in an event')
  }
})

t.test('a kept world advertises its new port after a restart', async (t) => {
  const db = scratch(t)('world.db')
  await (await startWorld(t, { db })).close()
  const nomad = await startWorld(t, { db })
  const [{ ID }] = await nomad.call('GET /v1/nodes')
  t.equal((await nomad.call(`GET /v1/node/${ID}`)).HTTPAddr, new URL(nomad.address).host)
})
