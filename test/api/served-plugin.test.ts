// `nomad-csi-mock plugin`, with the emulator as its client.
import { existsSync, readFileSync } from 'node:fs'
import { Client, credentials, status } from '@grpc/grpc-js'
import t, { type Test } from 'tap'
import { Connection } from '../../src/driver/grpc/connection.ts'
import { METHODS } from '../../src/driver/grpc/protocol.ts'
import { Redaction } from '../../src/driver/grpc/redaction.ts'
import { Secrets } from '../../src/domain/secrets.ts'
import { ending, runCommand, spawnCommand } from '../support/command.ts'
import { until } from '../support/until.ts'
import { scratch, startWorld } from '../support/world.ts'

async function serve(t: Test, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawnCommand(['plugin', ...args], env)
  const ended = ending(child)
  let isListening = false
  child.stdout.once('data', () => (isListening = true))
  t.teardown(() => child.kill())
  await until('its socket', () => isListening)
  return (signal: NodeJS.Signals) => (child.kill(signal), ended)
}

t.test('copies that name one file share their disks, which outlast a kill', async (t) => {
  const path = scratch(t)
  const start = (name: string) =>
    serve(t, ['--profile', 'hetzner', '--db', path('disks.db')], {
      CSI_ENDPOINT: `unix://${path(name)}`,
      CSI_NODE: name,
      CSI_SIM: '{"maxVolumes": 3}',
    })
  const [stopController, stopNode] = await Promise.all([start('controller'), start('node')])
  const plugins = [{ id: 'cloud', controller: path('controller'), nodes: { 'node-1': path('node') } }]
  const nomad = await startWorld(t, { scenario: { plugins, volumes: [{ id: 'db', plugin: 'cloud' }] } })
  const { Provider, Nodes } = await nomad.call('GET /v1/plugin/csi/cloud')
  t.has([Provider, ...Object.values(Nodes)], ['csi.hetzner.cloud', { NodeInfo: { MaxVolumes: 3 } }])
  const { ExternalID } = await nomad.call('GET /v1/volume/csi/db')
  t.same(await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation), {
    stuck: [],
  })
  t.match(await runCommand(['plugin', '--endpoint', `unix://${path('node')}`]), { code: 1, stderr: /is in use\n$/ })

  await stopController('SIGKILL')
  await start('controller')
  const client = new Connection(path('controller'), new Redaction())
  t.teardown(() => client.close())
  t.has(await client.call('ListVolumes', { maxEntries: 0, startingToken: '' }), { entries: [{ id: ExternalID }] })
  await t.rejects(client.call('DeleteVolume', { volumeId: '', secrets: Secrets.NONE }), { code: 'INVALID_ARGUMENT' })
  await t.rejects(client.call('DeleteSnapshot', { snapshotId: 's', secrets: Secrets.NONE }), { code: 'UNIMPLEMENTED' })
  t.has(await stopNode('SIGTERM'), { code: 0, stderr: '' })
  t.notOk(existsSync(path('node')))
})

t.test('strict holds any client to the specification', async (t) => {
  const path = scratch(t)
  await serve(t, ['--profile', 'strict', '--endpoint', `unix://${path('socket')}`], {})
  const client = new Client(`unix://${path('socket')}`, credentials.createInsecure())
  t.teardown(() => client.close())
  const send = (rpc: keyof typeof METHODS, request: object) =>
    new Promise<any>((resolve) => {
      const { path, requestSerialize, responseDeserialize } = METHODS[rpc]
      client.makeUnaryRequest(path, requestSerialize, responseDeserialize, request, (error, response) =>
        resolve(error ? status[error.code] : response),
      )
    })

  t.same((await send('GetPluginCapabilities', {})).capabilities, [
    { service: { type: 'CONTROLLER_SERVICE' } },
    { volume_expansion: { type: 'ONLINE' } },
  ])
  const whole = { mount: {}, access_mode: { mode: 'SINGLE_NODE_WRITER' } }
  const create = (capability: object) => send('CreateVolume', { name: 'db', volume_capabilities: [whole, capability] })
  for (const partial of [{ mount: {} }, { access_mode: whole.access_mode }, { mount: {}, access_mode: {} }]) {
    t.equal(await create(partial), 'INVALID_ARGUMENT', JSON.stringify(partial))
  }

  const { volume_id } = (await create(whole)).volume
  const target = { volume_id, target_path: path('target') }
  const publish = (fields: object) =>
    send('NodePublishVolume', { ...target, volume_capability: whole, staging_target_path: path('staging'), ...fields })
  t.equal(await publish({ volume_capability: { mount: {} } }), 'INVALID_ARGUMENT')
  t.equal(await publish({ staging_target_path: '' }), 'FAILED_PRECONDITION')
  t.same([await publish({}), await publish({})], [{}, {}], 'a repeat is fine')
  t.equal(await publish({ readonly: true }), 'ALREADY_EXISTS')
  await send('NodeUnpublishVolume', target)
  t.same(await publish({ readonly: true }), {})
})

t.test('a mistake gets one line', async (t) => {
  const path = scratch(t, { notes: 'mine' })
  const mistakes: [string[], RegExp][] = [
    [[], /^nomad-csi-mock: the plugin needs a socket.*\n$/],
    [['--endpoint', path('s'), '--profile', 'ebz'], /^nomad-csi-mock: --profile: .*did you mean "ebs".*\n$/],
    [['--endpoint', path('notes')], /^nomad-csi-mock: cannot listen on .*not a socket.*\n$/],
  ]
  for (const [args, stderr] of mistakes) t.match(await runCommand(['plugin', ...args]), { code: 1, stderr })
  t.equal(readFileSync(path('notes'), 'utf8'), 'mine')
})
