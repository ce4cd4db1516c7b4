// Waking is measured by the store's accesses, which are the same on every machine.
import t, { type Test } from 'tap'
import { startServer } from '../../src/http/server.ts'
import { call } from '../support/http.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'

async function start(t: Test, options: object) {
  const scenario = { clock: { frozen: true }, volumes: [{ id: 'db' }], exits: [{ job: 'backup', after: '10s' }] }
  const server = await startServer({ ...options, scenario })
  t.teardown(() => server.close())
  const { tracker } = server.regions.home.cluster.store.ledger
  const ask = (line: string, body?: unknown) => call(server, line, body)
  async function cost(line: string, body: unknown) {
    const before = tracker.accesses
    await ask(line, body)
    return tracker.accesses - before
  }
  return { ask, cost }
}

for (const lag of ['0s', '1s']) {
  t.test(`with a lag of ${lag}, those who wait for one volume get it in turn, at a steady cost`, async (t) => {
    async function costOfEach(count: number) {
      const { ask, cost } = await start(t, { lag })
      const { Job } = claimJob('backup', 'db')
      delete Job.TaskGroups[0].Update
      await ask('PUT /v1/jobs', { Job: { ...Job, Type: 'batch', ParameterizedJob: {} } })
      const children: string[] = []
      for (let at = 0; at < count; at++) children.push((await ask('PUT /v1/job/backup/dispatch', {})).DispatchedJobID)
      // The turn must not be lost with one that leaves the line.
      await ask('POST /_mock/clock', { advance: '5s' })
      await ask(`DELETE /v1/job/${encodeURIComponent(children.splice(1, 1)[0])}?purge=true`)
      const accesses = await cost('POST /_mock/clock', { advance: '1h' })
      const ended = (await ask('GET /v1/allocations')).filter(({ ClientStatus }: any) => ClientStatus === 'complete')
      t.same(
        ended.sort((a: any, b: any) => a.ModifyIndex - b.ModifyIndex).map(({ JobID }: any) => JobID),
        children,
      )
      return accesses / count
    }
    t.ok((await costOfEach(60)) < 1.25 * (await costOfEach(15)))
  })
}

t.test("a plugin's update wakes no job that waits for something else", async (t) => {
  async function costOfUpdate(blocked: number) {
    const { ask, cost } = await start(t, { nodes: 3 })
    await ask('PUT /v1/jobs', pluginJob('other'))
    await ask('PUT /v1/jobs', claimJob('holder', 'db'))
    for (let at = 0; at < blocked; at++) {
      await ask('PUT /v1/jobs', claimJob(`held-${at}`, 'db'))
      await ask('PUT /v1/jobs', claimJob(`missing-${at}`, `v${at}`))
    }
    return cost('PUT /v1/jobs', pluginJob('other', { sim: { maxVolumes: 9 } }))
  }
  t.equal(await costOfUpdate(5), await costOfUpdate(1))
})
