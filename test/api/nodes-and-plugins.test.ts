import t from 'tap'
import { LIMITS } from '../../src/lang/limits.ts'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'

/** Controllers and nodes, each as healthy/expected. */
async function countsOf(nomad: ClaimWorld, id: string): Promise<string> {
  const plugin = await nomad.call(`GET /v1/plugin/csi/${id}`)
  return `${plugin.ControllersHealthy}/${plugin.ControllersExpected} ${plugin.NodesHealthy}/${plugin.NodesExpected}`
}

t.test('each type of plugin is healthy at once, and follows the nodes', async (t) => {
  const nomad = await startClaimWorld(t)
  const types = ['monolith', 'split', 'node'] as const
  const counts = () => Promise.all(types.map((type) => countsOf(nomad, type)))
  for (const type of types) await nomad.plugins.put(type, { type })
  t.strictSame(await counts(), ['2/2 2/2', '2/2 2/2', '0/0 2/2'])
  await nomad.nodes.put('edge', { datacenter: 'dc2' })
  t.strictSame(await counts(), ['3/3 3/3', '3/3 3/3', '0/0 3/3'])
  await nomad.nodes.put('node-1', { status: 'down' })
  await nomad.nodes.remove('node-2')
  t.strictSame(await counts(), ['1/1 1/1', '1/1 1/1', '0/0 1/1'])
  await nomad.nodes.put('node-1', { status: 'ready' })
  t.strictSame(await counts(), ['2/2 2/2', '2/2 2/2', '0/0 2/2'])
  await t.rejects(nomad.nodes.remove('node-2'), { status: 404 })
})

t.test('a plugin keeps its storage and claims through new options, another type, and removal', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  await nomad.plugins.put('sim', { type: 'split', provider: 'ebs', version: '2.0.0' })
  t.match(await nomad.call('GET /v1/volume/csi/db'), { Provider: 'ebs', ProviderVersion: '2.0.0', NodesExpected: 2 })
  await nomad.plugins.remove('sim')
  t.match(await nomad.call('GET /v1/volume/csi/db'), { Schedulable: false })
  await t.rejects(nomad.plugins.remove('sim'), { status: 404 })

  await nomad.plugins.put('sim')
  t.strictSame(await nomad.attachments(), ['db@node-1'])
  await nomad.claims.release(allocation)
  t.strictSame(await nomad.attachments(), [])
})

t.test('the controls clear what a job left of a plugin, and spare the job', async (t) => {
  const nomad = await startClaimWorld(t)
  for (const id of ['first', 'second', 'third']) {
    await nomad.call('PUT /v1/jobs', { Job: { ...pluginJob(id).Job, ID: 'storage', Type: 'service' } })
  }
  t.equal(await countsOf(nomad, 'first'), '0/1 0/1')
  await nomad.plugins.put('first', { type: 'node' })
  t.equal(await countsOf(nomad, 'first'), '0/0 2/2')
  await nomad.plugins.remove('second')
  t.equal((await nomad.send('GET /v1/plugin/csi/second')).status, 404)
  t.equal(await countsOf(nomad, 'third'), '1/1 1/1')
})

t.test('a plugin that loses its controller no longer needs one', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.plugins.put('nfs', { type: 'split' })
  await nomad.plugins.put('nfs', { type: 'node' })
  t.has(await nomad.call('GET /v1/plugin/csi/nfs'), { ControllerRequired: false, ControllersExpected: 0 })
})

t.test("a plugin's required secrets are in no reply", async (t) => {
  const nomad = await startClaimWorld(t)
  const replies = [await nomad.send('PUT /_mock/plugins/safe', { body: { requiredSecrets: { key: 'hunter2' } } })]
  const [{ ID }] = await nomad.call('GET /v1/job/plugin-safe-monolith/allocations')
  const paths = [
    'plugin/csi/safe',
    'job/plugin-safe-monolith',
    `allocation/${ID}`,
    `node/${await nomad.nodeId('node-1')}/allocations`,
  ]
  for (const path of paths) replies.push(await nomad.send(`GET /v1/${path}`))
  for (const { status, text } of replies) t.ok(status === 200 && !text.includes('hunter2'))
  const filter = encodeURIComponent('Job.TaskGroups.0.Tasks.0.Env.CSI_SIM contains hunter2')
  t.strictSame(await nomad.call(`GET /v1/allocations?filter=${filter}`), [])
})

t.test("a node's report decides its health, its name in storage and its topology", async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db', undefined, { RequestedTopologies: { Required: [{ Segments: { zone: 'b' } }] } })
  await nomad.nodes.report('node-2', 'sim', { healthy: false, externalId: 'i-0abc', topology: { zone: 'b' } })
  t.equal(await countsOf(nomad, 'sim'), '2/2 1/2')
  await nomad.run('app', 'db')
  const [{ FailedTGAllocs }] = await nomad.call('GET /v1/evaluations?status=blocked')
  t.strictSame(FailedTGAllocs.app.ConstraintFiltered, {
    'did not meet topology requirement': 1,
    [`CSI plugin sim is unhealthy on client ${await nomad.nodeId('node-2')}`]: 1,
  })

  await nomad.nodes.report('node-2', 'sim', { healthy: true })
  t.strictSame(await nomad.attachments(), ['db@i-0abc'])
  await nomad.nodes.report('node-1', 'sim', { healthy: false })
  await nomad.plugins.put('sim')
  t.equal(await countsOf(nomad, 'sim'), '2/2 2/2', 'a plugin that is put again is healthy')
  await t.rejects(nomad.nodes.report('node-2', 'sin', {}), { status: 404, message: /sim/ })
})

