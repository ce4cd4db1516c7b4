import { claimJob } from '../../../support/jobs.ts'
import { scenario } from '../../harness/scenario.ts'
import { pagesOf, recordFilters, recordParameters } from './_lists.ts'
import { addNamespaces, addVolume, idsOnly, runJob } from './_world.ts'

const VOLUMES = 'GET /v1/volumes?type=csi'
const PAGING_ENDS = 'the emulator ends paging, where Nomad goes round for ever'

export default scenario({}, async (nomad) => {
  for (const id of ['b', 'a.1', 'c', 'B', 'a']) await addVolume(nomad, id)
  await recordParameters(nomad, '/v1/volumes?type=csi')
  await recordParameters(nomad, '/v1/plugins?type=csi')

  await addNamespaces(nomad, 'ns', 'ns2')
  await addVolume(nomad, 'z', { Namespace: 'ns' })
  await addVolume(nomad, 'ab', { Namespace: 'ns2' })
  for (const query of [
    'next_token=default.a.1',
    'next_token=default.bb',
    'next_token=default',
    'next_token=default.',
    'next_token=b',
    'next_token=ns.a',
    'next_token=default.b&per_page=-1',
    'next_token=default.b&prefix=a',
    'next_token=default.c&namespace=ns',
    'next_token=ns&namespace=*',
    'prefix=a&namespace=*',
    'prefix=A',
    'per_page=5',
    'per_page=1&plugin_id=sim',
    'plugin_id=sim&prefix=zz',
    'plugin_id=si',
    'plugin_id=sim&namespace=*',
    'per_page=1&filter=ID==a',
    'per_page=1&filter=ID==a+or+ID==c',
    'per_page=1&filter=ID==B+or+Nope==1',
    'next_token=default.c&filter=ID==c+or+Nope==1',
    'namespace=nope&filter=(',
    'namespace=nope&filter=Nope==1',
  ]) {
    await nomad.step(query, `${VOLUMES}&${query}`, idsOnly)
  }
  for (const query of ['', 'index=x&region=nowhere', 'type=', 'type=x&index=x', 'type=host', 'type=host&filter=(']) {
    await nomad.step(query || 'no type', `GET /v1/volumes?${query}`)
  }
  nomad.note('pages across namespaces', await pagesOf(nomad, '/v1/volumes?type=csi&namespace=*&per_page=2'))
  nomad.note('pages of a prefix', await pagesOf(nomad, '/v1/volumes?type=csi&namespace=*&per_page=1&prefix=a'))

  nomad.note('pages with reverse', await pagesOf(nomad, '/v1/volumes?type=csi&per_page=3&reverse=true', 3), {
    differs: {
      because: PAGING_ENDS,
      body: [
        ['B', 'a', 'a.1'],
        ['b', 'c'],
      ],
    },
  })
  await addNamespaces(nomad, 'ns-a')
  await addVolume(nomad, 'm', { Namespace: 'ns-a' })
  const pages = await pagesOf(nomad, '/v1/volumes?type=csi&namespace=*&per_page=1&filter=Namespace!=default', 4)
  nomad.note('pages where one namespace starts another', pages, {
    differs: { because: PAGING_ENDS, body: [['z'], ['m'], ['ab']] },
  })

  await runJob(nomad, 'web', 'default', claimJob('web', 'b'))
  const [{ ID: node }] = await nomad.call('GET /v1/nodes')
  for (const query of ['', 'prefix=a', 'namespace=ns', 'plugin_id=other', 'plugin_id=sim&namespace=*', 'per_page=-1']) {
    await nomad.step(`by node, with ${query}`, `${VOLUMES}&node_id=${node}&${query}`, idsOnly)
  }
  nomad.note('by the start of its ID', idsOnly.pick(await nomad.call(`${VOLUMES}&node_id=${node.slice(0, 8)}`)))
  await recordFilters(nomad, '/v1/volumes?type=csi', [
    'WriteAllocs is not empty and ReadAllocs is empty and ReadClaims is not nil',
    'any WriteClaims as allocation, claim { claim.NodeID is not empty }',
    'any WriteClaims as _, c { c.Mode == 1 and c.State == 0 and c.AccessMode matches writer and c.ExternalNodeID == "" }',
    'WriteAllocs matches x',
    'ID == b and MountOptions.FSType == ""',
  ])
  await addVolume(nomad, 'c')
  const maps = ['Context', 'Parameters', 'MountOptions', 'ReadAllocs', 'WriteClaims', 'PastClaims']
  await recordFilters(
    nomad,
    '/v1/volumes?type=csi',
    maps.map((field) => `${field} is not nil`),
  )
})
