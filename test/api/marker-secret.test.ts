// Plants one secret wherever a secret can enter, drives every route, and looks for it in all that comes out.
import t from 'tap'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { startCommand } from '../support/command.ts'
import { furnish } from '../support/every-route.ts'
import { stringifyExact } from '../support/exact-json.ts'
import { open, send, type RequestOptions } from '../support/http.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch } from '../support/world.ts'

const MARKER = 'zq7marker7qz'
const TOKEN = '00000000-0000-4000-8000-00000000beef'

t.test('a secret reaches no reply, header, event, journal, dashboard or log', async (t) => {
  const scenario = {
    plugins: [{ id: 'seeded', requiredSecrets: { key: MARKER } }],
    tokens: [{ secret: TOKEN, preset: 'csi-viewer' }],
    volumes: [{ id: 'seeded', plugin: 'seeded', secrets: { key: MARKER }, mountOptions: { mountFlags: [MARKER] } }],
  }
  const path = scratch(t, { 'world.json': JSON.stringify(scenario) })
  const flags = [
    '--acl',
    '--root-token',
    ROOT_TOKEN,
    '--nodes',
    '2',
    '--log-level',
    'debug',
    '--scenario',
    path('world.json'),
  ]
  const server = await startCommand(flags)
  const endpoint = { address: server.address, token: ROOT_TOKEN }
  const leaks: string[] = []
  const inspect = (source: string, text: string) => text.includes(MARKER) && leaks.push(source)

  async function ask(line: string, options: RequestOptions = {}) {
    const reply = await send(endpoint, line, {
      headers: { 'X-Nomad-CSI-Secrets': `key=${MARKER},${MARKER}` },
      ...options,
    })
    inspect(line, reply.text + JSON.stringify(reply.headers))
    return reply
  }

  let events = ''
  const stream = await open(endpoint, 'GET /v1/event/stream?namespace=*')
  stream.on('data', (chunk) => (events += chunk)).on('error', () => {})
  const samples = await furnish({ call: async (line, body) => (await ask(line, { body })).json }, MARKER)
  await ask('PUT /_mock/checkpoints/start')

  const reads = samples.filter(({ method, route }) => method === 'GET' && !/stream|docs|openapi/.test(route.url))
  const pluginJobReads = reads
    .filter(({ path }) => path.includes('/job/app'))
    .map(({ path }) => path.replace('app', 'plugin-other-monolith'))
  const readAll = () =>
    Promise.all([...reads.map(({ path }) => path), ...pluginJobReads].map((path) => ask(`GET ${path}`)))
  await readAll()
  for (const { ID } of (await ask('GET /v1/allocations')).json) await ask(`GET /v1/allocation/${ID}`)

  const probes = {
    'volumes?type=csi&': ['Secrets.key matches "^zq"', 'MountOptions.MountFlags contains "password=zq7marker7qz"'],
    'jobs?': ['any TaskGroups as g { any g.Tasks as t { t.Env.CSI_SIM contains "zq7" } }'],
    'allocations?': ['any Job.TaskGroups as g { any g.Tasks as t { t.Env.CSI_SIM contains "zq7" } }'],
  }
  for (const [list, filters] of Object.entries(probes)) {
    for (const filter of filters)
      t.notOk((await ask(`GET /v1/${list}filter=${encodeURIComponent(filter)}`)).json?.length, filter)
  }

  for (const { method, path, body, route } of samples.filter(({ method }) => method !== 'GET')) {
    const raw = stringifyExact(body) ?? ''
    const broken = [
      raw.slice(0, raw.indexOf(MARKER) + MARKER.length),
      raw.replaceAll(`"${MARKER}"`, MARKER),
      raw.replaceAll(`"${MARKER}"`, `["${MARKER}"]`),
      raw.replaceAll(`{"key":"${MARKER}"}`, `"${MARKER}"`),
      raw.replaceAll(MARKER, `${MARKER}-wrong`),
      raw.replaceAll(`${MARKER}\\"`, MARKER),
    ]
    for (const text of raw.includes(MARKER) ? broken : []) await ask(`${method} ${path}`, { raw: text })
    await ask(`${method} ${path}`, { raw, token: TOKEN })
    await ask(`${method} ${path}`, { raw, token: MARKER })
    for (const secret of [TOKEN, MARKER]) {
      const withToken = raw.replace('{', `{"AuthToken":"${secret}","SecretID":"${secret}",`)
      if (route.addressing) await ask(`${method} ${path}`, { raw: withToken, token: null })
    }
    await ask(`${method} ${path}`, { raw })
    if (/reset|journal/.test(route.url)) continue
    await Promise.all(['journal', 'calls', 'overview'].map((name) => ask(`GET /_mock/${name}`)))
    await ask('DELETE /_mock/faults')
    if (raw.includes(MARKER)) await readAll()
    await ask('POST /_mock/checkpoints/start/restore')
  }

  for (const method of ['GET', 'DELETE']) await ask(`${method} /v1/acl/token/${ROOT_TOKEN}`)
  await ask('POST /_mock/regions', { body: { name: 'other' } })
  const tokenIn = async (query: string) =>
    (await ask(`PUT /v1/acl/token${query}`, { body: { Type: 'management' } })).json.SecretID
  const [foreign, saved] = [await tokenIn('?region=other'), await tokenIn('')]
  await ask('PUT /_mock/checkpoints/saved')
  await ask('POST /_mock/checkpoints/start/restore')
  const secrets = [ROOT_TOKEN, TOKEN, foreign, saved]
  for (const secret of secrets.flatMap((plain) => [plain, plain.toUpperCase(), plain.replaceAll('-', '%2D')])) {
    const paths = [`job/${secret}/allocations?`, `acl/token/${secret}?`, `jobs?prefix=${secret}`, `var/${secret}?`]
    for (const path of [...paths, `jobs?namespace=${secret}`, `event/stream?index=${secret}`]) {
      await Promise.all(['global', 'other', secret].map((region) => ask(`GET /v1/${path}&region=${region}`)))
    }
  }
  await ask('PUT /v1/volume/csi/x/create', {
    body: volumeBody('x', { Secrets: { key: MARKER }, Parameters: { token: foreign } }),
  })
  let shown = ''
  for (const page of ['journal', 'journal?region=other', 'calls', 'overview', 'overview/activity'])
    shown += (await ask(`GET /_mock/${page}`)).text
  const { stdout, stderr } = await server.stop()
  inspect('the event stream', events)
  inspect('the log', stdout + stderr)
  t.strictSame(leaks, [])
  t.notMatch(
    shown + stdout + stderr + events,
    new RegExp(secrets.join('|'), 'i'),
    "nor does a token's secret, of any region",
  )
  t.ok(
    events.includes('CSIVolumeRegistered') && stderr.includes('/v1/volumes/snapshot'),
    'there was something to search',
  )
})

