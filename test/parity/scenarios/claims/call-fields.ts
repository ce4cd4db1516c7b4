// What the calls of a claim carry, by what the plugin has said of itself and of the volume.
import { capability, volumeBody } from '../../../support/volumes.ts'
import { scenario, type Session } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const GIB = 2 ** 30
const MountOptions = { FSType: 'ext4', MountFlags: ['noatime'] }

export default scenario({ quirks: ['unpublish-without-secrets'] }, async (nomad) => {
  await Promise.all([
    steps.startPlugin(nomad, 'share', { sim: { context: { server: 'nas', share: '/export' } } }),
    steps.startPlugin(nomad, 'direct', { sim: { stages: false } }),
    steps.startPlugin(nomad, 'fixed', { sim: { nodeCapabilities: ['GET_VOLUME_STATS', 'VOLUME_CONDITION'] } }),
  ])

  for (const PluginID of ['share', 'direct', 'fixed']) {
    const id = PluginID
    await nomad.step(`${id}: its nodes`, `GET /v1/plugin/csi/${id}`, { pick: ({ Nodes }) => Nodes })
    const fields = { PluginID, MountOptions, Secrets: { key: 'value' }, Context: { sent: 'by the client' } }
    await nomad.step(`${id}: create`, `PUT /v1/volume/csi/${id}/create`, { body: volumeBody(id, fields), calls: true })
    await steps.run(nomad, id, { MountOptions: { FSType: 'xfs' } })
    await steps.reach(nomad, id, 'running')
    await nomad.step(`${id}: grow it while claimed`, `PUT /v1/volume/csi/${id}/create`, {
      body: volumeBody(id, { ...fields, Context: null, RequestedCapacityMin: 2 * GIB }),
      pick: ({ Volumes: [{ Capacity, Context }] }) => ({ Capacity, Context }),
    })
    await release(nomad, id)
    nomad.note(`${id}: its calls`, steps.callsOn(nomad, id))
    await nomad.step(`${id}: grow it once free`, `PUT /v1/volume/csi/${id}/create`, {
      body: volumeBody(id, { ...fields, RequestedCapacityMin: 3 * GIB }),
      pick: ({ Volumes: [{ Capacity, Context }] }) => ({ Capacity, Context }),
      calls: true,
    })
  }
  await nomad.step('the list of storage', 'GET /v1/volumes/external?plugin_id=share')

  const RequestedCapabilities = [capability('multi-node-multi-writer', 'block-device')]
  const shared = { RequestedCapabilities, MountOptions: {} }
  await steps.createVolumes(nomad, ['raw'], shared)
  const use = { ...steps.MULTI, AttachmentMode: 'block-device' }
  await steps.run(nomad, 'raw', { ...use, ...steps.READER })
  await steps.reach(nomad, 'raw', 'running')
  await steps.run(nomad, 'raw-too', { ...use, Source: 'raw' })
  await steps.reach(nomad, 'raw-too', 'running')
  await nomad.step('grow a block device with a reader and a writer', 'PUT /v1/volume/csi/raw/create', {
    body: volumeBody('raw', { ...shared, RequestedCapacityMin: 2 * GIB }),
    pick: ({ Volumes }) => Volumes[0].Capacity,
    calls: true,
  })

  for (const [job, id] of Object.entries({ up: 'a/../b', doubled: 'c//d/./e/', above: '../f' })) {
    await nomad.call('PUT /v1/volumes', volumeBody(id, { ExternalID: `vol-${job}` }))
    await steps.run(nomad, job, { Source: id })
    await steps.reach(nomad, job, 'running')
    await nomad.call(`DELETE /v1/job/${job}`)
    await steps.reach(nomad, job, 'complete')
    await nomad.until('its detach', () => steps.callsOn(nomad, job).at(-1).rpc === 'ControllerUnpublishVolume')
    nomad.note(`the paths of ${id}`, steps.callsOn(nomad, job))
  }
})

async function release(nomad: Session, id: string) {
  await nomad.call(`DELETE /v1/job/${id}`)
  await steps.reach(nomad, id, 'complete')
  await steps.untilHeldBy(nomad, id, 0)
}
