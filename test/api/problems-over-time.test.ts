// What passes by itself is no problem at any step, and what never ends is one.
import t, { type Test } from 'tap'
import { EVERY_MODE, hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { startProblemWorld } from '../support/problems.ts'

const nomad = await startProblemWorld(t)
const { run, only, none } = nomad
const nodeId = async (name: string) => (await nomad.call('GET /v1/nodes')).find(({ Name }: any) => Name === name).ID
const drain = async (name: string) =>
  nomad.call(`PUT /v1/node/${await nodeId(name)}/drain`, { DrainSpec: { Deadline: 0 } })
const exitIn = (remedy: string) => /allocations\/(\S+)\/exit/.exec(remedy)![1]!

function batch(job: any, group: any) {
  job.Type = 'batch'
  delete group.Update
}

function withoutVolume(_job: any, group: any) {
  delete group.Volumes
  delete group.Tasks[0].VolumeMounts
}

async function noneAtAnyStep(t: Test) {
  const seen = await nomad.problems()
  while ((await nomad.clock.get()).due.length > 0) {
    await nomad.clock.next()
    seen.push(...(await nomad.problems()))
  }
  t.same(seen, [])
}

const queues: Record<string, () => Promise<unknown>> = {
  async 'a CSI volume'() {
    for (const id of ['work-1', 'work-2', 'work-3']) await run(id, 'db', batch)
  },
  async 'a host volume'() {
    await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data', { RequestedCapabilities: EVERY_MODE }))
    for (const id of ['work-1', 'work-2', 'work-3'])
      await nomad.submit(hostJob(id, 'data'), (job, group) => {
        batch(job, group)
        for (const volume of Object.values<any>(group.Volumes))
          Object.assign(volume, { AccessMode: 'single-node-single-writer', AttachmentMode: 'file-system' })
      })
  },
  async memory() {
    await nomad.nodes.put('node-1', { resources: { memory: 300 } })
    await run('work', 'db', (job, group) => [batch(job, group), withoutVolume(job, group)], {
      count: 3,
      node: 'node-1',
    })
  },
}

for (const [what, submitQueue] of Object.entries(queues)) {
  for (const lag of ['0s', '1s']) {
    t.test(`batch work that queues for ${what}, with a lag of ${lag}`, async (t) => {
      await nomad.clock.lag(lag)
      await nomad.exits.add({ job: 'work*', after: '90s' })
      await submitQueue()
      await noneAtAnyStep(t)
      const allocations = await nomad.call('GET /v1/allocations')
      t.equal(allocations.filter(({ ClientStatus }: any) => ClientStatus === 'complete').length, 3)
    })
  }
}

t.test('a hint says when batch work frees its volume, and work with no end is in the way', async (t) => {
  await nomad.exits.add({ job: 'work', after: '90s', times: 1 })
  await run('work', 'db', batch)
  t.match(await run('endless', 'db', batch), 'ends by itself. The volume is free at 2030-01-01T00:01:30Z')
  await nomad.clock.settle()
  await run('web')
  await only(t, { name: 'web', remedy: '`nomad job stop endless`' })
})

t.test('periodic launches that pile up', async (t) => {
  await nomad.exits.add({ job: 'work', after: '90s' })
  await run('work', 'db', (job, group) => [batch(job, group), (job.Periodic = { Specs: ['* * * * *'] })])
  await nomad.clock.advance('2m')
  await only(t, { kind: 'blocked job', field: 'periodic', remedy: 'prohibit_overlap' })
})

t.test('forced launches that overlap once', async (t) => {
  await nomad.exits.add({ job: 'work', after: '90s' })
  await run('work', 'db', (job, group) => [batch(job, group), (job.Periodic = { Specs: ['@daily'] })])
  await nomad.call('PUT /v1/job/work/periodic/force')
  await nomad.clock.advance('1s')
  await nomad.call('PUT /v1/job/work/periodic/force')
  t.match(await nomad.call('GET /v1/evaluations?status=blocked'), { length: 1 })
  await none(t)
})

t.test('meta that a node has yet to report', async (t) => {
  await run('web', 'db', (job) => job.Constraints.push({ LTarget: '${meta.rack}', Operand: '=', RTarget: 'r1' }))
  await only(t, { field: 'constraint' })
  await nomad.clock.lag('1s')
  await nomad.call('POST /v1/client/metadata', { Meta: { rack: 'r1' } })
  await noneAtAnyStep(t)
})

t.test('a system job whose nodes are drained or down', async (t) => {
  await nomad.runPlugin('monolith', (job) => (job.ID = 'ebs'))
  await drain('node-1')
  await nomad.nodes.put('node-2', { status: 'down' })
  await none(t)
})

t.test('a plugin that is about to get the room that it lacked', async (t) => {
  await nomad.nodes.put('node-3', { resources: { memory: 300 } })
  await nomad.call('DELETE /v1/job/plugin-sim-monolith')
  await nomad.exits.add({ job: 'work', after: '90s' })
  await run('work', 'db', (job, group) => [batch(job, group), withoutVolume(job, group)], { node: 'node-3', count: 2 })
  await nomad.plugins.put('sim', {})
  await run('web', 'db', undefined, { node: 'node-3' })
  await nomad.clock.lag('1s')
  await noneAtAnyStep(t)
  t.match(await nomad.claims.list(), [{ volume: 'db' }])
})

t.test('canaries that have nothing left to replace', async (t) => {
  const version = (n: string) =>
    run(
      'web',
      'db',
      (job, group) => {
        withoutVolume(job, group)
        group.Update = { MaxParallel: 1, Canary: 1, AutoPromote: true }
        group.Tasks[0].Env = { VERSION: n }
      },
      { node: 'node-1' },
    )
  await version('1')
  const eligibility = `PUT /v1/node/${await nodeId('node-1')}/eligibility`
  await nomad.call(eligibility, { Eligibility: 'ineligible' })
  await version('2')
  await drain('node-1')
  await nomad.call(eligibility, { Eligibility: 'eligible' })
  await only(t, { kind: 'stalled deployment', remedy: '`nomad job stop -purge web`' })
  await nomad.call('DELETE /v1/job/web?purge=true')
  await version('2')
  await none(t)
})

t.test('an unmount that keeps failing', async (t) => {
  await run('web')
  await nomad.faults.add({ rpc: 'NodeUnstageVolume', message: 'device is busy' })
  await nomad.call('DELETE /v1/job/web')
  const expected = { kind: 'stuck claim', volume: 'db', reason: /still mounted on node-1: .*device is busy/ }
  await only(t, expected)
  await nomad.clock.settle()
  await only(t, expected)
  await nomad.faults.clear()
  await nomad.clock.next()
  await none(t)
})

t.test('a poststop task that never ends, though nothing waits for it', async (t) => {
  await nomad.exits.add({ job: 'web', task: 'flush', after: 'never' })
  await run('web', 'db', (_job, { Tasks }) =>
    Tasks.push({ ...Tasks[0], Name: 'flush', Lifecycle: { Hook: 'poststop' } }),
  )
  await none(t)
  await nomad.call('DELETE /v1/job/web')
  await only(t, { kind: 'waiting allocation', job: 'web', volume: 'db' })
  await run('next')
  const { remedy } = await only(t, { job: 'web', heldUp: [{ job: 'next' }] })
  await nomad.exit(exitIn(remedy), { task: 'flush' })
  await none(t)
})

t.test('batch work that holds a drain with no deadline', async (t) => {
  await nomad.exits.add({ job: 'brief', after: '5m' })
  await run('brief', 'db', (job, group) => [batch(job, group), withoutVolume(job, group)], { node: 'node-1' })
  await run('endless', 'db', batch, { node: 'node-1' })
  await drain('node-1')
  const { remedy } = await only(t, { job: 'endless', reason: 'The drain of node-1 never ends' })
  await nomad.exit(exitIn(remedy))
  await noneAtAnyStep(t)
  t.equal((await nomad.call(`GET /v1/node/${await nodeId('node-1')}`)).Drain, false)
})

for (const rpc of ['Probe', 'NodeGetInfo'] as const) {
  t.test(`a plugin whose ${rpc} fails`, async (t) => {
    await nomad.faults.add({ rpc, plugin: 'ebs' })
    await nomad.runPlugin('monolith')
    await only(t, { kind: 'waiting allocation', plugin: 'ebs', remedy: 'restart its allocation' })
    await nomad.faults.clear()
    for (const { ID } of await nomad.call('GET /v1/job/plugin-ebs-monolith/allocations'))
      await nomad.call(`PUT /v1/client/allocation/${ID}/restart`, {})
    await none(t)
  })
}

t.test('all that wait for one node or one plugin are one problem', async (t) => {
  await nomad.create('logs')
  const runBoth = async (edit?: (job: any, group: any) => unknown) => {
    for (const volume of ['db', 'logs']) await run(`uses-${volume}`, volume, edit, { node: 'node-1' })
  }
  await nomad.nodes.report('node-1', 'sim', { healthy: false })
  await runBoth()
  await only(t, { kind: 'blocked job', plugin: 'sim', heldUp: { length: 1 } })
  await nomad.nodes.report('node-1', 'sim', { healthy: true })
  await none(t)

  await runBoth((_job, group) => (group.Disconnect = { LostAfter: 3600e9, Replace: false }))
  await nomad.nodes.put('node-1', { status: 'down' })
  await only(t, { kind: 'waiting allocation', node: 'node-1', heldUp: { length: 1 } })
  await nomad.nodes.put('node-1', { status: 'ready' })
  await none(t)
})
