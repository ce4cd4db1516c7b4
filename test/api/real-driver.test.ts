import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import t, { type Test } from 'tap'
import { CsiError } from '../../src/domain/plugins/grpc.ts'
import { startMock, type MockOptions } from '../../src/index.ts'
import { pluginJob } from '../support/jobs.ts'
import { startDriver } from '../support/real-driver.ts'
import { until } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

const never = () => new Promise(() => {})
const refuse = (words: string) => Promise.reject(new CsiError('INTERNAL', words, ''))
const disk = (name: string) => ({
  name,
  volume_capabilities: [{ mount: {}, access_mode: { mode: 'SINGLE_NODE_WRITER' } }],
})

async function start(t: Test, { disposable = false, volumes = [] as object[], ...options } = {}) {
  const driver = await startDriver(t)
  const plugins = [{ id: 'real', controller: driver.socket, nodes: { 'node-1': driver.socket }, disposable }]
  const settings: MockOptions = { scenario: { plugins, volumes }, ...options }
  const nomad = await startWorld(t, settings)
  const create = (id: string, fields = {}) => nomad.create(id, { PluginID: 'real', ...fields })
  const claim = (volume: string) => nomad.claims.add({ volume, mode: 'write' })
  const lastRequest = (rpc: string) => driver.calls.findLast((call) => call.rpc === rpc)?.request
  return { driver, nomad, settings, create, claim, lastRequest }
}

t.test('with the flag, the driver is the controller and the first node, and faults and the journal work', async (t) => {
  const driver = await startDriver(t)
  const nomad = await startWorld(t, { nodes: 2, plugins: { real: `unix://${driver.socket}` } })
  t.has(await nomad.call('GET /v1/plugin/csi/real'), { ControllersHealthy: 1, NodesHealthy: 1, NodesExpected: 1 })

  await nomad.faults.add({ rpc: 'CreateVolume', plugin: 'real', times: 1 })
  t.has(await nomad.create('db', { PluginID: 'real' }), { status: 500 })
  t.has(await nomad.create('db', { PluginID: 'real' }), { status: 200 })
  const { allocation, path } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  t.same(await driver.disks(), ['vol-db@machine-1'])
  const { staging_target_path: staging, target_path: target } = driver.calls.at(-1)!.request
  t.match(staging, /\/local\/csi\/staging\/default\/db\/rw-file-system-single-node-writer$/)
  t.match(target, `/local/csi/per-alloc/${allocation}/db/rw-file-system-single-node-writer`)
  t.ok(existsSync(staging) && existsSync(target))
  t.equal(path, target, 'the claim says where its data is')

  await nomad.claims.release(allocation)
  t.notOk(existsSync(staging.replace(/\/[^/]+\/local\/csi.*/, '')), 'its folders are gone')
  const journalled = (await nomad.journal.list()).flatMap(({ calls }) => calls.map(({ rpc }) => rpc))
  t.same(journalled, ['CreateVolume', ...driver.calls.map(({ rpc }) => rpc)])

  await nomad.call('DELETE /v1/volume/csi/db')
  t.same(await nomad.leaks(), [{ kind: 'volume', plugin: 'real', id: 'vol-db' }])
})

t.test('the nodes in a list count only if the driver declares them', async (t) => {
  const driver = await startDriver(t)
  const types = ['CREATE_DELETE_VOLUME', 'PUBLISH_UNPUBLISH_VOLUME', 'LIST_VOLUMES']
  driver.overrides.ControllerGetCapabilities = () => ({ capabilities: types.map((type) => ({ rpc: { type } })) })
  driver.overrides.ListVolumes = () => ({
    entries: [{ volume: { volume_id: 'vol-db' }, status: { published_node_ids: ['its-home'] } }],
  })
  const nomad = await startWorld(t, { plugins: { real: `unix://${driver.socket}` } })
  await nomad.create('db', { PluginID: 'real' })
  t.same(await nomad.leaks(), [])

  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
  await nomad.claims.release(allocation)
  await nomad.call('DELETE /v1/volume/csi/db?force=true')
  t.match(await nomad.leaks(), [{ kind: 'volume' }, { kind: 'attachment', node: 'node-1' }])
})

