import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const ANYWHERE = { node: undefined }
const PLUGIN_JOB = 'plugin-disk-node'

export default scenario({ nodes: 2 }, async (nomad) => {
  const [node1, node2] = [await steps.nodeId(nomad, 'node-1'), await steps.nodeId(nomad, 'node-2')]
  const setNode2 = async (status: 'ready' | 'down') => {
    await nomad.target.setNodeStatus('node-2', status)
    await nomad.until(
      `node-2 to be ${status}`,
      async () => (await nomad.call(`GET /v1/node/${node2}`)).Status === status,
    )
  }
  // Nomad finds a lost allocation's claims when any volume is next written. The emulator does not wait for that.
  const loseNode2 = async (nudge: string) => {
    await setNode2('down')
    await nomad.until('the loss', async () => (await nomad.call('GET /v1/job/pinned/summary')).Summary.app.Queued)
    await nomad.pause(2000)
    await steps.createVolumes(nomad, [nudge], { PluginID: 'disk' })
  }
  const noteNode = (title: string) =>
    nomad.step(title, `GET /v1/node/${node2}`, {
      pick: ({ Status, SchedulingEligibility, Events, CSIControllerPlugins, CSINodePlugins }) => ({
        ...{ Status, SchedulingEligibility, CSIControllerPlugins, CSINodePlugins },
        Event: Events.findLast(({ Subsystem }: any) => Subsystem === 'Cluster'),
      }),
    })
  const notePlugins = (title: string) => nomad.step(title, 'GET /v1/plugins?type=csi')

  // The only controller, and so the storage, is on the node that stays.
  await Promise.all([
    steps.startPlugin(nomad, 'disk', { type: 'controller' }),
    nomad.startPlugin('disk', { type: 'node' }),
  ])
  await steps.createVolumes(nomad, ['moves', 'batch', 'pinned'], { PluginID: 'disk' })
  await nomad.call(`PUT /v1/node/${node1}/eligibility`, { Eligibility: 'ineligible' })
  await steps.run(nomad, 'moves', ANYWHERE)
  await steps.run(nomad, 'batch', ANYWHERE, steps.ofType('batch'))
  await steps.run(nomad, 'pinned', { node: 'node-2' })
  for (const id of ['moves', 'batch', 'pinned']) await steps.reach(nomad, id, 'running')
  await nomad.call(`PUT /v1/node/${node1}/eligibility`, { Eligibility: 'eligible' })

  await loseNode2('first')
  for (const id of ['moves', 'batch', PLUGIN_JOB]) await steps.reach(nomad, id, 'lost', 'running')
  await steps.untilHeldBy(nomad, 'pinned', 0)
  await noteNode('a node that is down shows its plugins as it last reported them')
  await notePlugins('but they are no longer counted')
  await steps.noteJob(nomad, 'a service moves', 'moves')
  steps.noteCallNames(nomad, 'its volume is detached without the node', 'moves')
  await steps.noteVolume(nomad, 'and claimed again', 'moves')
  await steps.noteJob(nomad, 'a batch job moves too', 'batch')
  await steps.noteJob(nomad, 'a job that cannot move is blocked', 'pinned')
  await steps.noteVolume(nomad, 'and its volume is free', 'pinned')
  await steps.noteJob(nomad, 'a system job loses an allocation', PLUGIN_JOB)
  await nomad.step('the volumes on the node', `GET /v1/volumes?type=csi&node_id=${node2}`)
  await nomad.step('the storage', 'GET /v1/volumes/external?plugin_id=disk')

  // What Nomad's node then makes of its lost allocations is a race, and is left out.
  await nomad.call('DELETE /v1/job/plugin-sim-monolith')
  await nomad.until('sim to go', async () => (await nomad.send('GET /v1/plugin/csi/sim')).status === 404)
  await setNode2('ready')
  await nomad.until('the blocked job', async () => (await nomad.call('GET /v1/job/pinned/summary')).Summary.app.Running)
  await noteNode('a node that returns has only the plugins that start again')
  await notePlugins('and they are counted')

  await loseNode2('second')
  await steps.untilHeldBy(nomad, 'pinned', 0)
  await nomad.call('PUT /v1/system/gc')
  await nomad.until('collection', async () => (await nomad.call('GET /v1/nodes')).length === 1)
  await nomad.step('system gc removes a node that is down', `GET /v1/node/${node2}`)
  await notePlugins('and leaves the plugins')
})
