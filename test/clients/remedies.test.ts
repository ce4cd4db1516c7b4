// The commands in remedies, pasted into the real CLI.
import t, { type Test } from 'tap'
import { hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { nomadCli, succeeding } from '../support/nomad-cli.ts'
import { deployed, startProblemWorld } from '../support/problems.ts'
import { volumeBody } from '../support/volumes.ts'

const nomad = await startProblemWorld(t)
const cli = succeeding(nomadCli(nomad))

/** Runs each command of the one problem, which has to be of this kind. */
async function follow(t: Test, kind: string): Promise<void> {
  const { remedy } = await nomad.only(t, { kind, remedy: /`nomad / })
  for (const [, line = ''] of remedy.matchAll(/`nomad ([^`]+)`/g)) {
    const words = line.split(' ').map((word) => word.replace(/^'(.*)'$/, '$1'))
    // These would go on to watch their evaluation.
    if (/^(job (eval|stop)|deployment)/.test(line)) words.splice(2, 0, '-detach')
    await cli(words)
  }
}

async function strand(id: string, namespace: string): Promise<void> {
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
  const { allocation } = await nomad.claims.add({ volume: id, namespace, mode: 'write' })
  await nomad.claims.release(allocation)
  await nomad.faults.clear()
}

t.test('a stuck claim', async (t) => {
  await strand('db', 'default')
  await follow(t, 'stuck claim')
  await nomad.none(t)
})

t.test('a leaked disk, and a leaked attachment', async (t) => {
  await nomad.call('PUT /v1/namespace/apps', { Name: 'apps' })
  await nomad.plugins.put('aws', { profile: 'ebs' })
  const fields = { Namespace: 'apps', PluginID: 'aws' }
  await nomad.create('data[0]', fields)
  await strand('data[0]', 'apps')
  await nomad.call('DELETE /v1/volume/csi/data[0]?force=true&namespace=apps')
  const { name } = await nomad.only(t, {
    remedy: /^Register a volume "data\[0\]".*detach.*delete -namespace apps 'data\[0\]'/,
  })
  await nomad.call('PUT /v1/volumes?namespace=apps', volumeBody('data[0]', { ...fields, ExternalID: name }))
  await follow(t, 'leak')
  await nomad.none(t)
  await cli(['volume', 'delete', '-namespace', 'apps', 'data[0]'])
  t.same(await nomad.leaks(), [])
})

t.test('a job that has the volume, and a system job that is not tried again', async (t) => {
  await nomad.run('first')
  await nomad.run('agent', 'db', (job) => (job.Type = 'system'), { node: 'node-1' })
  await follow(t, 'blocked job')
  await nomad.none(t)
})

t.test('a node that is draining or ineligible', async (t) => {
  const [first, second] = await nomad.call('GET /v1/nodes')
  await nomad.call(`PUT /v1/node/${first.ID}/eligibility`, { Eligibility: 'ineligible' })
  await nomad.run('web', 'db', undefined, { node: first.Name })
  await follow(t, 'blocked job')
  await nomad.none(t)

  await nomad.clock.lag('1s')
  await nomad.call('DELETE /v1/job/web')
  await nomad.clock.settle()
  await nomad.run('web', 'db', undefined, { node: second.Name })
  await nomad.clock.settle()
  await nomad.call(`PUT /v1/node/${second.ID}/drain`, { DrainSpec: { Deadline: 3600e9 } })
  while ((await nomad.problems()).length === 0) await nomad.clock.advance('1s')
  await nomad.only(t, { remedy: /is draining/ })
  await follow(t, 'blocked job')
  await nomad.clock.settle()
  await nomad.none(t)
})

t.test('a sticky volume on a node that is down', async (t) => {
  for (const { ID } of await nomad.call('GET /v1/nodes')) {
    await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data', { NodeID: ID }))
  }
  await nomad.submit(hostJob('web', 'data', { Sticky: true }))
  const [{ NodeName }] = await nomad.call('GET /v1/job/web/allocations')
  await nomad.nodes.put(NodeName, { status: 'down' })
  await nomad.only(t, { node: NodeName, remedy: /is sticky.* is down/ })
  await follow(t, 'blocked job')
  await nomad.none(t)
})

const FAILURES = {
  'a service': () => {},
  'a service in its deployment': deployed,
  'a system job': (job: any) => (job.Type = 'system'),
  'a batch job that is not rescheduled': (job: any, group: any) => {
    job.Type = 'batch'
    Object.assign(group, { Update: null, ReschedulePolicy: { Attempts: 0, Unlimited: false } })
  },
}

for (const [what, edit] of Object.entries(FAILURES)) {
  t.test(`a failed allocation of ${what}`, async (t) => {
    await nomad.faults.add({ rpc: 'NodePublishVolume', times: 1 })
    await nomad.run('web', 'db', edit, { node: 'node-1' })
    await follow(t, 'failed allocation')
    await nomad.none(t)
    t.equal((await nomad.call('GET /v1/job/web/allocations')).length, 2)
  })
}

t.test('a deployment that is paused, and then waits for its promotion', async (t) => {
  for (const name of ['1', '2']) {
    await nomad.run('web', 'db', (_job, group) => Object.assign(group, { Update: { Canary: 1 }, Meta: { name } }), {
      AccessMode: 'multi-node-multi-writer',
    })
  }
  const { ID } = await nomad.call('GET /v1/job/web/deployment')
  await cli(['deployment', 'pause', ID])
  await follow(t, 'stalled deployment')
  await follow(t, 'stalled deployment')
  await nomad.none(t)
})
