// What recordings cannot show of host volumes and nodes: lag, faults, controls, scenarios and what is kept.
import t from 'tap'
import { startMock } from '../../src/index.ts'
import { hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { claimJob } from '../support/jobs.ts'
import { scratch, startWorld } from '../support/world.ts'

const CREATE = 'PUT /v1/volume/host/create'

const nomad = await startWorld(t, { acl: true })
t.beforeEach(() => nomad.reset())

const create = async (name: string, fields?: Record<string, unknown>) =>
  (await nomad.call(CREATE, hostVolumeBody(name, fields))).Volume
const stateOf = async (id: string) => (await nomad.call(`GET /v1/volume/host/${id}`)).State
const statusesOf = async (job: string) =>
  (await nomad.call(`GET /v1/job/${job}/allocations`)).map(({ ClientStatus }: any) => ClientStatus)
const listedNames = async () => Object.keys((await nomad.call('GET /v1/nodes'))[0].HostVolumes)

async function withLag() {
  await nomad.clock.freeze()
  await nomad.clock.lag('1s')
}

await t.test('under lag a volume is pending, through a restore too, and its job waits for it', async (t) => {
  await withLag()
  const { ID } = await create('db')
  await nomad.call('PUT /v1/jobs', hostJob('app', 'db'))
  await nomad.checkpoints.save('pending')
  t.strictSame([await stateOf(ID), await listedNames()], ['pending', []])
  const again = await nomad.send(CREATE, {
    body: hostVolumeBody('db', { NodeID: (await nomad.call('GET /v1/nodes'))[0].ID }),
  })
  t.match(again.text, 'volume name already exists on this node', 'the node knows before the servers do')

  const { headers } = await nomad.send(`GET /v1/volume/host/${ID}`)
  const waiting = nomad.call(`GET /v1/volume/host/${ID}?index=${headers['x-nomad-index']}`)
  await nomad.clock.advance('1s')
  t.equal((await waiting).State, 'ready')

  await nomad.checkpoints.restore('pending')
  await nomad.clock.advance('5s')
  t.strictSame([await stateOf(ID), await listedNames(), await statusesOf('app')], ['ready', ['db'], ['running']])
})

await t.test(
  'under lag, a delete right after the stop fails, and the name is free right after the delete',
  async (t) => {
    const { ID } = await create('db')
    await nomad.call('PUT /v1/jobs', hostJob('app', 'db'))
    await withLag()
    await nomad.call('DELETE /v1/job/app')
    await nomad.clock.advance('1s')
    t.match((await nomad.send(`DELETE /v1/volume/host/${ID}`)).text, 'in use by allocations')
    await nomad.clock.advance('1s')
    await nomad.call(`DELETE /v1/volume/host/${ID}`)
    const successor = await create('db')
    await nomad.clock.advance('1s')
    t.equal((await nomad.call('GET /v1/nodes'))[0].HostVolumes.db.ID, successor.ID)
  },
)

await t.test('under lag, meta reaches the servers later than the node', async (t) => {
  await withLag()
  const [{ ID }] = await nomad.call('GET /v1/nodes')
  const racks = () =>
    Promise.all(['client/metadata', `node/${ID}`].map(async (path) => (await nomad.call(`GET /v1/${path}`)).Meta.rack))
  await nomad.call('POST /v1/client/metadata', { Meta: { rack: 'r1' } })
  t.strictSame(await racks(), ['r1', undefined])
  await nomad.clock.advance('1s')
  t.strictSame(await racks(), ['r1', 'r1'])
})

await t.test('a fault strikes a volume by its name, and a slow plugin holds up only its own name', async (t) => {
  await nomad.nodes.put('node-1', { hostPlugins: { lvm: { capacity: '1KiB' } } })
  await nomad.faults.add({ rpc: 'CreateVolume', volume: 'bad*', message: 'no space' })
  const refused = await nomad.send(CREATE, { body: hostVolumeBody('bad-1') })
  t.match(refused.text, /with plugin "mkdir": exit status 1: no space$/)
  t.match(refused.headers['x-mock-hint'], 'fault-1')

  const { id } = await nomad.faults.add({ rpc: 'CreateVolume', plugin: 'lvm', delayMs: 60_000 })
  const slow = create('slow', { PluginID: 'lvm' })
  await create('quick')
  t.strictSame(await listedNames(), ['quick'])
  await nomad.faults.remove(id)
  t.equal((await slow).CapacityBytes, 1024)
})

await t.test('mounts have the path, the mode and the label', async (t) => {
  await nomad.nodes.put('node-1', {
    selinux: { label: 'z' },
    hostVolumes: { certs: { path: '/etc/ssl', readOnly: true } },
  })
  const { HostPath } = await create('data[0]')
  const { Job } = hostJob('app', 'data', { PerAlloc: true })
  const [group] = Job.TaskGroups
  group.Volumes.certs = { Type: 'host', Source: 'certs', ReadOnly: true }
  Object.assign(group.Tasks[0], { Driver: 'docker' }).VolumeMounts.push({ Volume: 'certs', Destination: '/certs' })
  await nomad.call('PUT /v1/jobs', { Job })
  const [{ ID }] = await nomad.call('GET /v1/job/app/allocations')
  t.strictSame(await nomad.mounts(ID), [
    { task: 'sleep', source: HostPath, destination: '/data', options: 'z' },
    { task: 'sleep', source: '/etc/ssl', destination: '/certs', options: 'ro,z' },
  ])
})

await t.test('where Nomad wedges a node or fails an evaluation, jobs run', async (t) => {
  await nomad.nodes.put('node-1', { hostVolumes: { logs: {} } })
  const modes = ['single-node-single-writer', 'single-node-multi-writer']
  await create('db', {
    RequestedCapabilities: modes.map((AccessMode) => ({ AccessMode, AttachmentMode: 'file-system' })),
  })
  for (const [at, AccessMode] of modes.entries())
    await nomad.call('PUT /v1/jobs', hostJob(`j${at}`, 'db', { AccessMode }))
  await nomad.call('PUT /v1/jobs', hostJob('j2', 'logs', { Sticky: true }))
  for (const job of ['j0', 'j1', 'j2']) t.strictSame(await statusesOf(job), ['running'])
  t.strictSame(await nomad.call('GET /v1/volumes/claims'), [])
})

await t.test('paging through claims ends', async (t) => {
  await create('db')
  for (const job of ['a', 'b', 'c']) await nomad.call('PUT /v1/jobs', hostJob(job, 'db', { Sticky: true }))
  const jobs = []
  for (let token: unknown = ''; token !== undefined;) {
    const { json, headers } = await nomad.send(`GET /v1/volumes/claims?per_page=1&next_token=${token}`)
    jobs.push(json[0].JobID)
    token = headers['x-nomad-nexttoken']
  }
  t.strictSame(jobs, ['a', 'b', 'c'])
})

await t.test('the hint says what is wrong with the volume, and a static one unblocks its job', async (t) => {
  const hint = async (id: string, source: string, options?: object) =>
    (await nomad.send('PUT /v1/jobs', { body: hostJob(id, source, { ...options }) })).headers['x-mock-hint']
  await create('db')
  t.match(await hint('reader', 'db', { ReadOnly: true }), 'needs a capability of single-node-reader-only')
  t.match(await hint('app', 'logs'), 'a host volume named "logs"')
  await nomad.nodes.put('node-1', { hostVolumes: { logs: {} } })
  t.strictSame(await statusesOf('app'), ['running'])
  await nomad.nodes.put('node-1', { hostVolumes: { other: {}, db: {} } })
  t.strictSame(await listedNames(), ['db', 'other'])
})

await t.test('plugins follow a node into another pool, and stay as they are on the others', async (t) => {
  const pluginAllocations = async () =>
    (await nomad.call('GET /v1/job/plugin-sim-monolith/allocations')).map(({ ID }: any) => ID)
  const [before] = await pluginAllocations()
  await nomad.nodes.put('ssd', { pool: 'fast' })
  await nomad.plugins.put('later')
  await nomad.create('db')
  await nomad.call('PUT /v1/jobs', { Job: { ...claimJob('app', 'db').Job, NodePool: 'fast' } })
  t.match(await nomad.call('GET /v1/job/app/allocations'), [{ NodeName: 'ssd', ClientStatus: 'running' }])
  t.equal((await nomad.call('GET /v1/plugin/csi/later')).NodesHealthy, 2)
  const after = await pluginAllocations()
  t.strictSame([after.length, after.includes(before)], [2, true])
  await t.rejects(nomad.nodes.put('ssd', { pool: 'all' }), /pool: no node is in the pool "all"/)
})

await t.test('a volume follows its node into another pool', async (t) => {
  const { ID } = await create('db')
  await nomad.nodes.put('node-1', { pool: 'fast' })
  t.match(await nomad.call('GET /v1/volumes?type=host&node_pool=fast'), [{ ID, NodePool: 'fast' }])
  t.equal((await create('db', { ID })).NodePool, 'fast')
})

await t.test('the overview has dynamic and static volumes, with their jobs', async (t) => {
  await nomad.nodes.put('node-1', { hostVolumes: { logs: {} } })
  const { ID } = await create('db')
  await nomad.call('PUT /v1/jobs', hostJob('app', 'logs', { count: 2 }))
  t.match((await nomad.call('GET /_mock/overview')).hostVolumes, [
    { id: ID, name: 'db', node: 'node-1', plugin: 'mkdir', state: 'ready' },
    { id: null, name: 'logs', path: '/srv/logs', state: 'static', jobs: ['app'] },
  ])
  t.equal((await nomad.call('GET /_mock/overview?search=MKDIR')).totals.hostVolumes, 1)
})

await t.test('a least-privilege policy covers the lists that would otherwise be empty', async (t) => {
  await nomad.call('PUT /v1/node/pools', { Name: 'ssd_1' })
  await nomad.call('GET /v1/volumes?type=host')
  await nomad.call('GET /v1/node/pools')
  const { rules } = await nomad.leastPrivilege()
  t.match(
    rules.replace(/\s+/g, ' '),
    /"default" { capabilities = \[ "host-volume-read", \] }.*node_pool "\*".*"read".*node_pool "ssd_1".*"write"/,
  )
})

await t.test('a scenario reads host specs as the CLI does, and a database keeps them', async (t) => {
  const path = scratch(t, {
    'scratch.hcl': `\ufefftype = "host"\r\nname = "scratch"\r\nplugin_id = "lvm"\r\ncapacity_min = "1KiB"\r\ncapacity_max = "2G"
      constraint {\n attribute = "\${meta.rack}"\n regexp = "^r2" }\nparameters { mode = 0755 }`,
    'media.json':
      '{"type": "host", "name": "media", "node_id": "of-another-cluster", "host_path": "/media", "capacity": "5"}',
    'world.yaml': `
      nodes: [a, { name: b, meta: { rack: r2 }, hostPlugins: { lvm: {} } }]
      volumes: [scratch.hcl, { file: media.json, node: a }, { type: host, name: cache, node: b }, { id: db }]`,
  })
  const options = { scenario: path('world.yaml'), db: path('world.db') }
  await (await startMock(options)).close()
  const world = await startWorld(t, { db: options.db })
  const stubs = (await world.call('GET /v1/volumes?type=host')).toSorted(
    (x: any, y: any) => x.CreateIndex - y.CreateIndex,
  )
  const [a, b] = (await world.call('GET /v1/nodes')).toSorted((x: any, y: any) => x.Name.localeCompare(y.Name))
  t.match(await Promise.all(stubs.map(({ ID }: any) => world.call(`GET /v1/volume/host/${ID}`))), [
    { Name: 'scratch', NodeID: b.ID, State: 'ready', CapacityBytes: 1024, Parameters: { mode: '493' } },
    { Name: 'media', NodeID: a.ID, HostPath: '/media', CapacityBytes: 5 },
    { Name: 'cache', NodeID: b.ID, PluginID: 'mkdir' },
  ])

  for (const [volume, problem] of [
    [{ type: 'host', name: 'x', capacityMin: 5 }, /capacity_max \(0\) must be larger.*needs a capacity_max/],
    [{ type: 'host', name: 'x', secrets: {} }, /secrets: goes with type "csi" only/],
    [{ id: 'x', node: 'node-1' }, /node: goes with type "host" only/],
    [{ type: 'host', name: 'x', hostPath: '/x' }, /missing key "node"/],
    [path('media.json'), /of-another-cluster/],
  ] as const) {
    await t.rejects(startMock({ scenario: { volumes: [volume] } }), problem)
  }
})
