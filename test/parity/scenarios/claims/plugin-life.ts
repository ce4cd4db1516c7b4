import { pluginJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

export default scenario({ nodes: 2 }, async (nomad) => {
  const pick = (plugin: any) => ({ ...plugin, Allocations: plugin.Allocations?.map(({ Name }: any) => Name) ?? null })
  const notePlugin = (title: string, id: string) => nomad.step(title, `GET /v1/plugin/csi/${id}`, { pick })
  const untilGone = (id: string) =>
    nomad.until(`${id} to go`, async () => (await nomad.send(`GET /v1/plugin/csi/${id}`)).status === 404)
  const service: steps.Edit = (job) => (job.Type = 'service')

  const { Job: both } = pluginJob('both', { type: 'controller' })
  both.TaskGroups.push({ ...pluginJob('both', { type: 'node' }).Job.TaskGroups[0], Name: 'nodes' })
  await nomad.call('PUT /v1/jobs', { Job: both })
  await Promise.all([
    steps.startPlugin(nomad, 'split', { type: 'controller' }, service),
    steps.startPlugin(nomad, 'split', { type: 'node' }),
    steps.startPlugin(nomad, 'bare', { sim: { capabilities: [] } }),
    steps.startPlugin(nomad, 'local', { type: 'node', sim: { maxVolumes: 3, topology: { zone: 'a' } } }),
    steps.startPlugin(nomad, 'brief'),
    nomad.until('both', async () => {
      const { NodesHealthy, ControllersHealthy } = await nomad.call('GET /v1/plugin/csi/both')
      return NodesHealthy + ControllersHealthy === 4
    }),
  ])
  await nomad.step('the default plugin', 'GET /v1/plugin/csi/sim', {
    pick: (plugin) => ({ ...plugin, Allocations: plugin.Allocations.map(steps.withoutDeployment) }),
  })
  await steps.noteJob(nomad, 'its job', 'plugin-sim-monolith')
  for (const id of ['both', 'split', 'bare', 'local']) await notePlugin(`the plugin ${id}`, id)
  await nomad.step('the list', 'GET /v1/plugins?type=csi')
  await nomad.step('seen from another namespace', 'GET /v1/plugin/csi/local?namespace=other', { pick })

  for (const [type, count] of [
    ['service', 2],
    ['system', 1],
  ] as const) {
    const { Job } = pluginJob(type)
    Job.TaskGroups[0].Count = count
    await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: type, Datacenters: ['dc9'] } })
    await steps.reach(nomad, Job.ID)
    await notePlugin(`a ${type} job that no node takes`, type)
    await nomad.call(`DELETE /v1/job/${Job.ID}`)
    await nomad.pause(2000)
    await notePlugin('stopped', type)
    await nomad.call(`DELETE /v1/job/${Job.ID}?purge=true`)
    await notePlugin('purged', type)
  }

  await steps.createVolumes(nomad, ['kept'], { PluginID: 'split' })
  await nomad.call('DELETE /v1/job/plugin-split-controller')
  await steps.reach(nomad, 'plugin-split-controller', 'complete')
  await notePlugin('its controller stopped', 'split')
  await steps.noteVolume(nomad, 'its volume', 'kept')
  await nomad.step('nothing can delete it', 'DELETE /v1/volume/csi/kept/delete')
  await nomad.call('DELETE /v1/job/plugin-split-node')
  await steps.reach(nomad, 'plugin-split-node', 'complete')
  await nomad.pause(2000)
  await notePlugin('its node plugin too', 'split')
  await nomad.call('PUT /v1/system/gc')
  await nomad.pause(4000)
  await notePlugin('after system gc', 'split')

  await steps.createVolumes(nomad, ['held', 'free'], { PluginID: 'brief' })
  await steps.run(nomad, 'held')
  await steps.reach(nomad, 'held', 'running')
  await nomad.call('DELETE /v1/job/plugin-brief-monolith')
  await untilGone('brief')
  await notePlugin('a stopped system job takes its plugin', 'brief')
  await nomad.pause(12_000)
  await nomad.step('its node remembers it', `GET /v1/node/${await steps.nodeId(nomad, 'node-1')}`, {
    pick: (node) => [node.CSIControllerPlugins.brief, node.CSINodePlugins.brief],
  })
  await steps.noteVolume(nomad, 'a volume that was never claimed', 'free')
  await steps.run(nomad, 'free')
  await steps.reach(nomad, 'free')
  await steps.noteOutcome(nomad, 'cannot be', 'free')
  await nomad.call('DELETE /v1/job/held')
  await steps.reach(nomad, 'held', 'complete')
  await steps.noteVolume(nomad, 'and a claim cannot be given back', 'held')
})
