// The real CLI drives every `nomad volume` and `nomad plugin` command that the emulator serves.
import { hostJob } from '../support/host-volumes.ts'
import t, { type Test } from 'tap'
import { claimJob } from '../support/jobs.ts'
import { nomadCli, succeeding, volumeSpec } from '../support/nomad-cli.ts'
import { startWorld } from '../support/world.ts'

async function start(t: Test) {
  const mock = await startWorld(t)
  const nomad = nomadCli(mock)
  return { mock, nomad, run: succeeding(nomad) }
}

t.test('create, grow, clone and delete', async (t) => {
  const { run } = await start(t)
  const create = (id: string, extra: string) => run('volume create -', { input: volumeSpec(id, extra) })

  t.equal(await create('db', 'capacity_min = "1GiB"'), 'Created external volume vol-db with ID db\n')
  t.match(await run('volume status db'), /^Capacity += 1\.0 GiB$/m)
  await create('db', 'capacity_min = "10GiB"')
  t.match(await run('volume status -type csi d'), /^Capacity += 10 GiB$/m, 'a prefix finds the grown volume')

  await create('copy', 'clone_id = "vol-db"')
  t.has(JSON.parse(await run('volume status -json copy')), { CloneID: 'vol-db', Schedulable: true })
  t.match(await run('volume status'), /^copy +copy +default +sim +true.*\ndb +db +default +sim +true/m)

  t.match(await run('volume delete db'), 'Successfully deleted volume "db"!')
  const storage = await run('volume status -type csi -verbose')
  t.match(storage, /^vol-copy /m)
  t.notMatch(storage, 'vol-db')
})

t.test('deregister, and register again', async (t) => {
  const { run } = await start(t)
  await run('volume create -', { input: volumeSpec('db') })
  t.match(await run('volume deregister db'), 'Successfully deregistered volume "db"!')
  t.notMatch(await run('volume status -type csi'), 'db')

  await run('volume register -', { input: volumeSpec('db', 'external_id = "vol-db"') })
  t.match(await run('volume status db'), /^External ID += vol-db$/m)
  await run('volume deregister -force db', { input: 'y\n' })
  t.notMatch(await run('volume status -type csi'), 'db')
})

t.test('snapshot, list, restore and delete', async (t) => {
  const { mock, run } = await start(t)
  await run('volume create -', { input: volumeSpec('db') })
  t.match(await run('volume snapshot create -verbose db monday'), /^snap-monday +vol-db +1\.0 GiB .* true$/m)
  // The CLI sorts by the second of creation, so the two must never share one.
  await mock.clock.advance('24h')
  await run('volume snapshot create -parameter tier=cold db tuesday')
  t.match(await run('volume snapshot list -plugin sim -verbose'), /^snap-tuesday .*\nsnap-monday /m, 'newest first')

  const restore = volumeSpec('restored', 'snapshot_id = "snap-monday"')
  t.match(await run('volume create -', { input: restore }), 'vol-restored')

  await run('volume snapshot delete sim snap-monday')
  const left = await run('volume snapshot list -plugin sim -verbose')
  t.match(left, 'snap-tuesday')
  t.notMatch(left, 'snap-monday')
})

t.test('detach', async (t) => {
  const { mock, run } = await start(t)
  await run('volume create -', { input: volumeSpec('db') })
  await mock.call('PUT /v1/jobs', claimJob('app', 'db'))
  t.match(await run('volume status db'), /^Access Mode += single-node-writer$/m)

  await mock.call('DELETE /v1/job/app')
  const [node] = await mock.call('GET /v1/nodes')
  await run(`volume detach db ${node.ID.slice(0, 8)}`)
  t.match(await run('volume status db'), /^Access Mode += <none>$/m)
})

t.test('plugin status', async (t) => {
  const { run } = await start(t)
  t.match(await run('plugin status'), /^sim +sim\.csi\.example\.com +1\/1 +1\/1$/m)
  t.match(await run('plugin status si'), /^Controllers Healthy += 1$/m)
  t.match(await run('plugin status -verbose sim'), /CREATE_DELETE_SNAPSHOT[^]*STAGE_UNSTAGE_VOLUME/)
  t.has(JSON.parse(await run('plugin status -json sim')), { ID: 'sim', NodesHealthy: 1 })
})

t.test("refusals come out in Nomad's words", async (t) => {
  const { nomad } = await start(t)
  const unknownPlugin = volumeSpec('db').replace('"sim"', '"ebs"')
  t.match(await nomad('volume create -', { input: unknownPlugin }), {
    code: 1,
    stderr: 'Unexpected response code: 500 (no CSI plugin named: ebs could be found)',
  })
  t.match(await nomad('volume snapshot create db nightly'), { code: 1, stderr: 'no such volume "db"' })
  t.match(await nomad('volume status -type csi db'), { code: 1, stderr: 'prefix or ID "db"' })
})

t.test('host volumes and their claims', async (t) => {
  const { mock, run } = await start(t)
  const [{ ID: node }] = await mock.call('GET /v1/nodes')
  const spec = (lines: string) => ({ input: `type = "host"\n${lines}` })
  t.match(await run('volume create -', spec('name = "db"\nplugin_id = "mkdir"')), 'Volume "db" ready')
  t.match(
    await run('volume register -', spec(`name = "media"\nnode_id = "${node}"\nhost_path = "/srv"`)),
    'Registered host volume media',
  )

  await mock.call('PUT /v1/jobs', hostJob('app', 'db', { Sticky: true }))
  t.match(await run('volume status db'), /^State += ready$.*^Allocations$.* running /ms)
  const [, claim] = /^([\da-f]{8}) +default +app /m.exec(await run('volume claim list')) ?? []
  t.match(await run(`volume claim delete -y ${claim}`), 'successfully deleted')
  t.match(await run('volume delete -type host media'), 'Successfully deleted volume')
  t.notMatch(await run('volume status -type host'), 'media')
})
