// What keeps a bad version from spreading.
import { scenario } from '../../harness/scenario.ts'
import { createVolumes } from '../claims/_claims.ts'
import { SECOND, VOLUME } from '../jobs/_jobs.ts'
import { addExitRule, restarts } from '../tasks/_tasks.ts'
import { storyOf } from './_deployments.ts'

export default scenario({}, async (nomad) => {
  const ReschedulePolicy = { Delay: 3600 * SECOND, DelayFunction: 'constant', Unlimited: true }

  const failed = storyOf(nomad, 'failed')
  await failed.run('a first version')
  await failed.run('a canary', { release: 2, update: { Canary: 1 } })
  await failed.act('a failure stops it, with no rollback', 'fail')

  const dying = storyOf(nomad, 'dying')
  await dying.run('a first version')
  await addExitRule(nomad, { job: 'dying', after: '15s', code: 1 })
  await dying.run('a healthy canary', {
    update: { Canary: 1 },
    group: { ...restarts(0), ReschedulePolicy },
    task: { Config: { command: '/bin/sh', args: ['-c', 'sleep 15; exit 1'] } },
  })
  await dying.reach(20, 'dies')
  await dying.act('and cannot be promoted', 'promote', { All: true })

  await nomad.startPlugin('broken', { sim: { fail: { NodePublishVolume: { code: 'INTERNAL', message: 'boom' } } } })
  await createVolumes(nomad, ['data[0]'], { PluginID: 'broken', Name: 'data-0' })
  for (const index of [1, 2, 3]) await createVolumes(nomad, [`data[${index}]`], { Name: `data-${index}` })
  const web = storyOf(nomad, 'web')
  await web.run('a first version', { count: 4 })
  await web.run('one of the first two is unhealthy, so no third follows', {
    count: 4,
    update: { MaxParallel: 2, MinHealthyTime: SECOND },
    group: { Volumes: { v: { ...VOLUME, Source: 'data', PerAlloc: true } }, ReschedulePolicy },
    task: { Driver: 'exec' },
  })
})
