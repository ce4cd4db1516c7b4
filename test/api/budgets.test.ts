// A short request can ask for much. Nothing here is timed: work is counted, and a refusal must name its limit.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import Sqlite from 'better-sqlite3'
import t, { type Test } from 'tap'
import { identify } from '../../src/cluster/acl/caller.ts'
import { startServer, type ServerOptions } from '../../src/http/server.ts'
import { connectMock } from '../../src/index.ts'
import { LIMITS } from '../../src/lang/limits.ts'
import { MOST_QUERY_BYTES, Sql } from '../../src/store/sql.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { volume, volumeBody } from '../support/volumes.ts'
import { scratch, withRequests } from '../support/world.ts'

const MIB = 2 ** 20
const WITH_ACLS = { acl: true, rootToken: ROOT_TOKEN }
const OVER_BUDGET = { status: 400, text: /takes more than the limit of 10000000 steps/ }

const times = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at))
const mapOf = (size: number) => Object.fromEntries(times(size, (at) => [`k${at}`, 'v']))
const task = (fields = {}) => ({ Name: 't', Driver: 'exec', ...fields })
const group = (fields = {}) => ({ Name: 'g', Tasks: [task()], ...fields })
const job = (ofGroup = {}, fields = {}) => ({ Job: { ID: 'a', TaskGroups: [group(ofGroup)], ...fields } })
const withTemplate = (bytes: number) => ({
  Tasks: [task({ Templates: [{ EmbeddedTmpl: 'x'.repeat(bytes), DestPath: 'local/a' }] })],
})
const constraint = (Operand: string, RTarget: string, LTarget = '${node.unique.name}') => ({
  LTarget,
  Operand,
  RTarget,
})

async function start(t: Test, options: ServerOptions = {}) {
  const server = await startServer(options)
  const mock = connectMock(server.address, options.rootToken)
  t.teardown(() => server.close().then(mock.close))
  const nomad = withRequests(mock)
  const { home } = server.regions
  const { tracker } = home.cluster.store.ledger
  return {
    ...nomad,
    home,
    run: (body: unknown) => nomad.send('PUT /v1/jobs', { body }),
    async workOf(requests: () => Promise<unknown>): Promise<number> {
      const before = tracker.accesses
      await requests()
      return tracker.accesses - before
    },
  }
}

t.test('a name that is remembered does not keep its request alive', async (t) => {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  function memory(): number {
    collect()
    collect()
    const { heapUsed, external } = process.memoryUsage()
    return heapUsed + external
  }
  const nomad = await start(t, WITH_ACLS)
  const before = memory()
  for (let at = 0; at < 20; at++) {
    const raw = JSON.stringify(volumeBody('a', { Namespace: `a-namespace-with-the-number-${at}` })).padEnd(2 * MIB)
    await nomad.send('PUT /v1/volume/csi/a/create', { raw, token: null })
  }
  t.ok(nomad.home.cluster.acl.asked.by().length >= 20)
  t.ok(memory() - before < 20 * MIB)
})

t.test('a diff is bounded', async (t) => {
  const nomad = await start(t)
  const Config = { ['k'.repeat(16_000)]: times(90_000, Number) }
  const body = { ...job({ Tasks: [task({ Config })] }), Diff: true }
  t.match(await nomad.send('PUT /v1/job/a/plan', { body }), OVER_BUDGET)
})

t.test('checkpoints, faults and stubs are bounded by bytes, over all regions', async (t) => {
  const nomad = await start(t)
  await nomad.call('POST /_mock/regions', { name: 'b' })
  await nomad.call('PUT /_mock/checkpoints/large', {})
  nomad.home.checkpoints.get('large')!.storage.bytes = LIMITS.storeBytes
  t.match(await nomad.send('PUT /_mock/checkpoints/more?region=b'), { status: 400, text: /limit of 2048 MiB/ })
  t.match(await nomad.send('PUT /_mock/checkpoints/large'), { status: 200 }, 'one that is replaced makes room')

  const body = { path: '/v1/var/a', body: 'x'.repeat(7 * MIB) }
  for (const kind of ['faults', 'stubs']) {
    for (let at = 0; at < 18; at++) nomad.home[kind].add(body)
    t.match(await nomad.send(`POST /_mock/${kind}?region=b`, { body }), { status: 400, text: /limit of 128 MiB/ })
  }
})

