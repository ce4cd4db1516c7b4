// Each problem is listed once, and goes when its remedy is followed. clients/remedies.test.ts runs their commands.
import t from 'tap'
import { hostJob, hostVolumeBody, EVERY_MODE } from '../support/host-volumes.ts'
import { claimJob } from '../support/jobs.ts'
import { deployed, elsewhere, startProblemWorld } from '../support/problems.ts'
import { capability, volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

const nomad = await startProblemWorld(t)
const { run, submit, only, none, hintOf } = nomad
const nodeId = async (name: string) => (await nomad.call('GET /v1/nodes')).find(({ Name }: any) => Name === name).ID
const constrained =
  (LTarget: string, RTarget: string, Operand = '=') =>
  (job: any) =>
    job.Constraints.push({ LTarget, RTarget, Operand })

t.test('a datacenter or a pool without a node', async (t) => {
  const remedy = /datacenters are "eu-west", and the nodes are in "dc1"/
  t.match(await run('web', 'db', (job, group) => [elsewhere(job, group), deployed(job, group)]), remedy)
  await only(t, { kind: 'blocked job', name: 'web', job: 'web', group: 'app', field: 'datacenters', remedy })
  await nomad.nodes.put('node-3', { datacenter: 'eu-west' })
  await none(t)

  await nomad.call('PUT /v1/node/pools', { Name: 'gpu' })
  t.match(
    await run('web', 'db', (job) => Object.assign(job, { NodePool: 'gpu' })),
    /pool is "gpu", and the nodes are in "default"/,
  )
  await nomad.nodes.put('node-4', { pool: 'gpu' })
  await none(t)
})

t.test('nodes that are down or ineligible', async (t) => {
  await nomad.nodes.put('node-1', { status: 'down' })
  await nomad.call(`PUT /v1/node/${await nodeId('node-2')}/eligibility`, { Eligibility: 'ineligible' })
  await none(t, "the emulator's own plugin jobs need no node")
  await run('web')
  await only(t, { remedy: /^node-1 is down.* node-2 is ineligible/ })
  await nomad.nodes.put('node-1', { status: 'ready' })
  await none(t)
})

t.test('a constraint, a driver, and too few distinct hosts', async (t) => {
  await run('web', 'db', constrained('${node.unique.name}', 'node-9'))
  await only(t, { field: 'constraint', remedy: /The nodes have "node-1" and "node-2" as \$\{node.unique.name\}/ })
  await nomad.nodes.put('node-9', { status: 'down' })
  await only(t, { node: 'node-9', remedy: /node-9 is down/ })
  await run('web', 'db', (_job, group) => (group.Tasks[0].Driver = 'lxc'))
  await only(t, { field: 'driver', task: 'sleep', remedy: /No node has the driver "lxc"/ })
  await run('web', 'db', constrained('', 'true', 'distinct_hosts'), {
    count: 3,
    ReadOnly: true,
    AccessMode: 'multi-node-reader-only',
  })
  await only(t, { field: 'count', remedy: /no more of the group fit on node-\d and node-\d.*node-9 is down/ })
})

t.test('the cause is that of the node that got furthest', async (t) => {
  t.notMatch(await run('web', 'cache', undefined, { node: 'node-2' }), /gets past/)
  await only(t, { reason: 'missing CSI Volume cache.', volume: 'cache' })
})

t.test('two missing volumes are asked for together, and then the second alone', async (t) => {
  await run('web', 'first', (job, group) => {
    group.Volumes.logs = { ...group.Volumes.data, Name: 'logs', Source: 'second' }
    deployed(job, group)
  })
  await only(t, { remedy: /volumes "first" and "second"/ })
  await nomad.create('first')
  await only(t, { volume: 'second', remedy: /volume "second" in/ })
  const blocked = (await nomad.call('GET /v1/job/web/evaluations')).find(({ Status }: any) => Status === 'blocked')
  for (const path of ['job/web/deployment', `evaluation/${blocked.ID}`]) {
    t.match(await hintOf(`GET /v1/${path}`), /Create or register the volume "second" in the namespace "default".$/)
  }
  await nomad.create('second')
  await none(t)
})

t.test('a missing volume that is probably a slip', async (t) => {
  await nomad.create('data[0]')
  await nomad.call('PUT /v1/namespace/apps', { Name: 'apps' })
  t.match(await hintOf('PUT /v1/volumes', volumeBody('x', { PluginID: 'simm' })), /did you mean "sim"/)
  t.match(await run('a', 'dbb'), /did you mean "db"/)
  t.match(await run('b', 'data'), /set per_alloc = true/)
  t.match(await run('c', 'db', undefined, { PerAlloc: true }), /take out per_alloc/)
  t.match(await run('d', 'db', (job) => (job.Namespace = 'apps')), /The one in "default"/)
  t.match(await submit(hostJob('e', 'db')), /set type = "csi"/)
})

t.test('the cause outlasts the deployment that it fails', async (t) => {
  await nomad.create('data[0]')
  await run('web', 'data', deployed, { PerAlloc: true, count: 2 })
  await nomad.clock.advance('11m')
  await only(t, {
    kind: 'blocked job',
    volume: 'data[1]',
    remedy: /"data\[1\]".*deployment has failed.*stop -purge web/,
  })
  await nomad.create('data[1]')
  await only(t, { kind: 'stalled deployment', remedy: /stop -purge web/ })
  await nomad.call('DELETE /v1/job/web?purge=true')
  await run('web', 'data', deployed, { PerAlloc: true, count: 2 })
  await none(t)
})

for (const Type of ['system', 'sysbatch']) {
  t.test(`a ${Type} job has to be evaluated again`, async (t) => {
    await run('agent', 'cache', (job, group) => [(job.Type = Type), (group.Update = null)], { node: 'node-1' })
    await only(t, { kind: 'blocked job', remedy: /"cache".*Then run `nomad job eval agent`/ })
    await nomad.create('cache')
    await only(t, { remedy: 'Run `nomad job eval agent`.' })
    await nomad.call('PUT /v1/job/agent/evaluate', { JobID: 'agent' })
    await none(t)
  })
}

t.test('a host volume that is where the job cannot go', async (t) => {
  await submit(hostJob('web', 'data', { node: 'node-1' }))
  await only(t, { volume: 'data', remedy: /No node has a host volume named "data". Create/ })
  await nomad.nodes.put('node-2', { hostVolumes: { data: {} } })
  await only(t, {
    node: 'node-2',
    remedy: /"data" is on node-2. node-2 is ruled out by the job's own "\$\{node.unique.name\} = node-1"/,
  })
  await submit(hostJob('web', 'data'))
  await none(t)
  await nomad.nodes.put('node-2', { status: 'down' })
  await only(t, { remedy: /"data" is on node-2. node-2 is down/ })
  await nomad.nodes.put('node-2', { status: 'ready' })
  await none(t)
})

t.test('a host volume that takes a single writer', async (t) => {
  await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data', { RequestedCapabilities: EVERY_MODE }))
  const single = { AccessMode: 'single-node-single-writer', AttachmentMode: 'file-system' }
  t.match(await submit(hostJob('first', 'data', { ...single, count: 2 })), /Lower the count/)
  await submit(hostJob('first', 'data', single))
  t.match(await submit(hostJob('second', 'data', single)), /`nomad job stop first`/)
  await nomad.call('DELETE /v1/job/first')
  await none(t)
})

t.test('a volume in a zone that the job cannot reach', async (t) => {
  await nomad.plugins.put('aws', { profile: 'strict', topology: { zone: 'a' } })
  await nomad.nodes.report('node-2', 'aws', { topology: { zone: 'b' } })
  await nomad.create('data', { PluginID: 'aws', RequestedTopologies: { Required: [{ Segments: { zone: 'a' } }] } })
  await run('web', 'data', undefined, { node: 'node-2' })
  await only(t, { volume: 'data', remedy: /reached from zone=a. That is node-1. node-1 is ruled out/ })
  await run('web', 'data')
  await none(t)
})

t.test("a controller's job that is blocked", async (t) => {
  await nomad.runPlugin('node')
  await nomad.runPlugin('controller', (job, group) => [(job.Type = 'service'), elsewhere(job, group)])
  t.match(
    await hintOf('PUT /v1/volume/csi/data/create', volumeBody('data', { PluginID: 'ebs' })),
    /Its job "plugin-ebs-controller" is blocked. The job's datacenters are "eu-west"/,
  )
  await only(t, { job: 'plugin-ebs-controller' })
  await nomad.runPlugin('controller', (job) => (job.Type = 'service'))
  t.has(await nomad.create('data', { PluginID: 'ebs' }), { status: 200 })
  await none(t)

  await nomad.call('DELETE /v1/job/plugin-ebs-controller')
  t.match(await run('web', 'data'), /Its job "plugin-ebs-controller" is stopped/)
  await nomad.runPlugin('controller', (job, group) => [(job.Type = 'service'), elsewhere(job, group)])
  await only(t, { job: 'plugin-ebs-controller', reason: /holds up the job "web"/, heldUp: [{ job: 'web' }] })
  await nomad.nodes.put('node-3', { datacenter: 'eu-west' })
  await none(t)
})

t.test('a node plugin that is unhealthy, absent or failing', async (t) => {
  await nomad.nodes.report('node-1', 'sim', { healthy: false })
  await run('web', 'db', undefined, { node: 'node-1' })
  await only(t, {
    reason: 'CSI plugin sim is unhealthy on client node-1.',
    remedy: 'PUT /_mock/nodes/node-1/plugins/sim',
  })
  await nomad.nodes.report('node-1', 'sim', { healthy: true })
  await none(t)

  await nomad.runPlugin(
    'monolith',
    (job) => (job.Constraints = [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'node-1' }]),
  )
  await nomad.create('data', { PluginID: 'ebs' })
  await run('app', 'data', undefined, { node: 'node-2' })
  await only(t, { plugin: 'ebs', remedy: /does not run on node-2. Its job "plugin-ebs-monolith" runs only on node-1/ })
  await nomad.faults.add({ rpc: 'Probe', message: 'no credentials', times: 1 })
  await nomad.runPlugin('monolith')
  await only(t, { remedy: /its probe failed .*no credentials.*restart its allocation/ })
  const { ID } = (await nomad.call('GET /v1/job/plugin-ebs-monolith/allocations')).find(
    (each: any) => each.NodeName === 'node-2',
  )
  await nomad.call(`PUT /v1/client/allocation/${ID}/restart`, {})
  await none(t)
})

