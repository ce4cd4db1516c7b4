// What no recording of validation can show: hints, scenarios, and jobs that need Consul or Vault to run.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { startMock } from '../../src/index.ts'
import { idleJob, TASK } from '../parity/scenarios/jobs/_jobs.ts'
import { call, send } from '../support/http.ts'
import { startWorld } from '../support/world.ts'

const mock = await startWorld(t)
const BRIDGE = { Networks: [{ Mode: 'bridge' }] }
const job = { Datacenters: ['*'] }

t.test('a disconnect block with both of its times is refused, as a file and in a scenario', async (t) => {
  const file = fileURLToPath(new URL('../parity/fixtures/invalid-disconnect.nomad.hcl', import.meta.url))
  const text = /Disconnect cannot be configured with both lost_after and stop_after/
  const Job = await call(mock, 'PUT /v1/jobs/parse', { JobHCL: readFileSync(file, 'utf8') })
  t.match(await call(mock, 'PUT /v1/validate/job', { Job }), { Error: text })
  const headers = { 'x-mock-hint': 'Keep either `lost_after` or `stop_on_client_after`' }
  t.match(await send(mock, 'PUT /v1/jobs', { body: { Job } }), { status: 500, text, headers })
  await t.rejects(startMock({ scenario: { jobs: [file] } }), { message: text })
})

t.test('another upstream replaces an allocation, and another tag does not', async (t) => {
  const versionsAfter = async (LocalBindPort: number, Tags: string[]) => {
    const Connect = { SidecarService: { Tags, Proxy: { Upstreams: [{ DestinationName: 'db', LocalBindPort }] } } }
    const group = { ...BRIDGE, Services: [{ Name: 'web', PortLabel: '80', Connect }] }
    await call(mock, 'PUT /v1/jobs', idleJob('upstream', { job, group }))
    return (await call(mock, 'GET /v1/job/upstream/allocations')).map(({ JobVersion }: any) => JobVersion).sort()
  }
  await versionsAfter(5432, ['a'])
  t.same(await versionsAfter(5432, ['b']), [1])
  t.same(await versionsAfter(5433, ['b']), [1, 2])
})

t.test("Connect's proxies run on a default node", async (t) => {
  const Services = [
    { Name: 'db', PortLabel: '5432', Connect: { SidecarService: { Proxy: { TransparentProxy: {} } } } },
    { Name: 'in', Connect: { Gateway: { Ingress: { Listeners: [{ Port: 80, Services: [{ Name: 'db' }] }] } } } },
  ]
  const TaskGroups = Services.map((service, at) => ({
    Name: service.Name,
    ...BRIDGE,
    Services: [service],
    Tasks: [TASK].slice(at),
  }))
  await call(mock, 'PUT /v1/jobs', idleJob('mesh', { job: { ...job, TaskGroups } }))
  const allocations: any[] = await call(mock, 'GET /v1/job/mesh/allocations')
  t.strictSame(
    allocations.map(({ ClientStatus, TaskStates }) => `${ClientStatus}: ${Object.keys(TaskStates).sort()}`).sort(),
    ['running: connect-ingress-in', 'running: connect-proxy-db,t'],
  )
})

t.test('the names that Nomad adds for Connect are steady, so the same job makes no new version', async (t) => {
  const check = { Type: 'http', Path: '/', Expose: true, Interval: 1e9, Timeout: 1e9 }
  const Services = [{ Name: 's', PortLabel: '80', Checks: [check], Connect: { SidecarService: {} } }]
  const body = idleJob('steady', { group: { ...BRIDGE, Services }, task: { Name: 'connect-proxy-s' } })
  await call(mock, 'PUT /v1/jobs', body)
  const Job = await call(mock, 'GET /v1/job/steady')
  t.match(Job.TaskGroups[0], {
    Tasks: [{ Name: /^connect-proxy-s$/ }, { Name: /^connect-proxy-s-\w{6}$/ }],
    Networks: [{ DynamicPorts: [{ Label: 'connect-proxy-s' }, { Label: /^svc_s_ck_\w{6}$/ }] }],
  })
  for (const again of [body, { Job }]) await call(mock, 'PUT /v1/jobs', again)
  t.equal((await call(mock, 'GET /v1/job/steady')).Version, 0)
})

t.test('a vault block is valid unless it is wrong in itself', async (t) => {
  const validate = (Vault: object) => call(mock, 'PUT /v1/validate/job', idleJob('j', { task: { Vault } }))
  t.equal((await validate({ Role: 'app' })).Error, '')
  t.match((await validate({ ChangeMode: 'script' })).Error, 'Unknown change mode "script"')
  t.match((await validate({ ChangeMode: 'signal', ChangeSignal: '' })).Error, 'Signal must be specified')
})

t.test('a mount needs its destination', async (t) => {
  const body = idleJob('j', { task: { VolumeMounts: [{ Volume: 'v' }] } })
  t.match(await send(mock, 'PUT /v1/jobs', { body }), { status: 400, text: 'a volume mount has no destination' })
})

t.test('a short job cannot grow without bound through Connect, nor ask for endless reckoning', async (t) => {
  const sidecar = (Name: string) => ({ Name, Connect: { SidecarService: {} } })
  const many = { Services: Array.from({ length: 10_000 }, (_, at) => sidecar(`s${at}`)) }
  const long = { Meta: { a: 'a'.repeat(100_000) }, Services: [sidecar('${NOMAD_META_a}'.repeat(10_000))] }
  for (const group of [many, long]) {
    const body = idleJob('j', { group: { ...BRIDGE, ...group } })
    t.match(await send(mock, 'PUT /v1/jobs', { body }), { status: 400, text: 'limit' })
  }
  const ReschedulePolicy = { Unlimited: false, Attempts: 1e15, Interval: 3600e9, DelayFunction: 'fibonacci' }
  const { Error } = await call(mock, 'PUT /v1/validate/job', idleJob('j', { group: { ReschedulePolicy } }))
  t.match(Error, 'Nomad can only make 12 attempts')
})
