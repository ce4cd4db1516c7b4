// A real driver that is slow, or hangs, while a control needs it.
import { setTimeout as sleep } from 'node:timers/promises'
import t, { type Test } from 'tap'
import { CsiError } from '../../src/domain/plugins/grpc.ts'
import { PATIENCE_MS } from '../../src/domain/refusals/remote-plugins.ts'
import { claimJob } from '../support/jobs.ts'
import { startDriver } from '../support/real-driver.ts'
import { until } from '../support/until.ts'
import { startWorld } from '../support/world.ts'

async function start(t: Test) {
  const driver = await startDriver(t)
  const plugins = [{ id: 'real', controller: driver.socket, nodes: { 'node-1': driver.socket }, disposable: true }]
  const nomad = await startWorld(t, { scenario: { plugins, clock: { frozen: true } } })
  await nomad.checkpoints.save('empty')
  await nomad.create('db', { PluginID: 'real' })

  /** The driver does its work at once, and holds back the answer. */
  function hold(rpc: string) {
    let [isAsked, answer] = [false, () => {}]
    driver.overrides[rpc] = async (request) => {
      driver.overrides[rpc] = undefined
      const reply = await driver.usual(rpc, request)
      isAsked = true
      await new Promise<void>((resolve) => (answer = resolve))
      return reply
    }
    return { asked: () => until(rpc, () => isAsked), answer: () => answer() }
  }
  return { driver, nomad, hold }
}

const CONTROLS = {
  checkpoint: 'PUT /_mock/checkpoints/now',
  reset: 'POST /_mock/reset',
  restore: 'POST /_mock/checkpoints/empty/restore',
}

// Most of their time is spent waiting.
t.jobs = 12

for (const [name, line] of Object.entries(CONTROLS)) {
  for (const cause of ['a request', 'a move of the clock']) {
    void t.test(`a ${name} during the slow attach of ${cause} is refused when the next call hangs`, async (t) => {
      const { driver, nomad, hold } = await start(t)
      const [attach, stage] = [hold('ControllerPublishVolume'), hold('NodeStageVolume')]
      if (cause !== 'a request') await nomad.clock.lag('1s')
      let work = nomad.send('PUT /v1/jobs', { body: claimJob('web', 'db') })
      if (cause !== 'a request') work = work.then(() => nomad.send('POST /_mock/clock', { body: { advance: '1m' } }))
      await attach.asked()

      let isAnswered = false
      const control = nomad.send(line).finally(() => (isAnswered = true))
      const late = sleep(2 * PATIENCE_MS, 'no answer', { ref: false })
      await sleep(300)
      attach.answer()
      await stage.asked()
      for (const path of ['/_mock/health', '/v1/agent/health', '/v1/jobs', '/v1/status/leader', '/_mock/clock']) {
        await Promise.race([nomad.call(`GET ${path}`), late.then(() => (isAnswered = true))])
        t.notOk(isAnswered, `${path} does not wait`)
      }
      t.match(await Promise.race([control, late]), { status: 409, text: /has not yet answered NodeStageVolume/ })
      t.same(await driver.disks(), ['vol-db@machine-1'], 'the refusal has undone nothing')

      stage.answer()
      await work
      await t.resolves(nomad.call(line))
    })
  }
}

void t.test('a reset that hangs in undoing what was under way holds up only its caller', async (t) => {
  const { driver, nomad, hold } = await start(t)
  const [attach, unmount] = [hold('ControllerPublishVolume'), hold('NodeUnpublishVolume')]
  const run = nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  await attach.asked()
  const reset = nomad.reset()
  await sleep(300)
  attach.answer()
  await run
  await Promise.race([unmount.asked(), reset])
  t.has(await Promise.race([nomad.create('other'), sleep(PATIENCE_MS, 'no answer', { ref: false })]), { status: 200 })
  unmount.answer()
  await reset
  t.same(await driver.disks(), [])
})

void t.test('a slow list gives the same leaks and problems as a quick one', async (t) => {
  const { driver, nomad } = await start(t)
  const volume_capabilities = [{ mount: {}, access_mode: { mode: 'SINGLE_NODE_WRITER' } }]
  await driver.usual('CreateVolume', { name: 'theirs', volume_capabilities })
  await nomad.call('DELETE /v1/volume/csi/db')
  await driver.usual('DeleteVolume', { volume_id: 'vol-db' })
  driver.overrides.ListVolumes = (request) => sleep(2500).then(() => driver.usual('ListVolumes', request))
  t.same(await Promise.all([nomad.leaks(), nomad.problems()]), [
    [{ kind: 'volume', plugin: 'real', id: 'vol-theirs' }],
    [],
  ])
})

void t.test('without the list that a driver promises, leaks are not guessed', async (t) => {
  const { driver, nomad } = await start(t)
  driver.overrides.ListVolumes = () => Promise.reject(new CsiError('PERMISSION_DENIED', 'no', ''))
  await t.rejects(nomad.leaks(), { status: 409, message: /gave no list of its volumes/ })
  t.same(await nomad.problems(), [])
})

void t.test('what is detached or deleted while the list is on its way is no leak', async (t) => {
  const { nomad, hold } = await start(t)
  const { allocation } = await nomad.claims.add({ volume: 'db', mode: 'write' })
  for (const [read, change] of [
    [nomad.problems, () => nomad.claims.release(allocation)],
    [nomad.leaks, () => nomad.call('DELETE /v1/volume/csi/db/delete')],
  ] as const) {
    const list = hold('ListVolumes')
    const found = read()
    await list.asked()
    await change()
    list.answer()
    t.same(await found, [])
  }
})