t.test('a node that holds as many volumes as it can', async (t) => {
  await nomad.plugins.put('sim', { maxVolumes: 1 })
  await nomad.create('data')
  await run('first', 'db', undefined, { node: 'node-1' })
  await run('second', 'data', undefined, { node: 'node-1' })
  await only(t, { job: 'second', plugin: 'sim', remedy: /takes no more volumes on node-1. Stop a job/ })
  await nomad.clock.lag('1s')
  await nomad.call('DELETE /v1/job/first')
  do await none(t)
  while ((await nomad.clock.next()).due.length > 0)
})

t.test('a volume that takes no writer', async (t) => {
  await nomad.create('data', { RequestedCapabilities: [capability('multi-node-reader-only')] })
  t.match(await run('web', 'data'), /has no capability that writes/)
  await nomad.call('PUT /v1/volumes', volumeBody('data', { ExternalID: 'vol-data' }))
  await none(t)
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'read', accessMode: 'multi-node-reader-only' })
  t.match(await run('app'), `DELETE /_mock/claims/${allocation}`)
  await nomad.claims.release(allocation)
  await none(t)
})

t.test('a job that waits for its own single writer gets only the advice that works', async (t) => {
  const release = (name: string, Canary: number) =>
    run('web', 'db', (_job, group) => Object.assign(group, { Update: { Canary }, Meta: { name } }))
  await release('1', 1)
  const remedy = /^A canary runs beside the allocation that it replaces, and "db" takes one at a time. Set canary = 0.$/
  t.match(await release('2', 1), /Set canary = 0.$/)
  await only(t, { kind: 'waiting allocation', field: 'canary', remedy })
  await nomad.clock.advance('11m')
  await only(t, { kind: 'stalled deployment', field: 'canary', remedy: /Set canary = 0/ })
  await release('2', 0)
  await none(t)

  await nomad.call('DELETE /v1/job/web')
  await nomad.nodes.put('node-3')
  const everywhere = (AccessMode: string) => run('agent', 'db', (job) => (job.Type = 'system'), { AccessMode })
  await everywhere('single-node-writer')
  await only(t, { field: 'access_mode', remedy: /run `nomad job stop agent`, and then the job again with access_mode/ })
  await nomad.call('DELETE /v1/job/agent')
  await everywhere('multi-node-multi-writer')
  await none(t)
})

