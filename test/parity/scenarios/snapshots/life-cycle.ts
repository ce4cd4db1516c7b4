import { scenario, type StepOptions } from '../../harness/scenario.ts'
import { volumeSteps } from '../volumes/_requests.ts'

const URL = '/v1/volumes/snapshot'
const of = (SourceVolumeID: string, Name: string, fields = {}) => ({ SourceVolumeID, Name, ...fields })

export default scenario({ calls: true }, async (nomad) => {
  const { given, create, read } = volumeSteps(nomad)
  const take = (title: string, Snapshots: unknown, options: StepOptions & { query?: string } = {}) =>
    nomad.step(`take: ${title}`, `PUT ${URL}${options.query ?? ''}`, { body: { Snapshots }, ...options })
  await nomad.startPlugin('other')
  await nomad.call('PUT /v1/namespace', { Name: 'prod' })
  await given('create', 'db', { RequestedCapacityMin: 1000, Parameters: { tier: 'fast' } })
  await given('create', 'logs')
  await given('create', 'live', { Namespace: 'prod' })
  await given('register', 'internal')

  await nomad.step('list none', `GET ${URL}?plugin_id=sim`)
  await take('one', [of('db', 'a')])
  await take('the same again', [of('db', 'a')])
  await take('a taken name', [of('logs', 'a')])
  await nomad.step('take by POST', `POST ${URL}`, { body: { Snapshots: [of('db', 'b', { Parameters: { x: '1' } })] } })
  await take('two', [of('logs', 'd'), of('db', 'c')])
  await take('with the fields of a reply', [
    of('db', 'e', { ID: 'x', ExternalSourceVolumeID: 'vol-logs', SizeBytes: 1 }),
  ])
  await take('an empty list', [])
  await take('no list', null)
  await take('an empty one', [{}])
  await take('no name', [of('db', '')])
  await take('an unknown volume', [of('no"pe', 'x')])
  await take('a prefix of the volume', [of('d', 'x')])
  await take('the external ID', [of('vol-db', 'x')])
  await take('a volume without an external ID', [of('internal', 'x')])
  await take('no external ID and no name', [of('internal', '')])
  await take('an unknown plugin', [of('db', 'x', { PluginID: 'zz' })])
  await take('another plugin', [of('db', 'x', { PluginID: 'other' })])
  await take('a good one among bad ones', [of('nope', 'x'), of('db', 'f'), of('db', '')])
  await take('another namespace', [of('live', 'x')])
  await take("the query's namespace", [of('live', 'g')], { query: '?namespace=prod' })
  await take("the body's namespace", [], { body: { Namespace: 'prod', Snapshots: [of('live', 'h')] } })
  await take('the namespace *', [of('db', 'x')], { query: '?namespace=*' })
  await take("the body's region", [], { body: { Region: 'mars', Snapshots: [of('db', 'i')] } })
  await nomad.step('list', `GET ${URL}?plugin_id=sim`)

  await create('a restored volume', 'restored', { SnapshotID: 'snap-a' })
  await read('restored')
  await create('from an unknown snapshot', 'lost', { SnapshotID: 'a' })
  await create('a clone', 'clone', { CloneID: 'vol-db' })
  await create('a clone again, without its source', 'clone')
  await create('a clone of an unknown volume', 'lost', { CloneID: 'db' })
  await nomad.step('their sources in the storage', 'GET /v1/volumes/external?plugin_id=sim')

  await nomad.call('DELETE /v1/volume/csi/logs/delete')
  for (const query of [
    '',
    'snapshot_id=x',
    'plugin_id=zz&snapshot_id=x',
    'plugin_id=sim',
    'plugin_id=sim&snapshot_id=x',
  ]) {
    await nomad.step(`delete with "${query}"`, `DELETE ${URL}?${query}`)
  }
  await nomad.step('delete two at once', `DELETE ${URL}?plugin_id=sim&snapshot_id=snap-a&snapshot_id=snap-b`)
  await nomad.step('delete from an unknown namespace', `DELETE ${URL}?plugin_id=sim&snapshot_id=snap-c&namespace=zz`)
  await nomad.step('list what is left', `GET ${URL}?plugin_id=sim`)
})
