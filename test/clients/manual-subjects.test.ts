// The examples in the manual's pages on volumes, jobs, nodes and drivers.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import t, { type Test } from 'tap'
import { spawnCommand, withCommand } from '../support/command.ts'
import { claimJob } from '../support/jobs.ts'
import { evaluate, example, shell } from '../support/manual.ts'
import { until } from '../support/until.ts'
import { scratch, startWorld } from '../support/world.ts'

const WITH_DB = { scenario: { volumes: [{ id: 'db' }] } }
const [, DB_SPEC] = /<<'HCL'\n(.*)HCL/s.exec(example('volumes', 'db.hcl'))!

function jobFile(id: string, { inGroup = '', inTask = '' } = {}): string {
  return `variable "count" { default = 1 }
    variable "zones" { default = ["x", "y"] }
    job "${id}" {
      group "app" {
        count = var.count
        ${inGroup}
        task "app" {
          driver = "docker"
          config {
            image = "app"
            volumes = ["/srv/conf:/conf:ro"]
          }
          ${inTask}
        }
      }
    }`
}

const ON_DB = `volume "data" {
  type = "csi"
  source = "db"
  access_mode = "single-node-writer"
  attachment_mode = "file-system"
}`

t.test('volumes.md, claims.md and differences.md', async (t) => {
  const nomad = await startWorld(t)
  t.match(await shell(example('volumes', 'db.hcl'), nomad.env, scratch(t)('.')), /vol-db.*snap-nightly.*deleted/s)

  await nomad.create('db')
  const [claim, status, release] = example('claims', '_mock/claims').split('\n')
  const { allocation } = JSON.parse(await shell(claim, nomad.env))
  t.match(await shell(status, nomad.env), allocation.slice(0, 8))
  await shell(release, { ...nomad.env, ALLOCATION: allocation })
  t.strictSame(await nomad.claims.list(), [])

  await shell(example('differences', '_mock/quirks'), nomad.env)
  t.has(await nomad.quirks.get(), { 'snapshot-ignores-stored-secrets': true })
})

t.test('jobs.md and nodes.md', async (t) => {
  const nomad = await startWorld(t)
  const path = scratch(t, { 'app.nomad.hcl': jobFile('app'), 'db.nomad.hcl': jobFile('db', { inGroup: ON_DB }) })
  t.match(await shell(example('jobs', 'job run'), nomad.env, path('.')), /Status += running/)
  const [{ ID }] = await nomad.call('GET /v1/job/app/allocations')
  t.match(await shell(example('jobs', 'selinux'), { ...nomad.env, ALLOCATION: ID }), '"options":"ro,z"')
  t.strictSame(await nomad.mounts(ID), JSON.parse(example('jobs', '"ro,z"')))

  t.match(await shell(example('jobs', '-detach'), nomad.env, path('.')), /X-Mock-Hint: .*"db"/)
  t.match(await shell(example('nodes', 'ssd-1'), nomad.env), /ssd-1 +storage/)
  t.has(await nomad.call('GET /v1/client/metadata'), { Meta: { rack: 'r2' } })
})

t.test('nodes.md and tasks.md: placement, services and logs', async (t) => {
  const nomad = await startWorld(t)
  const inGroup = 'network {\nport "http" {}\n}\nservice {\nname = "web"\nport = "http"\nprovider = "nomad"\n}'
  const path = scratch(t, {
    db: jobFile('db', { inGroup }),
    big: jobFile('big', { inTask: 'resources { memory = 4000 }' }),
  })
  await evaluate(example('nodes', 'resources'), { nomad })
  t.match(await shell('nomad job plan big || true', nomad.env, path('.')), 'Dimension "memory" exhausted on 1 nodes')

  await shell('nomad job run -detach db', nomad.env, path('.'))
  const [{ ID: allocationId }] = await nomad.call('GET /v1/job/db/allocations')
  const [, address] = /\*http +yes +(\S+)/.exec(await shell(`nomad alloc status ${allocationId}`, nomad.env))!
  t.match(
    await shell(example('tasks', 'service list'), nomad.env),
    new RegExp(`web.*db +${address}.*"ServiceName"`, 's'),
  )

  await evaluate(example('tasks', 'stderr'), { nomad, allocationId })
  await nomad.clock.advance('15s')
  const logs = `nomad alloc logs ${allocationId}; nomad alloc logs -stderr ${allocationId}`
  t.equal(await shell(logs, nomad.env), 'ready to accept connections\ndisk full\n')
})

