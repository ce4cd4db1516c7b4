// A plugin whose nodes run on, after its controller has been purged.
import { scenario } from '../../harness/scenario.ts'
import { volumeSteps } from './_requests.ts'

const SPLIT = { PluginID: 'split' }

export default scenario({ calls: true }, async (nomad) => {
  const { given, create, register, read } = volumeSteps(nomad)
  await Promise.all([nomad.startPlugin('split', { type: 'node' }), nomad.startPlugin('split', { type: 'controller' })])
  await given('create', 'db', SPLIT)
  await nomad.call('DELETE /v1/job/plugin-split-controller?purge=true')
  await nomad.until('the controller to go', async () => {
    const { Controllers } = await nomad.call('GET /v1/plugin/csi/split')
    return Object.keys(Controllers).length === 0
  })
  await nomad.pause(3000)

  await read('db')
  await create('a new volume', 'new', SPLIT)
  await register('a new volume', 'new', SPLIT)
  await register('growth', 'db', { ...SPLIT, RequestedCapacityMin: 2 ** 31 })
  await nomad.step('list the storage', 'GET /v1/volumes/external?plugin_id=split')
  await nomad.step('snapshot', 'PUT /v1/volumes/snapshot', {
    body: { Snapshots: [{ SourceVolumeID: 'db', Name: 's' }] },
  })
  await nomad.step('list snapshots', 'GET /v1/volumes/snapshot?plugin_id=split')
  await nomad.step('delete a snapshot', 'DELETE /v1/volumes/snapshot?plugin_id=split&snapshot_id=snap-s')
  await nomad.step('delete', 'DELETE /v1/volume/csi/db/delete')
  await nomad.step('deregister', 'DELETE /v1/volume/csi/db')
})
