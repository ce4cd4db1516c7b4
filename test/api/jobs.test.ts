// What no recording can show: the emulator's own limits, SELinux nodes, and input that Nomad is not asked about.
import t from 'tap'
import { LIMITS } from '../../src/lang/limits.ts'
import { call, send } from '../support/http.ts'
import { claimJob, pluginJob } from '../support/jobs.ts'
import { volumeBody } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

function withTask(body: { Job: any }, fields: object): { Job: any } {
  Object.assign(body.Job.TaskGroups[0].Tasks[0], fields)
  return body
}

t.test("a job's groups may ask for allocations up to the limit", async (t) => {
  const mock = await startWorld(t)
  const register = (...counts: number[]) => {
    const TaskGroups = counts.map((Count, at) => ({ Name: `g${at}`, Count, Tasks: [{ Name: 't', Driver: 'exec' }] }))
    return send(mock, 'PUT /v1/jobs', { body: { Job: { ID: 'big', Datacenters: ['nowhere'], TaskGroups } } })
  }
  t.match(await register(LIMITS.allocationsPerJob, 1), { status: 400, text: 'the limit is 10000' })
  t.equal((await send(mock, 'GET /v1/job/big')).status, 404)
  t.equal((await register(LIMITS.allocationsPerJob - 1, 1)).status, 200)
})

t.test('blocks that the emulator does not look into come back as they were sent', async (t) => {
  const mock = await startWorld(t)
  const odd = JSON.parse('{"__proto__": {"a": [1, null, "x"]}, "constructor": 1.5}')
  await call(mock, 'PUT /v1/jobs', withTask(claimJob('j', 'none'), { Vault: odd, Config: odd, Schedule: odd }))
  const { text } = await send(mock, 'GET /v1/job/j')
  for (const block of ['Vault', 'Config', 'Schedule']) t.match(text, `"${block}":${JSON.stringify(odd)}`)
})

t.test(
  'a null or a value of the wrong type, anywhere in a job, is accepted or refused but breaks nothing',
  async (t) => {
    const mock = await startWorld(t)
    await call(mock, 'PUT /v1/volume/csi/db/create', volumeBody('db'))
    await call(mock, 'PUT /v1/jobs', claimJob('j', 'db'))
    const job = await call(mock, 'GET /v1/job/j')

    const broken: string[] = []
    async function vary(holder: any, path: string): Promise<void> {
      for (const [key, original] of Object.entries(holder)) {
        for (const value of [null, [null], { constructor: null }]) {
          holder[key] = value
          const { text } = await send(mock, 'PUT /v1/jobs', { body: { Job: job } })
          if (text.includes('internal error')) broken.push(`${path}.${key} = ${JSON.stringify(value)}`)
        }
        holder[key] = original
        if (original && typeof original === 'object') await vary(original, `${path}.${key}`)
      }
    }
    await vary(job, 'Job')
    t.strictSame(broken, [])
  },
)

t.test("a plugin's secrets survive reading its job and submitting it changed", async (t) => {
  const mock = await startWorld(t)
  await call(mock, 'PUT /v1/jobs', pluginJob('locked', { sim: { requiredSecrets: { password: 'hunter2' } } }))
  const Job = await call(mock, 'GET /v1/job/plugin-locked-monolith')
  await call(mock, 'PUT /v1/jobs', { Job: { ...Job, Meta: { changed: 'yes' } } })
  const create = (password: string) =>
    send(mock, 'PUT /v1/volume/csi/v/create', { body: volumeBody('v', { PluginID: 'locked', Secrets: { password } }) })
  t.match(await create('[REDACTED]'), { status: 500, text: 'PermissionDenied' })
  t.equal((await create('hunter2')).status, 200)
})

t.test('a job that cannot be placed is accepted, with a hint', async (t) => {
  const { status, headers } = await send(await startWorld(t), 'PUT /v1/jobs', { body: claimJob('j', 'absent') })
  t.equal(status, 200)
  t.match(headers['x-mock-hint'], 'absent')
})

t.test('on an SELinux node', async (t) => {
  const mock = await startWorld(t)
  await call(mock, 'PUT /_mock/nodes/node-1', { selinux: { label: 'z' } })
  await call(mock, 'PUT /v1/volume/csi/db/create', volumeBody('db'))
  const allocationOf = async (job: string) => (await call(mock, `GET /v1/job/${job}/allocations`))[0]

  t.test("an allocation's mounts have the label", async (t) => {
    const task = { Driver: 'podman', Config: { volumes: ['/etc/app:/conf'] } }
    await call(mock, 'PUT /v1/jobs', withTask(claimJob('app', 'db', { ReadOnly: true }), task))
    const { ID } = await allocationOf('app')
    const [bind, volume] = await call(mock, `GET /_mock/allocations/${ID}/mounts`)
    t.strictSame(bind, { task: 'sleep', source: '/etc/app', destination: '/conf', options: 'z' })
    t.match(volume, { source: `/sim/per-alloc/${ID}/db/ro-file-system-single-node-writer`, options: /^ro,z$/ })
    t.match(await send(mock, 'GET /_mock/allocations/none/mounts'), { status: 404, json: { error: 'NOT_FOUND' } })
  })

  t.test('a plugin turns healthy only once it is privileged', async (t) => {
    const plugin = (Config: object) => withTask(pluginJob('nfs', { type: 'controller' }), { Driver: 'docker', Config })
    const { headers } = await send(mock, 'PUT /v1/jobs', { body: plugin({}) })
    t.match(headers['x-mock-hint'], 'privileged = true')
    const { ClientStatus, TaskStates } = await allocationOf('plugin-nfs-controller')
    t.equal(ClientStatus, 'failed')
    const failure = TaskStates.plugin.Events.find(({ Type }: any) => Type === 'Driver Failure')
    t.match(failure.DisplayMessage, 'SELinux relabeling of /dev is not allowed')
    t.equal((await call(mock, 'GET /v1/plugin/csi/nfs')).ControllersHealthy, 0)

    await call(mock, 'PUT /v1/jobs', plugin({ privileged: true }))
    t.equal((await call(mock, 'GET /v1/plugin/csi/nfs')).ControllersHealthy, 1)
  })
})

t.test('a job goes to the region of its URL, never to one that only its body names', async (t) => {
  const mock = await startWorld(t)
  await call(mock, 'POST /_mock/regions', { name: 'eu' })
  const body = { ...claimJob('j', 'db'), Region: 'eu' }
  t.match(await send(mock, 'PUT /v1/jobs', { body }), { status: 501, headers: { 'x-mock-hint': '?region=eu' } })
  await call(mock, 'PUT /v1/jobs?region=eu', body)
  t.equal((await call(mock, 'GET /v1/job/j?region=eu')).Region, 'eu')
  t.equal((await send(mock, 'GET /v1/job/j')).status, 404)
})
