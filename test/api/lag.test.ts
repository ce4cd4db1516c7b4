import t from 'tap'
import { startMock } from '../../src/index.ts'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { pluginJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { scratch } from '../support/world.ts'

const nomad = await startClaimWorld(t, { lag: '1s', scenario: { clock: { frozen: true }, volumes: [{ id: 'db' }] } })
t.afterEach(() => nomad.reset())

/** What `look` sees now, and after each of so many lags. */
async function stepping(lags: number, look: () => Promise<unknown>, world: ClaimWorld = nomad) {
  const seen = [await look()]
  while (seen.length <= lags) {
    await world.clock.advance('1s')
    seen.push(await look())
  }
  return seen
}

async function stateOfWeb(world: ClaimWorld = nomad) {
  const { Status } = await world.call('GET /v1/job/web')
  const allocations: any[] = await world.call('GET /v1/job/web/allocations')
  const { WriteAllocs } = await world.call('GET /v1/volume/csi/db')
  const states = allocations.map(({ DesiredStatus, ClientStatus }) => `${DesiredStatus}/${ClientStatus}`).sort()
  return `${Status} [${states}] claims: ${Object.keys(WriteAllocs).length}`
}

t.test('a job is evaluated, placed and started, a lag apart, and its claim outlives it', async (t) => {
  const { EvalID } = await nomad.run('web', 'db')
  t.equal((await nomad.call(`GET /v1/evaluation/${EvalID}`)).Status, 'pending')
  t.strictSame(await stepping(2, stateOfWeb), [
    'pending [] claims: 0',
    'running [run/pending] claims: 0',
    'running [run/running] claims: 1',
  ])
  await nomad.call('DELETE /v1/job/web')
  t.strictSame(await stepping(3, stateOfWeb), [
    'running [run/running] claims: 1',
    'dead [stop/running] claims: 1',
    'dead [stop/complete] claims: 1',
    'dead [stop/complete] claims: 0',
  ])
})

t.test('a tool that deletes a volume right after stopping its job fails, but only under lag', async (t) => {
  async function tool(purge: boolean) {
    await nomad.call(`DELETE /v1/job/web?purge=${purge}`)
    return nomad.send('DELETE /v1/volume/csi/db/delete')
  }
  for (const purge of [false, true]) {
    await nomad.run('web', 'db')
    await nomad.clock.advance('3s')
    t.match(await tool(purge), { status: 500, text: /"vol-db" is in use/ })
    await nomad.reset()
  }
  await nomad.clock.lag('0s')
  await nomad.run('web', 'db')
  t.equal((await tool(false)).status, 200)
})

t.test('a plugin runs before it is healthy', async (t) => {
  await nomad.call('PUT /v1/jobs', pluginJob('new'))
  const look = async () => {
    const { NodesHealthy, NodesExpected } = await nomad.call('GET /v1/plugin/csi/new')
    return `${(await nomad.statuses('plugin-new-monolith'))[0]} ${NodesHealthy}/${NodesExpected}`
  }
  t.strictSame(await stepping(3, look), ['undefined 0/0', 'pending 0/2', 'running 0/2', 'running 2/2'])
})

t.test("a plugin's deployment with a short min_healthy_time succeeds before the plugin is healthy", async (t) => {
  const { Job } = pluginJob('new')
  await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: 'service', Update: { MinHealthyTime: 1e9 } } })
  await nomad.clock.advance('3s')
  const look = async () => {
    const { Status } = await nomad.call(`GET /v1/job/${Job.ID}/deployment`)
    return `${Status} ${(await nomad.call('GET /v1/plugin/csi/new')).ControllersHealthy}`
  }
  t.strictSame(await stepping(2, look), ['running 0', 'successful 0', 'successful 1'])
})

t.test('a blocked job is tried a lag after its volume turns up', async (t) => {
  await nomad.run('web', 'late')
  await nomad.clock.advance('1m')
  await nomad.create('late')
  t.strictSame(await stepping(2, () => nomad.statuses('web')), [[], ['pending'], ['running']])
})

