import { join } from 'node:path'
import t, { type Test } from 'tap'
import type { MockOptions } from '../../src/index.ts'
import { namespaceRule, PLUGIN_READ, putPolicy } from '../support/acl.ts'
import { startClaimWorld, type ClaimWorld } from '../support/claims.ts'
import { claimJob } from '../support/jobs.ts'
import { until } from '../support/until.ts'

/** A claim on db that failed to unpublish once, and a job that waits for it. */
async function withStuckClaim(t: Test, options?: MockOptions): Promise<ClaimWorld> {
  const nomad = await startClaimWorld(t, options)
  await nomad.clock.freeze()
  await nomad.create('db')
  await nomad.run('old', 'db')
  await nomad.run('new', 'db', { node: 'node-2' })
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', code: 'UNAVAILABLE', times: 1 })
  await nomad.call('DELETE /v1/job/old')
  t.match(await nomad.claims.list(), [{ state: 'stuck', problem: /code = Unavailable/ }])
  t.strictSame([await nomad.statuses('old'), await nomad.statuses('new')], [['complete'], []])
  return nomad
}

const remedies: Record<string, (nomad: ClaimWorld) => Promise<unknown>> = {
  detach: async (nomad) => nomad.call(`DELETE /v1/volume/csi/db/detach?node=${await nomad.nodeId('node-1')}`),
  'system gc': (nomad) => nomad.call('PUT /v1/system/gc'),
  'another release': async (nomad) => nomad.claims.release((await nomad.claims.list())[0].allocation),
  'the clock': (nomad) => nomad.clock.advance('30s'),
}
for (const [name, remedy] of Object.entries(remedies)) {
  t.test(`${name} clears a stuck claim, and the blocked job takes over`, async (t) => {
    const nomad = await withStuckClaim(t)
    await nomad.clock.advance('29s')
    t.strictSame(await nomad.attachments(), ['db@node-1'])
    await remedy(nomad)
    t.strictSame([await nomad.statuses('new'), await nomad.attachments()], [['running'], ['db@node-2']])
  })
}

t.test('a detach is refused while the plugin still fails, or a job uses the volume', async (t) => {
  const nomad = await withStuckClaim(t)
  const detach = async (node: string) => nomad.send(`DELETE /v1/volume/csi/db/detach?node=${await nomad.nodeId(node)}`)
  await nomad.faults.add({ rpc: 'ControllerUnpublishVolume', code: 'INTERNAL', message: 'boom', times: 1 })
  t.match(await detach('node-1'), { status: 500, text: /could not detach from controller: .* desc = boom/ })
  t.match(await detach('node-1'), { status: 200 })
  t.match(await detach('node-2'), { status: 500, text: 'volume in use: db' })
  t.match(await nomad.send('DELETE /v1/volume/csi/db/detach?node=x'), { status: 500, text: /Unknown node/ })
})

t.test('a forced deregister leaves the attachment, which a detach takes away', async (t) => {
  const nomad = await withStuckClaim(t)
  await nomad.call('DELETE /v1/job/new')
  await nomad.call('DELETE /v1/volume/csi/db?force=true')
  await nomad.create('db')
  t.strictSame([await nomad.claims.list(), await nomad.attachments()], [[], ['db@node-1']])
  await remedies.detach(nomad)
  t.strictSame(await nomad.attachments(), [])
})

t.test('a stuck claim is still retried after a restart', async (t) => {
  const db = join(t.testdir(), 'world.db')
  await t.test('before', (t) => withStuckClaim(t, { db }).then(() => {}))
  const nomad = await startClaimWorld(t, { db })
  await nomad.clock.advance('1m')
  t.strictSame(await nomad.statuses('new'), ['running'])
})

t.test('work that was under way at a checkpoint is finished when that is restored', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  await nomad.create('other')
  await nomad.faults.add({ rpc: 'NodeStageVolume', delayMs: 60_000, times: 1 })
  const slow = nomad.run('app', 'db')
  await until('the claim', async () => (await nomad.claims.list()).length === 1)
  await nomad.claims.add({ volume: 'other', mode: 'write' })
  t.strictSame(await nomad.statuses('app'), ['pending'], 'a slow call holds up no other volume')

  await nomad.checkpoints.save('midway')
  await nomad.checkpoints.restore('midway')
  await slow
  t.strictSame(await nomad.statuses('app'), ['running'])
})

