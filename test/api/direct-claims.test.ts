import t from 'tap'
import { startClaimWorld } from '../support/claims.ts'

const WRITE = { volume: 'db', mode: 'write' } as const
const READ = { volume: 'db', mode: 'read' } as const

t.test('a direct claim is an allocation that /v1 shows, until it is released', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db', undefined, { Secrets: { key: 'hunter2' } })
  const { allocation, node, path } = await nomad.claims.add({ ...WRITE, node: 'node-2' })
  t.equal(node, 'node-2')
  t.ok(path.endsWith(`/sim/per-alloc/${allocation}/db/rw-file-system-single-node-writer`), path)
  t.match(await nomad.lastCalls(), [
    { rpc: 'ControllerPublishVolume', secretKeys: ['key'] },
    { rpc: 'NodeStageVolume', secretKeys: ['key'] },
    { rpc: 'NodePublishVolume', secretKeys: ['key'] },
  ])
  t.match(await nomad.call(`GET /v1/allocation/${allocation}`), { ClientStatus: 'running', NodeName: 'node-2' })
  t.strictSame((await nomad.call('GET /v1/volume/csi/db')).WriteAllocs, { [allocation]: null })
  t.strictSame(await nomad.attachments(), ['db@node-2'])

  await nomad.claims.release(allocation)
  t.match(await nomad.call(`GET /v1/allocation/${allocation}`), { DesiredStatus: 'stop', ClientStatus: 'complete' })
  t.strictSame([await nomad.claims.list(), await nomad.attachments()], [[], []])
  await t.rejects(nomad.claims.release(allocation), { status: 404 })
})

t.test("the modes default to the volume's first capability that fits", async (t) => {
  const nomad = await startClaimWorld(t)
  const modes = ['multi-node-reader-only', 'multi-node-single-writer']
  const RequestedCapabilities = modes.map((AccessMode) => ({ AccessMode, AttachmentMode: 'block-device' }))
  await nomad.create('db', undefined, { RequestedCapabilities })
  t.match((await nomad.claims.add(WRITE)).path, /rw-block-device-multi-node-single-writer$/)
  t.match((await nomad.claims.add(READ)).path, /ro-block-device-multi-node-single-writer$/, 'and then to that in force')
})

t.test("a refusal has Nomad's text, and stores nothing", async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  await nomad.create('archive', 'multi-node-reader-only')
  await nomad.create('free')
  await nomad.claims.add(WRITE)
  await nomad.nodes.put('node-3', { status: 'down' })
  const jobsBefore = await nomad.call('GET /v1/jobs')

  const refusals: [object, number, RegExp][] = [
    [WRITE, 409, /^CSI volume db has exhausted its available writer claims$/],
    [READ, 409, /waiting/],
    [{ ...WRITE, volume: 'nope' }, 409, /^missing CSI Volume nope$/],
    [{ ...WRITE, namespace: 'other' }, 409, /^missing CSI Volume db$/],
    [{ ...WRITE, volume: 'archive' }, 409, /^CSI volume archive is unschedulable or is read-only$/],
    [{ ...WRITE, volume: 'free', accessMode: 'multi-node-reader-only' }, 400, /volumes must be read-only/],
    [{ ...WRITE, node: 'node-3' }, 409, /No nodes were eligible/],
    [{ ...WRITE, node: 'node-9' }, 404, /node-9/],
    [{ ...WRITE, mode: 'append' }, 400, /read/],
    [{ volume: 'db' }, 400, /mode/],
  ]
  for (const [claim, status, message] of refusals) await t.rejects(nomad.claims.add(claim as any), { status, message })
  t.strictSame(await nomad.call('GET /v1/jobs'), jobsBefore)
  t.strictSame(await nomad.attachments(), ['db@node-1'])
})

t.test('a claim whose publish fails leaves nothing attached, and is not tried again', async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  for (const [rpc, code, message] of [
    ['ControllerPublishVolume', 'UNAVAILABLE', /could not claim volume db: .* code = Unavailable/],
    ['ControllerPublishVolume', 'FAILED_PRECONDITION', /already published on another node/],
    ['NodePublishVolume', 'INTERNAL', /mounting volumes: node plugin returned an internal error/],
  ] as const) {
    await nomad.faults.add({ rpc, code, times: 1 })
    await t.rejects(nomad.claims.add(WRITE), { status: 409, message })
    await nomad.clock.advance('1h')
    t.strictSame([await nomad.claims.list(), await nomad.attachments()], [[], []])
  }
})

