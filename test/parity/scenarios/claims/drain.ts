import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const PLUGIN_JOB = 'plugin-sim-monolith'

export default scenario({ nodes: 2 }, async (nomad) => {
  const [node1, node2] = [await steps.nodeId(nomad, 'node-1'), await steps.nodeId(nomad, 'node-2')]
  const notePlugin = (title: string) => nomad.step(title, 'GET /v1/plugins?type=csi')
  const drain = async (Deadline: number) => {
    await nomad.call(`PUT /v1/node/${node2}/drain`, { DrainSpec: { Deadline } })
  }
  await steps.createVolumes(nomad, ['moves', 'pinned', 'batch'])

  await nomad.call(`PUT /v1/node/${node1}/eligibility`, { Eligibility: 'ineligible' })
  await steps.run(nomad, 'moves', { node: undefined })
  await steps.run(nomad, 'batch', { node: undefined }, steps.ofType('batch'))
  await steps.run(nomad, 'pinned', { node: 'node-2' })
  for (const id of ['moves', 'batch', 'pinned']) await steps.reach(nomad, id, 'running')
  await nomad.call(`PUT /v1/node/${node1}/eligibility`, { Eligibility: 'eligible' })

  await drain(3600e9)
  await steps.reach(nomad, 'moves', 'complete', 'running')
  await steps.reach(nomad, 'pinned', 'complete')
  await steps.noteJob(nomad, 'a service moves', 'moves')
  nomad.note('with its volume', steps.callsOn(nomad, 'moves'))
  await steps.noteJob(nomad, 'or is blocked', 'pinned')
  await steps.noteJob(nomad, 'a batch job runs on', 'batch')
  await notePlugin('and so does the plugin')

  await drain(-1)
  await steps.reach(nomad, 'batch', 'complete')
  await steps.reach(nomad, PLUGIN_JOB, 'complete', 'running')
  await steps.noteJob(nomad, 'at the deadline the batch job ends', 'batch')
  await notePlugin('and the plugin stops')

  await nomad.call(`PUT /v1/node/${node2}/drain`, { MarkEligible: true })
  await steps.reach(nomad, PLUGIN_JOB, 'running', 'complete', 'running')
  await nomad.until('the plugin to be healthy again', async () => {
    const { TaskStates } = steps.inOrder(await nomad.call(`GET /v1/job/${PLUGIN_JOB}/allocations`))[2]
    return TaskStates.plugin.Events.at(-1).Type === 'Plugin became healthy'
  })
  // Whether it then runs depends on which controller Nomad asks: the one that has just started has an empty storage.
  const placed = await nomad.until('the blocked job', async () => {
    const allocations: any[] = await nomad.call('GET /v1/job/pinned/allocations')
    return allocations.length > 1 ? steps.inOrder(allocations) : undefined
  })
  await steps.noteJob(nomad, 'the plugin returns with the node', PLUGIN_JOB)
  nomad.note('and the blocked job after it', [placed[1].NodeName, placed[1].DesiredStatus])
})