t.test('each node has its own socket', async (t) => {
  const [first, second] = [await startDriver(t), await startDriver(t, 'machine-2')]
  const plugins = [
    { id: 'real', controller: first.socket, nodes: { 'a.1': first.socket, b: `unix://${second.socket}` } },
  ]
  const volumes = [{ id: 'db', plugin: 'real' }]
  const nomad = await startWorld(t, { scenario: { nodes: ['ax1', 'a.1', 'b'], plugins, volumes } })
  t.has(await nomad.call('GET /v1/plugin/csi/real'), { ControllersHealthy: 1, NodesHealthy: 2, NodesExpected: 2 })
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write', node: 'b' })
  t.same(await first.disks(), ['vol-db@machine-2'])
  t.same(
    second.calls.map(({ rpc }) => rpc),
    ['NodeStageVolume', 'NodePublishVolume'],
  )
  await nomad.claims.release(allocation)
})

t.test('a socket that will not do gets one line', async (t) => {
  const driver = await startDriver(t)
  const path = scratch(t)
  const withPlugin = (plugin: object) => startMock({ scenario: { plugins: [{ id: 'real', ...plugin }] } })
  await t.rejects(
    startMock({ plugins: { real: `unix://${path('none')}` } }),
    /^plugin real: there is no socket at .*none/,
  )
  await t.rejects(withPlugin({ controller: 'tcp://127.0.0.1:1' }), /controller: expected a Unix socket/)
  await t.rejects(withPlugin({ controller: path('x'.repeat(120)) }), /at most \d+ bytes/)
  await t.rejects(withPlugin({ nodes: { 'node-9': driver.socket } }), /unknown node "node-9"/)
  await t.rejects(withPlugin({ controller: driver.socket, maxVolumes: 1 }), /maxVolumes: a real driver takes no/)
  await t.rejects(withPlugin({ disposable: true }), /needs "controller" or "nodes"/)
  driver.overrides.GetPluginInfo = () => ({})
  await t.rejects(withPlugin({ controller: driver.socket }), /no CSI driver answers at .*has no name/)
})

t.test('no request can name a socket', async (t) => {
  const [{ nomad }, other] = [await start(t), await startDriver(t)]
  let asked = 0
  other.overrides.Probe = () => ({ count: asked++ })
  const address = `unix://${other.socket}`
  for (const body of [{ controller: address }, { nodes: { 'node-1': address } }, { profile: address }]) {
    t.has(await nomad.send('PUT /_mock/plugins/other', { body }), { status: 400 })
    const job = pluginJob('other', { sim: body as object })
    job.Job.TaskGroups[0].Tasks[0].Env.CSI_ENDPOINT = address
    await nomad.send('PUT /v1/jobs', { body: job })
  }
  await nomad.create('db', { PluginID: 'other' })
  t.same([asked, other.calls], [0, []])
  await t.rejects(nomad.plugins.put('real', { maxVolumes: 1 }), { status: 409 })
  await nomad.plugins.remove('real')
  await nomad.plugins.put('real')
  t.has(await nomad.call('GET /v1/plugin/csi/real'), { NodesHealthy: 1 })
})

t.test('only empty folders are removed, and no ID leads out of the temporary one', async (t) => {
  const { nomad, driver, create, claim, lastRequest } = await start(t, { disposable: true })
  const outside = scratch(t)
  mkdirSync(outside('empty'))
  await create('db')
  const { allocation } = await claim('db')
  const { target_path: target, staging_target_path: staging } = lastRequest('NodePublishVolume')
  const root = target.replace(/\/[^/]+\/local\/csi.*/, '')
  t.teardown(() => rmSync(root, { recursive: true, force: true }))
  for (const folder of [target, staging]) writeFileSync(`${folder}/data`, 'precious')
  symlinkSync(outside(''), `${target}/link`)

  const intoTheMount = `../${allocation}/db/rw-file-system-single-node-writer/link/empty`
  for (const [at, id] of [`${'../'.repeat(12)}${outside('empty')}`, intoTheMount].entries()) {
    await nomad.call('PUT /v1/volume/csi/x/create', {
      Volumes: [{ ...(await nomad.call('GET /v1/volume/csi/db')), ID: id, Name: `odd-${at}`, ExternalID: '' }],
    })
    await claim(id)
    const request = lastRequest('NodePublishVolume')
    t.ok(
      [request.target_path, request.staging_target_path].every(
        (path) => path.startsWith(`${root}/`) && !path.includes('..'),
      ),
    )
    t.same(readdirSync(outside('empty')), [])
  }

  await nomad.reset()
  t.same(await driver.disks(), [])
  for (const folder of [target, staging]) t.equal(readFileSync(`${folder}/data`, 'utf8'), 'precious')
  t.ok(existsSync(outside('empty')))
  t.same(readdirSync(dirname(dirname(dirname(target)))), [allocation])
})

