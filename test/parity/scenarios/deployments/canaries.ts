import { scenario } from '../../harness/scenario.ts'
import { MANUAL, releaseOf, storyOf } from './_deployments.ts'

const isCanary = ({ DeploymentStatus }: any) => DeploymentStatus?.Canary

export default scenario({}, async (nomad) => {
  const web = storyOf(nomad, 'web')
  const update = { Canary: 1 }
  await web.run('a first version has none', { count: 2, update })
  await web.plan('nor has a change in place', { count: 3, update })
  await web.plan('a plan with one', { count: 1, release: 2, update })
  await web.run('a canary, before the count grows', { count: 3, release: 2, update })
  await web.stopAllocation('an old allocation is replaced by an old one', ({ Name }) => Name.endsWith('[1]'))
  await web.stopAllocation('and a canary by a canary', isCanary)
  await web.act('promote', 'promote', { All: true })

  await web.run('another canary', { count: 3, release: 3, update })
  await web.run('a newer version stops it', {
    count: 3,
    release: 4,
    update: { ...MANUAL, Canary: 2, AutoRevert: true },
  })
  await web.act('promote too early', 'promote', { All: true })
  await web.judge('Healthy')
  await web.act('pause', 'pause', { Pause: true })
  await web.act('resume', 'pause', { Pause: false })
  await web.act('fail, and roll back', 'fail')
  await web.run('blue and green', { count: 2, release: 5, update: { Canary: 2, AutoPromote: true } })

  const pair = storyOf(nomad, 'pair')
  const pairOf = (release: number) => {
    const { Job } = releaseOf('pair', { release, update: { Canary: 1, AutoPromote: true } })
    Job.TaskGroups.push({ ...releaseOf('pair', { release, update }).Job.TaskGroups[0], Name: 'h' })
    return { Job }
  }
  await pair.run('two groups', pairOf(1))
  await pair.run('one that is promoted by hand holds up the other', pairOf(2))
  await pair.act('an unknown group', 'promote', { Groups: ['x'] })
  await pair.act('one group', 'promote', { Groups: ['g'] })
  await pair.act('the other', 'promote', { Groups: ['h'] })
})