t.test('a mode in force that another claim has set', async (t) => {
  const share = () => run('web', 'db', undefined, { count: 3, AccessMode: 'multi-node-multi-writer' })
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'read', accessMode: 'multi-node-single-writer' })
  await share()
  await only(t, { reason: /The same goes for web.app\[2\]/, remedy: /stays in use as multi-node-single-writer/ })
  await nomad.claims.release(allocation)
  await nomad.call('DELETE /v1/job/web')
  await share()
  await none(t)
})

t.test('a node without room, unless that is about to come free', async (t) => {
  const big = (id: string) =>
    run(
      id,
      'db',
      (_job, group) => {
        group.Volumes = group.Tasks[0].VolumeMounts = null
        group.Tasks[0].Resources.MemoryMB = 3000
      },
      { node: 'node-1' },
    )
  await nomad.nodes.put('node-1', { resources: { memory: 4096 } })
  for (const id of ['first', 'second']) await big(id)
  await only(t, { job: 'second', field: 'resources', reason: 'Dimension "memory" exhausted.', remedy: /needs 3000 MB/ })
  await nomad.clock.lag('1s')
  await nomad.call('DELETE /v1/job/first')
  do await none(t)
  while ((await nomad.clock.next()).due.length > 0)
})

t.test('a task that restarts, and then fails', async (t) => {
  await nomad.exits.add({ job: 'web', code: 3 })
  await run('web', 'db', deployed)
  await only(t, {
    kind: 'waiting allocation',
    task: 'sleep',
    reason: /exited with 3, and restarts at 2030-01-01T00:00:15Z/,
  })
  await nomad.clock.advance('30s')
  await only(t, {
    kind: 'failed allocation',
    reason: /Exceeded allowed attempts/,
    remedy: /rescheduled at 2030-01-01T00:01:00Z/,
  })
  await nomad.exits.clear()
  await nomad.clock.advance('30s')
  await none(t, 'a failure that was replaced')
})

