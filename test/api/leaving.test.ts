// Slow stops, drains and silent nodes, where no recording can look: the controls, hints, restarts and large groups.
import t, { type Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { claimJob } from '../support/jobs.ts'
import { scratch } from '../support/world.ts'

const SECOND = 1e9
const START = '2030-01-01T00:00:00Z'
const KEPT = { Disconnect: { LostAfter: 3600 * SECOND, Replace: false } }
const POSTSTOP = { Hook: 'poststop' }
const fixture = (name: string) => packageFile(`test/parity/fixtures/${name}.hcl`)

function start(t: Test, scenario: object = { volumes: [{ id: 'db' }] }, options?: MockOptions) {
  return startClaimWorld(t, { ...options, scenario: { clock: { set: START, frozen: true }, ...scenario } })
}

function run(nomad: ClaimWorld, group: object = {}, task: object = {}, { Job } = claimJob('db', 'db')) {
  Object.assign(Job.TaskGroups[0], group)
  Object.assign(Job.TaskGroups[0].Tasks[0], task)
  return nomad.call('PUT /v1/jobs', { Job })
}

async function readNode(nomad: ClaimWorld, name: string) {
  return nomad.call(`GET /v1/node/${await nomad.nodeId(name)}`)
}

async function drain(nomad: ClaimWorld, name: string, Deadline = 3600 * SECOND) {
  await nomad.call(`PUT /v1/node/${await nomad.nodeId(name)}/drain`, { DrainSpec: { Deadline } })
}

const hintOnDeregister = async (nomad: ClaimWorld) =>
  (await nomad.send('DELETE /v1/volume/csi/db')).headers['x-mock-hint']

t.test('disconnect.nomad.hcl keeps its allocation and its claim while its node is away', async (t) => {
  const nomad = await start(
    t,
    { volumes: [fixture('disconnect.volume')], jobs: [fixture('disconnect.nomad')] },
    { nodes: 3 },
  )
  const [{ ID, NodeName }] = await nomad.call('GET /v1/job/ledger/allocations')
  await nomad.nodes.put(NodeName, { status: 'down' })
  t.has(await readNode(nomad, NodeName), { Status: 'disconnected' })
  await nomad.clock.advance('59m')
  t.same([await nomad.statuses('ledger'), await nomad.attachments()], [['unknown'], [`ledger@${NodeName}`]])

  await nomad.nodes.put(NodeName, { status: 'ready' })
  await nomad.clock.advance('2h')
  t.has(await nomad.call('GET /v1/job/ledger/allocations'), [{ ID, ClientStatus: 'running' }])
  t.same([await nomad.statuses('ledger'), await nomad.attachments()], [['running'], [`ledger@${NodeName}`]])
  t.same([await nomad.problems(), await nomad.hazards()], [[], []])
})

t.test('drain.nomad.hcl stops one allocation, and the other at the deadline', async (t) => {
  const nomad = await start(t, { volumes: [fixture('drain.volume')], jobs: [fixture('drain.nomad')] }, { nodes: 3 })
  const look = async () => [(await nomad.statuses('pair')).sort(), (await readNode(nomad, 'node-2')).LastDrain.Status]
  await drain(nomad, 'node-2')
  await nomad.clock.advance('59m')
  t.same(await look(), [['complete', 'running'], 'draining'])
  await nomad.clock.advance('1m')
  t.same(await look(), [['complete', 'complete'], 'complete'])
})

t.test('`stopsAfter` counts for a task that runs already, and its hint tells when the volume is free', async (t) => {
  const nomad = await start(t)
  await run(nomad, { ShutdownDelay: 2 * SECOND }, { KillTimeout: 30 * SECOND })
  await nomad.exits.add({ job: 'db', stopsAfter: '9s', code: 3, times: 1 })
  await nomad.call('DELETE /v1/job/db')
  await nomad.run('next', 'db')
  t.match(await hintOnDeregister(nomad), /free at 2030-01-01T00:00:11Z/)
  t.has(await nomad.send(`DELETE /v1/volume/csi/db/detach?node=${await nomad.nodeId('node-1')}`), { status: 500 })
  t.same(await nomad.problems(), [], 'a job that only has to wait is no problem')

  await nomad.clock.advance('10s')
  t.same([await nomad.statuses('db'), await nomad.statuses('next')], [['running'], []])
  await nomad.clock.advance('1s')
  t.same([await nomad.statuses('db'), await nomad.statuses('next')], [['complete'], ['running']])
  const [{ TaskStates }] = await nomad.call('GET /v1/job/db/allocations')
  t.has(TaskStates.sleep.Events.at(-2), { Type: 'Terminated', ExitCode: 3 })
  t.same(await nomad.exits.list(), [])
})

t.test('`after: "never"` spares a job from a later rule, and holds a hook', async (t) => {
  const exits = [
    { job: 'db', after: 'never' },
    { job: 'held', task: 'hook', after: 'never' },
    { job: '*', code: 1 },
  ]
  const nomad = await start(t, { volumes: [{ id: 'db' }, { id: 'held' }], exits })
  await run(nomad)
  const held = claimJob('held', 'held')
  const { Tasks } = held.Job.TaskGroups[0]
  await run(nomad, { Tasks: [...Tasks, { ...Tasks[0], Name: 'hook', Lifecycle: { Hook: 'prestart' } }] }, {}, held)
  await nomad.clock.advance('1d')
  t.has(await nomad.call('GET /v1/job/db/allocations'), [{ TaskStates: { sleep: { State: 'running', Restarts: 0 } } }])
  t.has(await nomad.call('GET /v1/job/held/allocations'), [{ TaskStates: { sleep: { State: 'pending' } } }])
  for (const rule of [{ stopsAfter: 'never' }, { stopsAfter: '-1s' }, { after: 'always' }]) {
    await t.rejects(nomad.exits.add({ job: 'db', ...rule }), { status: 400 })
  }
})

t.test('a host volume stays in use while its allocation is stopping or unknown', async (t) => {
  for (const leave of ['stop', 'disconnect']) {
    const nomad = await start(t, {}, { nodes: 1 })
    const { Volume } = await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data'))
    await run(nomad, { ShutdownDelay: 5 * SECOND, ...KEPT }, {}, hostJob('db', 'data'))
    if (leave === 'disconnect') await nomad.nodes.put('node-1', { status: 'down' })
    await nomad.call('DELETE /v1/job/db')
    t.match((await nomad.send(`DELETE /v1/volume/host/${Volume.ID}?force=true`)).text, /in use/, leave)
    const { headers } = await nomad.send('PUT /v1/volume/host/create', { body: { Volume } })
    t.match(headers['x-mock-hint'], leave === 'stop' ? /free at 2030-01-01T00:00:05Z/ : /Bring the node back/)
    await nomad.nodes.put('node-1', { status: 'ready' })
    await nomad.clock.advance('5s')
    t.has(await nomad.send(`DELETE /v1/volume/host/${Volume.ID}`), { status: 200 })
  }
})

t.test('a stop and a `lost_after` outlast a restart, and a clock that is set back', async (t) => {
  const db = scratch(t)('world.db')
  const first = await start(t, { volumes: [{ id: 'db' }, { id: 'slow' }] }, { db })
  await run(first, KEPT)
  await run(first, { ShutdownDelay: 60 * SECOND }, {}, claimJob('slow', 'slow', { node: 'node-2' }))
  await first.nodes.put('node-1', { status: 'down' })
  await first.call('DELETE /v1/job/slow')
  await first.close()

  const nomad = await start(t, { clock: { set: '2020-01-01T00:00:00Z', frozen: true } }, { db })
  const look = async () => [
    await nomad.statuses('slow'),
    await nomad.statuses('db'),
    (await readNode(nomad, 'node-1')).Status,
  ]
  await nomad.clock.advance('59s')
  t.same(await look(), [['running'], ['unknown'], 'disconnected'])
  await nomad.clock.advance('1s')
  t.same(await look(), [['complete'], ['unknown'], 'disconnected'])
  await nomad.clock.advance('59m')
  t.same(await look(), [['complete'], ['lost', 'running'], 'down'])
})

t.test('the claim of an allocation that is stopped while unknown leaves as its hint says', async (t) => {
  const nomad = await start(t)
  await run(nomad, KEPT)
  await nomad.nodes.put('node-1', { status: 'down' })
  await nomad.call('DELETE /v1/job/db')
  await nomad.clock.advance('2h')
  const [removal] = /DELETE \S+node-1/.exec(String(await hintOnDeregister(nomad))) ?? ['']
  await nomad.call(removal)
  t.same([await nomad.claims.list(), await nomad.attachments()], [[], []])
})

t.test('a hint counts the time of a poststop task, and says how to end one that has none', async (t) => {
  const withHook = (nomad: ClaimWorld) => {
    const [task] = claimJob('db', 'db').Job.TaskGroups[0].Tasks
    return run(nomad, { ShutdownDelay: 5 * SECOND, Tasks: [task, { ...task, Name: 'flush', Lifecycle: POSTSTOP }] })
  }
  const exits = [
    { job: 'db', task: 'flush', after: '10s', code: 1, times: 1 },
    { job: 'db', task: 'flush', after: '20s', times: 1 },
    { job: 'db', task: 'flush', after: 'never' },
  ]
  const nomad = await start(t, { volumes: [{ id: 'db' }], exits })
  await withHook(nomad)
  await nomad.call('DELETE /v1/job/db')
  t.match(await hintOnDeregister(nomad), /free at 2030-01-01T00:00:50Z/, 'with a restart after 15 seconds')
  await nomad.clock.advance('49s')
  t.same(await nomad.attachments(), ['db@node-1'])
  await nomad.clock.advance('1s')
  t.same(await nomad.attachments(), [])

  await withHook(nomad)
  await nomad.call('DELETE /v1/job/db')
  await nomad.run('next', 'db')
  await nomad.clock.settle()
  const [{ remedy }] = await nomad.problems()
  const [, request, task] = /(POST \S+) and "task": "(\w+)"/.exec(remedy) ?? []
  await nomad.call(request, { task })
  t.same([await nomad.statuses('next'), await nomad.problems()], [['running'], []])
})

t.test('a stop that its node has not reported is a stuck claim, until either remedy is followed', async (t) => {
  for (const [group, wait] of [
    [{ ShutdownDelay: 5 * SECOND }, '10s'],
    [KEPT, '2h'],
  ] as const) {
    for (const isBack of [true, false]) {
      const nomad = await start(t, { volumes: [{ id: 'db' }, { id: 'other' }] })
      await run(nomad, group)
      await run(nomad, KEPT, {}, claimJob('other', 'other', { node: 'node-1' }))
      if (group !== KEPT) await nomad.call('DELETE /v1/job/db')
      await nomad.nodes.put('node-1', { status: 'down' })
      await nomad.call('DELETE /v1/job/db')
      await nomad.run('next', 'db')
      await nomad.clock.advance(wait)
      t.match(await hintOnDeregister(nomad), /disconnected.* Bring the node back/)
      t.has((await nomad.problems())[0], { kind: 'stuck claim', volume: 'db', heldUp: [{ job: 'next' }] })
      await (isBack ? nomad.nodes.put('node-1', { status: 'ready' }) : nomad.nodes.remove('node-1'))
      await nomad.clock.settle()
      t.same(await nomad.statuses('next'), ['running'])
    }
  }
})

t.test('a drain that can never end is a problem, and one with a deadline is not', async (t) => {
  const nomad = await start(t)
  await run(nomad, { Migrate: { MaxParallel: 0 } })
  await drain(nomad, 'node-1', 0)
  t.has(await nomad.problems(), [{ kind: 'waiting allocation', job: 'db', node: 'node-1', field: 'migrate' }])
  await drain(nomad, 'node-1')
  t.same(await nomad.problems(), [])
  await drain(nomad, 'node-1', 0)
  await run(nomad, { Migrate: { MaxParallel: 1 } })
  t.same([await nomad.problems(), await nomad.attachments()], [[], ['db@node-2']])
})

t.test('a replacement that waits for the volume ends when the original is back', async (t) => {
  const nomad = await start(t)
  await run(nomad, { Disconnect: { LostAfter: 3600 * SECOND } })
  await nomad.nodes.put('node-1', { status: 'down' })
  await nomad.clock.advance('1m')
  t.same(await nomad.statuses('db'), ['unknown', 'pending'])
  await nomad.nodes.put('node-1', { status: 'ready' })
  t.same([await nomad.statuses('db'), await nomad.attachments()], [['running', 'complete'], ['db@node-1']])
})

t.test('a volume that left a disconnected node is unmounted there once that is back', async (t) => {
  const nomad = await start(t, { volumes: [{ id: 'db' }, { id: 'moves' }] })
  await run(nomad, KEPT)
  await nomad.run('moves', 'moves', { node: 'node-1' })
  await nomad.nodes.put('node-1', { status: 'down' })
  const unmounts = async () => (await nomad.calls.list({ rpc: 'NodeUnpublishVolume' })).length
  await nomad.clock.advance('10m')
  t.same([await nomad.attachments(), await unmounts()], [['db@node-1'], 0])
  await nomad.nodes.put('node-1', { status: 'ready' })
  await nomad.clock.settle()
  t.equal(await unmounts(), 1)
})

t.test('under lag a drain waits out `min_healthy_time` for each replacement', async (t) => {
  const nomad = await start(t, {}, { nodes: 1, lag: '1s' })
  await run(nomad, { Count: 2, Volumes: null }, { VolumeMounts: null })
  await nomad.clock.settle()
  await nomad.nodes.put('node-2', {})
  await drain(nomad, 'node-1')
  await nomad.clock.advance('12s')
  t.same(await nomad.statuses('db'), ['complete', 'running', 'running'])
  await nomad.clock.advance('2s')
  t.same(await nomad.statuses('db'), ['complete', 'complete', 'running', 'running'])
})

t.test('a large group drains in few rounds, unless its first has nowhere to go', async (t) => {
  for (const hasRoom of [true, false]) {
    const nomad = await start(t, {}, { nodes: 1 })
    await run(nomad, { Count: 2000, Volumes: null }, { VolumeMounts: null })
    if (hasRoom) await nomad.nodes.put('node-2', {})
    await drain(nomad, 'node-1')
    const rounds = (await nomad.call('GET /v1/job/db/evaluations')).filter(
      (each: any) => each.TriggeredBy === 'node-drain',
    )
    const { Running, Complete } = (await nomad.call('GET /v1/job/db/summary')).Summary.app
    t.same([Running, Complete, rounds.length], hasRoom ? [2000, 2000, 26] : [1999, 1, 1])
  }
})
