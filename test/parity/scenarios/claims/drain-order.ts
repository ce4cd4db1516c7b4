// Plugins leave a draining node last, since everything else needs them to give its volumes back.
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const CONTROLLER_JOB = 'plugin-movable-controller'

export default scenario({ nodes: 2 }, async (nomad) => {
  const [node1, node2] = [await steps.nodeId(nomad, 'node-1'), await steps.nodeId(nomad, 'node-2')]
  const drain = (IgnoreSystemJobs: boolean) =>
    nomad.call(`PUT /v1/node/${node2}/drain`, { DrainSpec: { Deadline: 3600e9, IgnoreSystemJobs } })
  const noteDrain = (title: string) =>
    nomad.step(title, `GET /v1/node/${node2}`, { pick: ({ DrainStrategy, LastDrain }) => [DrainStrategy, LastDrain] })

  await Promise.all([
    steps.startPlugin(nomad, 'disk', { type: 'controller' }),
    nomad.startPlugin('disk', { type: 'node' }),
  ])
  await nomad.call(`PUT /v1/node/${node1}/eligibility`, { Eligibility: 'ineligible' })
  await steps.startPlugin(nomad, 'movable', { type: 'controller' }, (job, group) => {
    Object.assign(job, { Type: 'service', Constraints: [] })
    group.Update = { MaxParallel: 0 }
  })
  await nomad.call(`PUT /v1/node/${node1}/eligibility`, { Eligibility: 'eligible' })
  await steps.createVolumes(nomad, ['batch', 'daemon'], { PluginID: 'disk' })
  await steps.run(nomad, 'batch', { node: 'node-2' }, steps.ofType('batch'))
  await steps.run(nomad, 'daemon', { node: 'node-2' }, steps.ofType('system'))
  for (const id of ['batch', 'daemon']) await steps.reach(nomad, id, 'running')

  await drain(true)
  await nomad.pause(12_000)
  await noteDrain('a drain waits for a batch job')
  await steps.noteJob(nomad, 'and so does a service that is a plugin', CONTROLLER_JOB)
  await nomad.call('DELETE /v1/job/batch')
  await steps.reach(nomad, CONTROLLER_JOB, 'complete', 'running')
  await noteDrain('then the drain is complete')
  await steps.noteOutcome(nomad, 'system jobs can be spared', 'daemon')

  await drain(false)
  await steps.reach(nomad, 'plugin-disk-node', 'complete', 'running')
  await steps.reach(nomad, 'daemon', 'complete')
  await steps.untilHeldBy(nomad, 'daemon', 0)
  await nomad.step('or give back their volumes as they stop', 'GET /v1/volumes/external?plugin_id=disk')
})