t.test('a job that is stopped while its volume is being published leaves nothing behind', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  await nomad.faults.add({ rpc: 'ControllerPublishVolume', delayMs: 300 })
  const slow = nomad.run('app', 'db')
  await until('the claim', async () => (await nomad.claims.list()).length === 1)
  await nomad.call('DELETE /v1/job/app')
  t.strictSame(
    [await nomad.statuses('app'), await nomad.claims.list(), await nomad.attachments()],
    [['complete'], [], []],
  )
  await slow
})

t.test('a failed allocation is replaced by the clock, each time later', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.clock.freeze()
  await nomad.create('db')
  await nomad.faults.add({ rpc: 'NodeStageVolume', code: 'INTERNAL', times: 2 })
  await nomad.run('app', 'db')
  for (const [advance, ...statuses] of [
    ['29s', 'failed'],
    ['1s', 'failed', 'failed'],
    ['59s', 'failed', 'failed'],
    ['1s', 'failed', 'failed', 'running'],
  ]) {
    await nomad.clock.advance(advance)
    t.strictSame(await nomad.statuses('app'), statuses)
  }
  const [{ allocation }] = await nomad.claims.list()
  t.match((await nomad.call(`GET /v1/allocation/${allocation}`)).RescheduleTracker.Events, [
    { Delay: 30e9 },
    { Delay: 60e9 },
  ])
})

t.test('a batch job is rescheduled only as often as its policy allows', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.clock.freeze()
  await nomad.create('db')
  await nomad.faults.add({ rpc: 'NodeStageVolume', code: 'INTERNAL' })
  const { Job } = claimJob('once', 'db')
  await nomad.call('PUT /v1/jobs', {
    Job: { ...Job, Type: 'batch', TaskGroups: [{ ...Job.TaskGroups[0], Update: null }] },
  })
  for (let round = 0; round < 3; round++) await nomad.clock.advance('1m')
  t.strictSame(await nomad.statuses('once'), ['failed', 'failed'])
  t.match(await nomad.call('GET /v1/job/once'), { Status: 'dead' })
})

t.test('a volume that is published elsewhere is asked for again by the clock', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.clock.freeze()
  await nomad.create('db')
  await nomad.faults.add({ rpc: 'ControllerPublishVolume', code: 'FAILED_PRECONDITION', times: 1 })
  await nomad.run('app', 'db')
  t.strictSame(await nomad.statuses('app'), ['pending'])
  await nomad.clock.advance('30s')
  t.strictSame(await nomad.statuses('app'), ['running'])
})

t.test('with unpublish-without-secrets, a plugin that requires them keeps the claim stuck', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.plugins.put('sim', { requiredSecrets: { key: 'hunter2' } })
  await nomad.create('db', undefined, { Secrets: { key: 'hunter2' } })
  for (const isOn of [false, true]) {
    await nomad.quirks.set({ 'unpublish-without-secrets': isOn })
    await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
    t.strictSame((await nomad.lastCalls()).at(-1)?.secretKeys, isOn ? [] : ['key'])
    t.equal((await nomad.claims.list()).length, isOn ? 1 : 0)
  }
})

t.test("with claim-uses-anonymous-token, a job's claim needs the anonymous policy's plugin rule", async (t) => {
  const nomad = await startClaimWorld(t, { acl: true, quirks: ['claim-uses-anonymous-token'] })
  await nomad.create('db')
  const mounts = namespaceRule('*', 'csi-mount-volume')
  await putPolicy(nomad, 'anonymous', mounts)
  await nomad.run('refused', 'db')
  const [{ TaskStates }] = await nomad.call('GET /v1/job/refused/allocations')
  t.match(
    TaskStates.sleep.Events[1].DisplayMessage,
    /hook "csi_hook" failed: claim volumes: rpc error: Permission denied$/,
  )

  await putPolicy(nomad, 'anonymous', mounts + PLUGIN_READ)
  await nomad.run('allowed', 'db')
  t.strictSame(await nomad.statuses('allowed'), ['running'])
})
