// What recordings cannot show: hints, the emulated clock, lag, exit rules, and sizes that Nomad would take hours for.
import Sqlite from 'better-sqlite3'
import { readFileSync } from 'node:fs'
import t from 'tap'
import { groupBy } from '../../src/lang/collections.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { startClaimWorld } from '../support/claims.ts'
import { claimJob, type ClaimJobOptions } from '../support/jobs.ts'
import { scratch, startWorld } from '../support/world.ts'

const nomad = await startClaimWorld(t, { scenario: { clock: { frozen: true }, volumes: [{ id: 'db' }] } })
t.afterEach(() => nomad.reset())

const SHARED = { Source: 'shared', AccessMode: 'multi-node-multi-writer' }

/** Registers a release of the job `web`, and gives the reply's hint. */
async function deploy(release: number, Update: object = {}, options: ClaimJobOptions = {}, fields = {}) {
  const { Job } = claimJob('web', 'db', options)
  Job.TaskGroups[0].Update = Update
  const { headers } = await nomad.send('PUT /v1/jobs', {
    body: { Job: { ...Job, Meta: { release: `${release}` }, ...fields } },
  })
  return headers['x-mock-hint']
}

async function latest() {
  const { json, headers } = await nomad.send('GET /v1/job/web/deployment')
  return { ...json, ...json.TaskGroups.app, hint: headers['x-mock-hint'] }
}

async function runningVersions(): Promise<number[]> {
  const allocations: any[] = await nomad.call('GET /v1/job/web/allocations')
  return allocations.filter(({ ClientStatus }) => ClientStatus === 'running').map(({ JobVersion }) => JobVersion)
}

t.test('a healthy deployment has succeeded by the time of the reply', async (t) => {
  t.equal(await deploy(1), undefined)
  t.match(await latest(), { Status: 'successful', HealthyAllocs: 1, hint: undefined })
  t.equal((await nomad.call('GET /v1/job/web')).Stable, true)
})

t.test('a tool whose job can never be placed waits for ever, and the hint says why', async (t) => {
  await deploy(1, {}, { Source: 'typo' })
  await nomad.clock.advance('30d')
  t.match(await latest(), { Status: 'running', RequireProgressBy: null, hint: /no deadline.*the volume "typo"/ })
  await nomad.create('typo')
  t.equal((await latest()).Status, 'successful')
})

t.test('a tool that puts a canary on a single-writer volume fails at the progress deadline', async (t) => {
  const update = { Canary: 1, AutoPromote: true }
  await deploy(1, update)
  t.match(await deploy(2, update), /The canary web.app\[0\] cannot claim its volume.*Set canary = 0/)
  await nomad.clock.advance('5m')
  t.match(await latest(), { Status: 'running', UnhealthyAllocs: 1 })
  await nomad.clock.advance('5m')
  t.match(await latest(), { StatusDescription: 'Failed due to progress deadline', hint: /Set canary = 0/ })
  t.strictSame(await runningVersions(), [0])
})

t.test('the hint names what the operator has to do', async (t) => {
  await nomad.create('shared', SHARED.AccessMode)
  t.match(await deploy(1, { HealthCheck: 'manual' }, SHARED), 'allocation-health')
  t.match(await deploy(2, { Canary: 1 }, SHARED), 'nomad deployment promote')
  const { ID } = await latest()
  await nomad.call(`PUT /v1/deployment/pause/${ID}`, { DeploymentID: ID, Pause: true })
  t.match((await latest()).hint, 'nomad deployment resume')
})

t.test('a task that ends within min_healthy_time is never healthy, and the job is rolled back', async (t) => {
  await deploy(1)
  const { id } = await nomad.exits.add({ job: 'web', after: '5s', code: 1 })
  t.match(await deploy(2, { AutoRevert: true }), 'does not stay up')
  await nomad.clock.advance('599s')
  t.match(await latest(), { JobVersion: 1, Status: 'running', HealthyAllocs: 0 })
  await nomad.exits.remove(id)
  await nomad.clock.advance('1s')
  const deployments: any[] = await nomad.call('GET /v1/deployments')
  t.strictSame(
    deployments.slice(-2).map(({ StatusDescription }) => StatusDescription),
    ['Failed due to progress deadline - rolling back to job version 0', 'Deployment completed successfully'],
  )
  t.strictSame(await runningVersions(), [2])
})

