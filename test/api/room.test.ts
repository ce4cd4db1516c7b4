// What recordings cannot show of room: hints, waking, devices, and nodes that change.
import t from 'tap'
import { jobOf, port, staticPort, type Parts } from '../parity/scenarios/room/_room.ts'
import { startClaimWorld } from '../support/claims.ts'
import { startWorld } from '../support/world.ts'

const small = { name: 'node-1', resources: { memory: 1256, cores: 4 }, hostNetworks: { private: '10.0.0.1' } }
const volumes = [{ id: 'shared', capabilities: [{ accessMode: 'multi-node-multi-writer' as const }] }]
const nomad = await startClaimWorld(t, { scenario: { clock: { frozen: true }, nodes: [small], volumes } })
t.afterEach(() => nomad.reset())

/** Gives the hint. Beside the plugin, node-1 has 1000 MB. */
async function submit(id: string, parts: Parts): Promise<string | undefined> {
  const { status, text, headers } = await nomad.send('PUT /v1/jobs', { body: jobOf(id, parts) })
  if (status !== 200) throw new Error(text)
  return headers['x-mock-hint']?.toString()
}
const memory = (MemoryMB: number, job = {}): Parts => ({ resources: { MemoryMB }, job })
async function allocationsOf(id: string): Promise<any[]> {
  return nomad.call(`GET /v1/allocations?resources=true&filter=${encodeURIComponent(`JobID == "${id}"`)}`)
}

t.test('a job without room is told what it lacks, and the remedy places it', async (t) => {
  await submit('first', memory(600))
  t.match(await submit('second', memory(600)), 'needs 600 MB of memory, and node-1 has 400 of its 1256 free')
  t.match(await submit('huge', memory(2000)), /node-1 has only 1256.*raise resources.memory/)
  t.match(await nomad.problems(), [{ job: 'second', remedy: /600 MB/ }, { job: 'huge' }])
  await nomad.nodes.put('node-1', { resources: { memory: '4GiB' } })
  t.strictSame([await nomad.statuses('second'), await nomad.statuses('huge')], [['running'], ['running']])
})

t.test('a task that reserves every core leaves the plugin none of the CPU, so it takes more cores', async (t) => {
  t.match(await submit('pinned', { resources: { CPU: 0, Cores: 4 } }), /MHz of CPU.*raise resources.cores/)
  await nomad.nodes.put('node-1', { resources: { cores: 5 } })
  t.strictSame(await nomad.statuses('pinned'), ['running'])
})

t.test('a hint names who has a static port', async (t) => {
  t.match(await submit('db', { group: { Count: 2, ...staticPort(5432) } }), /5432.*another allocation of this job/)
  t.match(await submit('rival', { group: staticPort(5432) }), /5432 is taken on node-1 by the job "db"/)
  await nomad.call('PUT /v1/namespace', { Name: 'team' })
  const foreign = {
    job: { Namespace: 'team' },
    group: { ...staticPort(5432), Volumes: null },
    task: { VolumeMounts: null },
  }
  t.match(await submit('db', foreign), 'by a job of another namespace')
  await nomad.call('DELETE /v1/job/db?namespace=team')
  await nomad.call('DELETE /v1/job/db?purge=true')
  t.match((await allocationsOf('rival'))[0].AllocatedResources.Shared.Ports, [{ HostIP: '10.0.0.1', Value: 5432 }])
})

t.test('a node that gains a device or a network takes the job that waited for it', async (t) => {
  const cases = [
    ['gpu', { resources: { Devices: [{ Name: 'nvidia/gpu', Count: 2 }] } }, { devices: { 'nvidia/gpu/T4': 3 } }],
    ['cni', { group: { Networks: [{ Mode: 'cni/flannel' }] } }, { cniNetworks: ['flannel'] as string[] }],
    ['lan', { group: staticPort(80, { HostNetwork: 'lan' }) }, { hostNetworks: { lan: '10.0.0.2' } }],
  ] as const
  for (const [id, parts, settings] of cases) {
    t.match(await submit(id, parts), Object.keys(settings)[0])
    await nomad.nodes.put('node-1', settings)
    t.strictSame(await nomad.statuses(id), ['running'])
  }
  const [{ AllocatedResources }] = await allocationsOf('gpu')
  t.strictSame(AllocatedResources.Tasks.sleep.Devices[0].DeviceIDs, ['nvidia/gpu/T4/0', 'nvidia/gpu/T4/1'])
  t.match(await submit('more', cases[0][1]), 'Too few "nvidia/gpu" devices are free')
  await nomad.call('DELETE /v1/job/gpu')
  t.strictSame(await nomad.statuses('more'), ['running'])
})