t.test('an odd reply is an error, and no secret comes back in one', async (t) => {
  const { nomad, driver, create, claim } = await start(t)
  for (const reply of [{}, { volume: { volume_id: 'v', capacity_bytes: -1 } }]) {
    driver.overrides.CreateVolume = () => reply
    t.match(await create('db'), { status: 500, text: /the reply to CreateVolume has/ })
  }
  driver.overrides.ListSnapshots = () => ({ entries: [{}] })
  t.match(await nomad.send('GET /v1/volumes/snapshot?plugin_id=real'), { status: 500, text: /has no ID/ })
  driver.overrides.ListVolumes = () => ({ next_token: 'again' })
  await t.rejects(nomad.leaks(), { status: 409 })
  const nanoseconds = '1798580920097000001'
  driver.overrides.ListSnapshots = () => ({
    entries: [{ snapshot: { snapshot_id: 's', creation_time: { seconds: nanoseconds } } }],
  })
  t.match((await nomad.send('GET /v1/volumes/snapshot?plugin_id=real')).text, `"CreateTime":${nanoseconds},`)
  t.match((await nomad.call('GET /_mock/overview')).snapshots, [{ created: '9999-12-31T23:59:59Z' }])

  const hidden = { Secrets: { key: 'sesame "1"' }, MountOptions: { MountFlags: ['ro', 'password=hunter2'] } }
  driver.overrides.CreateVolume = (request) =>
    refuse(`error in ${JSON.stringify(request)}, hunter2, ${btoa('sesame "1"')}`)
  const { text } = await create('db', hidden)
  t.match(text, /desc = error in .*"key":"\[REDACTED\]"/)
  driver.overrides.CreateVolume = undefined
  await create('db', hidden)
  driver.overrides.NodeUnpublishVolume = driver.overrides.ControllerUnpublishVolume = () => refuse('was sesame "1"')
  const { stuck } = await nomad.claims.release((await claim('db')).allocation)
  t.match(JSON.stringify(stuck), 'was [REDACTED]')
  t.notMatch(JSON.stringify([text, await nomad.journal.list()]), /sesame|hunter2|c2VzYW1l/)
})

t.test('a driver that dies turns unhealthy, and recovers as what it is then', async (t) => {
  const { nomad, driver, create } = await start(t)
  const plugin = (healthy: number) =>
    until('its health', async () => {
      const read = await nomad.call('GET /v1/plugin/csi/real')
      return read.ControllersHealthy === healthy && read.NodesHealthy === healthy && read
    })
  driver.stop()
  t.match(Object.values((await plugin(0)).Nodes), [
    { HealthDescription: /^failed fingerprinting with error: rpc error/ },
  ])
  t.has(await create('db'), { status: 500 })
  driver.overrides.GetPluginInfo = () => ({ name: 'again', vendor_version: '2' })
  await driver.restart()
  t.has(await plugin(1), { Provider: 'again', Version: '2' })
  t.has(await create('db'), { status: 200 })
})

t.test('one that hangs holds up only its own callers, and never the end', async (t) => {
  const { nomad, driver, create } = await start(t)
  driver.overrides.CreateVolume = never
  const hung = create('db').catch(() => ({ status: 500 }))
  await until('the call', () => driver.calls.length > 0)
  const reset = nomad.reset().catch(() => {})
  t.has(await nomad.create('other'), { status: 200 })
  await nomad.close()
  t.has(await hung, { status: 500 })
  await reset
})

t.test('what would orphan or share its disks is refused', async (t) => {
  const { nomad, driver, create } = await start(t, { volumes: [{ id: 'seed', plugin: 'real' }] })
  await nomad.checkpoints.save('before')
  await create('db')
  await nomad.checkpoints.save('after')
  const orphaning = { status: 409, message: /would orphan its volume vol-db\. .*disposable/ }
  await t.rejects(nomad.reset(), orphaning)
  await t.rejects(nomad.checkpoints.restore('before'), orphaning)
  await t.rejects(nomad.regions.add('b'), { status: 409, message: /would share its disks/ })
  t.same(await nomad.volumeIds(), ['db', 'seed'])

  await nomad.call('DELETE /v1/volume/csi/db/delete')
  await t.rejects(nomad.checkpoints.restore('after'), { status: 409, message: /cannot bring back its volume vol-db/ })
  await nomad.reset()
  t.same([await nomad.volumeIds(), await driver.disks()], [['seed'], ['vol-seed']])
})

