// A job's groups share a deployment, but each has its own pace, count and auto_revert.
import { scenario } from '../../harness/scenario.ts'
import { MANUAL, releaseOf, storyOf, type Release } from './_deployments.ts'

function pairOf(g: Release, h: Release) {
  const { Job } = releaseOf('pair', g)
  Job.TaskGroups.push({ ...releaseOf('pair', h).Job.TaskGroups[0], Name: 'h' })
  return { Job }
}

export default scenario({}, async (nomad) => {
  const pair = storyOf(nomad, 'pair')
  const reverting = { update: { AutoRevert: true } }
  await pair.run('a first version', pairOf({ count: 2 }, reverting))
  await nomad.call('PUT /v1/job/pair/scale', { Target: { Group: 'g' }, Count: 3 })
  await pair.note('one group is scaled')
  await pair.run('one rolls, and the other is done', pairOf({ count: 3, release: 2, update: MANUAL }, reverting))
  await pair.judge('Healthy')
  await pair.act('pause', 'pause', { Pause: true })
  await pair.judge('Healthy')
  await pair.act('resume', 'pause', { Pause: false })
  await pair.judge('Unhealthy')

  const few = storyOf(nomad, 'few')
  await few.run('a first version')
  // Their names, and how many evaluations place them, are a listed difference.
  const noteRunning = async (title: string) => {
    await few.settle()
    const running = (await few.allocations()).filter(({ ClientStatus }) => ClientStatus === 'running')
    nomad.note(
      title,
      running.map(({ JobVersion }) => JobVersion),
    )
  }
  await nomad.call('PUT /v1/jobs', releaseOf('few', { release: 2, update: { Canary: 3 } }))
  await noteRunning('more canaries than the count')
  const { ID: DeploymentID } = await few.read('/deployment')
  await nomad.call(`PUT /v1/deployment/promote/${DeploymentID}`, { DeploymentID, All: true })
  await noteRunning('of which one stays')
})
