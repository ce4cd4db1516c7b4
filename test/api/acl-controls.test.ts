import t from 'tap'
import { MOST_RETIRED } from '../../src/cluster/acl/asked-rights.ts'
import { PRESETS } from '../../src/domain/acl/presets.ts'
import { startServer } from '../../src/http/server.ts'
import { RETAINED } from '../../src/lang/limits.ts'
import { namespaceRule, PLUGIN_READ, putPolicy, startWithAcls, tokenWith } from '../support/acl.ts'
import { call } from '../support/http.ts'
import { pluginJob } from '../support/jobs.ts'
import { volumeBody } from '../support/volumes.ts'

const oneLine = (rules: string) => rules.replace(/\s+/g, ' ').trim()

t.test('a preset is an ordinary policy in one namespace', async (t) => {
  const nomad = await startWithAcls(t)
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  const { status, json } = await nomad.send('POST /_mock/tokens', {
    body: { preset: 'csi-provisioner', namespace: 'apps' },
  })
  t.equal(status, 201)
  t.match(await nomad.call(`GET /v1/acl/token/${json.accessor}`), {
    SecretID: json.secret,
    Policies: ['csi-provisioner-apps'],
  })
  t.equal((await nomad.call('GET /v1/acl/policy/csi-provisioner-apps')).Rules, json.rules)

  const create = (query: string) =>
    nomad.send(`PUT /v1/volume/csi/db/create${query}`, { token: json.secret, body: volumeBody('db') })
  t.strictSame([(await create('?namespace=apps')).status, (await create('')).status], [200, 403])
})

t.test("tokens of a preset share its policy, and a user's policy of that name is left alone", async (t) => {
  const nomad = await startWithAcls(t)
  await putPolicy(nomad, 'csi-viewer-default', PLUGIN_READ)
  for (const preset of ['csi-attacher', 'csi-attacher', 'csi-viewer'] as const) await nomad.tokens.add({ preset })
  t.equal((await nomad.call('GET /v1/acl/policies')).length, 3)
  t.equal((await nomad.call('GET /v1/acl/policy/csi-viewer-default')).Rules, PLUGIN_READ)
})

t.test('a bad request for a preset names the choices, and leaves nothing behind', async (t) => {
  const nomad = await startWithAcls(t)
  await t.rejects(nomad.tokens.add({ preset: 'csi-viewers' as any }), { status: 400, message: /csi-provisioner/ })
  await t.rejects(nomad.tokens.add({ preset: 'csi-viewer', namespace: '*' }), {
    status: 404,
    message: /choices: default/,
  })
  await t.rejects(nomad.tokens.add({ preset: 'csi-viewer', node: 'node-9' }), {
    status: 404,
    message: /choices: node-1/,
  })
  t.strictSame(await nomad.call('GET /v1/acl/policies'), [])
  const withoutAcls = await startWithAcls(t, { acl: false })
  await t.rejects(withoutAcls.tokens.add({ preset: 'csi-viewer' }), { status: 409, message: /--acl/ })
})

t.test('no preset can read a secret', async (t) => {
  const nomad = await startWithAcls(t)
  const secrets = { password: 'hunter2' }
  await nomad.call('PUT /v1/jobs', pluginJob('guarded', { sim: { requiredSecrets: secrets } }))
  await nomad.call('PUT /v1/volume/csi/db/create', volumeBody('db', { PluginID: 'guarded', Secrets: secrets }))
  for (const preset of PRESETS) {
    const { secret: token } = await nomad.tokens.add({ preset })
    const replies = []
    for (const path of ['volume/csi/db', 'plugin/csi/guarded', 'job/plugin-guarded-monolith', 'acl/tokens']) {
      replies.push(await nomad.send(`GET /v1/${path}`, { token }))
    }
    t.strictSame(
      replies.slice(1).map(({ status }) => status),
      [200, 403, 403],
      preset,
    )
    t.notMatch(replies.map(({ text }) => text).join(), 'hunter2')
  }
})

t.test('a token that is bound to a node acts for that node only', async (t) => {
  const nomad = await startWithAcls(t, { nodes: 2 })
  const RequestedCapabilities = [{ AccessMode: 'multi-node-multi-writer', AttachmentMode: 'file-system' }]
  await nomad.call('PUT /v1/volume/csi/db/create', volumeBody('db', { RequestedCapabilities }))
  const nodeIds = Object.fromEntries((await nomad.call('GET /v1/nodes')).map(({ Name, ID }: any) => [Name, ID]))
  const { secret: token } = await nomad.tokens.add({ preset: 'csi-attacher', node: 'node-2' })
  const claim = (node?: string) =>
    nomad.send('POST /_mock/claims', { token, body: { volume: 'db', mode: 'write', node } })
  const status = async (line: string) => (await nomad.send(line, { token })).status

  t.match(await claim('node-1'), { status: 403, headers: { 'x-mock-hint': /only for the node "node-2"/ } })
  const { json: own } = await claim()
  t.equal(own.node, 'node-2')
  const foreign = await nomad.claims.add({ volume: 'db', mode: 'write', node: 'node-1' })
  t.equal(await status(`DELETE /_mock/claims/${foreign.allocation}`), 403)
  t.equal(await status(`DELETE /v1/volume/csi/db/detach?node=${nodeIds['node-1']}`), 403)
  t.ok((await status(`DELETE /_mock/claims/${own.allocation}`)) < 300)
  t.equal(await status(`DELETE /v1/volume/csi/db/detach?node=${nodeIds['node-2']}`), 200)

  const registrar = await nomad.tokens.add({ preset: 'csi-registrar', node: 'node-2' })
  const report = (node: string) =>
    nomad.send(`PUT /_mock/nodes/${node}/plugins/sim`, { token: registrar.secret, body: { healthy: false } })
  t.equal((await report('node-1')).status, 403)
  t.ok((await report('node-2')).status < 300)
  const spansNodes = { status: 403, headers: { 'x-mock-hint': /a job spans nodes/ } }
  t.match(await nomad.send('PUT /v1/jobs', { token: registrar.secret, body: pluginJob('other') }), spansNodes)
  t.match(await nomad.send('DELETE /v1/job/plugin-sim-monolith', { token: registrar.secret }), spansNodes)
})

