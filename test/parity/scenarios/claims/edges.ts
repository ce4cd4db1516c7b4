import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const { MULTI, READER } = steps

export default scenario({}, async (nomad) => {
  const capabilities = ['CREATE_DELETE_VOLUME', 'PUBLISH_UNPUBLISH_VOLUME']
  await Promise.all([
    steps.startPlugin(nomad, 'plain', { sim: { capabilities } }),
    steps.startPlugin(nomad, 'local', { type: 'node' }),
  ])
  const cycle = async (title: string, id: string, volumeId = id) => {
    await steps.reach(nomad, id, 'running')
    await nomad.call(`DELETE /v1/job/${id}`)
    await steps.reach(nomad, id, 'complete')
    await steps.untilHeldBy(nomad, encodeURIComponent(volumeId), 0)
    nomad.note(title, steps.callsOn(nomad, volumeId))
  }

  await nomad.call(
    'PUT /v1/volumes',
    volumeBody('plain', { PluginID: 'plain', ExternalID: 'vol-plain', Context: { pool: 'a' } }),
  )
  await steps.run(nomad, 'plain', READER)
  await cycle('a reader, with context, where the controller cannot publish read-only', 'plain')

  await nomad.call('PUT /v1/volumes', volumeBody('local', { PluginID: 'local', ExternalID: 'vol-local' }))
  await steps.run(nomad, 'local', { MountOptions: { FSType: 'xfs' } })
  await cycle('a plugin with no controller', 'local')

  await steps.createVolumes(nomad, ['each[0]'])
  await steps.run(nomad, 'each', { PerAlloc: true })
  await cycle('per_alloc', 'each', 'each[0]')

  await nomad.call('PUT /v1/volumes', volumeBody('preset', { ExternalID: 'vol-preset', AccessMode: MULTI.AccessMode }))
  await steps.run(nomad, 'preset')
  await steps.reach(nomad, 'preset', 'running')
  await steps.noteVolume(nomad, 'a volume that was registered with a mode', 'preset')

  await steps.createVolumes(nomad, ['pair'])
  await steps.run(nomad, 'pair', {}, (job, group) => job.TaskGroups.push({ ...group, Name: 'other' }))
  const pair = await steps.reach(nomad, 'pair', 'pending', 'running')
  nomad.note('two groups that both write', pair.map(({ ClientStatus }) => ClientStatus).sort())

  await steps.createVolumes(nomad, ['broken'])
  await steps.run(nomad, 'broken', { AccessMode: 'bogus' })
  await steps.reach(nomad, 'broken', 'failed')
  await nomad.pause(1000)
  await steps.run(nomad, 'broken')
  await steps.reach(nomad, 'broken', 'failed', 'running')
  await steps.noteJob(nomad, 'a failed job, mended', 'broken')

  await steps.createVolumes(nomad, ['daemon'])
  await steps.run(nomad, 'daemon', { AccessMode: 'bogus' }, steps.ofType('system'))
  await steps.reach(nomad, 'daemon', 'failed')
  await steps.untilHeldBy(nomad, 'daemon', 0)
  await steps.run(nomad, 'daemon', {}, steps.ofType('system'))
  await steps.reach(nomad, 'daemon', 'failed', 'running')
  await steps.noteJob(nomad, 'a failed system job, mended', 'daemon')

  await nomad.call(`PUT /v1/node/${await steps.nodeId(nomad, 'node-1')}/eligibility`, { Eligibility: 'ineligible' })
  await steps.run(nomad, 'daemon', READER, steps.ofType('system'))
  await steps.run(nomad, 'broken', READER)
  await nomad.pause(6000)
  await steps.noteJob(nomad, 'an update stops a system job on an ineligible node', 'daemon')
  await steps.noteJob(nomad, 'but leaves a service running there', 'broken')
})
