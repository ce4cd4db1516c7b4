// What the recordings cannot show of variables: scenarios, saved state, and where their items must not appear.
import t, { type Test } from 'tap'
import { startMock } from '../../src/index.ts'
import { tokenWith } from '../support/acl.ts'
import { startCommand } from '../support/command.ts'
import { call, send } from '../support/http.ts'
import { scratch, startWorld, withRequests } from '../support/world.ts'

const ITEMS = { Items: { keep: '7' } }
const LOCK = { Lock: { ID: 'mine', TTL: '10s', LockDelay: '5s' } }
const FROZEN = { clock: { frozen: true } }

t.test('a scenario declares variables, in place or in spec files, and a reset brings them back', async (t) => {
  const path = scratch(t, {
    'db.nv.hcl': '\ufeffpath = "nomad/jobs/db"\r\nitems {\r\n  user = "app"\r\n}\r\n',
    'any.nv.json': '{ "Items": { "user": "app", "keep": "1" } }',
    'world.yaml': `namespaces: [apps]
variables:
  - db.nv.hcl
  - { file: any.nv.json, path: backup, namespace: apps, items: { keep: '7' } }
  - { path: mode, items: { umask: '0027' } }`,
  })
  const nomad = await startWorld(t, { scenario: path('world.yaml') })
  await nomad.call('DELETE /v1/var/nomad/jobs/db')
  await nomad.call('PUT /v1/var/extra', ITEMS)
  await nomad.reset()
  const itemsOf = async (name: string) => (await nomad.send(`GET /v1/var/${name}`)).json?.Items
  t.strictSame(await Promise.all(['nomad/jobs/db', 'backup?namespace=apps', 'mode', 'extra'].map(itemsOf)), [
    { user: 'app' },
    { user: 'app', keep: '7' },
    { umask: '0027' },
    undefined,
  ])
})

