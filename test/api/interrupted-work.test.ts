// A copy of the database from the middle of a slow call is what a crash leaves. A start on it must finish the work.
import { cpSync } from 'node:fs'
import t, { type Test } from 'tap'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { pluginJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'
import { scratch } from '../support/world.ts'

async function startOnFile(t: Test) {
  const [folder, copy] = [scratch(t), scratch(t)]
  const nomad = await startClaimWorld(t, { db: folder('world.db'), scenario: { clock: { frozen: true } } })

  /** Gives an emulator that has started on the copy. */
  async function crashDuring(slow: Promise<unknown>, isUnderWay: () => Promise<boolean>): Promise<ClaimWorld> {
    await until('the slow call', isUnderWay)
    cpSync(folder(''), copy(''), { recursive: true })
    await nomad.reset()
    await slow
    return startClaimWorld(t, { db: copy('world.db') })
  }
  return { nomad, crashDuring }
}

t.test('the retry of an unmount is made again', async (t) => {
  const { nomad, crashDuring } = await startOnFile(t)
  await nomad.create('db')
  await nomad.run('app', 'db', { node: 'node-1' })
  await nomad.faults.add({ rpc: 'NodeUnstageVolume', code: 'INTERNAL', times: 2 })
  await nomad.call('DELETE /v1/job/app')
  await nomad.calls.clear()
  await nomad.faults.add({ rpc: 'NodeUnstageVolume', delayMs: 60_000 })

  const next = await crashDuring(nomad.clock.advance('2s'), async () => (await nomad.calls.list()).length > 0)
  const { Events } = await next.call(`GET /v1/node/${await next.nodeId('node-1')}`)
  t.match(Events.at(-1), { Message: 'Unmount volume', Details: { success: 'true' } })
})

t.test('a plugin that was being probed is listed', async (t) => {
  const { nomad, crashDuring } = await startOnFile(t)
  await nomad.faults.add({ rpc: 'Probe', delayMs: 60_000 })
  const isRunning = async () => (await nomad.statuses('plugin-late-monolith')).includes('running')

  const next = await crashDuring(nomad.call('PUT /v1/jobs', pluginJob('late')), isRunning)
  t.match(await next.call('GET /v1/plugin/csi/late'), { NodesHealthy: 2 })
})
