import { scenario } from '../../harness/scenario.ts'
import { ROOT_TOKEN } from '../../harness/target.ts'

const REQUESTS = [
  'PUT bootstrap',
  'GET bootstrap',
  'GET policies',
  'GET policy/ops',
  'GET policy/self',
  'GET policy/',
  'PUT policy/ops',
  'DELETE policy/ops',
  'GET tokens',
  'GET token/self',
  `GET token/${ROOT_TOKEN}`,
  'GET token/x',
  'PUT token',
  `DELETE token/${ROOT_TOKEN}`,
  'GET roles',
  'GET role/x',
  'GET role/name/x',
  'PUT role',
  'DELETE role/x',
]

export default scenario({}, async (nomad) => {
  for (const request of REQUESTS) await nomad.step(request, request.replace(' ', ' /v1/acl/'))
  for (const path of ['policy/ops', 'policy/other', 'token', 'role', 'role/x']) {
    await nomad.step(`PUT ${path} with a body`, `PUT /v1/acl/${path}`, { body: { Name: 'ops' } })
  }
  await nomad.step('a token is ignored by self', 'GET /v1/acl/token/self', { token: 'anything' })
  await nomad.step('a token is ignored elsewhere', 'GET /v1/volumes?type=csi', { token: 'anything' })
  await nomad.step('namespaces can be made', 'PUT /v1/namespace', { body: { Name: 'apps' } })
  await nomad.step('and listed', 'GET /v1/namespaces')
  await nomad.step('and deleted', 'DELETE /v1/namespace/apps')
})