t.test("a scenario's mistake is named, without an item's value", async (t) => {
  const items = { key: 'hunter2' }
  const path = scratch(t, {
    'typo.hcl': 'path = "a"\nitem { key = "hunter2" }',
    'list.hcl': 'path = "a"\nitems { key = ["hunter2"] }',
    'bare.hcl': 'path = "a"\nitems { key = hunter2 }',
    'cut.json': '{ "Path": "a", "Items": { "key": "hunter2',
  })
  const mistakes: [unknown[], RegExp][] = [
    [[{ items }], /variables\[0\]: missing key "path"/],
    [[{ path: 'a' }], /needs at least one item/],
    [[{ path: 'a.b', items }], /variables\[0\]: invalid path "a.b" \(A path has/],
    [[{ path: 'a', namespace: 'defualt', items }], /did you mean "default"/],
    [[path('typo.hcl')], /typo.hcl:2: unknown key "item"; did you mean "items"/],
    [[path('list.hcl')], /list.hcl:2: items.key: expected a string/],
    [[path('bare.hcl')], /bare.hcl:2: .* in quotes/],
    [[path('cut.json')], /cut.json: /],
  ]
  for (const [variables, expected] of mistakes) {
    const { message } = await startMock({ scenario: { variables } as object }).then(
      (mock) => mock.close(),
      (error) => error,
    )
    t.match(message, expected)
    t.notMatch(message, 'hunter2')
  }
})

t.test('a lock runs out on time after a restore, and after a restart', async (t) => {
  const options = { db: scratch(t)('world.db'), scenario: { clock: { set: '2030-01-01T00:00:00Z', frozen: true } } }
  let nomad = withRequests(await startMock(options))
  async function expectExpiry(when: string) {
    await nomad.clock.advance('24s')
    t.has(await nomad.call('GET /v1/var/db'), { ...ITEMS, Lock: { ID: 'mine' } }, when)
    await nomad.clock.advance('1s')
    t.equal((await nomad.call('GET /v1/var/db')).Lock, undefined, when)
  }

  await nomad.call('PUT /v1/var/db?lock-acquire', { ...ITEMS, ...LOCK })
  await nomad.checkpoints.save('locked')
  await expectExpiry('at first')
  await nomad.clock.set('2030-01-01T00:00:00Z')
  await nomad.checkpoints.restore('locked')
  await expectExpiry('after a restore')

  await nomad.call('PUT /v1/var/db?lock-acquire', { ...ITEMS, ...LOCK })
  await nomad.close()
  nomad = await startWorld(t, options)
  await expectExpiry('after a restart')
})

t.test('the hint of a conflict says when the lock is free, and a blocking read wakes then', async (t) => {
  const nomad = await startWorld(t, { scenario: FROZEN })
  const { ModifyIndex } = await nomad.call('PUT /v1/var/db?lock-acquire', LOCK)
  const { headers } = await nomad.send('PUT /v1/var/db?lock-acquire', { body: {} })
  const woken = nomad.call(`GET /v1/var/db?index=${ModifyIndex}`)
  const { due } = await nomad.clock.get()
  t.match(due, [{ what: 'free the lock of variable db' }])
  t.match(headers['x-mock-hint'], `runs out at ${due[0].time}`)
  await nomad.clock.set(due[0].time)
  t.equal((await woken).Lock, undefined)
})

t.test("the least-privilege policy of a mover lets it run, and not read another's variable", async (t) => {
  const nomad = await startWorld(t, { acl: true })
  async function run(token?: string) {
    const program: [string, object?][] = [
      ['PUT /v1/var/movers/db?lock-acquire', LOCK],
      ['GET /v1/vars?prefix=movers/'],
      ['PUT /v1/var/movers/db?lock-release', LOCK],
      ['DELETE /v1/var/movers/db'],
    ]
    const outcomes = []
    for (const [line, body] of program) {
      const { status, json } = await nomad.send(line, { body, token })
      outcomes.push([status, json?.length])
    }
    return outcomes
  }
  const expected = await run()
  const { SecretID: token } = await tokenWith(nomad, 'least', (await nomad.leastPrivilege()).rules)
  t.strictSame(await run(token), expected)
  t.equal((await nomad.send('GET /v1/var/movers/db', { token })).status, 403)
})

t.test("an item's value and a lock's ID reach no hint, journal, dashboard or log", async (t) => {
  const MARKER = 'zq7marker7qz'
  const server = await startCommand(['--log-level', 'debug'])
  const body = { Items: { key: MARKER }, Lock: { ID: MARKER } }
  const raw = JSON.stringify(body)
  await call(server, 'PUT /v1/var/db?lock-acquire', body)

  const queries = ['db?cas=1', 'db?lock-release', 'db?lock-renew', 'a.b', 'db?namespace=*', 'other?lock-renew']
  const broken = [raw.slice(0, -3), raw.replace(`"${MARKER}"`, MARKER), raw.replace(`"${MARKER}"`, `["${MARKER}"]`)]
  const replies = await Promise.all([
    ...queries.map((query) => send(server, `PUT /v1/var/${query}`, { body })),
    ...[...broken, raw.replace('Items', 'Item'), '{"Items":{"a":"1"}}'].map((raw) =>
      send(server, 'PUT /v1/var/db', { raw }),
    ),
    ...['db?cas=1', 'db'].map((query) => send(server, `DELETE /v1/var/${query}`)),
  ])
  t.match(replies[0], { status: 409, text: MARKER }, 'a conflict shows the items to its own caller')

  let shown = JSON.stringify(replies.map(({ headers }) => headers))
  for (const page of ['journal', 'overview', 'overview/activity', 'clock', 'problems']) {
    shown += (await send(server, `GET /_mock/${page}`)).text
  }
  const { stdout, stderr } = await server.stop()
  t.match(shown, 'check-and-set conflict')
  t.notMatch(shown + stdout + stderr, MARKER)
})

const READS = '{{ with nomadVar "backup/key" }}{{ .key }}{{ end }}'
const task = (Name: string, fields: object) => ({ Name, Driver: 'exec', ...fields })
const reader = task('app', { Templates: [{ DestPath: 'secrets/env', EmbeddedTmpl: READS }] })

async function startWithJob(t: Test, fields: object = {}, group: object = {}) {
  const nomad = await startWorld(t, { scenario: FROZEN })
  const Job = { ID: 'backup', TaskGroups: [{ Name: 'app', Count: 2, Tasks: [reader], ...group }], ...fields }
  const { status, headers } = await nomad.send('PUT /v1/jobs', { body: { Job } })
  t.equal(status, 200)
  return { ...nomad, hint: headers['x-mock-hint'] }
}

t.test('a missing variable is one problem, until it has existed while the tasks ran', async (t) => {
  const nomad = await startWithJob(t)
  const expected = { kind: 'missing variable', job: 'backup', group: 'app', task: 'app', reason: /"backup\/key"/ }
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  await nomad.call('PUT /v1/var/backup/key?namespace=apps', ITEMS)
  t.match(await nomad.problems(), { length: 1, 0: expected })

  await nomad.call('PUT /v1/var/backup/key', ITEMS)
  t.strictSame(await nomad.problems(), [])
  await nomad.call('DELETE /v1/var/backup/key')
  t.strictSame(await nomad.problems(), [], 'the tasks run on')
  await nomad.call('POST /v1/job/backup/scale', { Count: 3, Target: { Group: 'app' } })
  t.match(await nomad.problems(), { length: 1, 0: expected }, 'a new one would not start')
  await nomad.call('DELETE /v1/job/backup')
  t.strictSame(await nomad.problems(), [])
})

t.test('a variable that a stub gives is not missing', async (t) => {
  const nomad = await startWithJob(t)
  await nomad.stubs.add({ path: '/v1/var/backup/*', body: ITEMS })
  t.strictSame(await nomad.problems(), [])
  await nomad.stubs.add({ path: '/v1/var/backup/key', status: 404 })
  t.match(await nomad.problems(), [{ kind: 'missing variable' }])
})

t.test('the items of a stub or a fault stay out of the journal and the dashboard', async (t) => {
  const nomad = await startWorld(t)
  const body = { Items: { password: 'hunter2' } }
  await nomad.stubs.add({ path: '/v1/var/stubbed', status: 409, body })
  await nomad.faults.add({ path: '/v1/var/faulty', status: 409, body })
  for (const path of ['stubbed', 'faulty']) t.match((await nomad.send(`GET /v1/var/${path}`)).text, 'hunter2')
  for (const control of ['journal', 'overview']) {
    const { text } = await nomad.send(`GET /_mock/${control}`)
    t.match(text, '/v1/var/faulty')
    t.notMatch(text, 'hunter2')
  }
})

t.test('a periodic job lacks its variable at once, and a parameterized one when it is dispatched', async (t) => {
  const periodic = await startWithJob(t, { Type: 'batch', Periodic: { Specs: ['@daily'] } })
  t.match(periodic.hint, 'would not start')
  t.equal((await periodic.problems()).length, 1)
  await periodic.clock.advance('48h')
  t.equal((await periodic.problems()).length, 1, 'with its children')

  const parameterized = await startWithJob(t, { Type: 'batch', ParameterizedJob: {} })
  t.strictSame(await parameterized.problems(), [])
  await parameterized.call('POST /v1/job/backup/dispatch', {})
  t.match(await parameterized.problems(), [{ kind: 'missing variable' }])
})

t.test('no alarm is raised where no task runs, or another task may write the variable', async (t) => {
  const before = (fields: object) => ({ Tasks: [task('init', { Lifecycle: { Hook: 'prestart' }, ...fields }), reader] })
  const writers = [before({ Identity: { Env: true } }), before({ Config: { args: ['var', 'put', 'backup/key'] } })]
  for (const group of [{ Count: 0 }, ...writers]) {
    const nomad = await startWithJob(t, {}, group)
    t.strictSame([nomad.hint, await nomad.problems()], [undefined, []])
  }
  t.match((await startWithJob(t, {}, before({}))).hint, 'would not start')
})
