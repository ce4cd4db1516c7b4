// What the dashboard is told. test/clients/dashboard.test.ts has the page itself.
import t from 'tap'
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
