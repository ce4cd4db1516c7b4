// The dumps in test/formats/under-way were written by their releases. Each job there is named for the work that it awaits.
import Sqlite from 'better-sqlite3'
import { readFileSync } from 'node:fs'
import t, { type Test } from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { withClaimRequests } from '../support/claims.ts'
import { scratch, startWorld } from '../support/world.ts'

async function open(t: Test, dump: string) {
  const db = scratch(t)('world.db')
  new Sqlite(db).exec(readFileSync(packageFile(`test/formats/under-way/${dump}`), 'utf8')).close()
  const clock = { set: '2025-01-01T00:00:01Z', frozen: true }
  return withClaimRequests(await startWorld(t, { db, scenario: { clock } }))
}

for (const dump of ['005.sql', '011.sql']) {
  t.test(`${dump} finishes its retries, reschedules, waits and drains, each at its time`, async (t) => {
    const nomad = await open(t, dump)
    const statuses = () => Promise.all(['blocked', 'retried', 'rescheduled', 'drained'].map(nomad.statuses))
    t.same(await statuses(), [[], ['pending'], ['failed'], ['running']])
    await nomad.clock.advance('30s')
    t.same(await statuses(), [['running'], ['running'], ['failed', 'running'], ['running']])
    await nomad.clock.advance('5m')
    t.same(await nomad.statuses('drained'), ['complete'])
    t.has(await nomad.call(`GET /v1/node/${await nomad.nodeId('node-2')}`), { LastDrain: { Status: 'complete' } })

    const holder = (await nomad.call('GET /v1/volume/csi/shared')).Allocations[0].ID
    await nomad.call(`PUT /v1/allocation/${holder}/stop`)
    t.same((await nomad.statuses('shared')).sort(), ['complete', 'pending', 'running'])
  })
}

t.test('format 5 never launches a cron that it did not check, and its exits get their codes', async (t) => {
  const nomad = await open(t, '005.sql')
  t.same((await nomad.clock.advance('2d')).due, [])
  t.same(await nomad.call('GET /v1/jobs?prefix=bad-cron/'), [])
  const [{ TaskStates }] = await nomad.call('GET /v1/job/stuck/allocations')
  t.has(TaskStates.sleep.Events.at(-2), { Type: 'Terminated', ExitCode: 137 })
})

t.test('format 11 finishes what lagged, and its timers, deadlines and launches', async (t) => {
  const nomad = await open(t, '011.sql')
  const statuses = await Promise.all(['pending', 'starting', 'stopping', 'timed'].map(nomad.statuses))
  t.same(statuses, [['running'], ['running'], ['complete'], ['running']])
  t.same((await nomad.call('GET /v1/volume/csi/released')).Allocations, [])
  t.has(await nomad.call('GET /v1/plugin/csi/probed'), { NodesHealthy: 1 })
  t.has(await nomad.call('GET /v1/volumes?type=host'), [{ Name: 'reported', State: 'ready' }])

  await nomad.clock.advance('1h')
  t.same(await nomad.statuses('timed'), ['complete'])
  t.has(await nomad.call('GET /v1/job/judged/deployment'), { Status: 'successful' })
  t.has(await nomad.call('GET /v1/job/unjudged/deployment'), { Status: 'failed' })
  t.has(await nomad.call('GET /v1/jobs?prefix=hourly/'), [{ Status: 'dead' }])
  t.has(await nomad.calls.list({ rpc: 'NodeUnstageVolume', volume: 'mounted' }), [{ code: 'OK' }])
})