t.test(
  'a reset of a disposable driver undoes what the emulator made, even before a restart, and nothing else',
  async (t) => {
    const {
      nomad: earlier,
      driver,
      settings,
    } = await start(t, { disposable: true, volumes: [{ id: 'seed', plugin: 'real' }] })
    await earlier.reset()
    t.same(
      driver.calls.map(({ rpc }) => rpc),
      ['CreateVolume', 'DeleteVolume', 'CreateVolume'],
      "the scenario's disks are made afresh",
    )
    await earlier.close()
    for (const name of ['theirs', 'same-name']) await driver.usual('CreateVolume', disk(name))

    const db = scratch(t)('world.db')
    const first = await startWorld(t, { ...settings, db })
    for (const id of ['db', 'same-name']) await first.create(id, { PluginID: 'real' })
    await first.call('PUT /v1/volume/csi/theirs', {
      Volumes: [{ ...(await first.call('GET /v1/volume/csi/db')), ID: 'theirs', ExternalID: 'vol-theirs' }],
    })
    await first.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] })
    for (const volume of ['db', 'theirs']) await first.claims.add({ volume, mode: 'write' })
    const { target_path: target } = driver.calls.at(-1)!.request
    await first.close()

    const nomad = await startWorld(t, { ...settings, db })
    driver.overrides.DeleteVolume = () => refuse('not now')
    await t.rejects(nomad.reset(), { status: 409, message: /failed to remove its volume vol-db: .*not now/ })
    driver.overrides.DeleteVolume = undefined
    await nomad.reset()
    t.same([await driver.disks(), await driver.snapshots()], [['vol-same-name', 'vol-seed', 'vol-theirs'], []])
    t.notOk(existsSync(target))

    await nomad.regions.add('b')
    await nomad.call('PUT /v1/volume/csi/b/create?region=b', {
      Volumes: [{ ...(await nomad.call('GET /v1/volume/csi/seed')), ID: 'b', Name: 'b', ExternalID: '' }],
    })
    await nomad.regions.remove('b')
    t.same(await driver.disks(), ['vol-same-name', 'vol-seed', 'vol-theirs'], 'so does deleting a region')
  },
)

t.test('a reset spares a disk and a snapshot that were there before, however the driver lists them', async (t) => {
  type Driver = Awaited<ReturnType<typeof startDriver>>
  const listing = (answer: (usual: () => Promise<any>, count: number) => unknown) => (driver: Driver) => {
    for (const rpc of ['ListVolumes', 'ListSnapshots']) {
      let count = 0
      driver.overrides[rpc] = (request) => answer(() => driver.usual(rpc, request), ++count)
    }
  }
  const bulk = { volume: { volume_id: 'x'.repeat(5 << 20) }, snapshot: { snapshot_id: 'x'.repeat(5 << 20) } }
  const cases: [title: string, arrange: (driver: Driver) => void, canTell: boolean][] = [
    ['slow', listing((usual, count) => sleep(count === 1 ? 2100 : 0).then(usual)), true],
    ['failing once', listing((usual, count) => (count === 1 ? refuse('not now') : usual())), true],
    ['past 4 MiB', listing(async (usual) => ({ entries: [bulk, ...((await usual()).entries ?? [])] })), true],
    ['always failing', listing(() => refuse('never')), false],
    ['going round in circles', listing(() => ({ next_token: 'again' })), false],
    [
      'not ready at first',
      ({ overrides }) => (overrides.Probe = () => ((overrides.Probe = undefined), { ready: { value: false } })),
      true,
    ],
    [
      'unable to list',
      ({ overrides }) => {
        const types = ['CREATE_DELETE_VOLUME', 'CREATE_DELETE_SNAPSHOT']
        overrides.ControllerGetCapabilities = () => ({ capabilities: types.map((type) => ({ rpc: { type } })) })
      },
      false,
    ],
  ]
  t.jobs = cases.length
  for (const [title, arrange, canTell] of cases) {
    void t.test(title, async (t) => {
      const driver = await startDriver(t)
      arrange(driver)
      const plugins = [{ id: 'real', controller: driver.socket, nodes: { 'node-1': driver.socket }, disposable: true }]
      const nomad = await startWorld(t, { scenario: { plugins } })
      // Even after the start, others may use the driver.
      await driver.usual('CreateVolume', disk('precious'))
      await driver.usual('CreateSnapshot', { source_volume_id: 'vol-precious', name: 'precious' })
      const old = await driver.snapshots()
      await until(
        'it to be healthy',
        async () => (await nomad.call('GET /v1/plugin/csi/real')).ControllersHealthy > 0,
        50,
      )

      for (const id of ['precious', 'new']) {
        await nomad.create(id, { PluginID: 'real' })
        await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: id, Name: id }] })
      }
      const all = [await driver.disks(), await driver.snapshots()]
      await nomad.reset()
      t.same([await driver.disks(), await driver.snapshots()], canTell ? [['vol-precious'], old] : all)
    })
  }
})

