import t from 'tap'
import { Baseline } from '../../src/explore/compare.ts'
import { findingsOf, kindOf } from '../../src/explore/findings.ts'
import type { Item } from '../../src/explore/item.ts'
import { Noise } from '../../src/explore/noise.ts'
import { LOCKSTEP_TRIAL, planTrials, type Step, type Trial } from '../../src/explore/plan.ts'

const noiseOf = (...names: string[]) => new Noise([], [names, names])

t.test('made-up names are masked, and those that are meant are not', async (t) => {
  const noise = new Noise(
    ['nightly-2024-01-01'],
    [
      ['db-1', 'tmp-x7Qp', 'at-07-01-02'],
      ['db-1', 'tmp-Lm2z', 'at-07-01-03'],
    ],
  )
  const masks = {
    'db-1': 'db-1',
    'nightly-2024-01-01': 'nightly-2024-01-01',
    'tmp-k9': 'tmp-*',
    'tmp-1': 'tmp-*',
    'tmp-_a-1-Zz-': 'tmp-*',
    'at-08-00-00': 'at-*',
    'db-1767000000-tmp': 'db-*-tmp',
    'db-2026-12-30T07:01:02Z': 'db-*',
    'db-0b8e5b0e-5a4f-4c8e-9d53-2f1a7c6e9b10': 'db-*',
    'a "quoted" name': '* "*" *',
  }
  for (const [name, mask] of Object.entries(masks))
    t.equal(noise.mask(`job ${JSON.stringify(name)}`), `job ${JSON.stringify(mask)}`)
})

t.test('a random number is masked alike whatever its length', async (t) => {
  const noise = new Noise([], [['snap123456'], ['snap654321']])
  t.equal(noise.mask('"snap12345"'), noise.mask('"snap123456"'))
})

/** Each is `read`, `write` or `call`, then its name, and then how it went. */
function steps(...taken: [Step['type'], string, Partial<Step>?][]): Step[] {
  let writes = 0
  return taken.map(([type, name, outcome]) => {
    const step = {
      type,
      operation: type,
      text: `${type} "${name}"`,
      writesBefore: writes,
      hasWritten: type !== 'read',
      ...outcome,
    }
    if (type === 'write' && step.hasWritten) writes++
    return step
  })
}

const planned = (first: Step[], second = first, lagging?: Step[], canKill = true) =>
  planTrials([first, second], lagging, noiseOf('db', 'web', 'a b', 'a_b'), canKill)
    .slice(1)
    .map(({ id, hasLag }) => id + (hasLag ? ' under lag' : ''))

t.test('each step is let down in each way that fits it', async (t) => {
  const taken = steps(['read', 'db'], ['write', 'db'], ['call', 'db'], ['write', 'web', { hasWritten: false }])
  const ids = [
    'fail:call:db',
    'fail:read:db',
    'fail:write:db',
    'fail:write:web',
    'lost-reply:write:db',
    'timeout:call:db',
  ]
  t.strictSame(planned(taken), [...ids, 'kill:write:db'])
  t.strictSame(planned(taken, taken, undefined, false), ids)
})

t.test('the plan does not depend on the order of the steps, and leaves out what one run alone did', async (t) => {
  const [first, second] = [
    steps(['write', 'db'], ['write', 'web']),
    steps(['write', 'web'], ['read', 'db'], ['write', 'db']),
  ]
  t.strictSame(planned(first, second), planned(second, first))
  t.strictSame(planned(first, second), planned(first))
})

t.test('a poll and a retry count once, and a read after a write is tried under the same ID', async (t) => {
  const failures = (taken: Step[]) => planned(taken).filter((id) => id.startsWith('fail'))
  const taken = steps(['read', 'db'], ['read', 'db'], ['write', 'web'], ['read', 'db'], ['read', 'db'])
  t.strictSame(failures(taken), ['fail:read:db', 'fail:write:web'])
  t.strictSame(
    planTrials([taken, taken], undefined, noiseOf('db', 'web'), true)[1].later?.map(({ id, fault }) => [id, fault]),
    [['fail:read:db', 'read "db" (occurrence 2) fails with "No cluster leader"']],
  )
  t.strictSame(failures(steps(['write', 'db', { hasWritten: false }], ['write', 'db'], ['write', 'db'])), [
    'fail:write:db',
    'fail:write:db:2',
  ])
})

t.test('what a tool waits with is tried under lag', async (t) => {
  const clean = steps(['read', 'db'])
  const lagging = steps(['read', 'db'], ['read', 'db', { isWait: true }], ['read', 'web', { isWatch: true }])
  t.strictSame(planned(clean, clean, lagging), [
    'fail:read:db under lag',
    'fail:read:web under lag',
    'cut:read:web under lag',
  ])
})

t.test('two steps never share an ID', async (t) => {
  t.strictSame(planned(steps(['read', 'a_b'], ['read', 'a b'])), ['fail:read:a_b', 'fail:read:a_b+1'])
})

