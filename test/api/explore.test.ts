import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { explore, type ExploreOptions, type TrialEnv } from '../../src/index.ts'
import { claimJob } from '../support/jobs.ts'
import { client, DATABASE, ONE_VOLUME, PAIRS, type Client } from '../support/tools.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch } from '../support/world.ts'

const exploring = (options: ExploreOptions, tool: (nomad: Client, env: TrialEnv) => Promise<unknown>) =>
  explore(options, (env) => tool(client(env), env))
const exploringBug = (name: string, options: ExploreOptions = {}) =>
  exploring({ ...PAIRS[name].options, ...options }, (nomad) => PAIRS[name].tool(nomad, false))

const NOTHING = { findings: [], notStruck: [] }
const verdictOf = ({ findings, notStruck }: { findings: unknown; notStruck: unknown }) => ({ findings, notStruck })

for (const [name, { options, expected, tool }] of Object.entries(PAIRS)) {
  t.test(`a tool that ${name}`, async (t) => {
    const { findings } = await exploringBug(name)
    t.strictSame(
      findings.map(({ id, kind }) => `${kind} ${id}`),
      [`${expected.kind} ${expected.id}`],
    )
    if (expected.says) t.match(findings[0]?.differences.join('\n'), expected.says)
    t.strictSame(verdictOf(await exploring(options, (nomad) => tool(nomad, true))), NOTHING, 'its sound twin')
  })
}

t.test('ten repeats give the same report, also with trials at once', async (t) => {
  const tools: Record<string, (nomad: Client) => Promise<unknown>> = {
    'made-up names': (nomad) => PAIRS['retries a create under another name'].tool(nomad, false),
    async 'workers that share a list'(nomad) {
      const ensure = async (id: string) => {
        await sleep(Math.random() * 20)
        if (!(await nomad.volumeIds()).includes(id)) await nomad.create(id).catch(() => {})
      }
      await Promise.all(['a', 'b', 'c'].map(ensure))
    },
  }
  for (const [name, tool] of Object.entries(tools)) {
    const reports = new Set()
    for (let repeat = 0; repeat < 10; repeat++)
      reports.add(JSON.stringify(await exploring({ plugins: { sim: 'ebs' }, jobs: 1 + (repeat % 3) }, tool)))
    t.equal(reports.size, 1, name)
  }
})

t.test('a tool that cannot be run again is told which request is refused', async (t) => {
  const { findings } = await exploringBug('cannot be run again once its role exists')
  t.match(findings[0].outcome, /Run again, it failed\. The last refusal was a \d00 to PUT \/v1\/acl\/role\.$/)
})

t.test('what Nomad mends by itself is not held against the tool', async (t) => {
  const options = { nodes: 3, plugins: { sim: 'ebs' }, ...DATABASE } as const
  const report = await exploring(options, async (nomad) => {
    const { ExternalID, MountOptions } = await nomad.ask('GET /v1/volume/csi/db')
    await nomad.ask(
      'PUT /v1/volume/csi/db',
      volumeBody('db', { ExternalID, MountOptions, RequestedCapacityMin: 200 * 2 ** 30 }),
    )
    await nomad.ask('DELETE /v1/job/postgres')
    await nomad.ask('PUT /v1/jobs', claimJob('web', 'db'))
  })
  t.strictSame(verdictOf(report), NOTHING)
})

t.test('a failed deployment is no difference once all of its allocations run', async (t) => {
  const accessMode = 'multi-node-multi-writer'
  const scenario = { nodes: 2, volumes: [{ id: 'db', capabilities: [{ accessMode }] }] } as ExploreOptions['scenario']
  const statuses = new Set()
  const report = await exploring({ scenario, only: 'fail:ControllerPublishVolume:db' }, async (nomad) => {
    const { Job } = claimJob('agent', 'db', { AccessMode: accessMode })
    delete Job.TaskGroups[0].Update
    await nomad.ask('PUT /v1/jobs', { Job: { ...Job, Type: 'system' } })
    for (let poll = 0; poll < 30; poll++) statuses.add((await nomad.ask('GET /v1/job/agent/deployment'))?.Status)
  })
  t.ok(statuses.has('failed'))
  t.strictSame(verdictOf(report), NOTHING)
})