t.test('a drain ends after its volumes have left, and an idle one after a lag', async (t) => {
  await nomad.run('web', 'db')
  for (const [name, lags] of [
    ['node-1', 3],
    ['node-2', 3],
  ] as const) {
    await nomad.clock.advance('1m')
    const id = await nomad.nodeId(name)
    await nomad.call(`PUT /v1/node/${id}/drain`, { DrainSpec: { Deadline: 60e9 } })
    const look = async () => (await nomad.call(`GET /v1/node/${id}`)).Drain
    t.strictSame(await stepping(lags, look), [true, true, true, false], name)
    t.notMatch(String(await nomad.attachments().catch(() => [])), name)
  }
  await nomad.reset()
  const id = await nomad.nodeId('node-2')
  await nomad.call(`PUT /v1/node/${id}/drain`, { DrainSpec: { Deadline: 60e9 } })
  t.strictSame(await stepping(1, async () => (await nomad.call(`GET /v1/node/${id}`)).Drain), [true, false])
})

t.test('one move of the clock gives each step its own time', async (t) => {
  const start = Date.parse((await nomad.clock.get()).now)
  await nomad.run('web', 'db')
  await nomad.clock.advance('1h')
  const [{ CreateTime, TaskStates }] = await nomad.call('GET /v1/job/web/allocations')
  t.equal(Math.round(Number(CreateTime) / 1e6), start + 1000)
  t.equal(Date.parse(TaskStates.sleep.StartedAt), start + 2000)
})

t.test('controls are complete at once, and so is a detach', async (t) => {
  await nomad.plugins.put('new')
  t.equal((await nomad.call('GET /v1/plugin/csi/new')).NodesHealthy, 2)
  await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
  t.strictSame(await nomad.claims.list(), [])

  await nomad.run('web', 'db')
  await nomad.clock.advance('2s')
  await nomad.call('DELETE /v1/job/web')
  await nomad.clock.advance('1s')
  await nomad.call(`DELETE /v1/volume/csi/db/detach?node=${await nomad.nodeId('node-1')}`)
  t.strictSame(await nomad.attachments(), [])
})

t.test('ending the lag finishes what is under way, and a reset brings it back', async (t) => {
  await nomad.run('web', 'db')
  t.notOk('lag' in (await nomad.clock.lag('0s')))
  t.strictSame(await nomad.statuses('web'), ['running'])
  await nomad.reset()
  t.equal((await nomad.clock.get()).lag, '1s')
})

t.test('due work survives a checkpoint and a restart', async (t) => {
  await nomad.run('web', 'db')
  await nomad.clock.advance('1s')
  await nomad.checkpoints.save('placed')
  await nomad.clock.set(new Date(0))
  await nomad.checkpoints.restore('placed')
  t.strictSame(await stepping(1, () => nomad.statuses('web')), [['pending'], ['running']])

  const options = {
    db: scratch(t)('world.db'),
    scenario: { clock: { frozen: true, lag: '1s', set: '2030-01-01T00:00:00Z' } },
  }
  const first = await startClaimWorld(t, options)
  await first.create('db')
  await first.run('web', 'db')
  await first.close()
  const second = await startClaimWorld(t, options)
  t.strictSame(await stepping(2, () => second.statuses('web'), second), [[], ['pending'], ['running']])
})

t.test('with a running clock the steps come by themselves, and each ends a blocking read', async (t) => {
  await nomad.run('web', 'db')
  const { headers } = await nomad.send('GET /v1/job/web/allocations')
  const blocked = nomad.call(`GET /v1/job/web/allocations?index=${headers['x-nomad-index']}`)
  await nomad.clock.advance('1s')
  t.match(await blocked, [{ ClientStatus: 'pending' }])

  await nomad.clock.lag('5ms')
  await nomad.clock.unfreeze()
  t.ok(await until('the start', async () => (await nomad.statuses('web'))[0] === 'running'))
})

t.test('a lag that makes no sense is refused', async (t) => {
  await t.rejects(startMock({ lag: '500' }), /lag: .*missing unit/)
  await t.rejects(nomad.clock.lag('-1s'), /lag: must lie between 0s and 24h/)
  t.equal((await nomad.clock.get()).lag, '1s')
})
