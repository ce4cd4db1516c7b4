// After any story, the jobs that problems name are those that are short of allocations once the world has settled.
import fc from 'fast-check'
import assert from 'node:assert/strict'
import t from 'tap'
import { hostJob } from '../support/host-volumes.ts'
import { claimJob } from '../support/jobs.ts'
import { RUNS } from '../support/stories.ts'
import { startWorld } from '../support/world.ts'

const scenario = { clock: { frozen: true }, volumes: [{ id: 'a' }] }
const nomad = await startWorld(t, { nodes: 2, seed: 1, scenario })

const job = fc.constantFrom('x', 'y')
const volume = fc.constantFrom('a', 'b')
const node = fc.constantFrom('node-1', 'node-2')
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      run: job,
      volume,
      node: fc.option(node, { nil: undefined, freq: 2 }),
      isHost: fc.boolean(),
      isDeployed: fc.boolean(),
    }),
  },
  fc.record({ stop: job, purge: fc.boolean() }),
  fc.record({ create: volume }),
  fc.record({ hostVolume: volume, node }),
  fc.record({ status: fc.constantFrom('ready' as const, 'down' as const), node }),
  fc.record({ healthy: fc.boolean(), node }),
  { weight: 2, arbitrary: fc.record({ advance: fc.constantFrom('1s', '2s', '20s') }) },
)

async function take(next: typeof step extends fc.Arbitrary<infer Step> ? Step : never): Promise<unknown> {
  if ('run' in next) {
    const body = (next.isHost ? hostJob : claimJob)(next.run, next.volume, { node: next.node })
    body.Job.TaskGroups[0].Update.MaxParallel = Number(next.isDeployed)
    return nomad.call('PUT /v1/jobs', body)
  }
  if ('stop' in next) return nomad.send(`DELETE /v1/job/${next.stop}?purge=${next.purge}`)
  if ('create' in next) return nomad.create(next.create)
  if ('hostVolume' in next) return nomad.nodes.put(next.node, { hostVolumes: { [next.hostVolume]: {} } })
  if ('status' in next) return nomad.nodes.put(next.node, { status: next.status })
  if ('advance' in next) return nomad.clock.advance(next.advance)
  return nomad.send(`PUT /_mock/nodes/${next.node}/plugins/sim`, { body: { healthy: next.healthy } })
}

async function namedJobs(): Promise<string[]> {
  const problems = await nomad.problems()
  return problems.flatMap(({ job, heldUp = [] }) => [job ?? [], heldUp.map((each) => each.job)].flat()).sort()
}

async function jobsInTrouble(): Promise<string[]> {
  const ids: string[] = []
  for (const { ID, Type, Stop } of await nomad.call('GET /v1/jobs')) {
    if (Type !== 'service' || Stop) continue
    const { Version } = await nomad.call(`GET /v1/job/${ID}`)
    const deployment = await nomad.call(`GET /v1/job/${ID}/deployment`)
    const allocations: any[] = await nomad.call(`GET /v1/job/${ID}/allocations`)
    const runs = allocations.some(
      ({ JobVersion, ClientStatus }) => JobVersion === Version && ClientStatus === 'running',
    )
    if (!runs || (deployment?.JobVersion === Version && deployment.Status === 'failed')) ids.push(ID)
  }
  return ids
}

t.test('no job in trouble is missed or listed twice, and none is named that only needed time', async () => {
  const property = fc.asyncProperty(
    fc.constantFrom('0s', '1s'),
    fc.array(step, { minLength: 8 }),
    async (lag, story) => {
      await nomad.reset()
      await nomad.clock.lag(lag)
      for (const next of story) await take(next)
      const early = await namedJobs()
      await nomad.clock.settle()
      const troubled = await jobsInTrouble()
      assert.deepEqual(await namedJobs(), troubled)
      assert.deepEqual(
        early.filter((id) => !troubled.includes(id)),
        [],
        'a false alarm',
      )
    },
  )
  await fc.assert(property, { ...RUNS, numRuns: 2 * RUNS.numRuns })
})
