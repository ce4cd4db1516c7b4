// What the dashboard is told. test/clients/dashboard.test.ts has the page itself.
import t from 'tap'
import { hostJob } from '../support/host-volumes.ts'
import { claimJob } from '../support/jobs.ts'
import { startWorld } from '../support/world.ts'

const scenario = { clock: { set: '2030-01-01T00:00:00Z', frozen: true }, volumes: [{ id: 'db' }] }
const nomad = await startWorld(t, { scenario })
t.afterEach(() => nomad.reset())

async function problems(query = ''): Promise<string[]> {
  const overview = await nomad.call(`GET /_mock/overview${query}`)
  return overview.problems.map(({ kind, name, reason, remedy }: any) => `${kind} ${name}: ${reason} ${remedy}`)
}

async function activity(query = ''): Promise<string[]> {
  const { rows } = await nomad.call(`GET /_mock/overview/activity${query}`)
  return rows.map(
    ({ count, request, calls }: any) => `${count} ${request ? `${request.method} ${request.url}` : calls[0].rpc}`,
  )
}

function run(id: string, edit: (job: any, group: any) => void = () => {}, volume = 'db') {
  const { Job } = claimJob(id, volume)
  edit(Job, Job.TaskGroups[0])
  return nomad.call('PUT /v1/jobs', { Job })
}

t.test('a blocked job is listed for as long as it lasts, with whoever is in its way now', async (t) => {
  t.same(await problems(), [])
  for (const id of ['first', 'second', 'third']) await run(id)
  await nomad.call('DELETE /v1/job/first')
  const [{ allocation }] = await nomad.claims.list()
  t.match(await problems(), [new RegExp(`^blocked job third: .*writer claims.*${allocation}`)])
  t.same(await problems('?search=first'), [])
  await nomad.call('DELETE /v1/job/second')
  t.same(await problems(), [])

  await run('agent', (job) => (job.Type = 'system'), 'missing')
  t.match(await problems(), [/^blocked job agent: missing CSI Volume missing/])
})

t.test('the retries of a stuck claim are folded', async (t) => {
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', message: 'busy' })
  await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
  await nomad.clock.advance('90s')
  t.match(await activity('?failed=true'), ['3 ControllerUnpublishVolume', /^1 DELETE .*claims/])
  t.same((await nomad.call('GET /_mock/overview')).problems, await nomad.problems())
})

t.test('a loop of requests is folded until something changes', async (t) => {
  await nomad.journal.clear()
  const poll = async (index: number) => {
    await nomad.send(`GET /v1/jobs?index=${index}&wait=1ms`)
    await nomad.send('DELETE /v1/volume/csi/nope')
  }
  for (const index of [1, 2, 3]) await poll(index)
  await nomad.create('cache')
  await poll(4)
  t.same(await activity(), [
    '1 DELETE /v1/volume/csi/nope',
    '1 GET /v1/jobs?index=4&wait=1ms',
    '1 PUT /v1/volume/csi/cache/create',
    '3 DELETE /v1/volume/csi/nope',
    '3 GET /v1/jobs?index=3&wait=1ms',
  ])
  t.same(await activity('?search=createvolume'), ['1 PUT /v1/volume/csi/cache/create'])
  t.has(await nomad.call('GET /_mock/overview/activity?limit=1&failed=true'), { total: 2, rows: { length: 1 } })

  await nomad.send(`GET /v1/jobs?filter=${encodeURIComponent('ID == "hunter2"')}`)
  t.same(await activity('?search=hunter2'), [], 'a filter, which could spell out a secret, cannot be searched for')
})

const overview = (query: Record<string, string> = {}) => nomad.call(`GET /_mock/overview?${new URLSearchParams(query)}`)
const requests = async (query = ''): Promise<any[]> =>
  (await nomad.call(`GET /_mock/overview/activity${query}`)).rows.flatMap((row: any) => row.request ?? [])

t.test('a write names what its body is about, and is folded only with its like', async (t) => {
  for (const id of ['a', 'b']) await run(id, () => {}, 'none')
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  await nomad.call('PUT /v1/volume/host/create', { Volume: { Name: 'logs', PluginID: 'mkdir' } })
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'one' }] })
  await nomad.call('PUT /v1/var/x', { Items: { Name: 'hunter2', volume: 'hunter2' } })
  t.same(
    (await requests()).map(({ subjects }) => subjects.map(({ kind, name }: any) => `${kind} ${name}`).join()),
    ['', 'snapshot one,volume db', 'host volume logs', 'name apps', 'job b', 'job a'],
  )
})

