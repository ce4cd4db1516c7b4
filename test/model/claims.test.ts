// Random stories: alone and side by side, on a slow driver, among resets, on a failing disk, and under lag.
import fc from 'fast-check'
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { failingDisk, startSlowWorld } from '../support/slow-world.ts'
import { action, NODES, RUNS, storiesOf } from '../support/stories.ts'
import { until } from '../support/until.ts'

const OPTIONS = { nodes: NODES.length, seed: 1 }
const FEWER_RUNS = { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 2) }

const roundsOf = <T>(step: fc.Arbitrary<T>, most: number) =>
  fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { minLength: 10, maxLength: most })

/** Seeded numbers below `bound`, for as long as they are asked for. */
function dice(bound: number) {
  const throws = fc.sample(fc.noBias(fc.nat(bound - 1)), { seed: RUNS.seed, numRuns: 997 })
  let thrown = 0
  return () => throws[thrown++ % throws.length]
}

function shortWaits() {
  const next = dice(4)
  return () => next() > 0 && sleep(next())
}

async function checkStorage(nomad: ClaimWorld) {
  const stored = await nomad.storedIds().catch(() => undefined)
  for (const id of stored ? await nomad.volumeIds() : []) assert.ok(stored?.includes(`vol-${id}`), `${id} has no disk`)
}

t.test('writers never exceed the mode, attachments match claims, and nothing is left at the end', async (t) => {
  const stories = await storiesOf(await startClaimWorld(t, OPTIONS))
  const property = fc.asyncProperty(roundsOf(stories.anyAction, 25), async (story) => {
    await stories.begin()
    for (const round of story) {
      await Promise.all(round.map(({ run }) => run()))
      await stories.checkInvariants()
    }
    await stories.releaseEverything()
  })
  await fc.assert(property, RUNS)
  const states = ['complete', 'failed', 'held', 'lost', 'pending', 'running', 'stuck']
  t.strictSame([...stories.seen].sort(), states, 'the stories reached every state')
})

t.test('the same holds with a driver that waits, among resets and restores', async (t) => {
  const nomad = await startSlowWorld(t, shortWaits(), OPTIONS)
  const { attempt, anyAction, ...stories } = await storiesOf(nomad)
  const exclusive = fc.oneof(
    action('reset', [], () => nomad.reset()),
    action('save', [], () => attempt('PUT /_mock/checkpoints/here')),
    action('restore', [], () => attempt('POST /_mock/checkpoints/here/restore')),
  )
  const step = fc.oneof({ weight: 5, arbitrary: anyAction }, exclusive)
  const property = fc.asyncProperty(roundsOf(step, 15), async (story) => {
    await stories.begin()
    await nomad.checkpoints.save('here')
    for (const round of story) {
      await Promise.all(round.map(({ run }, at) => sleep(at).then(run)))
      await stories.checkInvariants()
      await checkStorage(nomad)
    }
    await stories.releaseEverything()
  })
  await t.resolves(fc.assert(property, FEWER_RUNS))
})

t.test('once a disk that failed at random has healed, all work ends, and storage and registry agree', async (t) => {
  const nomad = await startSlowWorld(t, shortWaits(), OPTIONS)
  const stories = await storiesOf(nomad, { mayFailToWrite: true })
  const disk = failingDisk(t)
  const [commits, statements] = [dice(4), dice(150)]
  const property = fc.asyncProperty(roundsOf(stories.anyAction, 12), async (story) => {
    disk.free()
    await stories.begin()
    disk.isRefused = (sql) => (sql === 'COMMIT' ? commits() : statements()) === 0
    for (const round of story) await Promise.all(round.map(({ run }) => run()))
    disk.free()
    await nomad.faults.clear()
    await until('the work to end by itself', () => stories.checkInvariants().then(() => true), 10)
    await checkStorage(nomad)
    await stories.releaseEverything()
  })
  await fc.assert(property, FEWER_RUNS)
  t.ok(disk.refusals > 20, 'the disk did fail')
})

t.test('under any lag, a story whose steps are waited out ends as it does without', async (t) => {
  const nomad = await startClaimWorld(t, OPTIONS)
  const stories = await storiesOf(nomad)
  // Which of several rivals gets a volume depends on timing, on Nomad too. How many get it does not.
  async function outcome() {
    const volumes: any[] = await nomad.call('GET /v1/volumes?type=csi')
    const nodes: any[] = await nomad.call('GET /v1/nodes')
    const jobs: any[] = await nomad.call('GET /v1/jobs')
    const { NodesHealthy, NodesExpected } = (await nomad.send('GET /v1/plugin/csi/sim')).json ?? {}
    return {
      volumes: volumes.map(({ ID, AccessMode, CurrentReaders, CurrentWriters }) => [
        ID,
        AccessMode,
        CurrentReaders,
        CurrentWriters,
      ]),
      nodes: nodes.map(({ Name, Status, Drain, SchedulingEligibility }) => [
        Name,
        Status,
        Drain,
        SchedulingEligibility,
      ]),
      jobs: jobs.filter(({ ID }) => !ID.startsWith('claim-')).map(({ ID, Status }) => [ID, Status]),
      plugin: [NodesHealthy, NodesExpected],
      attachments: (await nomad.attachments().catch(() => [])).length,
    }
  }
  async function play(story: { run(): Promise<unknown> }[], lag: number) {
    await stories.begin()
    await nomad.clock.lag(`${lag}ms`)
    for (const { run } of story) {
      await run()
      await nomad.clock.advance('5m')
    }
    await stories.checkInvariants()
    return outcome()
  }
  const story = fc.array(
    stories.anyAction.filter((step) => !String(step).startsWith('fault')),
    { minLength: 8, maxLength: 20 },
  )
  const property = fc.asyncProperty(story, fc.integer({ min: 1, max: 5000 }), async (steps, lag) =>
    assert.deepEqual(await play(steps, lag), await play(steps, 0)),
  )
  await t.resolves(fc.assert(property, RUNS))
})
