// What gives a deployment its whole progress deadline again.
import { scenario } from '../../harness/scenario.ts'
import { SECOND } from '../jobs/_jobs.ts'
import { MANUAL, storyOf } from './_deployments.ts'

export default scenario({}, async (nomad) => {
  const update = { ...MANUAL, HealthyDeadline: 5 * SECOND, ProgressDeadline: 30 * SECOND }

  const slow = storyOf(nomad, 'slow')
  await slow.run('a first version', { count: 2 })
  await slow.run('a second, one at a time', { count: 2, release: 2, update })
  await slow.reach(15, 'half of the deadline has passed')
  await slow.judge('Healthy')
  await slow.reach(32, 'a healthy allocation has renewed it')
  await slow.reach(60, 'until that one passes too')

  const late = storyOf(nomad, 'late')
  await late.run('a first version', { count: 2 })
  await late.run('a canary', { count: 2, release: 2, update: { ...update, Canary: 1 } })
  await late.judge('Healthy')
  await late.reach(45, 'waits past the deadline')
  await late.act('a promotion renews it', 'promote', { All: true })
  await late.judge('Healthy')
})
