// What generated histories found: deployments with nothing placed, and those that a later version leaves behind.
import { scenario } from '../../harness/scenario.ts'
import { jobOf, settled, start } from '../tasks/_tasks.ts'
import { MANUAL, NOWHERE, storyOf } from './_deployments.ts'

export default scenario({}, async (nomad) => {
  const nowhere = storyOf(nomad, 'nowhere')
  await nowhere.run('nothing is placed', { job: NOWHERE })
  await nowhere.act('a promotion sets no deadline', 'promote', { All: true })

  const web = storyOf(nomad, 'web')
  await web.run('a first version', { count: 2 })
  await web.run('a second gets half way', { count: 2, release: 2, update: MANUAL })
  await web.run('a canary', { count: 2, release: 3, update: { Canary: 1 } })
  await web.run('and another', { count: 2, release: 4, update: { Canary: 1 } })
  await web.stopAllocation('a replacement runs the last version that had none', ({ JobVersion }) => JobVersion === 0)

  for (const count of [1, 2]) {
    const story = storyOf(nomad, `to-${count}`)
    await story.run('a first version')
    await story.run('a canary', { count, release: 2, update: { Canary: 1 } })
    await story.stopAllocation('its namesake is replaced', ({ JobVersion }) => JobVersion === 0)
    await story.act('and still gives way to it', 'promote', { All: true })
  }

  const work = storyOf(nomad, 'work')
  const batch = { job: { Type: 'batch' }, group: { Update: null } }
  await work.run('a batch job', { ...batch, count: 2 })
  await work.run('replaced', { ...batch, count: 2, release: 2 })
  await work.run('fewer', { ...batch, count: 1, release: 2 })
  await work.run('none', { ...batch, count: 0, release: 2 })
  await start(nomad, 'done', { tasks: [{ exit: [0, 0] }] })
  await settled(nomad, 'done', ['complete'])
  await storyOf(nomad, 'done').run('none of what is complete', jobOf('done', { group: { Count: 0 } }))

  const job = { Type: 'system' }
  const running = storyOf(nomad, 'running')
  await running.run('under way', { job, update: MANUAL })
  await running.run('a count of zero', { job, count: 0 })
  await running.run('and another change', { job, count: 0, release: 2 })

  const failed = storyOf(nomad, 'failed')
  await failed.run('under way', { job, update: MANUAL })
  await failed.act('fail', 'fail')
  await failed.run('a count of zero', { job, count: 0 })
})
