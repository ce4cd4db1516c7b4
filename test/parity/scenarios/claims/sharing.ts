import { capability, volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const { MULTI, READER } = steps

export default scenario({}, async (nomad) => {
  const fields = { MountOptions: { FSType: 'ext4' }, RequestedCapabilities: [capability(MULTI.AccessMode)] }
  await steps.createVolumes(nomad, ['shared', 'block', 'odd', 'twice'], fields)

  await steps.run(nomad, 'shared', MULTI)
  await steps.reach(nomad, 'shared', 'running')
  await steps.run(nomad, 'alike', { ...MULTI, Source: 'shared' })
  await steps.reach(nomad, 'alike', 'running')
  await steps.run(nomad, 'reader', { ...MULTI, ...READER, Source: 'shared' })
  await steps.reach(nomad, 'reader', 'running')
  await nomad.step('the storage', 'GET /v1/volumes/external?plugin_id=sim')
  await nomad.step('delete reaches the plugin', 'DELETE /v1/volume/csi/shared/delete')
  await nomad.step('growing it', 'PUT /v1/volume/csi/shared/create', {
    body: volumeBody('shared', { ...fields, RequestedCapacityMin: 5e9 }),
    pick: ({ Volumes }) => Volumes[0].Capacity,
  })
  for (const [left, id] of ['reader', 'alike', 'shared'].entries()) {
    await nomad.call(`DELETE /v1/job/${id}`)
    await steps.untilHeldBy(nomad, 'shared', 2 - left)
  }
  steps.noteCallNames(nomad, 'a node stages once for each use, and detaches last', 'shared')
  await nomad.step('the storage afterwards', 'GET /v1/volumes/external?plugin_id=sim')

  await steps.run(nomad, 'block', { ...MULTI, AttachmentMode: 'block-device' })
  await steps.reach(nomad, 'block', 'running')
  nomad.note('a block device', steps.callsOn(nomad, 'block'))
  await steps.run(nomad, 'files', { ...MULTI, Source: 'block' })
  await steps.reach(nomad, 'files', 'failed')
  await steps.noteOutcome(nomad, 'another attachment mode', 'files')
  await steps.noteVolume(nomad, 'the volume keeps its mode', 'block')

  for (const field of ['AccessMode', 'AttachmentMode']) {
    await steps.run(nomad, field, { Source: 'odd', [field]: 'bogus' })
    await steps.reach(nomad, field, 'failed')
    await steps.untilHeldBy(nomad, 'odd', 0)
    await steps.noteOutcome(nomad, `an unknown ${field}`, field)
  }

  await steps.run(nomad, 'twice', MULTI, (_job, { Volumes }) => (Volumes.again = { ...Volumes.data, Name: 'again' }))
  await steps.reach(nomad, 'twice', 'running')
  await steps.noteVolume(nomad, 'two blocks for one volume', 'twice')
})