t.test('an attachment that the plugin refuses', async (t) => {
  await nomad.faults.add({ rpc: 'ControllerPublishVolume', code: 'FAILED_PRECONDITION' })
  await run('web', 'db', deployed)
  await only(t, { kind: 'waiting allocation', volume: 'db', remedy: /remove the fault/ })
  await nomad.faults.clear()
  await nomad.clock.advance('30s')
  await none(t)
})

t.test("a parent's failed children are one problem, until a later one has done their work", async (t) => {
  const failsOnce = (job: any, group: any) => {
    Object.assign(group, {
      RestartPolicy: { Attempts: 0, Mode: 'fail' },
      ReschedulePolicy: { Attempts: 0, Unlimited: false },
      Update: null,
    })
    job.Type = 'batch'
  }
  await nomad.exits.add({ job: '*', code: 1 })
  await run('cron', 'db', (job, group) => [
    failsOnce(job, group),
    (job.Periodic = { Enabled: true, SpecType: 'cron', Spec: '* * * * *' }),
  ])
  await nomad.clock.advance('3m')
  await only(t, { kind: 'failed allocation', name: /^cron\/periodic-1893456180/ })
  await nomad.exits.clear()
  await nomad.exits.add({ job: '*' })
  await nomad.clock.advance('1m')
  await none(t)

  await run('backup', 'db', (job, group) => [failsOnce(job, group), (job.ParameterizedJob = { MetaRequired: ['of'] })])
  const dispatch = (of: string) => nomad.call('PUT /v1/job/backup/dispatch', { Meta: { of } })
  await nomad.faults.add({ rpc: 'NodePublishVolume', times: 1 })
  await dispatch('a')
  await dispatch('b')
  await only(t, { kind: 'failed allocation', volume: 'db' })
  await dispatch('a')
  await none(t)
})

