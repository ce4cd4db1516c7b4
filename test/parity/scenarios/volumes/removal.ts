import { capability } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { volumeSteps } from './_requests.ts'

export default scenario({ calls: true }, async (nomad) => {
  const { given, read, storedIds } = volumeSteps(nomad)
  await nomad.call('PUT /v1/namespace', { Name: 'prod' })

  for (const [operation, suffix] of [
    ['deregister', ''],
    ['delete', '/delete'],
  ]) {
    const remove = (title: string, id: string, query = '') =>
      nomad.step(`${operation}: ${title}`, `DELETE /v1/volume/csi/${id}${suffix}${query}`)
    await given('create', 'data')
    await remove('an unknown ID', 'nope')
    await remove('a prefix', 'da')
    await remove('another letter case', 'DATA')
    await remove('another namespace', 'data', '?namespace=prod')
    await remove('an unknown namespace', 'data', '?namespace=zz')
    await remove('the namespace *', 'data', '?namespace=*')
    await remove('another region', 'data', '?region=mars')
    await remove('with options of reads', 'data', '?index=x&stale=x&per_page=x')
    await remove('again', 'data')
    for (const force of ['true', 'false', '1', 'T', '', 'x', 'yes', 'true&force=x']) {
      await given('create', 'data')
      await remove(`force=${force}`, 'data', `?force=${force}`)
    }
    await given('create', 'data', { Namespace: 'prod' })
    await remove('in a namespace', 'data', '?namespace=prod')
    await given('register', `${operation}-internal`)
    await remove('no external ID', `${operation}-internal`)
    await given('create', 'modes', capability())
    await remove('modes set by hand', 'modes')
    await storedIds('what is left')
  }
  await nomad.step('deregister without an ID', 'DELETE /v1/volume/csi/')

  await nomad.startPlugin('brief')
  await given('create', 'orphan', { PluginID: 'brief' })
  await given('create', 'orphan-updated', { PluginID: 'brief' })
  await given('create', 'orphan-updated', { PluginID: 'brief' })
  await nomad.stopPlugin('brief')
  await read('orphan')
  await read('orphan-updated')
  await nomad.step('delete an updated volume without the plugin', 'DELETE /v1/volume/csi/orphan-updated/delete')
  await nomad.step('list without the plugin', 'GET /v1/volumes?type=csi&prefix=orphan')
  await nomad.step('snapshot without the plugin', 'PUT /v1/volumes/snapshot', {
    body: { Snapshots: [{ SourceVolumeID: 'orphan', Name: 'late' }] },
  })
  await nomad.step('delete without the plugin', 'DELETE /v1/volume/csi/orphan/delete')
  await nomad.step('deregister without the plugin', 'DELETE /v1/volume/csi/orphan')
})
