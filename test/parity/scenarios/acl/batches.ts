// Nomad checks the right to write a volume only when that volume's turn comes.
import { namespaceRule, PLUGIN_READ, tokenWith } from '../../../support/acl.ts'
import { volume } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

const forbidden = volume('forbidden', { Namespace: 'other' })
const invalid = volume('invalid', { PluginID: '' })
const BATCHES = {
  'the second is forbidden': [volume('new'), forbidden],
  'the first is forbidden': [forbidden, volume('new')],
  'the first is invalid': [invalid, forbidden],
  'the second is invalid': [forbidden, invalid],
  'one is both': [volume('new'), { ...forbidden, PluginID: '' }],
  'the only one is both': [{ ...forbidden, PluginID: '' }],
  'the first has no plugin': [volume('new', { PluginID: 'missing' }), forbidden],
  'the first grows': [volume('known', { RequestedCapacityMin: 2 ** 31 }), forbidden],
  'there is none': [],
}

export default scenario({ acl: true, calls: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'other' })
  await nomad.call('PUT /v1/volume/csi/known/create', { Volumes: [volume('known')] })
  const writes = namespaceRule('default', 'csi-write-volume')
  const { SecretID: token } = await tokenWith(nomad, 'writer', writes + PLUGIN_READ)
  const { SecretID: withoutPlugins } = await tokenWith(nomad, 'blind', writes)

  for (const path of ['/v1/volume/csi/any', '/v1/volume/csi/any/create']) {
    for (const [title, Volumes] of Object.entries(BATCHES)) {
      await nomad.step(title, `PUT ${path}`, { body: { Volumes }, token })
    }
    for (const Volumes of [[volume('new')], [invalid], []]) {
      await nomad.step('without plugin read', `PUT ${path}`, { body: { Volumes }, token: withoutPlugins })
    }
    const body = { Volumes: [volume('own', { Namespace: 'default' })] }
    await nomad.step('the query names a forbidden namespace', `PUT ${path}?namespace=other`, { body, token })
  }
  await nomad.step('the volumes', 'GET /v1/volumes?type=csi&namespace=*')
  await nomad.step('the storage', 'GET /v1/volumes/external?plugin_id=sim')
})
