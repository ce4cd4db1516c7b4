// What happens on a disconnected node, and what is asked of it, while the servers do not hear from it.
import { pluginJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { constraint } from '../jobs/_jobs.ts'
import { seconds, stageOf } from './_leaving.ts'

const KEPT = { Disconnect: { LostAfter: seconds(3600), Replace: false } }

export default scenario({ nodes: 2 }, async (nomad) => {
  const stage = await stageOf(nomad, {
    drained: { isPlain: true, ...KEPT },
    done: { type: 'batch', tasks: [{ exit: [45, 0] }], ...KEPT },
    failed: { isPlain: true, tasks: [{ exit: [45, 1] }], RestartPolicy: { Attempts: 0, Mode: 'fail' }, ...KEPT },
  })
  const { Job } = pluginJob('far', { type: 'controller' })
  await nomad.call('PUT /v1/jobs', { Job: { ...Job, Constraints: [constraint('${node.unique.name}', '=', 'node-2')] } })
  await nomad.until('the controller', async () => (await nomad.call('GET /v1/plugin/csi/far')).ControllersHealthy)
  await stage.begin()

  await stage.setHeartbeats(false)
  stage.startClock()
  await stage.reach(5)
  await nomad.step('its controller takes no calls', 'PUT /v1/volume/csi/far/create', {
    body: volumeBody('far', { PluginID: 'far' }),
  })
  await nomad.call(`PUT /v1/node/${stage.node}/drain`, { DrainSpec: { Deadline: seconds(20) } })
  await stage.reach(15)
  await stage.noteNode('a drain waits')
  await stage.note('and moves nothing', ['drained', 'done'])
  await nomad.call(`PUT /v1/node/${stage.node}/drain`, { MarkEligible: true })
  await stage.reach(46)

  await stage.setHeartbeats(true)
  await nomad.pause(12_000)
  for (const id of ['drained', 'done', 'failed']) {
    const [{ DesiredStatus, DesiredDescription, ClientStatus }, ...replacements] = await stage.allocations(id)
    nomad.note(`back: ${id}`, { DesiredStatus, DesiredDescription, ClientStatus, replacements: replacements.length })
  }
  await stage.note('the volume of a batch job that has ended is free', ['done'], 'evaluations', 'allocations')
})
