// Rights where features meet: regions, checkpoints, streams, search, and things that were deleted.
import { once } from 'node:events'
import t from 'tap'
import { RESOURCES } from '../../src/http/resources.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { PLUGIN_READ, startWithAcls, tokenWith } from '../support/acl.ts'
import { furnish } from '../support/every-route.ts'
import { call, open, send, type Endpoint } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'
import { startServer } from '../../src/http/server.ts'

const HIDDEN = 'zq7hidden'
const MANAGEMENT = { Type: 'management' }

/** What a stream replays, up to the line that holds `last`. */
async function replay(server: Endpoint, query: string, last: string): Promise<string> {
  const response = await open(server, `GET /v1/event/stream?${query}`)
  let text = ''
  for await (const chunk of response) if ((text += chunk).includes(last)) break
  return text
}

t.test('a token sees nothing of a namespace that it never had, whatever became of that', async (t) => {
  const nomad = await startWithAcls(t, { nodes: 2 })
  const rules = ['namespace "default" { policy = "write" }', PLUGIN_READ, 'node { policy = "read" }']
  const outsider = { address: nomad.address, token: (await tokenWith(nomad, 'outsider', rules.join('\n'))).SecretID }
  const inside = `namespace=${HIDDEN}`
  await nomad.call('PUT /v1/namespace', { Name: HIDDEN })
  // A node's events name the volumes that it mounts, as on Nomad. So this one's ID is not the hidden word.
  await nomad.call(`PUT /v1/volume/csi/x/create?${inside}`, volumeBody('theirs'))
  const { EvalID } = await nomad.call(`PUT /v1/jobs?${inside}`, claimJob(`${HIDDEN}-job`, 'theirs'))
  const [{ ID, NodeID }] = await nomad.call(`GET /v1/allocations?${inside}`)
  await nomad.checkpoints.save('live')

  const ids: [RegExp, string[]][] = [
    [/alloc\w*\/:/, [ID]],
    [/evaluation\/:/, [EvalID]],
    [/node\/:/, [NodeID]],
    [/plugin\/csi/, ['sim']],
    [/:/, [`${HIDDEN}-job`, 'theirs']],
  ]
  const reads = RESOURCES.flatMap(({ routes }) => routes)
    // Storage knows no namespaces, so a plugin's own lists show every disk, as on Nomad.
    .filter(({ method, url }) => method === 'GET' && !/stream|docs|openapi|\/ui|external|snapshot/.test(url))
    .flatMap(({ url }) => ids.find(([pattern]) => pattern.test(url))?.[1].map((id) => url.replace(/:\w+/, id)) ?? [url])
  const queries = ['', 'namespace=*', inside, `namespace=*&node_id=${NodeID}&related=true`]

  async function leaks(): Promise<string[]> {
    const found: string[] = []
    const look = async (line: string, body?: object) => {
      const { status, text } = await send(outsider, line, { body })
      if (status === 200 && text.includes(HIDDEN)) found.push(line)
    }
    for (const query of queries) {
      await Promise.all(reads.map((path) => look(`GET ${path}?type=csi&${query}`)))
      await look(`PUT /v1/search?${query}`, { Context: 'all', Prefix: '' })
      await look(`PUT /v1/search/fuzzy?${query}`, { Context: 'all', Text: 'zq7' })
    }
    await nomad.create('last')
    const topics = ['CSIVolume', 'CSIPlugin', 'Job', 'Allocation', 'Evaluation', 'Deployment', 'Node']
    for (const query of queries) {
      const text = await replay(outsider, `${query}&${topics.map((topic) => `topic=${topic}`).join('&')}`, '"last"')
      if (text.includes(HIDDEN)) found.push(`the stream of ${query}`)
    }
    return found
  }

  const fates: Record<string, string[]> = {
    'in use': [],
    emptied: [`DELETE /v1/job/${HIDDEN}-job?${inside}`, `DELETE /v1/volume/csi/theirs/delete?${inside}`],
    deleted: [`DELETE /v1/namespace/${HIDDEN}`],
    collected: ['PUT /v1/system/gc'],
    restored: ['POST /_mock/checkpoints/live/restore'],
  }
  for (const [fate, lines] of Object.entries(fates)) {
    for (const line of lines) await nomad.call(line)
    t.strictSame(await leaks(), [], fate)
  }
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