t.test('jobs.md: job files', async (t) => {
  const path = scratch(t, {
    'world.yaml': `namespaces: [staging]\n${example('jobs', 'staging.vars')}`,
    'plugin.nomad.hcl': jobFile('plugin', { inTask: 'csi_plugin {\nid = "own"\ntype = "monolith"\n}' }),
    'db.nomad.hcl': jobFile('db'),
    'web.nomad.hcl': jobFile('web'),
    'staging.vars': 'count = 3',
    'backup.json': JSON.stringify(claimJob('backup', 'missing')),
  })
  const nomad = await startWorld(t, { scenario: path('world.yaml') })
  const allocations: any[] = await nomad.call('GET /v1/allocations?namespace=*')
  t.equal(
    allocations
      .map(({ JobID }) => JobID)
      .sort()
      .join(' '),
    'db db plugin plugin-sim-monolith web web web',
  )

  const body = { JobHCL: 'job "db" {\n  group "db" {\n    cont = 1\n  }\n}' }
  t.equal((await nomad.send('PUT /v1/jobs/parse', { body })).text, example('jobs', 'Failed to parse').trim())
})

t.test('lag.md and tasks.md', async (t) => {
  let nomad: Awaited<ReturnType<typeof startWorld>>
  await evaluate(example('lag', 'runJob'), {
    startMock: async (options: object) => (nomad = await startWorld(t, options)),
    runJob: () => nomad.call('PUT /v1/jobs', claimJob('web', 'db')),
  })
  t.equal((await nomad!.claims.list()).length, 1)

  nomad = await startWorld(t, WITH_DB)
  const { Job } = claimJob('web', 'db')
  Job.TaskGroups[0].Tasks[0].Name = 'upload'
  await nomad.call('PUT /v1/jobs', { Job })
  const [{ allocation: allocationId }] = await nomad.claims.list()
  await evaluate(example('tasks', 'exits.add'), { nomad, allocationId })
  t.has(await nomad.exits.list(), [{ job: 'backup' }, { job: 'db', times: 2 }])
  t.match((await nomad.send(`GET /v1/allocation/${allocationId}`)).text, '"ExitCode":3')
})

t.test('plugins.md', async (t) => {
  const mock = await startWorld(t, { plugins: { aws: 'ebs' } })
  const code = example('plugins', 'putVolume')
  await t.rejects(evaluate(code, { mock, assert, runTheTool() {} }), /vol-0abc/)
  const path = scratch(t, { 'db.hcl': `${DB_SPEC.replace('"sim"', '"aws"')}external_id = "vol-0abc"` })
  const runTheTool = (env: object) => shell('nomad volume register db.hcl', env, path('.'))
  await t.resolves(evaluate(code, { mock, assert, runTheTool }))
})

t.test('volumes.md: host volumes', async (t) => {
  const spec = (name: string) => `type = "host"\nname = "${name}"\nplugin_id = "mkdir"`
  const path = scratch(t, {
    'world.yaml': example('volumes', 'media.hcl'),
    'scratch.hcl': spec('logs'),
    'media.hcl': spec('media'),
  })
  const mock = await startWorld(t, { scenario: path('world.yaml') })
  t.match(await shell(example('volumes', '-type host'), mock.env), /State += ready/)
  const volumes: any[] = await mock.call('GET /v1/volumes?type=host')
  t.strictSame(volumes.map(({ Name }) => Name).sort(), ['cache', 'logs', 'media', 'scratch'])

  await evaluate(example('volumes', 'hostPlugins'), { mock })
  const create = () => mock.send('PUT /v1/volume/host/create', { body: { Volume: { Name: 'a', PluginID: 'lvm' } } })
  t.match((await create()).text, 'no space left')
  t.equal((await create()).json.Volume.CapacityBytes, 10 * 2 ** 30)
})

/** Serves the simulated plugin by the page's own command. */
async function serveDriver(t: Test, socket: string) {
  const [, ...args] = example('real-drivers', 'plugin --profile').trim().replace('/tmp/csi.sock', socket).split(' ')
  const driver = spawnCommand(args)
  t.teardown(() => driver.kill() && once(driver, 'close'))
  await until('the socket', () => existsSync(socket), 100)
}

t.test('real-drivers.md', async (t) => {
  const path = scratch(t, { 'db.hcl': DB_SPEC.replace('"sim"', '"mine"') })
  await Promise.all(['controller', 'node-1', 'node-2'].map((name) => serveDriver(t, path(`${name}.sock`))))
  const [, commands] = example('real-drivers', 'my-driver').split('\n\n')
  await withCommand(['--plugin', `mine=unix://${path('controller.sock')}`], async ({ address }) => {
    t.match(await shell(commands, { NOMAD_ADDR: address }, path('.')), /NodePublishVolume.*CreateSnapshot/)
  })

  const world = example('real-drivers', 'disposable').replaceAll('/tmp/', path('/'))
  const nomad = await startWorld(t, { scenario: scratch(t, { 'world.yaml': world })('world.yaml') })
  t.has(await nomad.call('GET /v1/plugin/csi/mine'), { ControllersHealthy: 1, NodesHealthy: 2 })
})
