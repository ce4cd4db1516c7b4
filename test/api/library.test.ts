import { spawn } from 'node:child_process'
import t from 'tap'
import { connectMock, MockError, startMock } from '../../src/index.ts'
import { ending } from '../support/command.ts'
import { startWorld } from '../support/world.ts'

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
  t.match(error, { status: 403, code: 'FORBIDDEN', hint: /management/ })
  await stranger.close()
})

t.test('bad options are refused by name', async (t) => {
  await t.rejects(startMock({ node: 2 } as any), /unknown key "node"; did you mean "nodes"/)
  await t.rejects(startMock({ acl: true, rootToken: 'root' }), /rootToken: expected a UUID/)
  await t.rejects(startMock({ nodes: 1001 }), /nodes: expected a whole number from 1 to 1000/)
  t.throws(() => connectMock('localhost:4646'), /expected an address like/)
})
