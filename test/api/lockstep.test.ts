import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import t, { type Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { open } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { startWorld } from '../support/world.ts'

const MINUTE_NS = 60e9

async function start(t: Test, options: MockOptions = {}) {
  const nomad = await startWorld(t, { lockstep: true, seed: 1, scenario: { volumes: [{ id: 'db' }] }, ...options })
  const began = Date.parse((await nomad.clock.get()).now)
  const seconds = async () => (Date.parse((await nomad.clock.get()).now) - began) / 1000
  const allocations = async (query = '') =>
    (await nomad.call(`GET /v1/job/web/allocations${query}`))
      .map((a: any) => `${a.DesiredStatus}/${a.ClientStatus}`)
      .join()
  return { ...nomad, seconds, allocations }
}

/** Three allocations, replaced one at a time, each of which must be healthy for five minutes. */
function slowRollout(version: number) {
  const { Job } = claimJob('web', 'db', { count: 3 })
  const [{ Volumes: _volumes, Tasks, ...group }] = Job.TaskGroups
  const Update = {
    MaxParallel: 1,
    MinHealthyTime: 5 * MINUTE_NS,
    HealthyDeadline: 8 * MINUTE_NS,
    HealthCheck: 'task_states',
  }
  const task = { ...Tasks[0], VolumeMounts: [], Env: { VERSION: String(version) } }
  return { Job: { ...Job, TaskGroups: [{ ...group, Update, Tasks: [task] }] } }
}

const isDone = (deployment: any, version: number) =>
  deployment?.JobVersion === version && deployment.Status === 'successful'

t.test('each repeat moves the clock to the next due time, before it is answered', async (t) => {
  const nomad = await start(t)
  t.has(await nomad.clock.get(), { frozen: true, lag: '1s', now: '2025-01-01T00:00:00Z' })
  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  const seen = []
  for (let poll = 0; poll < 5; poll++) seen.push([await nomad.allocations(`?_=${poll}`), await nomad.seconds()])
  t.strictSame(seen, [
    ['', 0],
    ['run/pending', 1],
    ['run/running', 2],
    // It has been found healthy, and nothing more is due.
    ['run/running', 12],
    ['run/running', 12],
  ])

  await nomad.reset()
  t.has(await nomad.clock.get(), { frozen: true, lag: '1s', now: '2025-01-01T00:00:00Z' })
  t.has(await (await start(t, { lag: '3s' })).clock.get(), { lag: '3s' })
})

t.test("other requests, and the test's own, move nothing", async (t) => {
  const nomad = await start(t)
  await nomad.allocations()
  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  t.equal(await nomad.allocations(), '', 'the first look after a write sees what the write left')
  for (const id of ['a', 'b', 'c']) {
    await nomad.create(id)
    await nomad.call('GET /v1/volumes?type=csi')
    await nomad.call(`GET /v1/jobs?prefix=${id}`)
    await nomad.request('GET', '/v1/job/web')
  }
  t.equal(await nomad.seconds(), 0)
})

t.test('a loop of several requests sees every state with each', async (t) => {
  const nomad = await start(t)
  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  const seen = []
  for (let poll = 0; poll < 3; poll++) {
    for (const path of ['status/leader', 'nodes', 'plugins?type=csi']) await nomad.call(`GET /v1/${path}`)
    seen.push(await nomad.allocations())
  }
  t.strictSame(seen, ['', 'run/pending', 'run/running'])
})

t.test('a loop that writes as it polls, or that retries a refused write, gets on too', async (t) => {
  const nomad = await start(t)
  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  for (let beat = 0; beat < 6; beat++) {
    await nomad.call('PUT /v1/namespace/beat', { Name: 'beat', Description: String(beat) })
    await nomad.allocations()
  }
  t.equal(await nomad.allocations(), 'run/running')

  await nomad.call('DELETE /v1/job/web')
  const statuses = []
  while (statuses.length < 4) statuses.push((await nomad.send('DELETE /v1/volume/csi/db/delete')).status)
  t.strictSame(statuses, [500, 500, 500, 200])
})

t.test('a snapshot turns ready for a tool that lists it, or that asks for it again', async (t) => {
  const nomad = await start(t, { plugins: { sim: 'ebs' } })
  const take = async (Name: string) =>
    (await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name }] })).Snapshots[0]
  const isListedReady = async () => (await nomad.call('GET /v1/volumes/snapshot?plugin_id=sim')).Snapshots[0].IsReady
  await take('first')
  t.match((await nomad.clock.get()).due, [{ time: '2025-01-01T00:00:30Z', what: /^finish snapshot snap-/ }])
  t.strictSame([await isListedReady(), await isListedReady()], [false, true])
  const readiness = []
  while (readiness.length < 3) readiness.push((await take('second')).IsReady)
  t.strictSame(readiness, [false, false, true])

  await nomad.call(`DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=${(await take('third')).ID}`)
  t.strictSame((await nomad.clock.get()).due, [])
})

