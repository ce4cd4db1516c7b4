// Odd texts on their way to a plugin, and back in its errors.
import { scenario } from '../../harness/scenario.ts'
import { volumeSteps } from './_requests.ts'

const MESSAGES = {
  CreateSnapshot: '',
  ListSnapshots: 'line\nbreak, é and 😀',
  ListVolumes: 'mkdir /data: Permission denied',
  DeleteSnapshot: 'RPC Error:: 418,teapot',
  DeleteVolume: 'volume not found',
}
const ENDINGS = [
  'Permission denied',
  'permission denied',
  'Permission denied.',
  'ACL token not found',
  'ACL token expired',
]
const NAMES = ['é😀', 'tab\there', 'back\\slash', '\u007f\u00a0\u200b', '%s %d']

export default scenario({}, async (nomad) => {
  const { given, create } = volumeSteps(nomad)
  const fail = Object.fromEntries(Object.entries(MESSAGES).map(([rpc, message]) => [rpc, { code: 'UNKNOWN', message }]))
  await nomad.startPlugin('odd', { sim: { fail } })
  await given('create', 'db', { PluginID: 'odd' })

  await nomad.step('snapshot', 'PUT /v1/volumes/snapshot', {
    body: { Snapshots: [{ SourceVolumeID: 'db', Name: 's' }] },
  })
  await nomad.step('list snapshots', 'GET /v1/volumes/snapshot?plugin_id=odd')
  await nomad.step('list the storage', 'GET /v1/volumes/external?plugin_id=odd')
  await nomad.step('delete a snapshot', 'DELETE /v1/volumes/snapshot?plugin_id=odd&snapshot_id=s')
  await nomad.step('delete', 'DELETE /v1/volume/csi/db/delete')
  for (const ending of ENDINGS) {
    await nomad.step(`an error that ends in "${ending}"`, `DELETE /v1/volume/csi/${encodeURIComponent(ending)}`)
  }
  for (const name of NAMES) await create(`the name ${JSON.stringify(name)}`, 'new', { Name: name, SnapshotID: name })
})
