// Rights where features meet: regions, checkpoints, streams, search, and things that were deleted.
import { once } from 'node:events'
import t, { type Test } from 'tap'
import { RESOURCES } from '../../src/http/resources.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { PLUGIN_READ, startWithAcls, tokenWith } from '../support/acl.ts'
import { furnish } from '../support/every-route.ts'
import { hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { call, open, send, type Endpoint } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'
import { startServer } from '../../src/http/server.ts'

const HIDDEN = 'zq7hidden'
const ROUTES = RESOURCES.flatMap(({ routes }) => routes)
const MANAGEMENT = { Type: 'management' }

/** What a stream replays, up to the line that holds `last`. */
async function replay(server: Endpoint, query: string, last: string): Promise<string> {
  const response = await open(server, `GET /v1/event/stream?${query}`)
  let text = ''
  for await (const chunk of response) if ((text += chunk).includes(last)) break
  return text
}

const INSIDE = `namespace=${HIDDEN}`
const OUTSIDERS_RULES = [
  'namespace "default" { policy = "write", capabilities = ["host-volume-write"] }',
  PLUGIN_READ,
  'node { policy = "read" }',
  'node_pool "*" { policy = "read" }',
  'host_volume "*" { policy = "write" }',
].join('\n')

/** One of everything in a namespace, a token that never had it, and each route's paths to those things. */
async function withHiddenNamespace(t: Test) {
  const nomad = await startWithAcls(t, { nodes: 2 })
  await nomad.clock.freeze()
  const outsider = { address: nomad.address, token: (await tokenWith(nomad, 'outsider', OUTSIDERS_RULES)).SecretID }
  const put = (path: string, body?: object) => nomad.call(`PUT /v1/${path}?${INSIDE}`, body)
  const firstOf = async (list: string) => (await nomad.call(`GET /v1/${list}?${INSIDE}`))[0]
  await nomad.call('PUT /v1/namespace', { Name: HIDDEN })
  // A node names the volumes that it has or mounts, as on Nomad. So their names are not the hidden word.
  await put('volume/csi/x/create', volumeBody('theirs'))
  const { Volume: hostVolume } = await put('volume/host/create', hostVolumeBody('theirs'))
  const { Job } = claimJob(`${HIDDEN}-job`, 'theirs')
  Job.TaskGroups[0].Update = { MaxParallel: 1, HealthCheck: 'manual' }
  Job.TaskGroups[0].Scaling = { Max: 2 }
  const { EvalID } = await put('jobs', { Job })
  const [allocation, deployment] = [await firstOf('allocations'), await firstOf('deployments')]
  const { Job: batch } = hostJob(`${HIDDEN}-batch`, 'theirs', { Sticky: true })
  delete batch.TaskGroups[0].Update
  await put('jobs', { Job: { ...batch, Type: 'batch', ParameterizedJob: {} } })
  const { DispatchedJobID } = await put(`job/${batch.ID}/dispatch`, { Payload: btoa(HIDDEN) })
  const jobs = [Job.ID, DispatchedJobID, batch.ID]

  const ids: [RegExp, string[]][] = [
    [/deployment.*\/:/, [deployment.ID]],
    [/(alloc\w*|_mock\/claims)\/:/, [allocation.ID]],
    [/evaluation\/:/, [EvalID]],
    [/scaling.*\/:/, [(await firstOf('scaling/policies')).ID]],
    [/pool\/:/, ['default', 'all']],
    [/node\/:/, [allocation.NodeID]],
    [/plugin\/csi/, ['sim']],
    [/host\/:/, [hostVolume.ID]],
    [/claim\/:/, [(await firstOf('volumes/claims')).ID]],
    [/job\/:/, jobs],
    [/:/, ['theirs']],
  ]
  const pathsOf = (url: string) =>
    ids.find(([pattern]) => pattern.test(url))?.[1].map((id) => url.replace(/:\w+/, id)) ?? [url]
  const queries = ['', 'namespace=*', INSIDE, `namespace=*&node_id=${allocation.NodeID}&related=true`]
  return { nomad, outsider, pathsOf, queries, jobs, allocation, deployment, hostVolume }
}

t.test('a token sees nothing of a namespace that it never had, whatever became of that', async (t) => {
  const { nomad, outsider, pathsOf, queries, jobs, hostVolume } = await withHiddenNamespace(t)
  await nomad.checkpoints.save('live')
  const reads = ROUTES
    // Storage knows no namespaces, so a plugin's own lists show every disk, as on Nomad.
    .filter(({ method, url }) => method === 'GET' && !/stream|docs|openapi|\/ui|external|snapshot/.test(url))
    .flatMap(({ url }) => pathsOf(url))
    .map((path) => `${path}?type=csi`)
    .concat('/v1/volumes?type=host')

  async function leaks(): Promise<string[]> {
    const found: string[] = []
    const look = async (line: string, body?: object) => {
      const { status, text, headers } = await send(outsider, line, { body })
      // A refusal may repeat what it was asked, and its hint names the namespace in which a right is missing.
      if (status !== 200 && line.includes(`${HIDDEN}-`)) return
      if ((text + JSON.stringify(headers)).includes(status === 200 ? HIDDEN : `${HIDDEN}-`)) found.push(line)
    }
    for (const query of queries) {
      await Promise.all(reads.map((path) => look(`GET ${path}&${query}`)))
      await look(`PUT /v1/search?${query}`, { Context: 'all', Prefix: '' })
      await look(`PUT /v1/search/fuzzy?${query}`, { Context: 'all', Text: 'zq7' })
    }
    for (const job of [claimJob('own', 'theirs'), hostJob('own', 'theirs')]) {
      for (const line of ['PUT /v1/job/own/plan', 'PUT /v1/jobs', 'GET /v1/evaluations']) await look(line, job)
    }
    await look('PUT /v1/volume/host/create', hostVolumeBody('theirs', { NodeID: hostVolume.NodeID }))
    await look('POST /_mock/claims', { volume: 'theirs', mode: 'write' })
    await nomad.create('last')
    const topics = ['CSIVolume', 'HostVolume', 'CSIPlugin', 'Job', 'Allocation', 'Evaluation', 'Deployment', 'Node']
    for (const query of queries) {
      const text = await replay(outsider, `${query}&${topics.map((topic) => `topic=${topic}`).join('&')}`, '"last"')
      if (text.includes(HIDDEN)) found.push(`the stream of ${query}`)
    }
    return found
  }

  const fates: Record<string, string[]> = {
    'in use': [],
    emptied: [...jobs.map((id) => `job/${id}`), 'volume/csi/theirs/delete'].map(
      (path) => `DELETE /v1/${path}?${INSIDE}`,
    ),
    deleted: [`DELETE /v1/namespace/${HIDDEN}`],
    collected: ['PUT /v1/system/gc'],
    restored: ['POST /_mock/checkpoints/live/restore'],
  }
  for (const [fate, lines] of Object.entries(fates)) {
    for (const line of lines) await nomad.call(line)
    t.strictSame(await leaks(), [], fate)
  }
})

t.test('nor can it change anything there, by an ID or by a body that names the namespace', async (t) => {
  const { nomad, outsider, pathsOf, allocation, deployment, hostVolume } = await withHiddenNamespace(t)
  const lists = ['jobs?', 'allocations?', 'deployments?', 'volumes?type=csi', 'volumes?type=host', 'volumes/claims?']
  const state = async () =>
    (await Promise.all(lists.map((list) => nomad.send(`GET /v1/${list}&${INSIDE}`)))).map(({ text }) => text).join()
  const { Job } = claimJob('own', 'none', { Type: 'host', AccessMode: '', AttachmentMode: '' })
  Job.TaskGroups[0].Update = { MaxParallel: 1 }
  await call(outsider, 'PUT /v1/jobs', { Job })
  const [own] = await call(outsider, 'GET /v1/deployments')

  // Nomad ignores the keys that a route does not know, so one body serves them all.
  const bodyFor = (path: string, Namespace: string) => {
    const id = /job\/(.*?)(\/(dispatch|evaluate|scale|revert|stable|plan))?$/.exec(path)?.[1] ?? 'theirs'
    return {
      ...{ Namespace, JobID: id, Job: { ...Job, ID: id, Namespace }, Stable: true, Count: 2, Signal: 'SIGKILL' },
      ...{ DeploymentID: path.split('/').at(-1), All: true, Pause: true, HealthyAllocationIDs: [allocation.ID] },
      Target: { Group: 'app', Namespace },
      Volume: { ...hostVolume, Namespace, RequestedCapacityMaxBytes: 2 ** 30 },
      Volumes: volumeBody('theirs', { Namespace, ExternalID: 'vol-theirs', Parameters: { a: 'b' } }).Volumes,
    }
  }
  const writes = ROUTES.filter(({ method }) => method !== 'GET').flatMap(({ method, url }) =>
    pathsOf(url).map((path) => [[method].flat()[0], path]),
  )
  const changes = []
  let before = await state()
  for (const [method, path] of [...writes, ['PUT', `/v1/deployment/allocation-health/${own.ID}`]]) {
    for (const query of ['', 'namespace=default', 'namespace=*', INSIDE]) {
      const line = `${method} ${path}?${query}&node=${allocation.NodeID}&force=true`
      for (const namespace of ['', HIDDEN]) await send(outsider, line, { body: bodyFor(path, namespace) })
    }
    if (before !== (before = await state())) changes.push(`${method} ${path}`)
  }
  t.strictSame(changes, [])
  t.has(await nomad.call(`GET /v1/deployment/${deployment.ID}`), { Status: 'running' }, 'there was something to change')
})

t.test('a token that is good in one region, or was good once, has the rights of an unknown one', async (t) => {
  const nomad = await startWithAcls(t, { nodes: 2 })
  const samples = (await furnish(nomad, 'secret')).filter(({ route }) => !/docs|openapi|\/ui/.test(route.url))
  await nomad.checkpoints.save('before')
  const undone = await nomad.call('PUT /v1/acl/token', MANAGEMENT)
  await nomad.call('GET /v1/jobs')
  await nomad.checkpoints.restore('before')
  await Promise.all(['a', 'one'].map((name) => nomad.regions.add(name)))
  const foreign = await nomad.call('PUT /v1/acl/token?region=a', MANAGEMENT)
  const deleted = await nomad.call('PUT /v1/acl/token', MANAGEMENT)
  await nomad.call(`DELETE /v1/acl/token/${deleted.AccessorID}`)

  const statuses = (token: string) =>
    Promise.all(
      samples.map(async ({ method, path, body }) => {
        return `${method} ${path} ${(await nomad.send(`${method} ${path}`, { body, token })).status}`
      }),
    )
  const unknown = await statuses('00000000-0000-4000-8000-0000000000ff')
  for (const [title, { SecretID }] of Object.entries({ undone, foreign, deleted })) {
    t.strictSame(await statuses(SecretID), unknown, title)
  }

  const remove = (name: string) => nomad.send(`DELETE /_mock/regions/${name}?region=a`, { token: foreign.SecretID })
  t.match(await remove('one'), { status: 403, headers: { 'x-mock-hint': /of the region "one", or of "global"/ } })
  t.equal((await remove('a')).status, 200, 'its own it may delete')
  t.strictSame(await nomad.regions.list(), [{ name: 'global' }, { name: 'one' }])
})

t.test('for every route, the least-privilege policy allows what it was made from', async (t) => {
  const nomad = await startWithAcls(t, { nodes: 2 })
  const samples = (await furnish(nomad, 'secret')).filter(({ path }) => /^\/v1\/(?!acl|event)/.test(path))
  const { SecretID: token } = await tokenWith(nomad, 'least', PLUGIN_READ)
  await nomad.checkpoints.save('start')
  const refused = []
  for (const { method, path, body } of samples) {
    await nomad.journal.clear()
    const { status } = await nomad.send(`${method} ${path}`, { body })
    const { rules, management } = await nomad.leastPrivilege()
    await nomad.checkpoints.restore('start')
    if (management) continue
    await nomad.call('PUT /v1/acl/policy/least', { Name: 'least', Rules: rules || 'agent { policy = "deny" }' })
    if ((await nomad.send(`${method} ${path}`, { body, token })).status !== status) refused.push(`${method} ${path}`)
    await nomad.checkpoints.restore('start')
  }
  t.strictSame(refused, [])
})

t.test('a token that added a region manages it only as long as it manages its own', async (t) => {
  const { address, close } = await startServer({ acl: true })
  t.teardown(close)
  const admin = { address, token: ROOT_TOKEN }
  await call(admin, 'PUT /v1/acl/bootstrap', { BootstrapSecret: ROOT_TOKEN })

  const endings: Record<string, (token: any) => Promise<unknown>> = {
    deleted: ({ AccessorID }) => call(admin, `DELETE /v1/acl/token/${AccessorID}`),
    demoted: (token) =>
      call(admin, `PUT /v1/acl/token/${token.AccessorID}`, { ...token, Type: 'client', Policies: ['x'] }),
    expired: () => call(admin, 'POST /_mock/clock', { advance: '2h' }),
  }
  for (const [name, end] of Object.entries(endings)) {
    const token = await call(admin, 'PUT /v1/acl/token', { ...MANAGEMENT, ExpirationTTL: '1h' })
    const adder = { address, token: token.SecretID }
    await call(adder, 'POST /_mock/regions', { name })
    await call(adder, `POST /_mock/regions?region=${name}`, { name: `${name}-2` })
    const local = { address, token: (await call(adder, `PUT /v1/acl/token?region=${name}`, MANAGEMENT)).SecretID }
    const stream = await open(adder, `GET /v1/event/stream?region=${name}&topic=CSIVolume`)
    let events = ''
    const ended = once(
      stream.on('data', (chunk) => (events += chunk)),
      'close',
    )
    await until('the heartbeat', () => events !== '', 20)
    const statusIn = async (region: string) => (await send(adder, `GET /v1/jobs?region=${region}`)).status
    t.equal(await statusIn(name), 200)

    await end(token)
    await call(local, `PUT /v1/volume/csi/db/create?region=${name}`, volumeBody('db'))
    await ended
    t.strictSame([await statusIn(name), await statusIn(`${name}-2`), events], [403, 403, '{}\n'], name)
    await call(local, `POST /_mock/reset?region=${name}`)
    t.equal(await statusIn(name), 403, 'nor does a reset bring it back')
    t.equal((await send({ address }, `PUT /v1/acl/bootstrap?region=${name}`)).status, 400, 'or open a bootstrap')
  }
})