t.test("a slow poller's bug shows: it takes an ended allocation for a free volume", async (t) => {
  async function tool(nomad: Awaited<ReturnType<typeof start>>) {
    const pollFor = async (state: string) => {
      while ((await nomad.allocations()) !== state) await sleep(50)
    }
    await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
    await pollFor('run/running')
    await nomad.call('DELETE /v1/job/web')
    await sleep(50)
    await pollFor('stop/complete')
    return nomad.send('DELETE /v1/volume/csi/db/delete')
  }
  t.has(await tool(await start(t, { lockstep: false, lag: '1ms' })), { status: 200 })
  t.match(await tool(await start(t, { lag: '1ms' })), { status: 500, text: /in use/ })
})

t.test('a poll, a blocking read and a stream each get through a rolling update', async (t) => {
  type World = Awaited<ReturnType<typeof start>>
  const follow = (isBlocking: boolean) => async (nomad: World, version: number) => {
    for (let query = ''; ;) {
      const { json, headers } = await nomad.send(`GET /v1/job/web/deployment${query}`)
      if (isDone(json, version)) return
      if (isBlocking) query = `?index=${Math.max(1, Number(headers['x-nomad-index']))}`
    }
  }
  async function stream(nomad: World, version: number) {
    const response = await open(nomad, 'GET /v1/event/stream?topic=Deployment:web')
    for await (const line of createInterface(response)) {
      if (JSON.parse(line).Events?.some(({ Payload }: any) => isDone(Payload.Deployment, version))) break
    }
    response.destroy()
  }
  const times = await Promise.all(
    [follow(false), follow(true), stream].map(async (wait) => {
      const nomad = await start(t)
      for (const version of [0, 1]) {
        await nomad.call('PUT /v1/jobs', slowRollout(version))
        await wait(nomad, version)
      }
      return nomad.seconds()
    }),
  )
  t.ok(times[0] > 4 * 300 && times[0] < 5 * 300, `${times[0]} s`)
  t.strictSame(times, [times[0], times[0], times[0]])
})

t.test('with a seed, the pace of the requests changes no byte, even while a stream is open', async (t) => {
  async function transcript(pauseMs: number, isStreaming: boolean) {
    const nomad = await start(t)
    const stream = isStreaming ? await open(nomad, 'GET /v1/event/stream') : undefined
    const texts = [(await nomad.send('PUT /v1/jobs', { body: claimJob('web', 'db') })).text]
    for (const line of ['GET /v1/allocations', 'DELETE /v1/job/web', 'GET /v1/evaluations']) {
      for (let repeat = 0; repeat < 3; repeat++) {
        if (pauseMs) await sleep(pauseMs)
        const { text, headers } = await nomad.send(line)
        texts.push(`${headers.date} ${headers['x-nomad-index']} ${text}`)
      }
    }
    stream?.destroy()
    return texts
  }
  for (const isStreaming of [false, true])
    t.strictSame(await transcript(15, isStreaming), await transcript(0, isStreaming))
})

t.test('a watcher leaves the tool time to act before a distant deadline', async (t) => {
  const nomad = await start(t)
  const stream = await open(nomad, 'GET /v1/event/stream')
  t.teardown(() => stream.destroy())
  const { Job } = claimJob('web', 'db')
  Job.TaskGroups[0].Update = { MinHealthyTime: 4 * MINUTE_NS, HealthCheck: 'task_states' }
  await nomad.call('PUT /v1/jobs', { Job })
  t.equal(await nomad.seconds(), 2)
})

t.test('waiting stops an hour after the last write', async (t) => {
  const nomad = await start(t)
  const { Job } = claimJob('tick', 'db')
  delete Job.TaskGroups[0].Update
  await nomad.exits.add({ job: 'tick' })
  await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: 'batch', Periodic: { Specs: ['*/20 * * * *'] } } })
  const poll = async () => {
    for (let count = 0; count < 40; count++) await nomad.call('GET /v1/regions')
    return nomad.seconds()
  }
  t.equal(await poll(), 3600)
  await nomad.create('another')
  t.equal(await poll(), 7200)
  await nomad.clock.advance('24h')
  t.equal(await poll(), 27 * 3600, 'a control starts the hour afresh')
})

t.test('a lock runs out only for a tool that waits for it', async (t) => {
  const nomad = await start(t)
  const acquire = () => nomad.send('PUT /v1/var/lock?lock-acquire', { body: { Path: 'lock', Lock: { TTL: '15s' } } })
  const { Lock } = (await acquire()).json
  await nomad.call('PUT /v1/jobs', slowRollout(0))
  while (!isDone(await nomad.call('GET /v1/job/web/deployment'), 0));
  for (let renewal = 0; renewal < 4; renewal++) await nomad.call('PUT /v1/var/lock?lock-renew', { Path: 'lock', Lock })
  t.ok((await nomad.seconds()) > 300)
  t.strictSame([(await acquire()).status, (await acquire()).status], [409, 200])
})
