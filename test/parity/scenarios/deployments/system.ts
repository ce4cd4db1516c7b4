import { scenario } from '../../harness/scenario.ts'
import { createVolumes } from '../claims/_claims.ts'
import { MANUAL, NOWHERE, storyOf } from './_deployments.ts'

const job = { Type: 'system' }

export default scenario({ nodes: 3 }, async (nomad) => {
  const agent = storyOf(nomad, 'agent')
  await agent.run('a first version', { job })
  await agent.plan('a plan counts all that will roll', { job, release: 2 })
  await agent.run('one node at a time', { job, release: 2 })
  await agent.run('in place', { job: { ...job, Priority: 60 }, release: 2 })
  await agent.run('a canary is a percentage', { job, release: 3, update: { Canary: 10 } })
  await agent.act('promote', 'promote', { All: true })
  await agent.run('by hand', { job, release: 4, update: { ...MANUAL, MaxParallel: 2 } })
  await agent.act('pause', 'pause', { Pause: true })
  await agent.judge('Healthy')
  await agent.judge('Healthy')

  const brief = storyOf(nomad, 'brief')
  await brief.run('a first version', { job })
  await brief.stopAllocation('the total follows the allocations', () => true)
  await brief.run('a count of zero', { job, count: 0 })
  await brief.run('and of one again', { job })

  await storyOf(nomad, 'unsuited').run('no node suits it', { job: { ...job, ...NOWHERE } })
  await storyOf(nomad, 'far').run('no node is in its datacenter', { job: { ...job, Datacenters: ['far'] } })

  await createVolumes(nomad, ['raw'])
  const Constraints = [{ LTarget: '${node.unique.name}', Operand: '=', RTarget: 'node-1' }]
  const broken = { job: { ...job, Constraints }, volume: 'raw', task: { Driver: 'raw_exec' } }
  await storyOf(nomad, 'broken').run('an allocation that fails', broken)
})