t.test('a reply is bounded, though each record in it is small enough', async (t) => {
  const nomad = await start(t, { nodes: 1 })
  await nomad.run(job({ Count: 150, ...withTemplate(MIB) }))
  const [{ ID, NodeID }] = await nomad.call('GET /v1/allocations')
  t.match(await nomad.send(`GET /v1/node/${NodeID}/allocations`), { status: 400, text: /limit of 128 MiB/ })
  t.equal((await nomad.send(`GET /v1/allocation/${ID}`)).status, 200)
})

t.test('a query is bounded once the database is large', async (t) => {
  const sqlite = new Sqlite(':memory:')
  t.teardown(() => sqlite.close())
  const sql = new Sql(sqlite)
  const texts = (count: number) =>
    sql.column('SELECT ? FROM json_each(?)', 'x'.repeat(MIB), `[${times(count, Number)}]`)
  t.capture(sqlite, 'pragma', () => MOST_QUERY_BYTES)
  t.equal(texts(3).length, 3)
  t.throws(() => texts(300), /limit of 256 MiB/)
})

t.test('the writes that a stream can replay are bounded by bytes', async (t) => {
  const nomad = await start(t)
  const record = { namespace: 'default', jobId: 'x'.repeat(7 * MIB), groups: [], createIndex: 1, modifyIndex: 1 }
  await nomad.home.operations.run({}, ({ store: { ledger } }) => {
    const change = () => ledger.changed({ kind: 'summary', namespace: 'default', id: 'a', record })
    for (let at = 0; at < 12; at++) ledger.write('JobRegistered', change)
  })
  t.equal(nomad.home.watchers.recentWrites.length, 4)
})

t.test('a job is measured by what its allocations add up to', async (t) => {
  const nomad = await start(t, { nodes: 100 })
  const system = (groups: number, fields = {}) =>
    job({}, { Type: 'system', TaskGroups: times(groups, (at) => group({ Name: `g${at}` })), ...fields })
  const request = claimJob('a', 'v').Job.TaskGroups[0].Volumes.data
  const tasks = { Tasks: times(400, (at) => task({ Name: `t${at}` })) }
  const cases: [unknown, RegExp][] = [
    [system(120), /12000 allocations, and the limit is 10000$/],
    [job({ Count: 9000, ...tasks }), /3600000 tasks .* limit is 100000$/],
    [job({ Update: { Canary: 20_000 } }), /20000 allocations/],
    [job({ Count: 9000, Volumes: Object.fromEntries(times(12, (at) => [at, request])) }), /108000 volumes/],
    [job({ Count: 9000, Name: 'g'.repeat(2000) }), /bytes of names/],
    [
      job({ Count: 6000, Tasks: times(2, (at) => ({ ...pluginJob('p').Job.TaskGroups[0].Tasks[0], Name: `t${at}` })) }),
      /12000 plugin tasks/,
    ],
    [system(2001), /2001 groups/],
    [job({ Tasks: times(2001, (at) => task({ Name: `t${at}` })) }), /2001 tasks in one group/],
    [job({ Meta: mapOf(10_000), ...tasks }), OVER_BUDGET.text],
    [job({ Services: [{ Name: '${JOB}'.repeat(1000) }] }, { Name: 'x'.repeat(MIB) }), OVER_BUDGET.text],
  ]
  for (const [body, text] of cases) t.match(await nomad.run(body), { status: 400, text })
  t.equal((await nomad.send('GET /v1/job/a')).status, 404)

  const pinned = system(120, { ID: 'pinned', Constraints: [constraint('=', 'node-1')] })
  t.equal((await nomad.run(pinned)).status, 200, 'a system job counts only the nodes that suit it')
  await nomad.run(job({ Count: 300, Constraints: [constraint('=', 'none')] }))
  t.match(await nomad.run({ ...job(tasks), PreserveCounts: true }), { status: 400, text: /120000 tasks/ })
})