t.test("nor does a plugin's, through rollouts, tags, children and restarts", async (t) => {
  const server = await startCommand(['--log-level', 'debug'])
  let shown = ''
  async function ask(line: string, body?: unknown) {
    const { status, text, headers, json } = await send(server, line, { body })
    shown += `\n${line} ${status} ${text} ${JSON.stringify(headers)}`
    return json
  }
  const stream = await open(server, 'GET /v1/event/stream')
  stream.on('data', (chunk) => (shown += chunk)).on('error', () => {})
  function job(ID: string, fields: object, sim: object = { requiredSecrets: { key: MARKER } }) {
    const { Job } = pluginJob(ID, { sim })
    return { Job: { ...Job, ID, ...fields }, Diff: true, Submission: { Format: 'json', Source: JSON.stringify(Job) } }
  }

  const rolling = { Type: 'service', Update: { MaxParallel: 1, Canary: 1, AutoRevert: true } }
  await ask('PUT /v1/jobs', job('rolled', rolling))
  await ask('PUT /v1/job/rolled/versions/good/tag', { Version: 0 })
  const next = job('rolled', rolling, { requiredSecrets: { key: `${MARKER}-2` } })
  for (const line of ['PUT /v1/job/rolled/plan', 'PUT /v1/validate/job', 'PUT /v1/jobs']) await ask(line, next)
  await ask(`PUT /v1/deployment/fail/${(await ask('GET /v1/job/rolled/deployment')).ID}`)
  await ask('PUT /v1/job/rolled/scale', { Count: 2, Target: { Group: 'csi' } })
  await ask('PUT /v1/jobs', job('parent', { Type: 'batch', ParameterizedJob: {} }))
  await ask('PUT /v1/job/parent/dispatch', {})
  await ask('PUT /v1/jobs', job('nightly', { Type: 'batch', Periodic: { Specs: ['@hourly'] } }))
  for (const [at, requiredSecrets] of [MARKER, [MARKER], { key: [MARKER] }].entries()) {
    await ask('PUT /v1/jobs', job(`malformed-${at}`, {}, { requiredSecrets }))
  }
  await ask('POST /_mock/exits', { job: '*', code: 1, times: 3 })
  await ask('POST /_mock/clock', { advance: '1h' })

  for (const { ID } of await ask('GET /v1/jobs')) {
    const parts = [
      'versions?diffs=true',
      'versions?diffs=true&diff_tag=good',
      'submission?version=0',
      'scale',
      'evaluations',
    ]
    for (const part of ['', ...parts.map((each) => `/${each}`)]) await ask(`GET /v1/job/${ID}${part}`)
  }
  for (const { ID } of await ask('GET /v1/allocations')) {
    for (const path of [`/v1/allocation/${ID}`, `/_mock/allocations/${ID}/mounts`]) await ask(`GET ${path}`)
  }
  await ask(`GET /v1/node/${(await ask('GET /v1/nodes'))[0].ID}/allocations`)
  const guess = encodeURIComponent('any TaskGroups as g { any g.Tasks as t { t.Env.CSI_SIM contains "zq7" } }')
  t.strictSame(await ask(`GET /v1/node/pool/default/jobs?filter=${guess}`), [])
  t.strictSame((await ask('PUT /v1/search/fuzzy', { Context: 'all', Text: 'zq7' })).Matches?.jobs ?? [], [])
  for (const page of ['journal', 'calls', 'overview', 'overview/activity']) await ask(`GET /_mock/${page}`)

  const { stdout, stderr } = await server.stop()
  t.strictSame(
    (shown + stdout + stderr).split('\n').filter((line) => line.includes(MARKER)),
    [],
  )
  t.match(shown, /parent\/dispatch-.*nightly\/periodic-|nightly\/periodic-.*parent\/dispatch-/s, 'children ran')
})