t.test('a deployment that waits for its operator', async (t) => {
  const shared = { ReadOnly: true, AccessMode: 'multi-node-reader-only' }
  for (const name of ['1', '2'])
    await run('web', 'db', (_job, group) => Object.assign(group, { Update: { Canary: 1 }, Meta: { name } }), shared)
  const { id } = await only(t, { kind: 'stalled deployment', remedy: /nomad deployment promote/ })
  await nomad.call(`PUT /v1/deployment/promote/${id}`, { DeploymentID: id, All: true })
  await none(t)
})

t.test('a stuck claim stands for the job that it blocks, and leaves one leak if it is forced', async (t) => {
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', message: 'busy' })
  await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
  await run('web')
  await only(t, { kind: 'stuck claim', reason: /busy.*holds up the job "web"/, remedy: /2030-01-01T00:00:30Z/ })
  await nomad.checkpoints.save('stuck')
  await nomad.faults.clear()
  await nomad.clock.advance('30s')
  await none(t)

  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
  await nomad.checkpoints.restore('stuck')
  await nomad.call('DELETE /v1/job/web')
  await nomad.call('DELETE /v1/volume/csi/db?force=true')
  await only(t, { kind: 'leak', reason: /no volume names it.*still attached to node-1/ })
})

t.test('a leaked attachment stands for the job that cannot attach the disk elsewhere', async (t) => {
  await nomad.plugins.put('aws', { profile: 'ebs' })
  const { ExternalID } = (await nomad.create('data', { PluginID: 'aws' })).json.Volumes[0]
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', times: 1 })
  await nomad.claims.release((await nomad.claims.add({ volume: 'data', mode: 'write', node: 'node-1' })).allocation)
  await nomad.call('DELETE /v1/volume/csi/data?force=true')
  await nomad.call('PUT /v1/volumes', volumeBody('data', { PluginID: 'aws', ExternalID }))
  await run('web', 'data', undefined, { node: 'node-2' })
  const id = await nodeId('node-1')
  await only(t, { kind: 'leak', node: 'node-1', heldUp: [{ job: 'web' }], remedy: `nomad volume detach data ${id}` })
  await nomad.call(`DELETE /v1/volume/csi/data/detach?node=${id}`)
  await nomad.clock.advance('30s')
  await none(t)
})

t.test('an allocation on a disconnected node', async (t) => {
  const disconnect = async (Replace: boolean): Promise<string> => {
    await run('web', 'db', (_job, group) => (group.Disconnect = { LostAfter: 2 * 3600e9, Replace }))
    const [{ node }] = await nomad.claims.list()
    await nomad.nodes.put(node, { status: 'down' })
    await nomad.clock.settle()
    return node
  }
  const node = await disconnect(true)
  await run('other')
  await only(t, { job: 'web', node, reason: /is disconnected.*until 2030-01-01T02:00:00Z/, heldUp: [{ job: 'other' }] })
  await nomad.call('DELETE /v1/job/other')
  await nomad.nodes.put(node, { status: 'ready' })
  await none(t)

  await nomad.reset()
  const second = await disconnect(false)
  await nomad.call('DELETE /v1/job/web')
  await run('other')
  await only(t, { kind: 'stuck claim', remedy: `DELETE /_mock/nodes/${second}`, heldUp: [{ job: 'other' }] })
  t.match(await hintOf('DELETE /v1/volume/csi/db'), /which was disconnected, and is down/)
  await nomad.nodes.remove(second)
  await none(t)
})

