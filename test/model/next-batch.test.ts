// A rolling update plans each batch without reading the rest of the job. That shortcut must give the whole plan's result.
import fc from 'fast-check'
import assert from 'node:assert/strict'
import t from 'tap'
import type { Plan } from '../../src/cluster/scheduler/draft.ts'
import { planNextBatch } from '../../src/cluster/scheduler/next-batch.ts'
import { planJob } from '../../src/cluster/scheduler/plan.ts'
import { startServer } from '../../src/http/server.ts'
import { call, send } from '../support/http.ts'
import { RUNS } from '../support/stories.ts'

const server = await startServer({ nodes: 4, seed: 1, scenario: { clock: { frozen: true } } })
t.teardown(() => server.close())
const { cluster } = server.regions.home

const group = fc.record({ Count: fc.integer({ min: 1, max: 7 }), MaxParallel: fc.integer({ min: 1, max: 3 }) })
const mishap = fc.record({
  afterMoves: fc.nat(20),
  what: fc.constantFrom('stop', 'exit', 'drain', 'down', 'ineligible'),
  which: fc.nat(),
})
const rollout = fc.record({
  Type: fc.constantFrom('service', 'system'),
  groups: fc.array(group, { minLength: 1, maxLength: 2 }),
  mishaps: fc.array(mishap, { maxLength: 2 }),
})

async function befall(what: string, which: number) {
  const live = (await call(server, 'GET /v1/job/web/allocations')).filter(
    (each: any) => each.ClientStatus === 'running',
  )
  if (live.length === 0) return
  const { ID, NodeID } = live[which % live.length]
  const [line, body] = {
    stop: [`PUT /v1/allocation/${ID}/stop`],
    exit: [`POST /_mock/allocations/${ID}/exit`, { code: 1 }],
    drain: [`PUT /v1/node/${NodeID}/drain`, { DrainSpec: { Deadline: 3600e9 } }],
    down: [`PUT /_mock/nodes/${NodeID}`, { status: 'down' }],
    ineligible: [`PUT /v1/node/${NodeID}/eligibility`, { Eligibility: 'ineligible' }],
  }[what] as [string, unknown]
  await send(server, line, { body })
}

/** All but the choice among nodes that are equally good, and the backlog, which is the shortcut's own. */
function essentials({ stops, inPlace, placements, outcomes, deployment }: Plan, isSystem: boolean) {
  return {
    stops: stops.map(({ allocation, reason }) => `${allocation.id} ${reason}`).sort(),
    inPlace,
    placements: placements
      .map((one) => [one.group.Name, one.index, one.previous?.id, isSystem && one.node.id].join())
      .sort(),
    outcomes: outcomes.map(({ group, updates, queued }) => ({ group, updates, queued })),
    status: deployment?.status ?? 'running',
  }
}

t.test('the next batch is what a whole plan would do', async (t) => {
  let compared = 0
  const property = fc.asyncProperty(rollout, async ({ Type, groups, mishaps }) => {
    const TaskGroups = (release: string) =>
      groups.map(({ Count, MaxParallel }, at) => ({
        Name: `g${at}`,
        Count: Type === 'system' ? 1 : Count,
        Update: { MaxParallel, MinHealthyTime: 1e9 },
        Tasks: [{ Name: 'app', Driver: 'exec', Env: { release } }],
      }))
    await call(server, 'POST /_mock/reset')
    await call(server, 'PUT /v1/jobs', { Job: { ID: 'web', Type, TaskGroups: TaskGroups('1') } })
    await call(server, 'POST /_mock/clock', { lag: '1s' })
    await call(server, 'PUT /v1/jobs', { Job: { ID: 'web', Type, TaskGroups: TaskGroups('2') } })

    for (let move = 0; move < 24; move++) {
      for (const { afterMoves, what, which } of mishaps) if (afterMoves === move) await befall(what, which)
      // Whatever else befalls the job has an evaluation of its own, which makes a whole plan.
      const pending = cluster.store.evaluations.all().filter(({ status }) => status === 'pending')
      const job = cluster.store.jobs.get('default', 'web')!
      const isWatchersTurn =
        pending.length > 0 && pending.every(({ triggeredBy }) => triggeredBy === 'deployment-watcher')
      const batch = isWatchersTurn && planNextBatch(cluster, job)
      if (batch) {
        assert.deepEqual(essentials(batch, Type === 'system'), essentials(planJob(cluster, job), Type === 'system'))
        compared++
      }
      await call(server, 'POST /_mock/clock', { next: true })
    }
  })
  await fc.assert(property, { ...RUNS, numRuns: 2 * RUNS.numRuns })
  t.ok(compared > 20, `${compared} batches were planned both ways`)
})
