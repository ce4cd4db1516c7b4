// The real CLI under TLS, with its own certificates and with ours.
import { execFileSync } from 'node:child_process'
import t from 'tap'
import { nomadBinary, nomadCli } from '../support/nomad-cli.ts'
import { scratch, startWorld } from '../support/world.ts'

const nomadTls = (cwd: string, args: string) =>
  execFileSync(nomadBinary(), ['tls', ...args.split(' ')], { cwd, env: { CHECKPOINT_DISABLE: '1' }, stdio: 'pipe' })

t.test("the CLI needs what it needs of a real agent, under Nomad's own CA", async (t) => {
  const folder = scratch(t)('')
  nomadTls(folder, 'ca create')
  const nomad = await startWorld(t, { tls: folder, mtls: true })
  const status = (changes: Record<string, string>) =>
    nomadCli(nomad)('plugin status', { env: { ...nomad.env, ...changes } })

  t.match(await status({}), { code: 0, stdout: /sim\.csi\.example\.com/ })
  t.match(await status({ NOMAD_TLS_SERVER_NAME: 'server.global.nomad' }), { code: 0 })
  const refusals: [Record<string, string>, string][] = [
    [{ NOMAD_ADDR: nomad.address.replace('https', 'http') }, '400 (Client sent an HTTP request to an HTTPS server.)'],
    [{ NOMAD_CACERT: '' }, 'x509: certificate signed by unknown authority'],
    [{ NOMAD_TLS_SERVER_NAME: 'x.example' }, 'is valid for server.global.nomad, localhost, not x.example'],
    [{ NOMAD_CLIENT_CERT: '', NOMAD_CLIENT_KEY: '' }, 'remote error: tls: certificate required'],
  ]
  for (const [changes, stderr] of refusals) t.match(await status(changes), { code: 1, stderr })
})

t.test('the CLI makes certificates under our CA', async (t) => {
  const path = scratch(t)
  const nomad = await startWorld(t, { tls: path(''), mtls: true })
  nomadTls(path(''), 'cert create -client -region other')
  const env = {
    ...nomad.env,
    NOMAD_CLIENT_CERT: path('other-client-nomad.pem'),
    NOMAD_CLIENT_KEY: path('other-client-nomad-key.pem'),
  }
  t.match(await nomadCli(nomad)('node status', { env }), { code: 0, stdout: /node-1/ })
})
