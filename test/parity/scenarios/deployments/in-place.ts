// A change that could be made in place is not, if the node could not be given the allocation's volume now.
import { pluginJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { storyOf } from './_deployments.ts'

export default scenario({}, async (nomad) => {
  await Promise.all([nomad.startPlugin('small', { sim: { maxVolumes: 2 } }), nomad.startPlugin('gone')])
  const plugins = { full: 'small', fuller: 'small', orphan: 'gone', own: 'sim' }
  for (const [id, PluginID] of Object.entries(plugins)) {
    await nomad.call(`PUT /v1/volume/csi/${id}/create`, volumeBody(id, { PluginID }))
  }
  const types = { full: 'service', fuller: 'system', orphan: 'service', own: 'service' }
  const jobs = Object.entries(types).map(([id, Type]) => ({ id, Type, story: storyOf(nomad, id) }))
  for (const { id, Type, story } of jobs) await story.run('it holds its volume', { volume: id, job: { Type } })

  await nomad.call(`DELETE /v1/job/${pluginJob('gone').Job.ID}`)
  await nomad.until('the plugin to stop', async () => !(await nomad.call('GET /v1/volume/csi/orphan')).Schedulable)
  await nomad.pause(3000)
  for (const { id, Type, story } of jobs)
    await story.run('another priority', { volume: id, job: { Type, Priority: 60 } })
})