for (const delayMs of [0, 20]) {
  t.test(`of 50 racing writers exactly one wins, with a plugin that takes ${delayMs} ms`, async (t) => {
    const nomad = await startClaimWorld(t)
    await nomad.create('db')
    await nomad.create('logs')
    if (delayMs) await nomad.faults.add({ rpc: 'ControllerPublishVolume', delayMs })
    const racers = Array.from({ length: 50 }, (_, number) => number)

    const claims = await Promise.allSettled(racers.map(() => nomad.claims.add(WRITE)))
    t.equal(claims.filter(({ status }) => status === 'fulfilled').length, 1)
    await Promise.all(racers.map((number) => nomad.run(`job-${number}`, 'logs')))
    t.equal((await nomad.call('GET /v1/evaluations?status=blocked')).length, 49)
    t.strictSame(await nomad.attachments(), ['db@node-1', 'logs@node-1'])
  })
}

t.test('a direct claim that is drained, lost or stopped is gone, and is not made again', async (t) => {
  const nomad = await startClaimWorld(t, { nodes: 3 })
  await nomad.create('db', 'multi-node-multi-writer')
  const [, lost, stopped] = await Promise.all([1, 2, 3].map((n) => nomad.claims.add({ ...WRITE, node: `node-${n}` })))
  await nomad.call(`PUT /v1/node/${await nomad.nodeId('node-1')}/drain`, { DrainSpec: { Deadline: 3600e9 } })
  await nomad.nodes.put('node-2', { status: 'down' })
  await nomad.call(`PUT /v1/allocation/${stopped.allocation}/stop`)
  await nomad.nodes.put('node-2', { status: 'ready' })
  t.match(await nomad.call(`GET /v1/allocation/${lost.allocation}`), { ClientStatus: 'complete' })
  t.strictSame([await nomad.claims.list(), await nomad.attachments()], [[], []])
})

t.test("releasing a job's claim stops its allocation, and the job gets another", async (t) => {
  const nomad = await startClaimWorld(t)
  await nomad.create('db')
  await nomad.run('app', 'db')
  const [{ allocation }] = await nomad.claims.list()
  await nomad.claims.release(allocation)
  t.strictSame(await nomad.statuses('app'), ['complete', 'running'])
})

t.test("a token that is bound to a node cannot change another node's claims or plugins", async (t) => {
  const nomad = await startClaimWorld(t, { acl: true })
  await nomad.create('db', 'multi-node-multi-writer')
  const attacher = (await nomad.tokens.add({ preset: 'csi-attacher', node: 'node-2' })).secret
  const registrar = (await nomad.tokens.add({ preset: 'csi-registrar', node: 'node-2' })).secret
  const statusOf = async (token: string, line: string, body?: object) =>
    (await nomad.send(line, { token, body })).status
  const [node1, node2] = [await nomad.nodeId('node-1'), await nomad.nodeId('node-2')]
  const other = await nomad.claims.add({ ...WRITE, node: 'node-1' })

  t.equal(await statusOf(attacher, 'POST /_mock/claims', { ...WRITE, node: 'node-1' }), 403)
  t.equal(await statusOf(attacher, 'POST /_mock/claims', { ...WRITE, node: node1 }), 403)
  t.equal(await statusOf(attacher, `DELETE /_mock/claims/${other.allocation}`), 403)
  t.equal(await statusOf(attacher, `DELETE /v1/volume/csi/db/detach?node=${node1}`), 403)
  t.equal(await statusOf(registrar, 'PUT /_mock/nodes/node-1/plugins/sim', { healthy: false }), 403)
  t.equal(await statusOf(attacher, 'PUT /_mock/nodes/node-2/plugins/sim', { healthy: false }), 403)
  t.equal(await statusOf(registrar, 'POST /_mock/claims', WRITE), 403)

  const own = await nomad.send('POST /_mock/claims', { token: attacher, body: WRITE })
  t.match(own, { status: 201, json: { node: 'node-2' } })
  t.strictSame((await nomad.send('GET /_mock/claims', { token: attacher })).json, [own.json])
  t.equal(await statusOf(attacher, `DELETE /v1/volume/csi/db/detach?node=${node2}`), 200)
  t.equal(await statusOf(registrar, 'PUT /_mock/nodes/node-2/plugins/sim', { healthy: false }), 200)
  t.strictSame(await nomad.attachments(), ['db@node-1'])

  await nomad.nodes.report('node-2', 'sim', { healthy: true })
  await nomad.claims.release(other.allocation)
  await nomad.run('app', 'db', { node: 'node-2' })
  const [ofJob] = await nomad.claims.list()
  t.equal(await statusOf(attacher, `DELETE /_mock/claims/${ofJob.allocation}`), 403, "nor stop a job's allocation")
})
