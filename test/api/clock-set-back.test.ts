// Work that was due soon stays at most its full delay away when the clock is set back by years.
import t from 'tap'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob } from '../support/jobs.ts'

const scenario = { clock: { set: '2030-01-01T00:00:00Z', frozen: true }, volumes: [{ id: 'db' }] }
const nomad = await startClaimWorld(t, { scenario })
t.afterEach(() => nomad.reset())

async function runAndSetBack(group: object, job: object = {}) {
  const { Job } = claimJob('app', 'db')
  await nomad.call('PUT /v1/jobs', { Job: { ...Job, ...job, TaskGroups: [{ ...Job.TaskGroups[0], ...group }] } })
  await nomad.call('POST /_mock/clock', { set: '2020-01-01T00:00:00Z' })
}

t.test('a progress deadline', async (t) => {
  await runAndSetBack({ Update: { HealthCheck: 'manual' } })
  await nomad.clock.advance('599s')
  t.equal((await nomad.call('GET /v1/job/app/deployment')).Status, 'running')
  await nomad.clock.advance('1s')
  t.equal((await nomad.call('GET /v1/job/app/deployment')).Status, 'failed')
})

t.test("a task's restart", async (t) => {
  await nomad.exits.add({ job: 'app', after: '0s', code: 1, times: 1 })
  await runAndSetBack({ RestartPolicy: { Delay: 60e9 } })
  await nomad.clock.advance('59s')
  t.strictSame(await nomad.statuses('app'), ['pending'])
  await nomad.clock.advance('16s')
  t.strictSame(await nomad.statuses('app'), ['running'])
})

t.test("a periodic job's next launch", async (t) => {
  await runAndSetBack({ Update: null }, { Type: 'batch', Periodic: { Spec: '@hourly' } })
  await nomad.clock.advance('1h')
  const children: any[] = await nomad.call('GET /v1/jobs?prefix=app/')
  t.strictSame(
    children.map(({ ID }) => ID),
    [`app/periodic-${Date.parse('2020-01-01T01:00:00Z') / 1000}`],
  )
})

t.test("a task's exit on a node that was disconnected meanwhile", async (t) => {
  await nomad.exits.add({ job: 'app', after: '1m' })
  const { Job } = claimJob('app', 'db', { node: 'node-1' })
  Object.assign(Job.TaskGroups[0], { Update: null, Disconnect: { LostAfter: 3600e9, Replace: false } })
  await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: 'batch' } })
  await nomad.nodes.put('node-1', { status: 'down' })
  await nomad.call('POST /_mock/clock', { set: '2020-01-01T00:00:00Z' })
  await nomad.nodes.put('node-1', { status: 'ready' })
  await nomad.clock.advance('1m')
  t.strictSame(await nomad.statuses('app'), ['complete'])
})

t.test('a snapshot that is not ready yet, while one that was stays so', async (t) => {
  await nomad.plugins.put('sim', { snapshotsReadyAfter: '30s' })
  const take = (Name: string) => nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name }] })
  const readiness = async () =>
    (await nomad.call('GET /v1/volumes/snapshot?plugin_id=sim')).Snapshots.map(({ IsReady }: any) => IsReady)
  await take('a')
  await nomad.clock.advance('30s')
  await take('b')
  await nomad.call('POST /_mock/clock', { set: '2020-01-01T00:00:00Z' })
  t.strictSame(await readiness(), [true, false])
  await nomad.clock.advance('30s')
  t.strictSame(await readiness(), [true, true])
})