t.test('a new volume is the same whether it is first written before or after an old one goes', async (t) => {
  const report = await exploring({ ...ONE_VOLUME, only: 'lockstep' }, async (nomad) => {
    await nomad.create('new')
    await nomad.ask('PUT /v1/jobs', claimJob('web', 'new'))
    await nomad.ask('DELETE /v1/volume/csi/db/delete')
  })
  t.strictSame(report.findings, [])
})

t.test('a volume that is made again in the place of one with data is not the same', async (t) => {
  const report = await exploring({ ...ONE_VOLUME, only: 'fail:readVolume:db' }, async (nomad) => {
    await nomad.snapshot('kept')
    await nomad.isClaimed('db').catch(() => nomad.ask('DELETE /v1/volume/csi/db/delete').then(() => nomad.create('db')))
    await nomad.ask('PUT /v1/jobs', claimJob('web', 'db'))
  })
  t.match(report.findings[0]?.differences.join(), 'volume "db" was made empty; after a clean run it holds the data of')
})

t.test('a poll counts once, however often it repeats', async (t) => {
  const polling = (times: number) =>
    exploring(ONE_VOLUME, async (nomad) => {
      for (let poll = 0; poll < times; poll++) await nomad.isClaimed('db')
    })
  t.strictSame([(await polling(1)).trials, (await polling(30)).trials], [2, 2])
})

t.test('a fault that never struck is reported as such', async (t) => {
  let runs = 0
  const report = await exploring({}, (nomad) => nomad.ask(`GET /v1/${++runs <= 3 ? 'nodes' : 'jobs'}`))
  t.has(report, {
    trials: 2,
    notStruck: [{ id: 'fail:listNodes', fault: 'GET /v1/nodes fails with "No cluster leader"' }],
  })
})

t.test('a name that two clean runs share by chance is no finding', async (t) => {
  let runs = 0
  const report = await exploring(ONE_VOLUME, (nomad) => nomad.snapshot(`at-${++runs <= 2 ? 'noon' : 'one'}`))
  t.strictSame(report.findings, [])
})

t.test('a name that only a trial has is shown, unless it is made up', async (t) => {
  const fallingBackOn = async (name: () => string) => {
    const tool = (nomad: Client) => nomad.create('db').catch(() => nomad.create(name()))
    return (await exploring({ only: 'lost-reply:createVolumes:db' }, tool)).findings[0].differences
  }
  t.strictSame(await fallingBackOn(() => 'db-spare'), ['there is an extra volume "db-spare"'])
  t.strictSame(await fallingBackOn(() => `db-${Math.random().toString(36).slice(2, 8)}`), [
    'there is an extra volume "db-*"',
  ])
})

t.test('the renewals of a lock count once, and its release has trials of its own', async (t) => {
  const renewing = (times: number) =>
    exploring({}, async (nomad) => {
      const { Lock } = await nomad.ask('PUT /v1/var/move?lock-acquire', { Items: { by: 'me' }, Lock: { TTL: '30s' } })
      for (let renewal = 0; renewal < times; renewal++) await nomad.ask('PUT /v1/var/move?lock-renew', { Lock })
      await nomad.ask('PUT /v1/var/move?lock-release', { Lock })
    })
  t.strictSame([(await renewing(1)).trials, (await renewing(3)).trials], [6, 6])
})

t.test('a name that holds the time is another in a rerun, however soon that comes', async (t) => {
  const only = 'lost-reply:createSnapshots:backup-_'
  const report = await exploring({ ...ONE_VOLUME, only }, (nomad) =>
    nomad.snapshot(`backup-${Math.floor(Date.now() / 1000)}`),
  )
  t.has(report.findings, [{ kind: 'wrong end', differences: ['there is an extra snapshot "backup-*"'] }])
})