t.test('a drain that is held by a replacement with nowhere to go', async (t) => {
  await nomad.nodes.put('node-2', { hostVolumes: { pair: {} } })
  await submit(hostJob('web', 'pair', { count: 2 }))
  const drain = `PUT /v1/node/${await nodeId('node-2')}/drain`
  await nomad.call(drain, { DrainSpec: { Deadline: 3600e9 } })
  await only(t, { kind: 'blocked job', remedy: /"pair" is on node-2. node-2 is draining/ })
  await nomad.call(drain, { DrainSpec: null, MarkEligible: true })
  await none(t)
})

t.test('a leaked disk has the name and the size of its volume', async (t) => {
  await nomad.plugins.put('aws', { profile: 'ebs' })
  await nomad.create('data', { PluginID: 'aws', RequestedCapacityMin: 10 * 2 ** 30 })
  await nomad.call('DELETE /v1/volume/csi/data')
  const { name } = await only(t, {
    kind: 'leak',
    name: /^vol-0/,
    volume: 'data',
    reason: /disk of 10 GiB.*was the volume "data"/,
  })
  await nomad.call('PUT /v1/volumes', volumeBody('data', { PluginID: 'aws', ExternalID: name }))
  await nomad.call('DELETE /v1/volume/csi/data/delete')
  await none(t)
})

t.test("a disk that is not Nomad's to delete is no leak", async (t) => {
  await nomad.plugins.putVolume('sim', 'theirs')
  await nomad.call('PUT /v1/volumes', volumeBody('found', { ExternalID: 'older' }))
  await nomad.call('DELETE /v1/volume/csi/found')
  await nomad.plugins.put('nas', { profile: 'nfs' })
  await nomad.create('kept', { PluginID: 'nas', Parameters: { server: 'nas', share: '/x', onDelete: 'retain' } })
  await nomad.call('DELETE /v1/volume/csi/kept/delete')
  t.equal((await nomad.leaks()).length, 3)
  await none(t)
})

t.test('work that is under way is no problem, at any step', async (t) => {
  await nomad.clock.lag('1s')
  async function playOut(what: string): Promise<void> {
    const seen = []
    do seen.push(...(await nomad.problems()))
    while ((await nomad.clock.next()).due.length > 0)
    t.same([...seen, ...(await nomad.problems())], [], what)
  }
  await nomad.exits.add({ job: 'web', task: 'init', after: '3s' })
  await nomad.exits.add({ job: '*', after: 'never', stopsAfter: '3s' })
  const release = (name: string) =>
    run('web', 'db', (job, group) => {
      group.Tasks.push({ ...group.Tasks[0], Name: 'init', Lifecycle: { Hook: 'prestart' } })
      Object.assign(group, { Meta: { name }, Update: { MaxParallel: 1 } })
    })
  await release('1')
  await playOut('a start')
  await release('2')
  await playOut('an update')
  const [{ node, allocation }] = await nomad.claims.list()
  await nomad.call(`PUT /v1/client/allocation/${allocation}/restart`, {})
  await playOut('a restart')
  await nomad.call(`PUT /v1/node/${await nodeId(node)}/drain`, { DrainSpec: { Deadline: 3600e9 } })
  await playOut('a drain')
  await nomad.call(`PUT /v1/node/${await nodeId(node)}/eligibility`, { Eligibility: 'eligible' })
  await nomad.call('DELETE /v1/job/web')
  await run('next', 'db', deployed)
  await playOut('a handover')
  await nomad.create('other')
  await run('web')
  await nomad.clock.settle()
  await run('next', 'other', deployed)
  await playOut('a handover by an update')
  await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data'))
  await submit(hostJob('local', 'data'))
  await playOut('a new host volume')
  await nomad.runPlugin('monolith')
  await playOut('a plugin')
  await nomad.create('cache', { PluginID: 'ebs' })
  await nomad.runPlugin('monolith', (_job, group) => (group.Meta = { release: '2' }))
  await run('cached', 'cache', deployed)
  await playOut("a job beside its plugin's update")
  for (const id of ['web', 'next', 'local', 'cached']) await nomad.call(`DELETE /v1/job/${id}?purge=true`)
  await playOut('a teardown')
})

