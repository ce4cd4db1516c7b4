import { putPolicy, tokenWith } from '../../../support/acl.ts'
import { scenario } from '../../harness/scenario.ts'

const Rules = 'node { policy = "read" }'

export default scenario({ acl: true }, async (nomad) => {
  const write = (title: string, Name: string, fields = {}) =>
    nomad.step(title, `PUT /v1/acl/policy/${Name}`, { body: { Name, Rules, ...fields } })
  const modifyIndex = async () => (await nomad.call('GET /v1/acl/policy/ops')).ModifyIndex

  await nomad.step('list before any policy', 'GET /v1/acl/policies')
  await nomad.step('read a missing policy', 'GET /v1/acl/policy/ops')
  await write('create', 'ops', { Description: 'Operators', Hash: 'AAAA', CreateIndex: 5 })
  await nomad.step('read', 'GET /v1/acl/policy/ops')
  const created = await modifyIndex()
  await write('write the same again', 'ops', { Description: 'Operators' })
  nomad.note('that moved its index', (await modifyIndex()) > created)
  await nomad.step('update by POST', 'POST /v1/acl/policy/ops', {
    body: { name: 'ops', rules: 'plugin { policy = "list" }' },
  })
  await write('rules that do not parse', 'ops', { Rules: 'node {' })
  await nomad.step('the old rules stay', 'GET /v1/acl/policy/ops')
  await write('empty rules', 'Empty', { Rules: '' })
  await nomad.step('read empty rules', 'GET /v1/acl/policy/Empty')
  await write('for a workload', 'task', { JobACL: { Namespace: 'default', JobID: 'j', Group: 'g', Task: 't' } })
  await nomad.step('list', 'GET /v1/acl/policies')
  await nomad.step('list by prefix', 'GET /v1/acl/policies?prefix=o')
  await nomad.step('own policies of a management token', 'GET /v1/acl/policy/self')
  await nomad.step('own policies, when there are none', 'GET /v1/acl/policy/self?prefix=z')

  await write('the longest name and description', 'n'.repeat(128), { Description: 'd'.repeat(256) })
  await write('a name too long', 'n'.repeat(129))
  await write('every fault at once', 'a_b', { Rules: 'x', Description: 'é'.repeat(129), JobACL: { JobID: 'j' } })
  await write('a group without a job', 'task', { JobACL: { Namespace: 'n', Group: 'g' } })
  await write('a task without a group', 'task', { JobACL: { Task: 't' } })
  await write('another name in the body', 'ops', { Name: 'other' })
  await write('a name that is no string', 'ops', { Name: 1 })
  await nomad.step('no body', 'PUT /v1/acl/policy/ops')
  await nomad.step('a list for a body', 'PUT /v1/acl/policy/ops', { body: [] })
  for (const request of ['GET /', 'PUT /', 'DELETE /', 'GET ', 'GET /a/b', 'PATCH /ops', 'PUT /self', 'DELETE /self']) {
    await nomad.step(`odd request ${request}`, request.replace(' ', ' /v1/acl/policy'))
  }
  await nomad.step('write to the list', 'PUT /v1/acl/policies')

  await nomad.step('delete', `DELETE /v1/acl/policy/${'n'.repeat(128)}`)
  await nomad.step('delete a missing policy', 'DELETE /v1/acl/policy/missing')

  const holder = await tokenWith(nomad, 'mine', Rules, Rules)
  await nomad.call('DELETE /v1/acl/policy/mine-2')
  for (const [who, token] of [
    ['a client', holder.SecretID],
    ['no token', null],
  ] as const) {
    const read = async (paths: string[], when = '') => {
      for (const path of paths) await nomad.step(`${who} reads ${path}${when}`, `GET /v1/acl/${path}`, { token })
    }
    await read([
      'policies',
      'policy/self',
      'policy/mine',
      'policy/mine-2',
      'policy/ops',
      'policy/missing',
      'policy/anonymous',
    ])
    await putPolicy(nomad, 'anonymous', Rules)
    await read(['policies', 'policy/self', 'policy/anonymous'], ' beside an anonymous policy')
    await nomad.call('DELETE /v1/acl/policy/anonymous')
    await nomad.step(`${who} writes`, 'PUT /v1/acl/policy/mine', { token, body: { Name: 'mine', Rules: 'x' } })
    await nomad.step(`${who} writes to another name`, 'PUT /v1/acl/policy/mine', { token, body: { Name: 'x' } })
    await nomad.step(`${who} deletes`, 'DELETE /v1/acl/policy/mine', { token })
  }
})
