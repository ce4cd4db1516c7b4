// Plugin jobs that ask for no allocation.
import { pluginJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

export default scenario({}, async (nomad) => {
  async function register(title: string, id: string, Type: string, { Count = 1, Stop = false }) {
    const { Job } = pluginJob(id)
    Job.TaskGroups[0].Count = Count
    await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type, Stop } })
    await nomad.pause(4000)
    await nomad.step(title, `GET /v1/plugin/csi/${id}`)
  }

  await register('a service with a count of zero', 'zero', 'service', { Count: 0 })
  await register('a service that is registered as stopped', 'service', 'service', { Stop: true })
  await register('a system job that is registered as stopped', 'system', 'system', { Stop: true })
  await steps.startPlugin(nomad, 'scaled', {}, steps.ofType('service'))
  await register('a service that is scaled to zero', 'scaled', 'service', { Count: 0 })
  await nomad.call('DELETE /v1/job/plugin-zero-monolith?purge=true')
  await nomad.step('a purge takes the first', 'GET /v1/plugin/csi/zero')
})