t.test("a lost node's volume is detached without it, and its job moves", async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  await nomad.run('app', 'db')
  await nomad.nodes.put('node-1', { status: 'down' })
  t.strictSame([await nomad.statuses('app'), await nomad.attachments()], [['lost', 'running'], ['db@node-2']])

  await nomad.nodes.put('node-2', { status: 'down' })
  t.strictSame(await nomad.claims.list(), [], 'the last node too')
  await nomad.nodes.put('node-1', { status: 'ready' })
  t.strictSame(
    [await nomad.statuses('app'), await nomad.attachments()],
    [['complete', 'lost', 'running'], ['db@node-1']],
  )
})

t.test("a drain's deadline follows the clock", async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.clock.freeze()
  await nomad.create('db')
  const { Job } = claimJob('report', 'db')
  await nomad.call('PUT /v1/jobs', {
    Job: { ...Job, Type: 'batch', TaskGroups: [{ ...Job.TaskGroups[0], Update: null }] },
  })
  const node = await nomad.nodeId('node-1')
  await nomad.call(`PUT /v1/node/${node}/drain`, { DrainSpec: { Deadline: 3600e9 } })
  await nomad.clock.advance('59m')
  t.strictSame(await nomad.attachments(), ['db@node-1'])
  await nomad.clock.advance('1m')
  t.strictSame([await nomad.attachments(), await countsOf(nomad, 'sim')], [[], '1/1 1/1'])
  t.match(await nomad.call(`GET /v1/node/${node}`), { LastDrain: { Status: 'complete' } })
})

t.test('when one of two tasks that run a plugin on a node stops, the other serves it', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.call('PUT /v1/jobs', { Job: { ...pluginJob('sim').Job, ID: 'second' } })
  await nomad.call('DELETE /v1/job/second')
  t.equal(await countsOf(nomad, 'sim'), '2/2 2/2')
})

t.test('allocations are spread over the nodes, and blocked jobs go by priority', async (t) => {
  const nomad = await startClaimWorld(t, { nodes: 3 })
  await nomad.create('shared', 'multi-node-multi-writer')
  await nomad.run('web', 'shared', { count: 6, AccessMode: 'multi-node-multi-writer' })
  const nodes = (await nomad.claims.list()).map(({ node }) => node.at(-1))
  t.equal(nodes.join(''), '123123')

  await nomad.run('low', 'db')
  await nomad.call('PUT /v1/jobs', { Job: { ...claimJob('high', 'db').Job, Priority: 80 } })
  await nomad.create('db')
  t.strictSame([await nomad.statuses('high'), await nomad.statuses('low')], [['running'], []])
})

t.test('a seed and a frozen clock give the same bytes', async (t) => {
  const story = async () => {
    const nomad = await startClaimWorld(t, { seed: 7 })
    await nomad.clock.freeze('2030-01-01T00:00:00Z')
    await nomad.create('db')
    await nomad.run('first', 'db')
    await nomad.run('second', 'db')
    await nomad.call('DELETE /v1/job/first')
    const paths = ['job/second/evaluations', 'job/second/allocations', 'volume/csi/db']
    return Promise.all(paths.map(async (path) => (await nomad.send(`GET /v1/${path}`)).text))
  }
  t.strictSame(await story(), await story())
})

t.test('a node keeps what a change leaves out, and null clears its label', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.call('PUT /_mock/nodes/edge', { datacenter: 'dc2', selinux: { label: 'z' } })
  const kept = { datacenter: 'dc2', status: 'down' }
  t.has(await nomad.call('PUT /_mock/nodes/edge', { status: 'down' }), { ...kept, selinux: { label: 'z' } })
  t.has(await nomad.call('PUT /_mock/nodes/edge', { selinux: null }), { ...kept, selinux: null })
})

t.test('the number of nodes is limited', async (t) => {
  const nomad = await startClaimWorld(t, { nodes: LIMITS.nodes - 1 })
  await nomad.nodes.put('last')
  await t.rejects(nomad.nodes.put('one-more'), { status: 400, message: /1000 nodes/ })
  await nomad.nodes.put('last', { status: 'down' })
})

t.test('a control whose path lacks the name is refused', async (t) => {
  const nomad = await startClaimWorld(t)
  for (const path of ['nodes/', 'plugins/']) {
    t.match(await nomad.send(`PUT /_mock/${path}`, { body: {} }), { status: 400, text: 'the path must end in the' })
  }
})
