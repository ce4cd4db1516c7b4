import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

export default scenario({ calls: true }, async (nomad) => {
  await nomad.step('list before any volume', 'GET /v1/volumes?type=csi')
  await nomad.step('read a missing volume', 'GET /v1/volume/csi/db')
  await nomad.step('create', 'PUT /v1/volume/csi/db/create', { body: volumeBody('db', { RequestedCapacityMin: 1000 }) })
  await nomad.step('read', 'GET /v1/volume/csi/db')
  await nomad.step('list', 'GET /v1/volumes?type=csi')
  await nomad.step('deregister', 'DELETE /v1/volume/csi/db')
  await nomad.step('read after deregistering', 'GET /v1/volume/csi/db')
  await nomad.step('the storage still has it', 'GET /v1/volumes/external?plugin_id=sim')
  await nomad.step('register it', 'PUT /v1/volume/csi/db', { body: volumeBody('db', { ExternalID: 'vol-db' }) })
  await nomad.step('read after registering', 'GET /v1/volume/csi/db')
  await nomad.step('delete', 'DELETE /v1/volume/csi/db/delete')
  await nomad.step('list after deleting', 'GET /v1/volumes?type=csi')
  await nomad.step('the storage has lost it', 'GET /v1/volumes/external?plugin_id=sim')
})