t.test('least privilege follows one token or everyone, granted or not', async (t) => {
  const nomad = await startWithAcls(t)
  const { AccessorID, SecretID: token } = await tokenWith(nomad, 'narrow', namespaceRule('default', 'read-job'))
  await nomad.journal.clear()
  t.strictSame(await nomad.leastPrivilege(AccessorID), { rules: '' })

  await nomad.send('GET /v1/volume/csi/db', { token })
  await nomad.send('DELETE /v1/volume/csi/db', { token })
  await nomad.send('GET /v1/acl/tokens', { token })
  await nomad.call('GET /v1/agent/self')
  const own: any = await nomad.leastPrivilege(AccessorID)
  t.equal(oneLine(own.rules), 'namespace "default" { capabilities = [ "csi-read-volume", "csi-write-volume", ] }')
  t.strictSame(own.management, ['GET /v1/acl/tokens'])
  t.equal(oneLine((await nomad.leastPrivilege()).rules), `${oneLine(own.rules)} agent { policy = "read" }`)

  await t.rejects(nomad.leastPrivilege(token), { status: 404 })
  await nomad.reset()
  t.strictSame(await nomad.leastPrivilege(), { rules: '' })
})

t.test('a deleted token keeps its least-privilege policy until many more have gone', async (t) => {
  const nomad = await startWithAcls(t)
  async function usedAndDeleted(): Promise<string> {
    const { accessor, secret } = await nomad.tokens.add({ preset: 'csi-viewer' })
    await nomad.send('GET /v1/plugins?type=csi', { token: secret })
    await nomad.call(`DELETE /v1/acl/token/${accessor}`)
    return accessor
  }
  const first = await usedAndDeleted()
  for (let count = 1; count < MOST_RETIRED; count++) await usedAndDeleted()
  t.equal(oneLine((await nomad.leastPrivilege(first)).rules), 'plugin { policy = "list" }')
  await usedAndDeleted()
  await t.rejects(nomad.leastPrivilege(first), { status: 404 })
})

t.test('least privilege works with ACLs off, and outlasts the journal', async (t) => {
  const server = await startServer()
  t.teardown(server.close)
  await call(server, 'GET /v1/plugins?type=csi')
  const other = { method: 'GET', path: '/v1/regions', search: '', status: 200, accessor: null, hint: null, calls: [] }
  for (let added = 0; added < RETAINED.entries; added++) server.regions.home.journal.add({ ...other })

  t.notMatch(JSON.stringify(await call(server, 'GET /_mock/journal')), '/v1/plugins')
  t.equal(oneLine((await call(server, 'GET /_mock/least-privilege')).rules), 'plugin { policy = "list" }')
})

t.test('a token that is bound to a node cannot change a volume that another node holds', async (t) => {
  const nomad = await startWithAcls(t, {
    nodes: 2,
    scenario: { volumes: [{ id: 'db' }], claims: [{ volume: 'db', mode: 'write', node: 'node-1' }] },
  })
  const statuses = async (node: string) => {
    const { secret: token } = await nomad.tokens.add({ preset: 'csi-provisioner', node })
    const body = volumeBody('db', { RequestedCapacityMin: 2 ** 31, MountOptions: {} })
    const lines = ['PUT /v1/volume/csi/db', 'DELETE /v1/volume/csi/db?force=true', 'DELETE /v1/volume/csi/db/delete']
    return Promise.all(lines.map(async (line) => (await nomad.send(line, { token, body })).status))
  }
  t.strictSame(await statuses('node-2'), [403, 403, 403])
  t.strictSame(await statuses('node-1'), [200, 500, 500])
})

t.test('listing claims does not widen a least-privilege policy to every namespace', async (t) => {
  const nomad = await startWithAcls(t, {
    scenario: { namespaces: ['apps'], volumes: [{ id: 'db', namespace: 'apps' }] },
  })
  const labels = async () => (await nomad.leastPrivilege()).rules.match(/namespace ".*"/g)
  await nomad.claims.list()
  t.strictSame(await labels(), ['namespace "default"'])
  await nomad.claims.add({ volume: 'db', namespace: 'apps', mode: 'write' })
  t.strictSame(await labels(), ['namespace "apps"'])
})
