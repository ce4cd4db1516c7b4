// What becomes of a claim when its volume, its plugin or its node changes at an awkward moment.
import t from 'tap'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'

const nomad = await startClaimWorld(t, { scenario: { clock: { frozen: true }, volumes: [{ id: 'db' }] } })
t.afterEach(() => nomad.reset())

const countOf = async (rpc: string) => (await nomad.calls.list()).filter((call) => call.rpc === rpc).length

/** Makes the volume `disk` of a plugin with a job of its own for node-1, and gives ways to stop and start that job. */
async function withSplitPlugin() {
  await nomad.call('PUT /v1/jobs', pluginJob('split', { type: 'controller' }))
  const startOn = (node: string) => {
    const { Constraints } = claimJob('', '', { node }).Job
    return nomad.call('PUT /v1/jobs', { Job: { ...pluginJob('split', { type: 'node' }).Job, ID: node, Constraints } })
  }
  for (const node of ['node-1', 'node-2']) await startOn(node)
  await nomad.create('disk', undefined, { PluginID: 'split' })
  return { stop: () => nomad.call('DELETE /v1/job/node-1'), start: () => startOn('node-1') }
}

t.test("an allocation waits for its node's plugin, if that stops after the placement", async (t) => {
  const plugin = await withSplitPlugin()
  await nomad.clock.lag('1s')
  await plugin.stop()
  await nomad.clock.advance('500ms')
  await nomad.run('app', 'disk', { node: 'node-1' })
  await nomad.clock.advance('10s')
  t.strictSame([await nomad.statuses('app'), await nomad.claims.list()], [['pending'], []])
  await plugin.start()
  await nomad.clock.advance('10s')
  t.strictSame(await nomad.statuses('app'), ['running'])
})

t.test('an allocation fails if its volume is deregistered after the placement', async (t) => {
  await nomad.clock.lag('1s')
  await nomad.run('app', 'db')
  await nomad.clock.advance('1s')
  await nomad.call('DELETE /v1/volume/csi/db')
  await nomad.clock.advance('1s')
  const [{ ClientStatus, TaskStates }] = await nomad.call('GET /v1/job/app/allocations')
  t.match([ClientStatus, TaskStates.sleep.Events[1].DisplayMessage], ['failed', /volume not found: db/])
})

t.test('a group that names a volume once to read and once to write is its writer', async (t) => {
  const { Job } = claimJob('app', 'db')
  const { Volumes } = Job.TaskGroups[0]
  Volumes.view = { ...Volumes.data, Name: 'view', ReadOnly: true }
  await nomad.call('PUT /v1/jobs', { Job })
  await nomad.run('rival', 'db')
  t.match(await nomad.claims.list(), [{ mode: 'write' }])
  t.strictSame([await nomad.statuses('app'), await nomad.statuses('rival')], [['running'], []])
})

t.test("a claim that is released while its node's plugin is away leaves nothing behind", async (t) => {
  const plugin = await withSplitPlugin()
  await nomad.run('app', 'disk', { node: 'node-1' })
  await plugin.stop()
  await nomad.call('DELETE /v1/job/node-2')
  await nomad.call('DELETE /v1/job/app')
  await nomad.clock.settle()
  t.strictSame([await nomad.claims.list(), await nomad.attachments(), await nomad.problems()], [[], [], []])
})

t.test('a claim that is released while its plugin is gone is unmounted when that is back', async (t) => {
  await nomad.run('app', 'db')
  await nomad.call('DELETE /_mock/plugins/sim')
  await nomad.call('DELETE /v1/job/app')
  t.match(await nomad.claims.list(), [{ state: 'stuck' }])
  await nomad.plugins.put('sim', {})
  await nomad.clock.advance('30s')
  t.strictSame([await nomad.claims.list(), await countOf('NodeUnpublishVolume')], [[], 1])
})

t.test('a volume grows on a node only while it is mounted there', async (t) => {
  const grow = (GiB: number) =>
    nomad.create('disk', undefined, { RequestedCapacityMin: GiB * 2 ** 30, MountOptions: { FSType: 'ext4' } })
  await grow(5)
  await nomad.run('app', 'disk')
  await grow(10)
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', code: 'UNAVAILABLE' })
  await nomad.call('DELETE /v1/job/app')
  t.match(await nomad.claims.list(), [{ state: 'stuck' }])
  await grow(20)
  t.strictSame([await countOf('ControllerExpandVolume'), await countOf('NodeExpandVolume')], [2, 1])
})

t.test('a node that goes down gives up a failed unmount for good', async (t) => {
  await nomad.run('app', 'db', { node: 'node-2' })
  await nomad.faults.add({ rpc: 'NodeUnstageVolume', code: 'INTERNAL', times: 2 })
  await nomad.call('DELETE /v1/job/app')
  await nomad.calls.clear()
  for (const status of ['down', 'ready']) {
    await nomad.call('PUT /_mock/nodes/node-2', { status })
    await nomad.clock.advance('2m')
  }
  t.equal(await countOf('NodeUnpublishVolume'), 0)
})

t.test('a drain keeps the plugin until the last volume has left the node', async (t) => {
  await nomad.run('app', 'db', { node: 'node-2' })
  await nomad.faults.add({ rpc: 'NodeUnstageVolume', delayMs: 60_000, times: 1 })
  const node = `/v1/node/${await nomad.nodeId('node-2')}`
  const slow = nomad.send(`PUT ${node}/drain`, { body: { DrainSpec: { Deadline: 3600e9 } } })
  await until('the unmount', async () => (await countOf('NodeUnpublishVolume')) === 1)
  t.match(await nomad.call(`GET ${node}`), { Drain: true, CSINodePlugins: { sim: { Healthy: true } } })
  await nomad.reset()
  await slow
})

t.test("the end of a job leaves its node's plugin alone", async (t) => {
  await nomad.run('app', 'db')
  const { Nodes } = await nomad.call('GET /v1/plugin/csi/sim')
  await nomad.clock.advance('1m')
  await nomad.call('DELETE /v1/job/app')
  t.strictSame((await nomad.call('GET /v1/plugin/csi/sim')).Nodes, Nodes)
})
