// What recordings cannot show of services and logs: the clock, stubs, secrets, containers, and a reader that follows.
import { once } from 'node:events'
import t from 'tap'
import { jobOf, port, type Parts } from '../parity/scenarios/room/_room.ts'
import { service } from '../parity/scenarios/services/_services.ts'
import { startClaimWorld } from '../support/claims.ts'
import { open } from '../support/http.ts'
import { pluginJob } from '../support/jobs.ts'

const SECOND = 1e9
const volumes = [{ id: 'shared', capabilities: [{ accessMode: 'multi-node-multi-writer' as const }] }]
const nomad = await startClaimWorld(t, { scenario: { clock: { frozen: true }, volumes } })
t.afterEach(() => nomad.reset())

/** Gives its allocation. */
async function run(parts: Parts) {
  await nomad.call('PUT /v1/jobs', jobOf('app', parts))
  const [{ ID }] = await nomad.call('GET /v1/job/app/allocations')
  return nomad.call(`GET /v1/allocation/${ID}`)
}
const registered = (): Promise<any[]> => nomad.call('GET /v1/job/app/services')
const names = async () => (await registered()).map(({ ServiceName }) => ServiceName).sort()
const logs = (id: string, query: string) => `GET /v1/client/fs/logs/${id}?task=sleep&${query}`

t.test("a group's service goes before its shutdown delay, and a task's before its own", async (t) => {
  const delayed = (name: string) => ({ ShutdownDelay: 5 * SECOND, Services: [service(name)] })
  await run({ group: delayed('group'), task: delayed('task') })
  await nomad.checkpoints.save('running')
  await nomad.call('DELETE /v1/job/app')
  t.strictSame(await names(), ['task'])
  await nomad.clock.advance('5s')
  t.strictSame([await names(), await nomad.statuses('app')], [[], ['pending']])
  await nomad.checkpoints.restore('running')
  t.strictSame(await names(), ['group', 'task'])
})

t.test("a task's service is away while the task waits to restart", async (t) => {
  const { ID } = await run({ task: { Services: [service('task')] } })
  await nomad.exit(ID, { code: 1 })
  t.strictSame(await names(), [])
  await nomad.clock.advance('15s')
  t.strictSame(await names(), ['task'])
})

t.test("a service has its allocation's dynamic port, or with an address mode the inner one", async (t) => {
  const Networks = [{ Mode: 'bridge', DynamicPorts: [port('http', { To: 80 })] }]
  const Services = [service('inner', 'http', { AddressMode: 'alloc' }), service('outer', 'http')]
  const { AllocatedResources, NetworkStatus } = await run({ group: { Networks, Services } })
  t.match(NetworkStatus.Address, /^172\.26\./)
  t.has(await registered(), [
    { Address: NetworkStatus.Address, Port: 80 },
    { Address: '127.0.0.1', Port: AllocatedResources.Shared.Ports[0].Value },
  ])
})

t.test(
  "a Consul service on an undeclared port fails too, with a hint, and a Connect service's ports are known",
  async (t) => {
    const Networks = [{ Mode: 'bridge', DynamicPorts: [port('http')] }]
    const { headers } = await nomad.send('PUT /v1/jobs', {
      body: jobOf('typo', { group: { Networks, Services: [{ Name: 'web', PortLabel: 'htp' }] } }),
    })
    t.match(headers['x-mock-hint'], /names the port "htp".*Did you mean "http"/)
    t.match(await nomad.problems(), [{ kind: 'failed allocation', job: 'typo', field: 'service', volume: undefined }])
    const connected = { Name: 'web', PortLabel: '9090', Connect: { SidecarService: {} } }
    t.equal((await run({ group: { Networks, Services: [connected] } })).ClientStatus, 'running')
  },
)

t.test("with the address mode driver, a container's service has the container's address", async (t) => {
  const Services = [service('web', '8080', { AddressMode: 'driver' })]
  await run({
    task: { Driver: 'docker', Services },
    tasks: [{ Name: 'plain', Services: [{ ...Services[0], Name: 'none' }] }],
  })
  t.match(await registered(), [{ Address: /^172\.17\./, Port: 8080 }])
  t.strictSame(await names(), ['web'])
})

t.test("a tag cannot show a plugin's secrets", async (t) => {
  const { Job } = pluginJob('guarded', { sim: { requiredSecrets: { key: 'hunter2' } } })
  Job.TaskGroups[0].Tasks[0].Services = [service('plugin', '', { Tags: ['${CSI_SIM}'] })]
  await nomad.call('PUT /v1/jobs', { Job })
  t.strictSame((await nomad.call('GET /v1/service/plugin'))[0].Tags, ['${CSI_SIM}'])
})

t.test('a stub answers ahead of services and logs', async (t) => {
  const { ID } = await run({ group: { Services: [service('web')] } })
  for (const path of ['/v1/services', '/v1/service/web', '/v1/job/app/services', `/v1/client/fs/logs/${ID}`]) {
    await nomad.stubs.add({ path, body: { stubbed: true } })
    t.strictSame(await nomad.call(`GET ${path}`), { stubbed: true })
  }
})

t.test('a reader that follows gets what a restart and an exit add, until the allocation is gone', async (t) => {
  await nomad.exits.add({ job: 'app', after: '1s', code: 1, stdout: 'starting\n', times: 2 })
  t.has(await nomad.exits.list(), [{ stdout: 'starting\n' }])
  const { ID } = await run({})
  const reader = (await open(nomad, logs(ID, 'type=stdout&plain=true&follow=true'))).setEncoding('utf8')
  let text = ''
  const ended = once(
    reader.on('data', (chunk) => (text += chunk)),
    'end',
  )
  await nomad.clock.advance('16s')
  await nomad.exit(ID, { code: 2, stdout: 'disk full\n' })
  await nomad.call('DELETE /v1/job/app?purge=true')
  await ended
  t.equal(text, 'starting\nstarting\ndisk full\n')
})

t.test('a long log comes in frames, and only its end is kept', async (t) => {
  await nomad.exits.add({ job: 'app', code: 1, stderr: '0123456789'.repeat(100_000), times: 10 })
  const { ID } = await run({ group: { RestartPolicy: { Attempts: 20, Delay: SECOND } } })
  await nomad.clock.advance('1m')
  const { text } = await nomad.send(logs(ID, 'type=stderr&plain=true'))
  t.strictSame([text.length, text.slice(0, 3), text.slice(-3)], [8 * 2 ** 20, '234', '789'])

  const reader = await open(nomad, logs(ID, 'type=stderr&origin=end&offset=70000'))
  const frames = JSON.parse(`[${(await reader.toArray()).join('').replaceAll('}{', '},{')}]`)
  t.strictSame(
    frames.map(({ Data, Offset }: any) => [atob(Data).length, Offset]),
    [
      [65_536, 9_995_536],
      [4464, 10_000_000],
    ],
  )
})
