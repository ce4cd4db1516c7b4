// Memory never runs ahead of a commit, and whatever a restart would finish is finished without one.
import fc from 'fast-check'
import assert from 'node:assert/strict'
import t from 'tap'
import { featureActions } from '../support/feature-stories.ts'
import { failingDisk, startSlowWorld } from '../support/slow-world.ts'
import { action, NODES, RUNS, storiesOf } from '../support/stories.ts'

const LISTS = ['jobs', 'allocations', 'evaluations', 'deployments', 'nodes', 'node/pools', 'volumes/claims']
const STATE = [
  ...LISTS.map((list) => `/v1/${list}`),
  ...['volumes?type=csi', 'volumes?type=host', 'plugins?type=csi'].map((list) => `/v1/${list}`),
  ...['claims', 'exits', 'leaks', 'clock'].map((list) => `/_mock/${list}`),
]
const FEWER_RUNS = { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 4) }

const nomad = await startSlowWorld(t, () => {}, { nodes: NODES.length, seed: 1 })
const disk = failingDisk(t)
const { anyAction, attempt, begin } = await storiesOf(nomad, { mayFailToWrite: true })
const step = fc.oneof(
  { weight: 6, arbitrary: featureActions(nomad, attempt) },
  { weight: 2, arbitrary: anyAction.filter((each) => !String(each).startsWith('fault')) },
  action('lag', [fc.constantFrom('0s', '3s')], (lag) => attempt('POST /_mock/clock', { lag })),
)
const story = fc.array(step, { minLength: 15, maxLength: 15 })

async function state() {
  return Object.fromEntries(await Promise.all(STATE.map(async (path) => [path, await nomad.call(`GET ${path}`)])))
}

t.test('a step whose commit fails changes nothing, and can be taken again', async (t) => {
  const property = fc.asyncProperty(story, async (steps) => {
    await begin()
    for (const { run } of steps) {
      const [before, refusals] = [await state(), disk.refusals]
      disk.fill()
      await run().finally(disk.free)
      if (disk.refusals === refusals) continue
      assert.deepEqual(await state(), before)
      await run()
    }
  })
  await fc.assert(property, FEWER_RUNS)
  t.ok(disk.refusals > 20, 'the disk did fail')
})

t.test('a restore, which tries all waiting work again, finds none that could have gone on', async (t) => {
  const property = fc.asyncProperty(fc.array(story, { minLength: 2, maxLength: 2 }), async (chapters) => {
    await begin()
    for (const steps of chapters) {
      for (const { run } of steps) await run()
      await nomad.clock.lag('0s')
      const before = await state()
      await nomad.checkpoints.save('here')
      await nomad.checkpoints.restore('here')
      assert.deepEqual(await state(), before)
    }
  })
  await t.resolves(fc.assert(property, FEWER_RUNS))
})
