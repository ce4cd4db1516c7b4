import { scenario } from '../../harness/scenario.ts'
import { nameInOrder, pagesOf, recordFilters, recordParameters } from './_lists.ts'
import { addNamespaces, addToken, idsOnly } from './_world.ts'

export default scenario({ acl: true }, async (nomad) => {
  await addNamespaces(nomad, 'team', 'apps')
  for (const Name of ['reader', 'auditor', 'watcher']) {
    await addToken(nomad, Name, 'node { policy = "read" }')
    await nomad.call('PUT /v1/acl/role', { Name, Policies: [{ Name }] })
  }
  nameInOrder(nomad, await nomad.call('GET /v1/acl/roles'), 'role')

  for (const list of ['/v1/acl/tokens?', '/v1/acl/policies?', '/v1/acl/roles?', '/v1/namespaces?']) {
    await recordParameters(nomad, list)
  }
  nomad.note('pages of tokens', await pagesOf(nomad, '/v1/acl/tokens?per_page=3'))
  nomad.note('and backwards', await pagesOf(nomad, '/v1/acl/tokens?per_page=3&reverse=true'))
  await recordFilters(nomad, '/v1/acl/tokens?', [
    'Type == management',
    'auditor in Policies or Name matches "^w"',
    'ExpirationTime is nil and ExpirationTTL == 0 and Global == false',
    'CreateTime == 1',
    'Hash is empty',
  ])

  nameInOrder(nomad, await nomad.call('GET /v1/acl/tokens'), 'token')
  await nomad.step('with a prefix, tokens go by accessor', 'GET /v1/acl/tokens?prefix=-&per_page=2', idsOnly)
  nomad.note('their pages, backwards', await pagesOf(nomad, '/v1/acl/tokens?prefix=-&per_page=3&reverse=true'))
  for (const list of ['plugins', 'plugins?type=x', 'volumes', 'volumes?type=host']) {
    await nomad.step('a list that is not of CSI, with a bad token', `GET /v1/${list}`, { token: 'bad' })
  }
})
