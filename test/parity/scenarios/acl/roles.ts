import { putPolicy } from '../../../support/acl.ts'
import { scenario, type StepOptions } from '../../harness/scenario.ts'

const links = (...names: string[]) => names.map((Name) => ({ Name }))

// The hash of a token covers the IDs of its roles, which are random.
const withRoleIds: StepOptions = { mask: [[/^[\w+/]{43}=$/g, '<hash of random IDs>']] }

export default scenario({ acl: true }, async (nomad) => {
  const write = (title: string, body: unknown, path = '') => nomad.step(title, `PUT /v1/acl/role${path}`, { body })
  await putPolicy(nomad, 'nodes', 'node { policy = "read" }')
  await putPolicy(nomad, 'plugins', 'plugin { policy = "read" }')

  await nomad.step('list before any role', 'GET /v1/acl/roles')
  const { json: ops } = await write('create', {
    Name: 'ops',
    Description: 'd',
    Policies: links('plugins', 'nodes', 'plugins'),
  })
  const { json: dev } = await nomad.step('create by POST', 'POST /v1/acl/role', {
    body: { Name: 'dev', Policies: links('nodes') },
  })
  await nomad.step('read', `GET /v1/acl/role/${ops.ID}`)
  await nomad.step('read by name', 'GET /v1/acl/role/name/ops')
  await nomad.step('list', 'GET /v1/acl/roles', { unordered: true })
  await nomad.step('list by a prefix of the ID', `GET /v1/acl/roles?prefix=${ops.ID}`)
  await nomad.step('a name is no prefix', 'GET /v1/acl/roles?prefix=ops')
  const { json: same } = await write('update with no change', ops, `/${ops.ID}`)
  nomad.note('that moved its index', same.ModifyIndex > ops.ModifyIndex)
  await write('update on the collection', { ...ops, Description: 'changed' })

  await write('a name in use', { Name: 'ops', Policies: links('missing') })
  await write('rename to a name in use', { ...dev, Name: 'ops' })
  await write('a missing policy', { Name: 'new', Policies: links('missing') })
  await write('a missing role', { ID: 'missing', Name: 'ops', Policies: links('missing') })
  await write('every fault at once', { Name: 'a_b', Description: 'd'.repeat(257) })
  await write('no ID in the body', { Name: 'ops', Policies: links('nodes') }, `/${ops.ID}`)
  await write('policies as plain names', { Name: 'new', Policies: ['nodes'] })
  await write('no body', undefined)
  const oddRequests = ['GET ', 'DELETE ', 'GET /', 'PUT /', 'GET /x', 'DELETE /x', 'PATCH /x', 'GET /x/y', 'GET /name']
  for (const request of [...oddRequests, 'GET /name/', 'GET /name/x', 'GET /name/x/y', 'DELETE /name/ops']) {
    await nomad.step(`odd request ${request}`, request.replace(' ', ' /v1/acl/role'))
  }

  const createToken = (title: string, Roles: unknown) =>
    nomad.step(title, 'PUT /v1/acl/token', { body: { Type: 'client', Roles }, ...withRoleIds })
  await createToken('a token with a missing role', links('missing'))
  await createToken('a role ID beats its name', [{ ID: 'missing', Name: 'ops' }])
  await createToken('an empty link', [{}])
  const { json: both } = await createToken('a token with repeated roles', [
    { Name: 'dev' },
    { ID: ops.ID, Name: 'x' },
    { ID: dev.ID },
  ])
  const { json: holder } = await createToken('a token with a role', links('ops'))
  await nomad.step('roles in the token list', 'GET /v1/acl/tokens', withRoleIds)

  const token = holder.SecretID
  const rights = async (when: string) => {
    const status = async (path: string) => (await nomad.send(`GET /v1/${path}`, { token })).status
    nomad.note(`its rights ${when}`, { Nodes: await status('nodes'), Plugins: await status('plugins?type=csi') })
  }
  await rights('through the role')
  const paths = {
    list: 'roles',
    own: `role/${ops.ID}`,
    other: `role/${dev.ID}`,
    missing: 'role/x',
    policies: 'policies',
  }
  for (const [what, path] of Object.entries({ ...paths, 'own name': 'role/name/ops', 'other name': 'role/name/dev' })) {
    await nomad.step(`the holder reads: ${what}`, `GET /v1/acl/${path}`, { token })
    await nomad.step(`no token reads: ${what}`, `GET /v1/acl/${path}`, { token: null })
  }
  await nomad.step('the holder reads a policy of its role', 'GET /v1/acl/policy/nodes', { token })
  await nomad.step('the holder lists its own policies', 'GET /v1/acl/policy/self', { token, unordered: true })
  await nomad.step('the holder writes', 'PUT /v1/acl/role', { token, body: ops })
  await nomad.step('the holder deletes', `DELETE /v1/acl/role/${ops.ID}`, { token })

  await write('rename, and drop a policy', { ...ops, Name: 'renamed', Policies: links('nodes') })
  await rights('after the role changed')
  await nomad.step('the token shows the new name', 'GET /v1/acl/token/self', { token, ...withRoleIds })
  await nomad.call('DELETE /v1/acl/policy/nodes')
  await nomad.step('the role keeps a deleted policy', `GET /v1/acl/role/${ops.ID}`)
  await rights('after the policy went')
  await putPolicy(nomad, 'nodes', 'node { policy = "read" }')
  await rights('after the policy came back')
  await nomad.step('delete', `DELETE /v1/acl/role/${ops.ID}`)
  await rights('after the role went')
  await nomad.step('a token loses a deleted role', `GET /v1/acl/token/${both.AccessorID}`, withRoleIds)
  await nomad.step('a token loses its only role', `GET /v1/acl/token/${holder.AccessorID}`, withRoleIds)
  await nomad.step('the token list after that', 'GET /v1/acl/tokens', withRoleIds)
})
