// Framing, topics, replay and rights are recorded in parity/scenarios/watch/.
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { LIMITS } from '../../src/lang/limits.ts'
import { REPLAYED_WRITES } from '../../src/world/watchers.ts'
import { open } from '../support/http.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { startWatched } from '../support/watching.ts'

const VOLUMES = 'topic=CSIVolume'
const MIB = 2 ** 20

t.test('the reply is not chunked, and a heartbeat comes every 30 seconds', async (t) => {
  const nomad = await startWatched(t)
  const intervals = t.capture(globalThis, 'setInterval', setInterval)
  const response = await open(nomad, `GET /v1/event/stream?${VOLUMES}`)
  t.match(response.headers, { connection: 'close', 'transfer-encoding': undefined })

  let text = ''
  response.on('data', (chunk) => (text += chunk)).on('error', () => {})
  const [beat, ms, ...values] = intervals()[0].args as any[]
  t.equal(ms, 30_000)
  beat(...values)
  await t.resolves(until('two heartbeats', () => text === '{}\n{}\n', 20))
})

t.test('it replays the last 100 writes', async (t) => {
  const nomad = await startWatched(t)
  for (let count = 0; count <= REPLAYED_WRITES; count++) await nomad.addVolume(`v${count}`)
  const stream = await nomad.follow(VOLUMES)
  await stream.untilEvents(REPLAYED_WRITES)
  t.strictSame([stream.events[0].Key, stream.events.at(-1).Key], ['v1', 'v100'])
})

t.test('a replayed event shows the claims of its own time', async (t) => {
  const nomad = await startWatched(t)
  await nomad.addVolume('db')
  const shared = { AccessMode: 'multi-node-multi-writer' }
  for (const id of ['a', 'b']) await nomad.call('PUT /v1/jobs', claimJob(id, 'db', shared))
  for (const id of ['a', 'b']) await nomad.call(`DELETE /v1/job/${id}`)
  await nomad.call('DELETE /v1/volume/csi/db')

  const stream = await nomad.follow(VOLUMES)
  await until('the last event', () => stream.events.at(-1)?.Type === 'CSIVolumeDeregistered', 20)
  const writers = stream.events.map(({ Payload }) => Object.keys(Payload.Volume.WriteAllocs).length)
  t.strictSame(
    writers.filter((count, at) => count !== writers[at - 1]),
    [0, 1, 2, 1, 0],
  )
})

t.test('no event holds a secret', async (t) => {
  const nomad = await startWatched(t, { acl: true })
  const stream = await nomad.follow('')
  await nomad.addVolume('db', { Secrets: { password: 'hunter2' }, MountOptions: { MountFlags: ['key=hunter2'] } })
  await nomad.call('PUT /v1/jobs', pluginJob('locked', { sim: { requiredSecrets: { password: 'hunter2' } } }))
  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  const { AccessorID, SecretID } = await nomad.addReader()
  await until('the last event', () => stream.events.at(-1)?.Key === AccessorID, 20)

  const topics = [...new Set(stream.events.map(({ Topic }) => Topic))].sort().join(' ')
  t.equal(topics, 'ACLPolicy ACLToken Allocation CSIPlugin CSIVolume Deployment Evaluation Job Node')
  t.notMatch(JSON.stringify(stream.events), new RegExp(`hunter2|${SecretID}|${nomad.token}`))
})

t.test('a refused stream ends at once, and its hint says why', async (t) => {
  const nomad = await startWatched(t, { acl: true })
  const { status, text, headers } = await nomad.send(`GET /v1/event/stream?${VOLUMES}`, { token: null })
  t.strictSame([status, text], [200, ''])
  t.match(headers['x-mock-hint'], 'csi-read-volume')
})

