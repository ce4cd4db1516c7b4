import { scenario } from '../../harness/scenario.ts'
import { createVolumes } from '../claims/_claims.ts'
import { SECOND } from '../jobs/_jobs.ts'
import { MANUAL, releaseOf, storyOf } from './_deployments.ts'

const deadlines = (healthy: number, progress: number) => ({
  HealthyDeadline: healthy * SECOND,
  ProgressDeadline: progress * SECOND,
})

export default scenario({}, async (nomad) => {
  await createVolumes(nomad, ['db', 'raw'])
  const db = storyOf(nomad, 'db')
  await db.run('a holder', { volume: 'db' })
  await db.run('a replacement waits for the volume, and then gets it', { volume: 'db', release: 2 })
  await db.run('a canary cannot', { volume: 'db', release: 3, update: { Canary: 1, ...deadlines(10, 25) } })
  await db.reach(13, 'past its healthy deadline')
  const { ClientDescription, DeploymentStatus, TaskStates } = (await db.allocations()).at(-1)
  nomad.note('what its node reports', { ClientDescription, DeploymentStatus, TaskStates })
  await db.act('promote it', 'promote', { All: true })

  // With the driver raw_exec, a group that has a volume fails as it starts.
  const broken = { volume: 'raw', task: { Driver: 'raw_exec' } }
  const retries = (policy: object) => ({
    ReschedulePolicy: { Delay: 12 * SECOND, DelayFunction: 'constant', ...policy },
  })
  const app = storyOf(nomad, 'app')
  const never = retries({ Attempts: 0, Unlimited: false })
  await app.run('no rescheduling, and nothing stable', { ...broken, group: never, update: { AutoRevert: true } })
  await app.run('mended', {})
  await app.run('broken again', { ...broken, group: never, update: { AutoRevert: true } })
  const once = retries({ Attempts: 1, Interval: 600 * SECOND, Unlimited: false })
  await app.run('it gets another try', { ...broken, group: once })
  await app.reach(15, 'which fails too')
  await app.run('tries without end', { ...broken, release: 2, group: retries({}), update: deadlines(10, 19) })
  await app.reach(20, 'until the progress deadline')
  await app.reach(28, 'and none after it')

  // Here Nomad's watcher races its scheduler, so the evaluations vary.
  await nomad.call('PUT /v1/jobs', releaseOf('hasty', { ...broken, update: { ProgressDeadline: 0 } }))
  await storyOf(nomad, 'hasty').settle()
  await nomad.step('no progress deadline', 'GET /v1/job/hasty/deployment')

  const manual = storyOf(nomad, 'manual')
  const update = { ...MANUAL, AutoRevert: true }
  await manual.run('a first version', { count: 2, update })
  await manual.judge('Healthy')
  await manual.run('a second', { count: 2, release: 2, update })
  await manual.judge('Unhealthy')
  await manual.judge('Unhealthy')
  await manual.run('a third', { count: 2, release: 3, update: { ...MANUAL, ...deadlines(5, 12) } })
  await manual.act('pause', 'pause', { Pause: true })
  await manual.reach(13, 'a pause does not stop the clock')

  const patient = storyOf(nomad, 'patient')
  await patient.run('a first version')
  await patient.run('a healthy canary', { release: 2, update: { Canary: 1, ...deadlines(5, 6) } })
  await patient.reach(9, 'waits past the deadline')
})