t.test('a driver that is declared disposable later keeps what it held until then', async (t) => {
  const db = scratch(t)('world.db')
  const { nomad: first, driver, create } = await start(t, { db } as object)
  await driver.usual('CreateVolume', disk('precious'))
  await create('precious')
  await first.close()
  const plugins = [{ id: 'real', controller: driver.socket, disposable: true }]
  await (await startWorld(t, { db, scenario: { plugins } })).reset()
  t.same(await driver.disks(), ['vol-precious'])
})

t.test('a disk that two regions made under one name goes with the last of them', async (t) => {
  const { nomad, driver, create } = await start(t, { disposable: true, volumes: [{ id: 'seed', plugin: 'real' }] })
  await nomad.regions.add('b')
  await nomad.call('PUT /v1/volume/csi/db/create?region=b', volumeBody('db', { PluginID: 'real' }))
  await create('db')
  await nomad.regions.remove('b')
  t.same(await driver.disks(), ['vol-db', 'vol-seed'])
  await nomad.reset()
  t.same(await driver.disks(), ['vol-seed'])
})

t.test('a kept world that starts without the socket has lost the plugin, and orphans nothing', async (t) => {
  const db = scratch(t)('world.db')
  const { nomad: first, create } = await start(t, { db } as object)
  await create('db')
  await first.close()

  const nomad = await startWorld(t, { db })
  t.has(await nomad.send('GET /v1/plugin/csi/real'), { status: 404 })
  await t.rejects(nomad.reset(), { status: 409, message: /would orphan its volume vol-db\. Start with its socket/ })
  await nomad.call('DELETE /v1/volume/csi/db')
  await nomad.reset()
})

t.test("what a driver confirms is held against what was asked, in Nomad's words", async (t) => {
  const { nomad, driver } = await start(t)
  const mount = (mode: number, options = {}) => ({ mount: options, access_mode: { mode } })
  const register = async (...volume_capabilities: object[]) => {
    driver.overrides.ValidateVolumeCapabilities = () => ({ confirmed: { volume_capabilities } })
    return nomad.send('PUT /v1/volume/csi/db', { body: volumeBody('db', { PluginID: 'real', ExternalID: 'x' }) })
  }
  t.equal(
    (await register(mount(7), { block: {}, access_mode: { mode: 1 } }, mount(1, { fs_type: 'xfs' }))).text,
    'controller validate volume: CSI.ControllerValidateVolume: volume capability validation failed: 3 errors occurred:\n' +
      '\t* requested access mode SINGLE_NODE_WRITER, got SINGLE_NODE_MULTI_WRITER\n' +
      "\t* 'block-device' access type was not requested but was validated by the controller\n" +
      '\t* requested filesystem type , got xfs\n\n',
  )
  for (const confirmed of [[], [mount(5), mount(1)], [{ mount: {} }], [mount(1, { mount_flags: ['a'] })]]) {
    t.has(await register(...confirmed), { status: 200 })
  }
})

t.test('a failed unpublish counts only if it leaves something in the target', async (t) => {
  const { nomad, driver, create, claim, lastRequest } = await start(t, { disposable: true })
  await create('db')
  driver.overrides.NodeUnpublishVolume = () => refuse('busy')
  const releaseCalls = async (allocation: string) => {
    const before = driver.calls.length
    await nomad.claims.release(allocation)
    return driver.calls.slice(before).map(({ rpc }) => rpc)
  }
  t.same(await releaseCalls((await claim('db')).allocation), [
    'NodeUnpublishVolume',
    'NodeUnstageVolume',
    'ControllerUnpublishVolume',
  ])

  const { allocation } = await claim('db')
  const data = `${lastRequest('NodePublishVolume').target_path}/data`
  writeFileSync(data, '')
  t.notOk((await releaseCalls(allocation)).includes('NodeUnstageVolume'))
  rmSync(data)
  driver.overrides.NodeUnpublishVolume = undefined
  await nomad.reset()
})