t.test('a stream ends', async (t) => {
  type Nomad = Awaited<ReturnType<typeof startWatched>>
  const causes: Record<string, (nomad: Nomad, accessor: string) => Promise<unknown>> = {
    'when its token is revoked': (nomad, accessor) => nomad.call(`DELETE /v1/acl/token/${accessor}`),
    'when its token expires': (nomad) => nomad.call('POST /_mock/clock', { advance: '61m' }),
    'when it would cover a namespace that it may not read': (nomad) => nomad.call('PUT /v1/namespace', { Name: 'new' }),
    'on a reset': (nomad) => nomad.call('POST /_mock/reset'),
    'when the emulator closes': (nomad) => nomad.close(),
  }
  for (const [title, cause] of Object.entries(causes)) {
    const nomad = await startWatched(t, { acl: true })
    const { AccessorID, SecretID: token } = await nomad.addReader({ ExpirationTTL: '1h' })
    const stream = await nomad.follow(`${VOLUMES}&namespace=*`, { token })
    t.equal(nomad.watchers.count, 1)
    await cause(nomad, AccessorID)
    await stream.ended
    t.equal(nomad.watchers.count, 0, title)
  }
})

t.test('a reader that hangs up is forgotten', async (t) => {
  const nomad = await startWatched(t)
  const { response } = await nomad.follow(VOLUMES)
  response.destroy()
  await t.resolves(nomad.untilWatchers(0))
})

t.test('a reader that stalls is dropped past the limit, and one that reads is not', async (t) => {
  const nomad = await startWatched(t)
  const reading = await nomad.follow(VOLUMES)
  const stalled = await open(nomad, `GET /v1/event/stream?${VOLUMES}`)
  stalled.on('error', () => {})

  // The system's own buffers take some megabytes first.
  const bulky = { Parameters: { padding: 'x'.repeat(MIB) } }
  let written = 0
  while (nomad.watchers.count === 2 && written < 64) await nomad.addVolume(`v${written++}`, bulky)
  t.equal(nomad.watchers.count, 1)
  t.ok(written * MIB > LIMITS.bodyBytes, 'not before the limit')
  await t.resolves(reading.untilEvents(written))
})

t.test('a reader is not dropped for the size of what one request writes', async (t) => {
  const nomad = await startWatched(t)
  // Each event comes once for each key that names it, so a tenth of the allocations make the same lines.
  const reader = await nomad.follow('topic=Allocation:big&'.repeat(10))
  // It is busy for a moment, as with parsing a long line.
  reader.response.pause()
  const { Job } = claimJob('big', '', { count: 600 })
  Job.TaskGroups[0].Volumes = Job.TaskGroups[0].Tasks[0].VolumeMounts = null
  await nomad.call('PUT /v1/jobs', { Job })
  await nomad.addVolume('meanwhile')
  reader.response.resume()
  await until('each to be placed and started', () => reader.events.length >= 12_000 || nomad.watchers.count === 0, 100)
  t.strictSame([reader.events.length, nomad.watchers.count], [12_000, 1])
})

t.test(
  'a reader that awaits a long move of the clock gets all of it afterwards, each event as of its time',
  async (t) => {
    const nomad = await startWatched(t)
    await nomad.addVolume('db', { Parameters: { padding: 'x'.repeat(50_000) } })
    await nomad.call('POST /_mock/clock', { frozen: true })
    await nomad.call('POST /_mock/exits', { job: 'tick' })
    const { Job } = claimJob('tick', 'db')
    delete Job.TaskGroups[0].Update
    await nomad.call('PUT /v1/jobs', { Job: { ...Job, Type: 'batch', Periodic: { Specs: ['* * * * *'] } } })
    const reader = await nomad.follow(`${'topic=CSIVolume:filler&'.repeat(10)}topic=CSIVolume:db&topic=CSIVolume:last`)
    reader.response.pause()
    // Its events fill the system's own buffers.
    await nomad.addVolume('filler', { Parameters: { padding: 'x'.repeat(MIB) } })
    await sleep(300)
    await nomad.call('POST /_mock/clock', { advance: '5h' })
    await nomad.addVolume('last')
    reader.response.resume()
    await until('the last event', () => reader.events.at(-1)?.Key === 'last' || nomad.watchers.count === 0, 100)

    const holders = reader.events.flatMap(({ Payload }) =>
      Payload.Volume ? [Object.keys(Payload.Volume.WriteAllocs)] : [],
    )
    t.strictSame([new Set(holders.flat()).size, Math.max(...holders.map(({ length }) => length))], [300, 1])
  },
)
