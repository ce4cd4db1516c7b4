import type { PluginJobOptions } from '../../../support/jobs.ts'
import { capability } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { volumeSteps, zones } from './_requests.ts'

const PLUGINS: Record<string, PluginJobOptions> = {
  'publish-only': { sim: { capabilities: ['PUBLISH_UNPUBLISH_VOLUME'] } },
  'create-only': { sim: { capabilities: ['CREATE_DELETE_VOLUME'] } },
  'no-capabilities': { sim: { capabilities: [] } },
  'node-only': { type: 'node' },
  'plain-node': { type: 'node', sim: { capabilities: [] } },
  'controller-only': { type: 'controller' },
  zoned: { sim: { topology: { zone: 'home' } } },
}

export default scenario({ calls: true }, async (nomad) => {
  const { create, register, read } = volumeSteps(nomad)
  await Promise.all(Object.entries(PLUGINS).map(([id, options]) => nomad.startPlugin(id, options)))

  for (const id of Object.keys(PLUGINS)) {
    const on = (fields = {}) => ({ PluginID: id, ...fields })
    await register(id, id, on({ ExternalID: 'ext' }))
    await read(id)
    await register('an unknown mode', `${id}-mode`, on({ RequestedCapabilities: [capability('x', 'y')] }))
    await create('a new volume', `${id}-new`, on())
    await create('in a zone', `${id}-zone`, on({ RequestedTopologies: { Required: zones('a') } }))
    await create('a clone', `${id}-clone`, on({ CloneID: 'ext' }))
    await create('a known volume', id, on())
    await register('lower limits', id, on({ RequestedCapacityMax: 5000 }))
    await register('growth', id, on({ RequestedCapacityMin: 2000 }))
    await create('growth', id, on({ RequestedCapacityMin: 2 ** 31 }))
    await nomad.step('list the storage', `GET /v1/volumes/external?plugin_id=${id}`)
    await nomad.step('snapshot', 'PUT /v1/volumes/snapshot', {
      body: { Snapshots: [{ SourceVolumeID: id, Name: 's' }] },
    })
    await create('a restored volume', `${id}-restored`, on({ SnapshotID: 'snap-s' }))
    await nomad.step('list snapshots', `GET /v1/volumes/snapshot?plugin_id=${id}`)
    await nomad.step('delete a snapshot', `DELETE /v1/volumes/snapshot?plugin_id=${id}&snapshot_id=snap-s`)
    await nomad.step('delete', `DELETE /v1/volume/csi/${id}/delete`)
  }
})
