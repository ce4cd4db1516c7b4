// Which secrets reach the plugin. The recorded calls show them; no reply does.
import { volume } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps } from './_requests.ts'

const header = (value: string | string[]) => ({ headers: { 'X-Nomad-CSI-Secrets': value } })
const STORED = { Secrets: { kept: 'stored', both: 'stored' } }
const SENT = header('both=header,extra=header')
const HEADERS = [
  'a=1,b=2',
  'a=1, b = 2',
  'a=1=2',
  'a,b=2,',
  '=1,a=',
  'a=1,a=2',
  'a=%41+b',
  '__proto__=1',
  '',
  ['a=1', 'b=2'],
]

export default scenario({ calls: true }, async (nomad) => {
  const { batch, given, create, register, read } = volumeSteps(nomad)
  const snapshot = (title: string, fields: object, options = {}) =>
    nomad.step(`snapshot ${title}`, 'PUT /v1/volumes/snapshot', { body: { Snapshots: [fields] }, ...options })

  for (const operation of OPERATIONS) await batch(operation, 'body and header', [volume(operation, STORED)], SENT)
  await read('create')
  await snapshot('with none', { SourceVolumeID: 'create', Name: 'a' })
  await snapshot('with both', { SourceVolumeID: 'create', Name: 'b', Secrets: { both: 'body', more: 'body' } }, SENT)
  await snapshot('with none again', { SourceVolumeID: 'create', Name: 'c' })
  await nomad.step('list snapshots', 'GET /v1/volumes/snapshot?plugin_id=sim', SENT)
  await nomad.step('list the storage', 'GET /v1/volumes/external?plugin_id=sim', SENT)
  await nomad.step('delete a snapshot', 'DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=snap-a', SENT)
  await nomad.step('delete', 'DELETE /v1/volume/csi/create/delete', SENT)

  for (const operation of OPERATIONS) {
    for (const Secrets of [null, {}, { other: 'new' }]) {
      await given('create', 'updated', STORED)
      await given(operation, 'updated', { Secrets })
      await nomad.step(
        `delete after ${operation} with ${JSON.stringify(Secrets)}`,
        'DELETE /v1/volume/csi/updated/delete',
      )
    }
  }
  for (const value of HEADERS) {
    await nomad.step(`the header ${value}`, 'DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=x', header(value))
  }
  await nomad.step('secrets in the query', 'DELETE /v1/volumes/snapshot?plugin_id=sim&snapshot_id=x&secret=a%3D1')

  await nomad.startPlugin('locked', { sim: { requiredSecrets: { 'auth-token': 'right' } } })
  const locked = (token?: string) => ({ PluginID: 'locked', Secrets: token && { 'auth-token': token } })
  await create('without the secret', 'safe', locked())
  await create('with a wrong secret', 'safe', locked('wrong'))
  await create('with the secret', 'safe', locked('right'))
  await register('without the secret', 'safe', locked())
  await create('grow without the secret', 'safe', { ...locked(), RequestedCapacityMin: 2 ** 31 })
  await snapshot('with the stored secret', { SourceVolumeID: 'safe', Name: 'd' })
  await snapshot('with a wrong secret', { SourceVolumeID: 'safe', Name: 'e', ...locked('wrong') })
  await nomad.step('list snapshots without the secret', 'GET /v1/volumes/snapshot?plugin_id=locked')
  await nomad.step('list snapshots with it', 'GET /v1/volumes/snapshot?plugin_id=locked', header('auth-token=right'))
  await nomad.step('list the storage without it', 'GET /v1/volumes/external?plugin_id=locked')
  await nomad.step('delete a snapshot without it', 'DELETE /v1/volumes/snapshot?plugin_id=locked&snapshot_id=snap-d')
  await nomad.step('delete with a wrong secret', 'DELETE /v1/volume/csi/safe/delete', header('auth-token=wrong'))
  await nomad.step('delete with the stored secret', 'DELETE /v1/volume/csi/safe/delete')
})
