import { scenario } from '../../harness/scenario.ts'
import { MANUAL, NOWHERE, releaseOf, storyOf } from './_deployments.ts'

export default scenario({}, async (nomad) => {
  const web = storyOf(nomad, 'web')
  await web.run('a first version', { count: 3 })
  await web.run('unchanged', { count: 3 })
  await web.plan('new allocations use up the room', { count: 5, release: 2, update: { MaxParallel: 2 } })
  await web.run('one at a time', { count: 3, release: 2 })
  await web.run('in place, and fewer', { count: 2, release: 2 })
  await web.stopAllocation('a replacement afterwards is in no deployment', () => true)
  await web.run('without a strategy', { count: 2, release: 3, update: { MaxParallel: 0 } })

  const update = { ...MANUAL, MaxParallel: 2 }
  await web.run('two at a time, and more', { count: 5, release: 3, update })
  await web.judge('Healthy')
  await web.run('the first batch', { count: 5, release: 4, update })
  await web.act('pause', 'pause', { Pause: true })
  await web.judge('Healthy')
  await web.stopAllocation('a replacement while paused', ({ Name }) => Name.endsWith('[4]'))
  await web.act('resume', 'pause', { Pause: false })
  await web.judge('Healthy')
  await web.run('overtaken by a newer version', { count: 5, release: 5, update })
  await nomad.call('DELETE /v1/job/web')
  await web.note('stopped')

  const idle = storyOf(nomad, 'idle')
  await idle.run('it finds no node', { count: 2, job: NOWHERE })
  await idle.run('nor does its next version', { count: 2, release: 2, job: NOWHERE })
  await idle.act('fail it', 'fail')
  await idle.run('a count of zero', { count: 0 })
  await idle.run('now it runs', { count: 2 })
  await idle.run('an update that finds no node', { count: 3, update: { MaxParallel: 2 }, job: NOWHERE })

  const pair = storyOf(nomad, 'pair')
  const { Job } = releaseOf('pair')
  Job.TaskGroups.push({ ...Job.TaskGroups[0], Name: 'plain', Update: { MaxParallel: 0 } })
  await pair.run('only one group has a strategy', { Job })
})
