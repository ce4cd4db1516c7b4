// An operator's first hour with ACLs, through the real CLI.
import t from 'tap'
import { startServer } from '../../src/http/server.ts'
import { connectMock } from '../../src/index.ts'
import { nomadCli, type CliOptions } from '../support/nomad-cli.ts'

const VOLUME = `
id        = "db"
name      = "db"
type      = "csi"
plugin_id = "sim"
namespace = "apps"
capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}`
const WRITE = 'namespace "apps" {\n  policy = "write"\n}\n'

const server = await startServer({ acl: true })
t.teardown(server.close)
const cli = nomadCli(server)
const root = JSON.parse((await cli('acl bootstrap -json')).stdout)
const as = (token: { SecretID: string }, input?: string): CliOptions => ({
  input,
  env: { NOMAD_TOKEN: token.SecretID },
})

/** Runs a command that must succeed, and gives what it printed. */
async function nomad(args: string, options = as(root)): Promise<string> {
  const { code, stdout, stderr } = await cli(args, options)
  if (code !== 0) throw new Error(`nomad ${args}: ${stderr}`)
  return stdout
}

t.test('acl bootstrap', async (t) => {
  t.match(await nomad('acl token self'), /Name += Bootstrap Token\nType += management/)
  t.match(await cli('acl bootstrap'), { code: 1, stderr: /ACL bootstrap already done/ })
})

t.test('namespace', async (t) => {
  await nomad('namespace apply -description Applications apps')
  const folder = t.testdir({ 'scratch.hcl': 'name = "scratch"\nmeta {\n  owner = "qa"\n}\n' })
  await nomad(`namespace apply ${folder}/scratch.hcl`)
  t.match(await nomad('namespace list'), /apps +Applications\ndefault +Default shared namespace\nscratch/)
  t.match(await nomad('namespace status scratch'), /owner = qa/)
  t.match(JSON.parse(await nomad('namespace inspect apps')), { Name: 'apps' })
  await nomad('namespace delete scratch')
  t.notMatch(await nomad('namespace list'), 'scratch')
})

t.test('acl policy', async (t) => {
  await nomad('acl policy apply -description Storage storage -', as(root, WRITE))
  t.match(await cli('acl policy apply storage -', as(root, 'node {')), { code: 1, stderr: /At 1:8: object expected/ })
  t.match(await nomad('acl policy info storage'), WRITE)
  await nomad('acl policy apply old -', as(root, WRITE))
  await nomad('acl policy delete old')
  t.match(await nomad('acl policy list'), /^Name +Description\nstorage +Storage\n$/)
})

t.test('acl role and acl token', async (t) => {
  const role = JSON.parse(await nomad('acl role create -json -name team -policy storage'))
  const token = JSON.parse(await nomad('acl token create -json -name ci -role-name team -ttl 1h'))
  t.match(await nomad('acl role list'), /team .* storage/)
  t.match(await nomad('acl policy self', as(token)), 'storage')
  t.match(await cli('volume create -', as(token, VOLUME)), { code: 1, stderr: /403 \(Permission denied\)/ })

  await nomad('acl policy apply plugins -', as(root, 'plugin { policy = "read" }'))
  await nomad(`acl role update -policy plugins ${role.ID}`)
  t.match(await nomad('acl role info -by-name team'), /Policies += plugins,storage/)
  t.match(await nomad('volume create -', as(token, VOLUME)), 'Created external volume vol-db with ID db')

  await nomad(`acl token update -name renamed ${token.AccessorID}`)
  t.match(await nomad(`acl token info ${token.AccessorID}`), /Name += renamed[^]*Expiry Time += \d[^]*team/)
  t.match(await nomad('acl token list'), /renamed +client/)
  await nomad(`acl role delete ${role.ID}`)
  t.match(await cli('volume create -', as(token, VOLUME)), { code: 1, stderr: /Permission denied/ })
  await nomad(`acl token delete ${token.AccessorID}`)
  t.match(await cli('acl token self', as(token)), { code: 1, stderr: /Permission denied/ })
})

t.test('the presets are enough for the commands of their duties', async (t) => {
  const mock = connectMock(server.address, root.SecretID)
  t.teardown(mock.close)
  const holderOf = async (preset: 'csi-provisioner' | 'csi-attacher' | 'csi-viewer') => ({
    SecretID: (await mock.tokens.add({ preset, namespace: 'apps' })).secret,
  })
  const [node] = JSON.parse(await nomad('node status -json'))
  await mock.claims.add({ volume: 'db', namespace: 'apps', mode: 'read' })
  await nomad(`volume detach -namespace apps db ${node.ID}`, as(await holderOf('csi-attacher')))
  t.match(await nomad('volume status -namespace apps db', as(await holderOf('csi-viewer'))), /External ID += vol-db/)
  t.match(
    await nomad('volume delete -namespace apps db', as(await holderOf('csi-provisioner'))),
    'Successfully deleted',
  )
})