t.test('what a sender may read back stays out of the journal, the calls, the dashboard and the log', async (t) => {
  const server = await startCommand(['--log-level', 'debug'])
  const ask = (line: string, body?: unknown) => send(server, line, { body })
  await ask('PUT /v1/volume/csi/db/create', volumeBody('db'))
  const { Job } = claimJob('backup', 'db', { MountOptions: { MountFlags: [`password=${MARKER}`] } })
  const [group] = Job.TaskGroups
  const TaskGroups = [{ ...group, Update: null, Tasks: [{ ...group.Tasks[0], Env: { PASSWORD: MARKER } }] }]
  await ask('PUT /v1/jobs', { Job: { ...Job, TaskGroups, Type: 'batch', ParameterizedJob: { MetaOptional: ['key'] } } })
  await ask('POST /_mock/faults', { rpc: 'NodePublishVolume', times: 1 })
  await ask(`PUT /v1/job/backup/dispatch?idempotency_token=${MARKER}`, { Payload: btoa(MARKER), Meta: { key: MARKER } })
  await ask('PUT /v1/job/backup/dispatch', { Payload: `!${MARKER}` })
  await ask('PUT /v1/job/backup/dispatch/payload', MARKER)
  await ask('POST /_mock/stubs', { path: '/v1/var/*' })
  await ask(`PUT /v1/var/backup?cas=${MARKER}`, { Items: { password: MARKER } })

  const uses = [
    'count = var.key',
    'count = parseint(var.key, 10)',
    'meta = jsondecode(var.key)',
    'meta = yamldecode("[${var.key}")',
  ]
  const files = [
    ...uses,
    'count = {}[var.key]',
    'kill_timeout = var.key',
    'shutdown_delay = var.key',
    `meta = "${MARKER}`,
  ].map((line) => `variable "key" {}\njob "a" {\n  group "a" {\n    ${line}\n  }\n}`)
  for (const JobHCL of files) {
    for (const Variables of [`key = "${MARKER}"`, `key = ${MARKER}`, `{"key": ${MARKER}}`]) {
      t.equal((await ask('PUT /v1/jobs/parse', { JobHCL, Variables })).status, 400)
    }
  }

  const pages = await Promise.all(
    ['journal', 'calls', 'overview', 'overview/activity'].map((page) => ask(`GET /_mock/${page}`)),
  )
  const { stdout, stderr } = await server.stop()
  const shown = [stdout, stderr, ...pages.map(({ text }) => text)].join('\n')
  t.strictSame(shown.match(new RegExp(`.{0,200}(${MARKER}|${btoa(MARKER)})`, 'g')), null)
  t.match(shown, /NodePublishVolume.*dispatch/s, 'there was something to search')
})
