// nomad.request: the test's own calls of Nomad's API.
import t from 'tap'
import { claimJob } from '../support/jobs.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

t.test('it has the token, the region and the TLS of its controls', async (t) => {
  const nomad = await startWorld(t, { acl: true, tls: scratch(t)('tls'), mtls: true })
  const east = await nomad.regions.add('east')
  await east.request('PUT', '/v1/volume/csi/db/create', volumeBody('db'))
  t.match(await east.request('GET', '/v1/volumes?type=csi'), [{ ID: 'db' }])
  t.same(await nomad.request('GET', '/v1/volumes?type=csi'), [])
  t.match(await nomad.request('GET', '/v1/volume/csi/db?region=east'), { ID: 'db' })
  t.equal(await east.request('DELETE', '/v1/volume/csi/db/delete'), undefined)
})

t.test('it stays out of the journal, the faults and the least-privilege policy', async (t) => {
  const nomad = await startWorld(t, { acl: true })
  await nomad.faults.add({ path: '/v1/*', times: 1 })
  await nomad.request('PUT', '/v1/jobs', claimJob('web', 'db'))
  t.same(await nomad.journal.list(), [])
  t.match(await nomad.faults.list(), [{ struck: 0 }])
  t.same(await nomad.leastPrivilege(), { rules: '' })
  t.equal((await nomad.send('GET /v1/jobs')).status, 500)
})

t.test("a refusal rejects with Nomad's text and the hint", async (t) => {
  const nomad = await startWorld(t)
  const refusal = { name: 'MockError', status: 404, code: 'NOT_FOUND', message: 'volume not found', hint: /\w/ }
  await t.rejects(nomad.request('GET', '/v1/volume/csi/db'), refusal)
  await t.rejects(nomad.request('GET', 'v1/jobs'), /expected a path like \/v1\/jobs/)
})