t.test('a delete too soon after a stop is told when the volume is free', async (t) => {
  await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data'))
  const [{ ID }] = await nomad.call('GET /v1/volumes?type=host')
  async function slow(): Promise<void> {
    await run('web', 'db', (_job, group) => (group.ShutdownDelay = 4e9))
    await nomad.exits.add({ job: 'web', after: 'never', stopsAfter: '3s', times: 1 })
  }
  const cases = [
    ['DELETE /v1/volume/csi/db/delete', () => run('web')],
    ['DELETE /v1/volume/csi/db', () => nomad.create('db').then(() => run('web'))],
    ['DELETE /v1/volume/csi/db/delete', () => nomad.create('db').then(slow)],
    [`DELETE /v1/volume/host/${ID}`, () => submit(hostJob('web', 'data'))],
  ] as const
  for (const [line, start] of cases) {
    await nomad.clock.lag('0s')
    await start()
    await nomad.clock.lag('2s')
    t.match(await hintOf(line), '`nomad job stop web`')
    await nomad.call('DELETE /v1/job/web')
    const promised = new Set<string | undefined>()
    for (let reply; (reply = await nomad.send(line)).status !== 200; await nomad.clock.advance('1s')) {
      promised.add(/is stopping. The volume is free at (\S+),/.exec(String(reply.headers['x-mock-hint']))?.[1])
    }
    t.same([...promised], [(await nomad.clock.get()).now], line)
  }
})

t.test('a mode that a profile refuses comes with those that work', async (t) => {
  await nomad.plugins.put('aws', { profile: 'ebs' })
  const create = (mode: string, Parameters = {}) =>
    hintOf(
      'PUT /v1/volume/csi/x/create',
      volumeBody('x', { PluginID: 'aws', RequestedCapabilities: [capability(mode)], Parameters }),
    )
  t.match(
    await create('multi-node-reader-only'),
    /It takes single-node-writer as file-system, and single-node-writer as block-device.$/,
  )
  t.match(
    await create('multi-node-multi-writer', { type: 'io2' }),
    /single-node-writer or multi-node-multi-writer as block-device.$/,
  )
})

t.test('a spec with an external_id that is meant to be created', async (t) => {
  const path = scratch(t, {
    'wiki.hcl': `
      type        = "csi"
      id          = "wiki"
      name        = "wiki"
      external_id = "wiki"
      plugin_id   = "nas"
      capability {
        access_mode     = "single-node-writer"
        attachment_mode = "file-system"
      }
      parameters {
        server = "nas.example.com"
        share  = "/export"
      }`,
  })
  async function problemsWith(entry: object) {
    const scenario = {
      plugins: [{ id: 'nas', profile: 'nfs' as const }],
      volumes: [{ file: path('wiki.hcl'), ...entry }],
    }
    const world = await startWorld(t, { scenario })
    await world.call('PUT /v1/jobs', claimJob('wiki', 'wiki'))
    return world.problems()
  }
  t.match(await problemsWith({}), {
    length: 1,
    0: { kind: 'failed allocation', volume: 'wiki', remedy: '`register: false`' },
  })
  t.same(await problemsWith({ register: false }), [])
})