t.test('worlds are compared less what differs between clean runs', async (t) => {
  const job = (run: string, image: string, state = 'runs'): Item => ({
    subject: 'job "web"',
    facts: { state },
    values: { run, image },
  })
  const snapshot = (name: string, data = 'holds "db"'): Item => ({ subject: `snapshot "${name}"`, facts: { data } })
  const hazard = (subject: string): Item => ({ subject, isHazard: true })
  const baseline = new Baseline(
    [
      [job('x', 'v2'), snapshot('db-xx'), snapshot('db-xy', 'is empty'), hazard('meant')],
      [job('y', 'v2'), snapshot('db-yx', 'is empty'), snapshot('db-yy'), hazard('meant')],
    ],
    noiseOf('db', 'web'),
  )
  const snapshots = [snapshot('db-zx', 'is empty'), snapshot('db-zy')]
  t.strictSame(baseline.disagreements, [])
  t.strictSame(baseline.differences([...snapshots, job('z', 'v2')]), [])
  t.strictSame(
    baseline.differences([
      job('z', 'v1', 'is stopped'),
      ...snapshots,
      ...snapshots,
      ...['meant', 'meant', 'lost'].map(hazard),
    ]),
    [
      'lost',
      'there is an extra snapshot "db-*" (2 times)',
      'job "web" differs in image',
      'job "web" is stopped; after a clean run it runs',
    ],
  )
  t.strictSame(baseline.differences([snapshot('db-zx'), snapshot('db-zy')]), [
    'job "web" is missing',
    'snapshot "db-*" holds "db"; after a clean run it is empty',
  ])
  t.strictSame(new Baseline([[], [job('x', 'v1')]], noiseOf('web')).disagreements, ['there is an extra job "web"'])
})

t.test("a map's made-up keys are noise, and its other keys are not", async (t) => {
  const job = (key: string, values = {}): Item[] => [
    { subject: 'job "web"', values: { [`Volumes.${key}.Type`]: 'csi', 'Volumes.logs.Type': 'host', ...values } },
  ]
  const baseline = new Baseline([job('x7'), job('k9')], noiseOf('web'))
  t.strictSame(baseline.differences(job('q2')), [])
  t.strictSame(baseline.differences(job('q2', { 'Volumes.logs.Type': 'csi', 'Meta.a': 'b' })), [
    'job "web" differs in Meta.a, Volumes.logs.Type',
  ])
})

function result(id: string, ends: string, differences: string[] = []) {
  const [faultType, operation, key] = id.split(':')
  const trial =
    id === 'lockstep' ? LOCKSTEP_TRIAL : ({ id, faultType, target: { operation, key, occurrence: 1 } } as Trial)
  return {
    trial,
    differences,
    runs: ends.split(' ').map((end: any) => ({ end, status: undefined, lastRefusal: undefined })),
  }
}

t.test('each way to end has its kind', async (t) => {
  const kinds = (id: string, ends: string) => [[], ['a difference']].map((each) => kindOf(result(id, ends, each)))
  t.strictSame(kinds('lockstep', 'succeeded'), [undefined, 'race'])
  t.strictSame(kinds('lockstep', 'failed'), ['race', 'race'])
  t.strictSame(kinds('fail:a:b', 'succeeded'), [undefined, 'false success'])
  t.strictSame(kinds('kill:a:b', 'killed failed succeeded'), [undefined, 'wrong end'])
  t.strictSame(kinds('fail:a:b', 'failed failed failed'), ['no recovery', 'no recovery'])
  t.strictSame(kinds('fail:a:b', 'failed hung'), ['hang', 'hang'])
})

t.test('findings of one cause are folded, and the worst come first', async (t) => {
  const findings = findingsOf([
    result('fail:list:all', 'hung'),
    result('fail:create:a', 'succeeded', ['volume "a" is missing']),
    result('fail:create:b', 'succeeded', ['volume "b" is missing']),
    result('fail:register:c', 'succeeded', ['volume "c" is missing']),
    result('timeout:CreateVolume:b', 'succeeded', ['volume "b" is missing']),
    result('cut:watch:e', 'succeeded', ['volume "c" is missing (2 times)']),
    result('kill:delete:d', 'killed succeeded', ['data lost: volume "d"']),
    result('kill:delete:e', 'killed succeeded'),
  ])
  t.strictSame(
    findings.map(({ id, also }) => [id, ...also]),
    [
      ['kill:delete:d'],
      ['fail:create:a', 'fail:create:b', 'timeout:CreateVolume:b'],
      ['fail:register:c', 'cut:watch:e'],
      ['fail:list:all'],
    ],
  )
})

t.test('one finding never hides the cause of another', async (t) => {
  const [token, volume] = ['there is an extra token "ci"', 'there is an extra host volume "data"']
  const findings = findingsOf([
    result('fail:snapshot:db', 'succeeded', ['snapshot "db" is missing']),
    result('lost-reply:createToken:ci', 'failed succeeded', [token]),
    result('lost-reply:createVolume:data', 'failed succeeded', [volume]),
    result('lost-reply:snapshot:db', 'succeeded', ['data lost: volume "db"', 'snapshot "db" is missing']),
    // A kill amid parallel requests loses the replies of them all.
    ...['createToken:ci', 'createVolume:data', 'putPolicy:read'].map((step) =>
      result(`kill:${step}`, 'killed succeeded', [token, volume]),
    ),
  ])
  t.strictSame(
    findings.map(({ id, also }) => [id, ...also]),
    [
      ['lost-reply:snapshot:db'],
      ['fail:snapshot:db'],
      ['lost-reply:createToken:ci', 'kill:createToken:ci', 'kill:putPolicy:read'],
      ['lost-reply:createVolume:data', 'kill:createVolume:data'],
    ],
  )
})

t.test('a rerun that skips its work is one finding, however much was left', async (t) => {
  const findings = findingsOf([
    result('fail:create:x', 'failed succeeded', ['volume "x" is missing']),
    result('fail:apply:team', 'failed succeeded', ['namespace "team" is missing', 'volume "x" is missing']),
  ])
  t.has(findings, [{ id: 'fail:create:x', also: ['fail:apply:team'] }])
})