t.test('a filter has one budget for the whole list', async (t) => {
  const nomad = await start(t)
  const Volumes = times(100, (at) => volume(`v${at}`, { Parameters: mapOf(6) }))
  await nomad.call('PUT /v1/volume/csi/v/create', { Volumes })
  const list = (filter: string) => nomad.send(`GET /v1/volumes?type=csi&filter=${encodeURIComponent(filter)}`)
  const nested = (depth: number) => `${'any Parameters as k { '.repeat(depth)}ID == "none"${' }'.repeat(depth)}`
  t.match(await list(nested(6)), OVER_BUDGET)
  t.equal((await list(nested(2))).status, 200)
  t.match(await list(`ID matches "${'a{1000}'.repeat(500)}"`), { status: 400, text: /limit of 10000 characters/ })
})

t.test('constraints are read once, and have one budget', async (t) => {
  const nomad = await start(t, { nodes: 100 })
  const under = (...Constraints: unknown[]) => job({ Constraints }, { Type: 'system' })
  const placed = async () => (await nomad.call('GET /v1/job/a/allocations')).length
  const large = 'a{1000}'.repeat(9)
  t.match(await nomad.run(under(constraint('regexp', large.repeat(50)))), { status: 400, text: /limit of 10000 char/ })
  t.match(await nomad.run(under(...times(100, (at) => constraint('regexp', large + at)))), OVER_BUDGET)
  const Volume = { Name: 'v', PluginID: 'mkdir', Constraints: times(100, (at) => constraint('regexp', large + at)) }
  t.match(await nomad.send('PUT /v1/volume/host/create', { body: { Volume } }), OVER_BUDGET)

  const set = times(15_000, String).join()
  await nomad.run(under(constraint('regexp', `${large}|^node-1.$`), constraint('set_contains', set, set)))
  t.equal(await placed(), 10)

  await nomad.run(job({ Constraints: [constraint('regexp', large, '${meta.text}')] }, { ID: 'later' }))
  const meta = { text: 'b'.repeat(100_000) }
  const [{ ID }] = await nomad.call('GET /v1/nodes')
  t.match(await nomad.send('PUT /_mock/nodes/node-1', { body: { meta } }), OVER_BUDGET, 'a node may not grow past it')
  t.match(await nomad.send(`POST /v1/client/metadata?node_id=${ID}`, { body: { Meta: meta } }), OVER_BUDGET)
})

t.test('a blocked job costs only the writes that it waits for', async (t) => {
  async function costs(jobs: number) {
    const nomad = await start(t, { nodes: 1 })
    for (let at = 0; at < jobs; at++) await nomad.run(claimJob(`j${at}`, `v${at}`))
    await nomad.create('v1')
    const unrelated = await nomad.workOf(() => nomad.create('unrelated'))
    return { unrelated, awaited: await nomad.workOf(() => nomad.create('v0')) }
  }
  t.strictSame(await costs(30), await costs(3))
})

t.test('a large volume counts each time that a request names it', async (t) => {
  const nomad = await start(t)
  const tooLarge = { status: 400, text: /counted once for each use, are larger than the limit of 128 MiB/ }
  await nomad.create('v', { Secrets: mapOf(10_000) })
  const snapshots = (count: number) => ({
    body: { Snapshots: times(count, (at) => ({ SourceVolumeID: 'v', Name: `s${at}` })) },
  })
  t.match(await nomad.send('PUT /v1/volumes/snapshot', snapshots(2000)), tooLarge)
  t.match(await nomad.send('PUT /v1/volumes', { body: { Volumes: times(2000, () => volume('v')) } }), tooLarge)
  t.match(await nomad.run(claimJob('a', 'v', { count: 2000, AccessMode: 'multi-node-multi-writer' })), tooLarge)
  t.equal((await nomad.send('PUT /v1/volumes/snapshot', snapshots(20))).json.Snapshots.length, 20)

  await nomad.run(claimJob('early', 'later', { count: 2000, AccessMode: 'multi-node-multi-writer' }))
  t.match(await nomad.create('later', { Secrets: mapOf(10_000) }), tooLarge, 'so does one that comes after its job')
  t.equal((await nomad.create('later')).status, 200)
})