t.test('the latest answer is on top', async (t) => {
  await nomad.faults.add({ path: '/v1/jobs', status: 503, skip: 1, times: 2 })
  for (const path of ['jobs', 'nodes', 'jobs', 'jobs', 'jobs', 'nodes']) await nomad.send(`GET /v1/${path}`)
  t.same(
    (await requests()).map(({ url, status }) => `${url} ${status}`),
    ['/v1/nodes 200', '/v1/jobs 200', '/v1/jobs 503', '/v1/jobs 200'],
  )
})

t.test('calls and requests keep their order on a frozen clock', async (t) => {
  await nomad.clock.lag('1s')
  await run('web')
  while ((await nomad.calls.list()).length === 0) await nomad.clock.next()
  await nomad.send('GET /v1/jobs')
  const rows = await activity()
  t.same([rows[0], rows.at(-2), rows.at(-1)], ['1 GET /v1/jobs', '1 ControllerPublishVolume', '1 PUT /v1/jobs'])
})

t.test('search finds whatever a row shows', async (t) => {
  await nomad.create('db-2', { Name: 'Übersicht' })
  await nomad.nodes.put('node-1', { hostVolumes: { 'data[0]': {}, 'data[1]': {}, data: {} } })
  await nomad.call('PUT /v1/jobs', hostJob('web', 'data', { PerAlloc: true, count: 2 }))
  await run('api', () => {}, 'db-2')
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume' })
  await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
  t.match((await overview()).hostVolumes, [
    { name: 'data', jobs: { length: 0 } },
    { name: 'data[0]', jobs: ['web'] },
    { name: 'data[1]', jobs: ['web'] },
  ])

  const cases: [string, object][] = [
    ['übersicht', { volumes: 1 }],
    ['U\u0308BERSICHT', { volumes: 1 }],
    ['node-1', { hostVolumes: 3, claims: 2, nodes: 1 }],
    ['web', { hostVolumes: 2, jobs: 1 }],
    ['stuck', { claims: 1, problems: 1 }],
    ['writes api', { claims: 1 }],
    ['db-2', { jobs: 1, volumes: 1 }],
    ['"db"', { volumes: 1, claims: 1, jobs: 0 }],
    ['"2 running"', { jobs: 1 }],
    ['single-node-writer', { volumes: 2 }],
  ]
  for (const [search, totals] of cases) t.has((await overview({ search })).totals, totals, search)
})

t.test("a volume's view has what is about it, and nothing of its namesake", async (t) => {
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  await nomad.create('db', { Namespace: 'apps', Name: 'other' })
  await nomad.claims.add({ volume: 'db', namespace: 'apps', mode: 'write' })
  await run('web')
  await run('blocked')
  await run('elsewhere', () => {}, 'none')
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'one' }] })
  await nomad.create('copy', { SnapshotID: 'snap-one' })
  await nomad.create('twin', { CloneID: 'vol-db' })
  await nomad.send('GET /v1/volume/csi/db?namespace=apps')
  await nomad.send('GET /v1/volume/csi/db')

  const story = await overview({ volume: 'db' })
  t.has(story.totals, { volumes: 1, claims: 1, jobs: 2, problems: 1, hazards: 2, snapshots: 1 })
  t.has(story.disk, { id: 'vol-db', attachedTo: ['node-1'], copies: [{ volume: 'copy' }, { volume: 'twin' }] })
  t.has((await overview({ volume: 'copy' })).disk, {
    source: { kind: 'snapshot', id: 'snap-one', volume: 'db' },
    data: [{ volume: 'db', isLatest: false }],
  })
  t.has((await overview({ volume: 'db', namespace: 'apps' })).totals, { claims: 1, jobs: 0, hazards: 0, snapshots: 0 })

  await nomad.call('DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=snap-one')
  await nomad.call('DELETE /v1/job/blocked')
  t.same(await activity('?volume=db'), [
    '1 DELETE /v1/job/blocked',
    '1 DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=snap-one',
    '1 GET /v1/volume/csi/db',
    '1 PUT /v1/volumes/snapshot',
    '1 PUT /v1/jobs',
    '1 PUT /v1/jobs',
  ])
  t.has((await nomad.call('GET /_mock/overview/activity?volume=db')).rows[1].calls, [{ rpc: 'DeleteSnapshot' }])
  const [{ calls }] = (await nomad.call('GET /_mock/overview/activity?volume=db&search=web')).rows.slice(-1)
  t.match(calls, [{ rpc: 'ControllerPublishVolume' }, { rpc: 'NodeStageVolume' }, { rpc: 'NodePublishVolume' }])

  await nomad.call('DELETE /v1/volume/csi/copy')
  t.has(await overview({ volume: 'copy' }), { totals: { volumes: 0, problems: 1 }, disk: { id: 'vol-copy' } })
  t.has(await overview({ volume: 'never' }), { disk: null })
})
