// Which write wakes which read is recorded in parity/scenarios/watch/blocking.ts.
import { request } from 'node:http'
import t from 'tap'
import { claimJob } from '../support/jobs.ts'
import { volumeBody } from '../support/volumes.ts'
import { startWatched } from '../support/watching.ts'

const LIST = '/v1/volumes?type=csi'

const indexOf = ({ headers }: { headers: Record<string, unknown> }) => Number(headers['x-nomad-index'])
const idsOf = ({ json }: { json?: any[] }) => json?.map(({ ID }) => ID)

t.test('one write wakes every waiter that it concerns, and no other', async (t) => {
  const nomad = await startWatched(t)
  const { Index } = await nomad.addVolume('db')
  const lists = Array.from({ length: 200 }, () => nomad.send(`GET ${LIST}&index=${Index}`))
  const read = nomad.send(`GET /v1/volume/csi/db?index=${Index}`)
  await nomad.untilWatchers(201)

  const { Index: next } = await nomad.addVolume('logs')
  const replies = await Promise.all(lists)
  t.strictSame([...new Set(replies.map(indexOf))], [next])
  t.strictSame(idsOf(replies[199]), ['db', 'logs'])
  t.equal(nomad.watchers.count, 1, 'the read of db still waits')

  await nomad.call('DELETE /v1/volume/csi/db')
  t.equal((await read).status, 404)
  t.equal(nomad.watchers.count, 0)
})

t.test('a read waits until its index is passed, however many writes that takes', async (t) => {
  const nomad = await startWatched(t)
  const { Index } = await nomad.addVolume('a')
  const waiting = nomad.send(`GET ${LIST}&index=${Index + 1}`)
  await nomad.untilWatchers(1)
  await nomad.addVolume('b')
  await nomad.addVolume('c')
  t.strictSame(idsOf(await waiting), ['a', 'b', 'c'])
})

t.test('a client that hangs up frees its waiter', async (t) => {
  const nomad = await startWatched(t)
  const client = request(`${nomad.address}${LIST}&index=99999`).on('error', () => {})
  client.end()
  await nomad.untilWatchers(1)
  client.destroy()
  await t.resolves(nomad.untilWatchers(0))
})

t.test('a token that is revoked meanwhile does not see the write', async (t) => {
  const nomad = await startWatched(t, { acl: true })
  const { AccessorID, SecretID } = await nomad.addReader()
  const waiting = nomad.send(`GET ${LIST}&index=1`, { token: SecretID })
  await nomad.untilWatchers(1)
  await nomad.call(`DELETE /v1/acl/token/${AccessorID}`)
  await nomad.addVolume('db')
  t.match(await waiting, { status: 403, text: 'Permission denied' })
  t.equal(nomad.watchers.count, 0)
})

t.test('a reset wakes a waiter, with a higher index', async (t) => {
  const nomad = await startWatched(t)
  const { Index } = await nomad.addVolume('db')
  const waiting = nomad.send(`GET ${LIST}&plugin_id=sim&index=${Index}`)
  await nomad.untilWatchers(1)
  await nomad.call('POST /_mock/reset')
  t.strictSame(idsOf(await waiting), [])
  t.ok(indexOf(await waiting) > Index)
})

t.test('a restored record is news to a client that saw a later one', async (t) => {
  const nomad = await startWatched(t)
  await nomad.call('PUT /v1/namespace', { Name: 'team', Description: 'before' })
  await nomad.call('PUT /_mock/checkpoints/saved')
  await nomad.call('PUT /v1/namespace', { Name: 'team', Description: 'after' })
  const seen = indexOf(await nomad.send('GET /v1/namespace/team'))
  await nomad.call('POST /_mock/checkpoints/saved/restore')

  const reply = await nomad.send(`GET /v1/namespace/team?index=${seen}`)
  t.equal(reply.json.Description, 'before')
  t.ok(indexOf(reply) > seen)
})

t.test('closing the emulator answers its waiters', async (t) => {
  const nomad = await startWatched(t)
  const waiting = nomad.send(`GET ${LIST}&index=99999`)
  await nomad.untilWatchers(1)
  await nomad.close()
  t.match(await waiting, { status: 200, text: '[]' })
})

t.test('a bad filter is refused without waiting', async (t) => {
  const nomad = await startWatched(t)
  await nomad.addVolume('db')
  const { status, headers } = await nomad.send(`GET ${LIST}&index=99999&filter=PluginId==sim`)
  t.equal(status, 400)
  t.match(headers['x-mock-hint'], 'did you mean "PluginID"?')
})

t.test('a name that holds what looks like index or wait has a reply of its own', async (t) => {
  const nomad = await startWatched(t)
  const ids = ['a&wait=1', 'a&wait=2', 'b?wait=1', 'b?wait=2']
  for (const id of ids) await nomad.call('PUT /v1/volume/csi/any/create', volumeBody(id))
  for (const id of ids.slice(0, 2)) t.equal((await nomad.call(`GET /v1/volume/csi/${id}?index=1`)).ID, id)
  for (const id of ids.slice(2)) t.strictSame(idsOf(await nomad.send(`GET ${LIST}&index=1&prefix=${id}`)), [id])
})

t.test("reads of a job's scale and of a deployment's allocations wake for their own job alone", async (t) => {
  const nomad = await startWatched(t)
  const run = async (id: string) => {
    await nomad.addVolume(id)
    const { Job } = claimJob(id, id)
    Job.TaskGroups[0].Update = {}
    await nomad.call('PUT /v1/jobs', { Job })
  }
  await run('web')
  const { ID } = await nomad.call('GET /v1/job/web/deployment')
  const { Index } = await nomad.addVolume('latest')
  const reads = ['job/web/scale', `deployment/allocations/${ID}`].map((path) =>
    nomad.send(`GET /v1/${path}?index=${Index}`),
  )
  await nomad.untilWatchers(2)
  await run('other')
  t.equal(nomad.watchers.count, 2)

  await nomad.call('DELETE /v1/job/web')
  const [scale, allocations] = await Promise.all(reads)
  t.match([scale.json, allocations.json], [{ JobStopped: true }, [{ DesiredStatus: 'stop' }]])
})