t.test('what every plan, call or request meets must be small', async (t) => {
  const nomad = await start(t)
  const [large, long] = [mapOf(20_000), `/${'*'.repeat(LIMITS.textLength)}`]
  const [{ ID: NodeID }] = await nomad.call('GET /v1/nodes')
  const cases: [string, unknown][] = [
    ['PUT /_mock/nodes/node-1', { meta: large }],
    ['PUT /_mock/nodes/node-1', { class: long }],
    [`PUT /_mock/nodes/${'n'.repeat(10_001)}`, {}],
    [`POST /v1/client/metadata?node_id=${NodeID}`, { Meta: large }],
    ['PUT /_mock/plugins/p', { context: large }],
    ['PUT /_mock/nodes/node-1/plugins/sim', { topology: large }],
    ['PUT /v1/jobs', pluginJob('p', { sim: { context: large } })],
    ['POST /_mock/faults', { path: long }],
    ['POST /_mock/faults', { rpc: 'CreateVolume', volume: long }],
    ['POST /_mock/stubs', { path: long }],
    ['POST /_mock/exits', { job: long }],
  ]
  for (const [line, body] of cases) {
    const refusal = { status: 400, text: /limit of (128 KiB|10000 characters)/ }
    t.match(await nomad.send(line, { body }), refusal, line.slice(0, 30))
  }
})

t.test("a group's tasks share their quick restarts", async (t) => {
  const nomad = await start(t)
  await nomad.call('POST /_mock/clock', { frozen: true })
  await nomad.call('POST /_mock/exits', { job: 'a', code: 1 })
  const Tasks = times(100, (at) => task({ Name: `t${at}` }))
  await nomad.run(job({ Count: 5, Tasks, RestartPolicy: { Attempts: 1000, Delay: 0 } }))
  const [{ TaskStates }] = await nomad.call('GET /v1/job/a/allocations')
  t.has(TaskStates.t0, { State: 'pending', Restarts: 11 })
})

t.test('errors that each quote a long text are bounded together', async (t) => {
  const nomad = await start(t)
  const ReservedPorts = times(2000, (at) => ({ Label: at ? `p${at}` : 'x'.repeat(MIB), Value: 80 }))
  t.match(await nomad.run(job({ Networks: [{ ReservedPorts }] })), { status: 400, text: /limit of 8 MiB$/ })

  await nomad.call('POST /_mock/faults', { rpc: 'CreateVolume', message: 'x'.repeat(LIMITS.textLength) })
  const body = { Volumes: times(1100, (at) => volume(`v${at}`)) }
  const { status, text } = await nomad.send('PUT /v1/volume/csi/v/create', { body })
  t.match([status, text.slice(-50)], [500, /and \d+ more, past the limit of 8 MiB/])
})

t.test('a job that is read within a write that fails is not kept', async (t) => {
  const nomad = await start(t)
  await nomad.run(job())
  await nomad.home.operations.run({}, ({ store: { jobs, ledger } }) => {
    const priority = () => jobs.get('default', 'a')!.Priority
    t.throws(
      () =>
        ledger.write('JobRegistered', () => {
          jobs.put({ ...jobs.get('default', 'a')!, Priority: 1 })
          throw new Error(`priority ${priority()}`)
        }),
      /priority 1/,
    )
    t.equal(priority(), 50)
  })
})

t.test('tokens with the same policies share their merged rules, until a policy changes', async (t) => {
  const nomad = await start(t, WITH_ACLS)
  const write = (policy: string) =>
    nomad.call('PUT /v1/acl/policy/p', { Name: 'p', Rules: `namespace "default" { policy = "${policy}" }` })
  const issue = async () => (await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: ['p'] })).SecretID
  await write('read')
  const [one, other] = [await issue(), await issue()]
  t.equal(identify(nomad.home.cluster, one).grants, identify(nomad.home.cluster, other).grants)
  await write('deny')
  t.equal((await nomad.send('GET /v1/jobs', { token: other })).status, 403)
})

t.test('a scenario may hold a large map', async (t) => {
  const keys = times(20_000, (at) => `      k${at}: v\n`).join('')
  const path = scratch(t, { 'a.yaml': `volumes:\n  - id: a\n    parameters:\n${keys}` })
  const nomad = await start(t, { scenario: path('a.yaml') })
  t.equal(Object.keys((await nomad.call('GET /v1/volume/csi/a')).Parameters).length, 20_000)
})
