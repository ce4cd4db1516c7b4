import { capability, volume, volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { OPERATIONS, volumeSteps } from './_requests.ts'

const BAD_MODE = { RequestedCapabilities: [capability('x')] }

export default scenario({ calls: true }, async (nomad) => {
  const { batch, given, storedIds } = volumeSteps(nomad)
  await nomad.call('PUT /v1/namespace', { Name: 'prod' })
  await nomad.call('PUT /v1/namespace', { Name: 'dev' })

  for (const operation of OPERATIONS) {
    const named = (id: string, fields?: Record<string, unknown>) => volume(`${operation}-${id}`, fields)
    const send = batch.bind(null, operation)
    await send('only a failure', [named('lone', { ...BAD_MODE })])
    await nomad.step('the index after it', 'GET /v1/volumes?type=csi&prefix=none')
    await send('two', [named('b'), named('a')])
    await send('a new and a known one', [named('c'), named('a', { Context: { a: '1' } })])
    await send('one without a plugin', [named('d'), named('e', { PluginID: '' }), named('f')])
    await send('one with an unknown plugin', [named('g'), named('h', { PluginID: 'zz' }), named('i', { ID: '' })])
    await send('two with a bad mode', [named('j'), named('k', BAD_MODE), named('l'), named('m', BAD_MODE)])
    await send('one in an unknown namespace', [named('n'), named('o', { Namespace: 'zz' }), named('p')])
    await send('a bad mode and an unknown namespace', [named('q', { Namespace: 'zz' }), named('r', BAD_MODE)])
    await send('a refused update', [named('s'), named('a', { Name: 'other' }), named('t')])
    await send('the same twice', [named('u'), named('u')])
    await nomad.step('its indexes', `GET /v1/volume/csi/${operation}-u`)
    await send('one ID with two names', [named('v', { Name: 'v1' }), named('v', { Name: 'v2' })])
    await send('one ID with two external IDs', [named('w', { ExternalID: 'w1' }), named('w', { ExternalID: 'w2' })])
    await send('one ID in two namespaces', [named('x', { Namespace: 'prod' }), named('x', { Namespace: 'dev' })])
    await send('a known ID twice', [
      named('a', { Context: { b: '2' } }),
      named('a', { MountOptions: { FSType: 'xfs' } }),
    ])
    await nomad.step('which of the two was kept', `GET /v1/volume/csi/${operation}-a`)

    await given('create', `${operation}-grown`, { RequestedCapacityMin: 1000 })
    await send('growth, then a failure', [named('grown', { RequestedCapacityMin: 2000 }), named('y', BAD_MODE)])
    await nomad.step('whether it grew', `GET /v1/volume/csi/${operation}-grown`)

    await send("the query's namespace", [named('query')], { query: '?namespace=prod' })
    await send("the volume's namespace", [named('own', { Namespace: 'dev' })], { query: '?namespace=prod' })
    await send('the namespace *', [named('star')], { query: '?namespace=*' })
    await send("the body's namespace", [], { body: { Namespace: 'dev', Volumes: [named('body')] } })
    await send('both', [], { query: '?namespace=prod', body: { Namespace: 'dev', Volumes: [named('both')] } })
    await send('an empty one', [], { query: '?namespace=', body: { Namespace: 'dev', Volumes: [named('empty')] } })
    await send("the body's region", [], { body: { Region: 'mars', Volumes: [named('mars')] } })
    await send('both regions', [], { query: '?region=global', body: { Region: 'mars', Volumes: [named('earth')] } })
    await send("the query's region", [named('venus')], { query: '?region=venus' })
    await storedIds('what was stored')
  }

  await nomad.step('register on the collection', 'PUT /v1/volumes', { body: volumeBody('put') })
  await nomad.step('register by POST', 'POST /v1/volumes', { body: volumeBody('post') })
  await nomad.step('register with a type', 'PUT /v1/volumes?type=host', { body: volumeBody('typed') })
  await nomad.step('register without an ID in the path', 'PUT /v1/volume/csi/', { body: volumeBody('pathless') })
  await nomad.step('what the storage holds', 'GET /v1/volumes/external?plugin_id=sim', {
    pick: ({ Volumes }) => Volumes.map(({ ExternalID, CapacityBytes }: any) => `${ExternalID} ${CapacityBytes}`),
  })
})
