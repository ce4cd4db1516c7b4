// The two lists that Nomad passes on to the plugin.
import { scenario } from '../../harness/scenario.ts'
import { volumeSteps } from '../volumes/_requests.ts'

const LISTS = { external: 'vol', snapshot: 'snap' }
// prettier-ignore
const OPTIONS = [
  'per_page=2', 'per_page=3', 'per_page=0', 'per_page=', 'per_page=-1', 'per_page=x', 'per_page=2147483648',
  'next_token=nope', 'prefix=zz', 'filter=Nope', 'reverse=true&per_page=1', 'namespace=zz', 'namespace=*',
  'region=mars', 'index=999999', 'index=x', 'wait=x', 'stale=x', 'plugin_id=zz',
]

export default scenario({ calls: true }, async (nomad) => {
  const { given } = volumeSteps(nomad)
  await nomad.step('an empty storage', 'GET /v1/volumes/external?plugin_id=sim')
  for (const name of ['b', 'a', 'C']) {
    await given('create', name)
    await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: name, Name: name }] })
  }

  for (const [list, prefix] of Object.entries(LISTS)) {
    const ask = (query: string) => nomad.step(`${list}: ${query}`, `GET /v1/volumes/${list}?${query}`)
    for (const query of ['', 'plugin_id=', 'plugin_id=si', 'plugin_id=zz&per_page=-1']) await ask(query)
    for (const option of OPTIONS) await ask(`plugin_id=sim&${option}`)
    await ask(`plugin_id=sim&per_page=1&next_token=${prefix}-a`)
    await ask(`plugin_id=sim&per_page=2&next_token=${prefix}-b`)
  }
})