t.test('a task is healthy once a restart stays up, or if it ends only later', async (t) => {
  await nomad.exits.add({ job: 'web', after: '5s', code: 1, times: 1 })
  await deploy(1)
  t.equal((await latest()).Status, 'running')
  await nomad.clock.advance('1m')
  t.equal((await latest()).Status, 'successful')
  await nomad.exits.add({ job: 'web', after: '11s', code: 1 })
  await deploy(2)
  t.equal((await latest()).Status, 'successful')
})

t.test('with lag, min_healthy_time is waited out, also after a restore and with the clock set back', async (t) => {
  await nomad.clock.lag('1s')
  await deploy(1)
  await nomad.clock.advance('11s')
  t.match(await latest(), { Status: 'running', HealthyAllocs: 0, hint: undefined })
  await nomad.call('PUT /_mock/checkpoints/waiting')
  await nomad.clock.advance('1s')
  t.match(await latest(), { Status: 'running', HealthyAllocs: 1 })
  await nomad.clock.advance('1s')
  t.equal((await latest()).Status, 'successful')

  await nomad.call('POST /_mock/clock', { set: '2020-01-01T00:00:00Z' })
  await nomad.call('POST /_mock/checkpoints/waiting/restore')
  t.equal((await latest()).RequireProgressBy, '2020-01-01T00:10:00Z')
  await nomad.clock.advance('11s')
  t.equal((await latest()).Status, 'successful')
})

t.test('a long update goes batch by batch, lowest index first, and outlives a lost node', async (t) => {
  await nomad.create('shared', SHARED.AccessMode)
  const options = { ...SHARED, count: 20 }
  await deploy(1, {}, options)
  await deploy(2, { MaxParallel: 3 }, options)
  const allocations: any[] = await nomad.call('GET /v1/job/web/allocations')
  const batches = groupBy(allocations.slice(20), ({ EvalID }) => EvalID)
  t.strictSame([...batches.values()].map((batch) => batch.map(({ Name }) => Number(/\d+/.exec(Name)))).slice(-3), [
    [12, 13, 14],
    [15, 16, 17],
    [18, 19],
  ])

  await nomad.clock.lag('1s')
  await deploy(3, { MaxParallel: 2 }, options)
  await nomad.clock.advance('30s')
  await nomad.call('PUT /_mock/nodes/node-2', { status: 'down' })
  await nomad.clock.advance('5m')
  t.equal((await latest()).Status, 'successful')
  t.strictSame(await runningVersions(), Array(20).fill(2))
})

t.test("a system job's next version is deployed after a failure too", async (t) => {
  await nomad.create('shared', SHARED.AccessMode)
  await deploy(1, { HealthCheck: 'manual' }, SHARED, { Type: 'system' })
  await nomad.call(`PUT /v1/deployment/fail/${(await latest()).ID}`)
  await deploy(2, {}, SHARED, { Type: 'system' })
  t.match(await latest(), { JobVersion: 1, Status: 'successful', HealthyAllocs: 2 })
})

t.test('a version number is never used twice, and scaling keeps to the limit', async (t) => {
  await deploy(1)
  await deploy(2)
  await nomad.call('PUT /v1/job/web/stable', { JobID: 'web', JobVersion: 0, Stable: false })
  await deploy(3)
  t.strictSame(await runningVersions(), [2])
  const body = { Target: { Group: 'app' }, Count: 10_001 }
  t.match(await nomad.send('PUT /v1/job/web/scale', { body }), { status: 400, text: /the limit is 10000/ })
})

t.test('a job of format 5 gets a deployment at its next change, whose deadline outlasts a restart', async (t) => {
  const db = scratch(t)('world.db')
  new Sqlite(db).exec(readFileSync(packageFile('test/formats/005.sql'), 'utf8')).close()
  const startAt = (set: string) =>
    startWorld(t, { db, acl: true, rootToken: ROOT_TOKEN, scenario: { clock: { set, frozen: true } } })

  const first = await startAt('2030-01-01T00:00:00Z')
  const Job = await first.call('GET /v1/job/holder')
  await first.call('PUT /v1/jobs', { Job })
  t.equal(await first.call('GET /v1/job/holder/deployment'), null)
  Object.assign(Job.TaskGroups[0].Update, { MaxParallel: 1, HealthCheck: 'manual' })
  await first.call('PUT /v1/jobs', { Job })
  t.match(await first.call('GET /v1/job/holder/deployment'), { JobVersion: 1, Status: 'running' })
  await first.close()

  const second = await startAt('2030-01-01T00:09:59Z')
  t.equal((await second.call('GET /v1/job/holder/deployment')).Status, 'running')
  await second.clock.advance('1s')
  t.equal((await second.call('GET /v1/job/holder/deployment')).StatusDescription, 'Failed due to progress deadline')
})
