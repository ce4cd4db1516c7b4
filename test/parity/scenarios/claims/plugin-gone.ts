// A job is stopped after its node's plugin: once where the plugin runs on another node, and once where it runs on none.
import { pluginJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  const untilHealthy = (id: string, nodes: number) =>
    nomad.until(`${id} on ${nodes} nodes`, async () => {
      return (await nomad.call(`GET /v1/plugin/csi/${id}`)).NodesHealthy === nodes
    })
  const plugins = { elsewhere: ['node-1', 'node-2'], nowhere: ['node-1'] }

  for (const [id, nodes] of Object.entries(plugins)) {
    await steps.startPlugin(nomad, id, { type: 'controller' })
    for (const RTarget of nodes) {
      const Constraints = [{ LTarget: '${node.unique.name}', Operand: '=', RTarget }]
      const { Job } = pluginJob(id, { type: 'node' })
      await nomad.call('PUT /v1/jobs', { Job: { ...Job, ID: `${id}-${RTarget}`, Constraints } })
    }
    await untilHealthy(id, nodes.length)
    await steps.createVolumes(nomad, [id], { PluginID: id })
    await steps.run(nomad, id)
    await steps.reach(nomad, id, 'running')
    await nomad.call(`DELETE /v1/job/${id}-node-1`)
    await untilHealthy(id, nodes.length - 1)
    await nomad.call(`DELETE /v1/job/${id}`)
  }

  await nomad.pause(60_000)
  for (const id of Object.keys(plugins)) {
    const [{ ClientStatus }] = await nomad.call(`GET /v1/job/${id}/allocations`)
    const { WriteAllocs } = await nomad.call(`GET /v1/volume/csi/${id}`)
    const isDetached = steps.callsOn(nomad, id).some(({ rpc }) => rpc === 'ControllerUnpublishVolume')
    nomad.note(`the plugin runs ${id}`, { ClientStatus, writers: Object.keys(WriteAllocs).length, isDetached })
  }
})