t.test("a trial's folder is fresh, lasts over its reruns, and is removed", async (t) => {
  const found: string[] = []
  let folder = ''
  await exploring({}, async (nomad, env) => {
    folder = env.NOMAD_CSI_MOCK_TRIAL_DIR
    found.push(readdirSync(folder).join())
    writeFileSync(`${folder}/state`, '')
    await nomad.ask('GET /v1/nodes')
  })
  t.strictSame(found, ['', '', '', '', 'state'])
  t.notOk(existsSync(folder))
})

t.test('what a failed function has left running does not reach its rerun', async (t) => {
  const report = await exploring({ acl: true }, async (nomad) => {
    async function ensureToken() {
      const tokens = await nomad.ask('GET /v1/acl/tokens')
      await sleep(60)
      if (tokens.length === 1) await nomad.ask('PUT /v1/acl/token', { Name: 'ci', Type: 'management' })
    }
    await Promise.all([ensureToken(), sleep(20).then(() => nomad.ask('GET /v1/nodes'))])
  })
  t.strictSame(report.findings, [])
})

t.test('no value of a job is shown, only its field', async (t) => {
  const report = await exploring(ONE_VOLUME, async (nomad) => {
    const withPassword = (PASSWORD: string) => {
      const { Job } = claimJob('web', 'db')
      Job.TaskGroups[0].Tasks[0].Env = { PASSWORD, RUN: String(Math.random()) }
      return { Job }
    }
    await nomad.ask('PUT /v1/jobs', withPassword('old-marker'))
    await nomad.ask('PUT /v1/job/web', withPassword('new-marker')).catch(() => {})
  })
  t.strictSame(report.findings[0].differences, ['job "web" differs in TaskGroups[0].Tasks[0].Env.PASSWORD'])
})

t.test('only, accept and the report files', async (t) => {
  const name = 'overlooks a failure among parallel requests'
  const file = scratch(t)
  const report = await exploringBug(name, { report: file('r.json'), accept: 'fail:CreateVolume:*' })
  t.strictSame(JSON.parse(readFileSync(file('r.json'), 'utf8')), report)
  t.strictSame(report.accepted.flatMap(({ id, also }) => [id, ...also]).length, 9, 'nine trials with one cause')
  t.strictSame(report.findings, [])

  const alone = await exploringBug(name, { only: 'fail:createVolumes:b', report: file('r.xml') })
  t.has(alone, { trials: 1, findings: [{ id: 'fail:createVolumes:b' }] })
  t.has(
    alone.replay?.journal.find(({ status }) => status !== 200),
    { path: '/v1/volume/csi/b/create', error: 'No cluster leader' },
  )
  t.match(
    readFileSync(file('r.xml'), 'utf8'),
    /tests="1" failures="1"[^]*<failure type="false success"[^]*volume &#34;b&#34; is missing/,
  )
})

t.test('what cannot be judged is refused', async (t) => {
  const list = (nomad: Client) => nomad.ask('GET /v1/nodes')
  let runs = 0
  const refusals: [ExploreOptions, (nomad: Client) => Promise<unknown>, RegExp][] = [
    [{}, (nomad) => nomad.isClaimed('db'), /first clean run failed \(Error: GET \/v1\/volume\/csi\/db: 404/],
    [{ timeout: '50ms' }, () => new Promise(() => {}), /first clean run did not end in time/],
    [{}, (nomad) => (runs++ ? nomad.create('a') : list(nomad)), /cannot be compared: .* extra volume/],
    [{ maxTrials: 1 }, list, /2 trials are planned, which is more than 1; --max-trials/],
    [{ only: 'fail:listNode' }, list, /did you mean "fail:listNodes"/],
    [{ plugins: { real: 'unix:///nowhere/csi.sock' } }, list, /plugin real is a real driver.*disposable: true/],
    [{ db: 'world.db' } as ExploreOptions, list, /db: is never used/],
    [{ report: '/nowhere/r.json' }, list, /cannot write the report/],
    [{ report: '.' }, list, /cannot write the report to \.: it is a folder/],
    [{ timeout: '5' }, list, /timeout: .*missing unit/],
  ]
  for (const [options, tool, message] of refusals) await t.rejects(exploring(options, tool), message, String(message))
})
