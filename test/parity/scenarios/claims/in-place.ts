// A change that needs no new allocation, while the node could not take the allocation's volume anew.
import { claimJob, type ClaimJobOptions } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

export default scenario({}, async (nomad) => {
  const jobOf = (id: string, Priority: number, options?: ClaimJobOptions) => {
    const { Job } = claimJob(id, id, options)
    Job.TaskGroups[0].Tasks[0].KillTimeout = 100_000_000
    return { Job: { ...Job, Priority, Type: id.endsWith('system') ? 'system' : 'service' } }
  }
  const plan = (title: string, id: string, options?: ClaimJobOptions) =>
    nomad.step(title, `PUT /v1/job/${id}/plan`, {
      body: jobOf(id, 60, options),
      pick: ({ FailedTGAllocs, Annotations }) => [FailedTGAllocs?.app.ConstraintFiltered, Annotations.DesiredTGUpdates],
    })
  async function start(id: string, PluginID: string, options?: ClaimJobOptions) {
    await steps.createVolumes(nomad, [id], { PluginID })
    await nomad.call('PUT /v1/jobs', jobOf(id, 50, options))
    await steps.reach(nomad, id, 'running')
  }

  await steps.startPlugin(nomad, 'small', { sim: { maxVolumes: 2 } })
  await start('full', 'small')
  await plan('on a node with room', 'full')
  await start('full-system', 'small')
  await plan('on a node that is full', 'full')
  await plan('a system job there', 'full-system')
  await nomad.call('PUT /v1/jobs', jobOf('full', 60))
  await steps.reach(nomad, 'full', 'running')
  await steps.noteOutcome(nomad, 'the old version runs on', 'full')

  for (const type of ['controller', 'node'] as const) await steps.startPlugin(nomad, 'split', { type })
  await start('writer', 'split')
  await start('reader', 'split', steps.READER)
  await nomad.call('DELETE /v1/job/plugin-split-controller')
  await nomad.until('no controller', async () => !(await nomad.call('GET /v1/volume/csi/writer')).Schedulable)
  await plan('a writer without a controller', 'writer')
  await plan('a reader without a controller', 'reader', steps.READER)
})
