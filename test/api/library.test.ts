import { spawn } from 'node:child_process'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { connectMock, MockError, startMock } from '../../src/index.ts'
import { ending } from '../support/command.ts'
import { scratch, startWorld } from '../support/world.ts'

t.test('50 instances in one process share nothing', async (t) => {
  const mocks = await Promise.all(Array.from({ length: 50 }, () => startWorld(t)))
  await Promise.all(mocks.map((mock, n) => mock.create(`v${n}`)))
  t.strictSame(
    await Promise.all(mocks.map((mock) => mock.volumeIds())),
    mocks.map((_, n) => [`v${n}`]),
  )
})

t.test('close leaves nothing that keeps the process alive', async (t) => {
  const program = `
    import { startMock } from '${new URL('../../dist/index.js', import.meta.url)}'
    const nomad = await startMock({ scenario: { volumes: [{ id: 'db' }], faults: [{ path: '/v1/jobs', delayMs: 600000 }] } })
    await nomad.regions.add('other')
    await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
    await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
    for (const path of ['jobs', 'volume/csi/db?index=9999', 'event/stream']) fetch(nomad.address + '/v1/' + path).catch(() => {})
    await fetch(nomad.address + '/v1/regions')
    await nomad.close()
    await nomad.close()`
  const child = spawn(process.execPath, ['--input-type=module', '-e', program], { timeout: 60_000, env: {} })
  t.strictSame(await ending(child), { code: 0, stdout: '', stderr: '' })
})

t.test('connectMock has the same controls', async (t) => {
  const started = await startWorld(t, { acl: true })
  const connected = connectMock(`${started.address}/`, started.token)
  await connected.nodes.put('edge', { selinux: { label: 'z' } })
  await connected.nodes.report('edge', 'sim', { externalId: 'i-123' })
  await started.create('db')
  const { allocation } = await connected.claims.add({ volume: 'db', mode: 'read', node: 'edge' })
  t.has(await connected.claims.list(), [{ allocation, node: 'edge', volume: 'db', namespace: 'default', mode: 'read' }])
  t.has(
    (await connected.mounts(allocation)).find(({ destination }) => destination === '/data'),
    { options: 'ro,z' },
  )
  t.match((await connected.leastPrivilege()).rules, 'csi-write-volume')
  await connected.nodes.remove('edge')
  await connected.plugins.remove('sim')
  t.strictSame(await started.call('GET /v1/plugins?type=csi'), [])
  await connected.close()
  t.strictSame(await started.health(), { status: 'ok' }, 'closing a connection leaves the emulator running')

  const stranger = connectMock(started.address)
  const error = await stranger.reset().catch((error) => error)
  t.type(error, MockError)
  t.match(error, { status: 403, code: 'FORBIDDEN', hint: /management/, message: /^Permission denied: .*management/ })
  await stranger.close()
})

t.test('options may be given in the forms that come to hand', async (t) => {
  const scenario = pathToFileURL(scratch(t, { 'world.yaml': 'volumes: [{ id: db }]' })('world.yaml'))
  const nomad = await startWorld(t, { scenario, cors: 'http://a.test', quirks: { 'docker-label-after-colon': true } })
  t.strictSame(await nomad.volumeIds(), ['db'])
  t.has(await nomad.quirks.get(), { 'docker-label-after-colon': true })
  t.equal((await nomad.send('GET /v1/regions', { headers: { Origin: 'http://a.test' } })).status, 200)
})

t.test('a release tells of the claims that it left stuck', async (t) => {
  const nomad = await startWorld(t, { scenario: { volumes: [{ id: 'db' }] } })
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', times: 1 })
  t.has(await nomad.claims.release(allocation), { stuck: [{ allocation, state: 'stuck' }] })
  t.strictSame(await nomad.claims.release(allocation), { stuck: [] })
})

t.test('bad options are refused by name', async (t) => {
  await t.rejects(startMock({ node: 2 } as any), /unknown key "node"; did you mean "nodes"/)
  await t.rejects(startMock({ acl: true, rootToken: 'root' }), /rootToken: expected a UUID/)
  await t.rejects(startMock({ nodes: 1001 }), /nodes: expected a whole number from 1 to 1000/)
  await t.rejects(startMock({ scenario: Promise.resolve({}) }), /scenario: expected a file's path or URL/)
  t.throws(() => connectMock('localhost:4646'), /expected an address like/)
})
