import { namespaceRule, tokenWith } from '../../../support/acl.ts'
import { claimJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'

export default scenario({ acl: true }, async (nomad) => {
  const write = (title: string, body: unknown, path = '') => nomad.step(title, `PUT /v1/namespace${path}`, { body })
  const Capabilities = {
    EnabledTaskDrivers: ['exec'],
    DisabledTaskDrivers: ['raw_exec'],
    EnabledNetworkModes: ['host'],
    DisabledNetworkModes: ['bridge'],
  }
  const apps = { Name: 'apps', Description: 'Applications', Meta: { b: '1', a: '2' }, Capabilities }
  const modifyIndex = async () => (await nomad.call('GET /v1/namespace/apps')).ModifyIndex

  await nomad.step('list at the start', 'GET /v1/namespaces')
  await write('create', apps)
  await nomad.step('read', 'GET /v1/namespace/apps')
  const created = await modifyIndex()
  await write('write the same again', apps, '/apps')
  nomad.note('that moved its index', (await modifyIndex()) > created)
  await nomad.step('update by POST', 'POST /v1/namespace/apps', { body: { Name: 'apps', Meta: {}, Capabilities: {} } })
  await write('describe the default', { Name: 'default', Description: 'changed' })
  await write('a name in upper case', { Name: 'Batch' })
  await nomad.step('list', 'GET /v1/namespaces')
  await nomad.step('list by prefix', 'GET /v1/namespaces?prefix=a')

  const licensed = { NodePoolConfiguration: {}, VaultConfiguration: {}, ConsulConfiguration: {} }
  await write('every fault at once', { Name: 'a_b', Description: 'd'.repeat(257), ...licensed })
  await write('no name', {})
  await write('a name too long', { Name: 'n'.repeat(129) })
  await write('a quota', { Name: 'new', Quota: 'small' })
  await write('another name in the body', { Name: 'other' }, '/apps')
  await write('a name that is no string', { Name: 1 })
  await write('no body', undefined)
  const oddRequests = [
    'GET ',
    'DELETE ',
    'GET /',
    'PUT /',
    'GET /x',
    'GET /x/y',
    'PATCH /x',
    'DELETE /x',
    'DELETE /default',
  ]
  for (const request of oddRequests) await nomad.step(`odd request ${request}`, request.replace(' ', ' /v1/namespace'))

  const readers = {
    'one capability': (await tokenWith(nomad, 'one', namespaceRule('app*', 'read-logs'))).SecretID,
    'all but one': (await tokenWith(nomad, 'most', namespaceRule('*', 'read-job') + namespaceRule('apps'))).SecretID,
    'variables only': (
      await tokenWith(nomad, 'vars', 'namespace "apps" { variables { path "*" { capabilities = ["read"] } } }')
    ).SecretID,
    'no token': null,
  }
  for (const [who, token] of Object.entries(readers)) {
    await nomad.step(`${who} lists`, 'GET /v1/namespaces', { token, pick: (list) => list.map(({ Name }: any) => Name) })
    await nomad.step(`${who} reads`, 'GET /v1/namespace/apps', { token, pick: ({ Name }) => Name })
    await nomad.step(`${who} reads a missing one`, 'GET /v1/namespace/app-x', { token })
    await nomad.step(`${who} writes`, 'PUT /v1/namespace', { token, body: apps })
    await nomad.step(`${who} deletes`, 'DELETE /v1/namespace/apps', { token })
  }

  await nomad.call('PUT /v1/volume/csi/db/create?namespace=apps', volumeBody('db'))
  await nomad.step('delete with a volume in it', 'DELETE /v1/namespace/apps')
  await nomad.call('PUT /v1/jobs?namespace=apps', claimJob('web', 'missing'))
  await nomad.step('delete with a volume and a job in it', 'DELETE /v1/namespace/apps')
  await nomad.call('DELETE /v1/volume/csi/db/delete?namespace=apps')
  await nomad.step('delete with a job in it', 'DELETE /v1/namespace/apps')
  await nomad.call('DELETE /v1/job/web?namespace=apps')
  await nomad.until(
    'the job to die',
    async () => (await nomad.call('GET /v1/job/web?namespace=apps')).Status === 'dead',
  )
  await nomad.step('delete with a stopped job in it', 'DELETE /v1/namespace/apps')
  await nomad.step('read after deleting', 'GET /v1/namespace/apps')
  await nomad.step('the stopped job', 'GET /v1/job/web?namespace=apps', { pick: ({ Status }) => Status })
})
