import { claimJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import { nodeId } from '../claims/_claims.ts'
import { eventsIn, replay } from '../watch/_events.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'
const setups = { 'node-1': { class: 'big', meta: { rack: 'r1', zone: 'a' } }, 'node-2': { pool: 'fast' } }
const names = (records: any[]) => records.map(({ Name }) => Name)

const POOLS = [
  ...[
    undefined,
    {},
    [],
    { Name: 1 },
    { Name: 'a b', Description: 'x'.repeat(257) },
    { Name: 'all' },
    { Name: 'default' },
  ],
  { Name: 'tuned', SchedulerConfiguration: {} },
  ...['x', '1h', 5, true].map((NodeIdentityTTL, at) => ({ Name: `ttl_${at}`, NodeIdentityTTL })),
  { Name: 'slow', Description: 'Disks', Meta: { b: '1', a: '2' }, CreateIndex: 5 },
  { Name: 'slow', Meta: {} },
]

const META = [
  ...[undefined, {}, { NodeID: 'x' }, { NodeID: NOBODY, Meta: { a: 'b' } }],
  ...[{}, { '': 'x' }, { 'a b': 'x' }, { 'a..b': 'x' }, { 'a.1': 'x' }, { a: 1 }].map((Meta) => ({ Meta })),
  { Meta: { 'é-_x': 'x', 'a.b': '1', rack: 'r9', zone: null, nope: null, empty: '' } },
  { Meta: { 'a.b': null, rack: null, 'connect.log_level': null } },
]

export default scenario({ nodes: 2, setups }, async (nomad) => {
  const [one, two] = [await nodeId(nomad, 'node-1'), await nodeId(nomad, 'node-2')]
  function run(id: string, fields: object) {
    const { Job } = claimJob(id, '')
    Object.assign(Job.TaskGroups[0], { Volumes: null }).Tasks[0].VolumeMounts = null
    return nomad.step(`run ${id}`, 'PUT /v1/jobs', { body: { Job: { ...Job, ...fields } }, pick: () => null })
  }
  const needing = (LTarget: string, RTarget: string) => ({
    NodePool: 'all',
    Constraints: [{ LTarget, Operand: '=', RTarget }],
  })
  async function notePlacement(id: string, count: number) {
    const { nodes, failure } = await nomad.until(`job ${id} to be placed`, async () => {
      const allocations: any[] = await nomad.call(`GET /v1/job/${id}/allocations`)
      const evaluations: any[] = await nomad.call(`GET /v1/job/${id}/evaluations`)
      const failure = evaluations.find(({ FailedTGAllocs }) => FailedTGAllocs)?.FailedTGAllocs.app
      return allocations.length === count && (count > 0 || failure)
        ? { nodes: allocations.map(({ NodeName }) => NodeName).sort(), failure }
        : undefined
    })
    nomad.note(`where ${id} runs`, count > 0 ? nodes : failure, { hostFacts: ['AllocationTime'] })
  }

  await nomad.step('the pools', 'GET /v1/node/pools')
  for (const body of POOLS)
    await nomad.step(`write ${JSON.stringify(body)?.slice(0, 60)}`, 'PUT /v1/node/pools', { body })
  for (const [path, Name] of [
    ['x', 'y'],
    ['x', 'x'],
    ['', 'bare'],
    ['x/nodes', 'x'],
  ]) {
    await nomad.step(`write ${Name} at a path`, `POST /v1/node/pool/${path}`, { body: { Name } })
  }
  await nomad.step('all of them', 'GET /v1/node/pools')
  for (const query of [
    'prefix=f',
    'per_page=1',
    'per_page=2&reverse=true',
    'next_token=slow',
    'filter=Name==fast',
    'filter=Size==1',
  ]) {
    await nomad.step(query, `GET /v1/node/pools?${query}`, { pick: names })
  }
  for (const path of ['', '/', '/all', '/slow', '/nope', '/a/b']) await nomad.step('read', `GET /v1/node/pool${path}`)
  for (const request of ['PATCH /v1/node/pool/x', 'DELETE /v1/node/pools', 'DELETE /v1/node/pool/x/jobs'])
    await nomad.step('a wrong method', request)

  await run('nowhere', { NodePool: 'nope' })
  await run('plain', {})
  await run('quick', { NodePool: 'fast' })
  await run('empty', { NodePool: 'slow' })
  await run('large', needing('${node.class}', 'big'))
  await run('racked', needing('${meta.rack}', 'r2'))
  await run('every', { Type: 'system', ...needing('${node.pool}', 'fast') })
  for (const [id, count] of Object.entries({ plain: 1, quick: 1, empty: 0, large: 1, racked: 0, every: 1 }))
    await notePlacement(id, count)
  for (const path of [
    'all/nodes',
    'fast/nodes',
    'nope/nodes',
    'all/nodes?prefix=a',
    'fast/nodes?os=x',
    'all/nodes?filter=NodeClass==big',
    'all/jobs',
    'slow/jobs',
    'nope/jobs',
    'all/jobs?prefix=a',
    'all/jobs?namespace=x',
  ]) {
    await nomad.step(path, `GET /v1/node/pool/${path}`, { pick: (members) => names(members).sort() })
  }
  for (const name of ['', 'all', 'default', 'fast', 'slow', 'nope', 'bare'])
    await nomad.step('delete', `DELETE /v1/node/pool/${name}`)
  await nomad.step('search', 'PUT /v1/search', { body: { Context: 'node_pools', Prefix: 'ttl_' } })
  await nomad.step('fuzzy search', 'PUT /v1/search/fuzzy', { body: { Context: 'node_pools', Text: 'fa' } })
  nomad.note(
    'events',
    eventsIn(await replay(nomad, 'the stream', 'topic=NodePool:slow&topic=NodePool:bare&topic=NodePool:fast&index=1')),
  )

  await nomad.step('meta', 'GET /v1/client/metadata')
  for (const body of META) await nomad.step(`meta ${JSON.stringify(body)}`, 'POST /v1/client/metadata', { body })
  await nomad.step('PUT is no method for it', 'PUT /v1/client/metadata', { body: { Meta: { a: 'b' } } })
  for (const id of ['x', NOBODY]) await nomad.step('the meta of no node', `GET /v1/client/metadata?node_id=${id}`)
  await nomad.step('the query beats the body', `POST /v1/client/metadata?node_id=${two}`, {
    body: { NodeID: one, Meta: { rack: 'r2' } },
  })
  await notePlacement('racked', 1)
  await nomad.step('the node shows it', `GET /v1/node/${one}`, {
    pick: ({ Meta, NodeClass, NodePool }) => ({ Meta, NodeClass, NodePool }),
  })

  for (const id of [one, two, 'x', NOBODY])
    await nomad.step('evaluate', `PUT /v1/node/${id}/evaluate`, { hostFacts: ['HeartbeatTTL'] })
  await nomad.step('evaluate by GET', `GET /v1/node/${one}/evaluate`)
  for (const { ID } of await nomad.call('GET /v1/jobs')) await nomad.call(`DELETE /v1/job/${ID}?purge=true`)
  await nomad.step('evaluate a node without jobs', `PUT /v1/node/${two}/evaluate`)
  await nomad.step('delete a built-in pool that is empty', 'DELETE /v1/node/pool/all')
})