t.test('dynamic ports are never shared, and run out', async (t) => {
  const DynamicPorts = Array.from({ length: 1000 }, (_, at) => port(`p${at}`))
  t.match(await submit('many', { group: { Count: 13, Networks: [{ DynamicPorts }] } }), 'run out of dynamic ports')
  const ports = (await allocationsOf('many')).flatMap(({ AllocatedResources }) => AllocatedResources.Shared.Ports)
  t.equal(new Set(ports.map(({ Value }) => Value).filter((value) => value >= 20_000 && value <= 32_000)).size, 12_000)
})

t.test('room is held until the tasks have ended', async (t) => {
  await submit('first', memory(600))
  await nomad.clock.lag('1s')
  await nomad.call('DELETE /v1/job/first')
  await nomad.clock.advance('1s')
  const plan = async () => (await nomad.call('PUT /v1/job/second/plan', jobOf('second', memory(600)))).FailedTGAllocs
  t.match(await plan(), { app: { DimensionExhausted: { memory: 1 } } })
  await nomad.clock.advance('1s')
  t.equal(await plan(), null)
})

t.test('a blocked job is tried again only once enough has come free, and of like jobs only the next', async (t) => {
  const batch = { job: { Type: 'batch' }, group: { Update: null } }
  await submit('large', memory(800))
  await submit('tiny', memory(100))
  for (const id of ['a', 'b', 'c']) await submit(id, { ...batch, resources: { MemoryMB: 600 } })
  await nomad.clock.lag('1s')
  async function triesAfterStopping(id: string): Promise<string[]> {
    await nomad.call(`DELETE /v1/job/${id}`)
    await nomad.clock.advance('2s')
    return (await nomad.clock.get()).due.map(({ what }) => what).filter((what) => what.includes('place job'))
  }
  t.strictSame(await triesAfterStopping('tiny'), [])
  t.strictSame(await triesAfterStopping('large'), ['try again to place job a'])

  await nomad.clock.lag('0s')
  for (const id of ['a', 'b', 'c']) await nomad.exit((await allocationsOf(id))[0].ID)
  t.strictSame(await nomad.statuses('c'), ['complete'])
})

t.test('an affinity finds the one node of many, and a spread outlasts a rolling update', async (t) => {
  for (let number = 2; number <= 8; number++)
    await nomad.nodes.put(`node-${number}`, { meta: { zone: number < 8 ? 'a' : 'b' } })
  await nomad.nodes.remove('node-1')
  const Affinities = [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'node-7', Weight: 50 }]
  await submit('drawn', { job: { Constraints: [], Affinities } })
  t.match(await allocationsOf('drawn'), [{ NodeName: 'node-7' }])

  for (const version of ['1', '2']) {
    const group = { Count: 6, Spreads: [{ Attribute: '${meta.zone}' }], Update: { MaxParallel: 1 } }
    await submit('even', { job: { Constraints: [] }, group, task: { Env: { version } } })
    const running = (await allocationsOf('even')).filter(({ ClientStatus }) => ClientStatus === 'running')
    t.equal(running.filter(({ NodeName }) => NodeName === 'node-8').length, 3)
  }
})

t.test('a job file with a sticky disk stays on its node through its updates', async (t) => {
  const JobHCL = `variable "seconds" { default = "3600" }
    job "cache" {
      group "db" {
        update { min_healthy_time = "1s" }
        ephemeral_disk { sticky = true }
        task "main" {
          driver       = "exec"
          kill_timeout = "1s"
          config {
            command = "/bin/sleep"
            args    = ["\${var.seconds}"]
          }
        }
      }
    }`
  const three = await startWorld(t, { nodes: 3 })
  for (const seconds of [3600, 3601, 3602]) {
    const Job = await three.call('POST /v1/jobs/parse', { JobHCL, Variables: `seconds = "${seconds}"` })
    await three.call('PUT /v1/jobs', { Job })
  }
  const allocations: any[] = await three.call('GET /v1/job/cache/allocations')
  t.strictSame(
    allocations.map(({ NodeName }) => NodeName),
    ['node-1', 'node-1', 'node-1'],
  )
})
