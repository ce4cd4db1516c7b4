// Kills a real server in the middle of writes, again and again, and checks what it finds on each restart.
import fc from 'fast-check'
import { setTimeout as sleep } from 'node:timers/promises'
import t, { type Test } from 'tap'
import { startCommand } from '../support/command.ts'
import { call, type Endpoint } from '../support/http.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch } from '../support/world.ts'

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 8)
const CLIENTS = 4

/** What exists after each step of a volume's life. */
const STAGES = ['', 'volume', 'volume snapshot', 'volume snapshot claim', 'volume snapshot', 'snapshot']

/** Takes volumes through their lives, leaving each at a different stage, and notes every acknowledged step. */
async function client(server: Endpoint, name: string, acknowledged: Map<string, { stage: number; inFlight: boolean }>) {
  for (let n = 0; n < 10_000; n++) {
    const id = `${name}-${n}`
    let allocation = ''
    const steps = [
      () => call(server, `PUT /v1/volume/csi/${id}/create`, volumeBody(id)),
      () => call(server, 'PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: id, Name: id }] }),
      async () => ({ allocation } = await call(server, 'POST /_mock/claims', { volume: id, mode: 'write' })),
      () => call(server, `DELETE /_mock/claims/${allocation}`),
      () => call(server, `DELETE /v1/volume/csi/${id}/delete`),
    ]
    for (const [stage, step] of steps.slice(0, 5 - (n % 5)).entries()) {
      acknowledged.set(id, { stage, inFlight: true })
      await step()
      acknowledged.set(id, { stage: stage + 1, inFlight: false })
    }
  }
}

async function verify(t: Test, server: Endpoint, acknowledged: Map<string, { stage: number; inFlight: boolean }>) {
  const volumes: any[] = await call(server, 'GET /v1/volumes?type=csi')
  const stored: any[] = (await call(server, 'GET /v1/volumes/external?plugin_id=sim')).Volumes
  const snapshots: any[] = (await call(server, 'GET /v1/volumes/snapshot?plugin_id=sim')).Snapshots
  const claims: any[] = await call(server, 'GET /_mock/claims')
  t.strictSame(
    stored.map((volume) => [volume.ExternalID, volume.PublishedExternalNodeIDs?.length ?? 0]),
    volumes.map((volume) => [volume.ExternalID, volume.CurrentWriters]),
    'storage holds the registered volumes, attached where they are claimed',
  )
  const having = {
    volume: new Set(volumes.map(({ ID }) => ID)),
    snapshot: new Set(snapshots.map(({ ID }) => ID.replace('snap-', ''))),
    claim: new Set(claims.map(({ volume }) => volume)),
  }
  const wrong = [...acknowledged].filter(([id, { stage, inFlight }]) => {
    const found = Object.entries(having)
      .flatMap(([part, ids]) => (ids.has(id) ? part : []))
      .join(' ')
    return found !== STAGES[stage] && !(inFlight && found === STAGES[stage + 1])
  })
  t.strictSame(wrong, [], `every acknowledged write to ${acknowledged.size} volumes is there`)
}

t.test('kill -9 loses no acknowledged write, and leaves nothing half made', async (t) => {
  const args = ['--db', scratch(t)('world.db'), '--nodes', '2']
  const acknowledged = new Map()
  let server = await startCommand(args)
  t.teardown(() => server.stop())
  for (const [round, lifeMs] of fc
    .sample(fc.noBias(fc.integer({ min: 30, max: 400 })), { seed: 9, numRuns: ROUNDS })
    .entries()) {
    // Slow calls spread an operation over several commits, so that a kill can fall between them.
    const slowCalls =
      round % 2 ? ['CreateVolume', 'ControllerPublishVolume', 'NodePublishVolume', 'ControllerUnpublishVolume'] : []
    for (const rpc of slowCalls) await call(server, 'POST /_mock/faults', { rpc, delayMs: 15 })
    const clients = Promise.allSettled(
      Array.from({ length: CLIENTS }, (_, n) => client(server, `r${round}c${n}`, acknowledged)),
    )
    await sleep(lifeMs)
    await server.stop('SIGKILL')
    t.ok(
      (await clients).every((end) => end.status === 'rejected' && end.reason.code),
      'only the kill stopped the clients',
    )
    server = await startCommand(args)
    await verify(t, server, acknowledged)
  }
})
