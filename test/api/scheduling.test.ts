// Rules of the scheduler that hang on an order of events, which a recording cannot arrange.
import t from 'tap'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'

const nomad = await startClaimWorld(t, { scenario: { clock: { frozen: true } } })
t.afterEach(() => nomad.reset())

const allocationsOf = (job: string): Promise<any[]> => nomad.call(`GET /v1/job/${job}/allocations`)

for (const lag of ['0s', '1s']) {
  t.test(`with a lag of ${lag}, a job that found its node full is placed once another volume has left`, async (t) => {
    await nomad.call('PUT /v1/jobs', pluginJob('small', { sim: { maxVolumes: 1 } }))
    for (const id of ['first', 'second']) {
      await nomad.create(id, undefined, { PluginID: 'small' })
      await nomad.run(id, id, { node: 'node-1' })
    }
    // A node's first event after a job was blocked may wake that job by chance, so the unmount must not be the first.
    await nomad.create('other')
    await nomad.run('other', 'other', { node: 'node-1' })
    t.strictSame(await nomad.statuses('second'), [])
    await nomad.clock.lag(lag)
    await nomad.call('DELETE /v1/job/first')
    await nomad.clock.advance('10s')
    t.strictSame(await nomad.statuses('second'), ['running'])
  })
}

/** Registers a release of the job `web`, which has no volume. */
function deploy(release: number, group: object, job: object = {}) {
  const { Job } = claimJob('web', '')
  Object.assign(Job.TaskGroups[0], { Volumes: null, ...group })
  Job.TaskGroups[0].Tasks[0].VolumeMounts = null
  return nomad.call('PUT /v1/jobs', { Job: { ...Job, Meta: { release: `${release}` }, ...job } })
}

async function runningVersions(): Promise<number[]> {
  const running = (await allocationsOf('web')).filter(({ ClientStatus }) => ClientStatus === 'running')
  return running.map(({ JobVersion }) => JobVersion).sort()
}

/** A rolling update of three, with lag, whose second batch is about to be planned. Gives what that would replace. */
async function beforeSecondBatch() {
  for (const release of [1, 2]) await deploy(release, { Count: 3, Update: { HealthCheck: 'manual' } })
  const allocations = await allocationsOf('web')
  const { ID: DeploymentID } = await nomad.call('GET /v1/job/web/deployment')
  const HealthyAllocationIDs = allocations.filter(({ JobVersion }) => JobVersion === 1).map(({ ID }) => ID)
  await nomad.clock.lag('1s')
  await nomad.call(`PUT /v1/deployment/allocation-health/${DeploymentID}`, { DeploymentID, HealthyAllocationIDs })
  return allocations.find(({ Name }) => Name === 'web.app[1]')
}

t.test('an allocation that is stopped just before its turn in an update counts as migrated', async (t) => {
  const { ID } = await beforeSecondBatch()
  await nomad.call(`PUT /v1/allocation/${ID}/stop`)
  await nomad.clock.advance('5s')
  t.equal((await nomad.call(`GET /v1/allocation/${ID}`)).DesiredDescription, 'alloc is being migrated')
})

t.test('the replacements of lost allocations count against max_parallel', async (t) => {
  await deploy(1, { Count: 4 })
  await nomad.clock.lag('1s')
  await deploy(2, { Count: 4, Update: { MaxParallel: 3, HealthCheck: 'manual' } })
  await nomad.call('PUT /_mock/nodes/node-2', { status: 'down' })
  await nomad.clock.advance('5s')
  t.strictSame(await runningVersions(), [0, 1, 1, 1])
})

t.test('a system job stays half updated after its deployment has failed, though the new half is healthy', async (t) => {
  await deploy(1, { Update: {} }, { Type: 'system' })
  await nomad.clock.lag('1s')
  await deploy(2, { Update: {} }, { Type: 'system' })
  await nomad.clock.advance('5s')
  await nomad.call(`PUT /v1/deployment/fail/${(await nomad.call('GET /v1/job/web/deployment')).ID}`)
  await nomad.clock.advance('1m')
  await nomad.call('PUT /v1/job/web/evaluate', { JobID: 'web' })
  await nomad.clock.advance('1m')
  t.strictSame(await runningVersions(), [0, 1])
})

t.test('a node that moves into a datacenter gets the system jobs there', async (t) => {
  await nomad.create('db')
  await nomad.call('PUT /v1/jobs', { Job: { ...claimJob('agent', 'db').Job, Type: 'system', Datacenters: ['edge'] } })
  t.strictSame(await nomad.statuses('agent'), [])
  await nomad.call('PUT /_mock/nodes/node-2', { datacenter: 'edge' })
  t.strictSame(await nomad.statuses('agent'), ['running'])
})

const waysToEnd: Record<string, () => Promise<unknown>> = {
  stopped: () => nomad.call('DELETE /v1/job/app'),
  'scaled down': () => nomad.call('PUT /v1/job/app/scale', { Target: { Group: 'app' }, Count: 0 }),
}
for (const [name, end] of Object.entries(waysToEnd)) {
  t.test(`an allocation is lost if its node goes down just after its job was ${name}`, async (t) => {
    await nomad.create('db')
    await nomad.run('app', 'db', { node: 'node-2' })
    await nomad.clock.lag('1s')
    await end()
    await nomad.call('PUT /_mock/nodes/node-2', { status: 'down' })
    await nomad.clock.advance('5s')
    t.strictSame([await nomad.statuses('app'), await nomad.attachments()], [['lost'], []])
  })
}
