// The size of a clone or a restore, and snapshots that are not ready.
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

const GIB = 2 ** 30
const SIZES = {
  none: {},
  smaller: { RequestedCapacityMin: GIB },
  larger: { RequestedCapacityMin: 8 * GIB },
  capped: { RequestedCapacityMin: GIB, RequestedCapacityMax: 2 * GIB },
  roomy: { RequestedCapacityMax: 8 * GIB },
}

export default scenario({ calls: true }, async (nomad) => {
  await nomad.startPlugin('slow', { sim: { snapshotsReady: false } })
  const create = (title: string, id: string, fields: object) =>
    nomad.step(title, `PUT /v1/volume/csi/${id}/create`, {
      body: volumeBody(id, { PluginID: 'slow', ...fields }),
      pick: ({ Volumes }) => Volumes[0].Capacity,
    })

  await create('the source', 'db', { RequestedCapacityMin: 4 * GIB })
  await nomad.step('a snapshot that is not ready', 'PUT /v1/volumes/snapshot', {
    body: { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] },
  })
  await nomad.step('in the list', 'GET /v1/volumes/snapshot?plugin_id=slow')
  for (const [size, fields] of Object.entries(SIZES)) {
    await create(`a clone: ${size}`, `clone-${size}`, { CloneID: 'vol-db', ...fields })
    await create(`a restore: ${size}`, `restore-${size}`, { SnapshotID: 'snap-nightly', ...fields })
  }
})
