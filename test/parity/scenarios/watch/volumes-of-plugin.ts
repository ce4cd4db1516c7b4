// With `plugin_id`, Nomad ignores `prefix` in one namespace, and turns it round under `*`.
import { namespaceRule, tokenWith } from '../../../support/acl.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

const VOLUMES = { default: ['db', 'logs'], apps: ['db[0]', 'web'], team: ['DB', 'a'] }
const pick = (stubs: any[]) => stubs.map(({ Namespace, ID }) => `${Namespace}.${ID}`)

export default scenario({ acl: true }, async (nomad) => {
  for (const [Namespace, ids] of Object.entries(VOLUMES)) {
    if (Namespace !== 'default') await nomad.call('PUT /v1/namespace', { Name: Namespace })
    for (const id of ids) await nomad.call('PUT /v1/volumes', volumeBody(id, { Namespace }))
  }
  const list = (query: string) => nomad.step(query, `GET /v1/volumes?type=csi&plugin_id=sim&${query}`, { pick })

  for (const namespace of ['default', 'apps', '*', 'missing']) {
    for (const prefix of ['', 'db', 'DB', 'zz']) await list(`namespace=${namespace}&prefix=${prefix}`)
  }
  for (const more of ['per_page=2', 'per_page=2&next_token=default.logs', 'filter=ID==web'])
    await list(`namespace=*&prefix=db&${more}`)

  const { SecretID } = await tokenWith(
    nomad,
    'lister',
    ...['default', 'team'].map((name) => namespaceRule(name, 'csi-list-volume')),
  )
  await nomad.step('with few rights', 'GET /v1/volumes?type=csi&plugin_id=sim&namespace=*&prefix=zz', {
    pick,
    token: SecretID,
    differs: {
      because: 'a list shows only what the token may see',
      body: ['default.db', 'default.logs', 'team.DB', 'team.a'],
    },
  })
})
