import { once } from 'node:events'
import { copyFileSync, readdirSync, readFileSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { get, type RequestOptions } from 'node:https'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import t from 'tap'
import { connectMock, startMock } from '../../src/index.ts'
import { runCommand } from '../support/command.ts'
import { scratch, startWorld } from '../support/world.ts'

async function read(url: string, options: RequestOptions) {
  const [response] = await once(get(url, { ...options, agent: false }), 'response')
  return JSON.parse(await text(response))
}

const portOf = (address: string) => Number(new URL(address).port)
const contents = (path: (name: string) => string) =>
  Object.fromEntries(readdirSync(path('')).map((name) => [name, readFileSync(path(name), 'utf8')]))

t.test('with TLS, only a client that knows the CA and the name is served', async (t) => {
  const nomad = await startMock({ tls: true })
  const { address, tls, env } = nomad
  t.same(Object.keys(tls), ['ca'])
  t.has((await read(`${address}/v1/agent/self`, tls)).config.TLSConfig, { EnableHTTP: true, VerifyHTTPSClient: false })
  const [{ ID }] = await read(`${address}/v1/nodes`, { ...tls, servername: 'server.global.nomad' })
  t.has(await read(`${address}/v1/node/${ID}`, tls), { TLSEnabled: true })
  await t.rejects(read(address, {}), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' })
  await t.rejects(read(address, { ...tls, servername: 'x.example' }), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' })
  t.equal(
    await text(connect(portOf(address), '127.0.0.1').end('GET /v1/regions HTTP/1.1\r\nHost: x\r\n\r\n')),
    'HTTP/1.0 400 Bad Request\r\n\r\nClient sent an HTTP request to an HTTPS server.\n',
  )

  const silent = connect(portOf(address), '127.0.0.1').on('error', () => {})
  await nomad.health()
  await nomad.close()
  silent.destroy()
  t.notOk(existsSync(env.NOMAD_CACERT!), 'a silent client does not hold up the end, and the temporary folder goes')
})

t.test('with mutual TLS, a client needs a certificate of the CA, and a token still', async (t) => {
  const [nomad, other] = await Promise.all([startWorld(t, { mtls: true, acl: true }), startWorld(t, { mtls: true })])
  const url = `${nomad.address}/v1/regions`
  t.same(await read(url, nomad.tls), ['global'])
  await t.rejects(read(url, { ca: nomad.tls.ca }), /certificate required/)
  await t.rejects(read(url, { ...other.tls, ca: nomad.tls.ca }))

  const connected = connectMock(nomad.address, undefined, nomad.env)
  await t.rejects(connected.reset(), { status: 403 })
  await connected.close()
  const { NOMAD_CACERT } = nomad.env
  const mistakes = {
    NOMAD_CACERT: {},
    NOMAD_CLIENT_CERT: { NOMAD_CACERT },
    NOMAD_TLS_SERVER_NAME: { ...nomad.env, NOMAD_TLS_SERVER_NAME: 'other' },
  }
  for (const [variable, env] of Object.entries(mistakes)) {
    await t.rejects(connectMock(nomad.address, undefined, env).health(), new RegExp(`^Set ${variable}`))
  }
  t.has((await nomad.regions.add('b')).env, { NOMAD_CLIENT_KEY: nomad.env.NOMAD_CLIENT_KEY, NOMAD_REGION: 'b' })
})

t.test('a command gets the variables, at any address', async (t) => {
  const client = `const [ca, cert, key] = ['CACERT', 'CLIENT_CERT', 'CLIENT_KEY'].map((name) => fs.readFileSync(process.env['NOMAD_' + name]))
    https.get(process.env.NOMAD_ADDR + '/v1/regions', { ca, cert, key }, (reply) => reply.pipe(process.stdout))`
  t.has(await runCommand(['--tls', scratch(t)('new/certs'), '--mtls', '--', process.execPath, '-e', client]), {
    stdout: '["global"]',
  })
  const elsewhere = await startWorld(t, { tls: true, host: '127.0.0.2' })
  t.equal(elsewhere.env.NOMAD_TLS_SERVER_NAME, 'server.global.nomad')
  t.same(await elsewhere.health(), { status: 'ok' })
})

t.test('missing files are made, and the others are checked and never changed', async (t) => {
  const [path, foreign] = [scratch(t), scratch(t)]
  const start = async (tls = path('')) => (await startMock({ tls, mtls: true })).close()
  await Promise.all([start(), start(), start(foreign(''))])
  const made = contents(path)
  t.equal(Object.keys(made).length, 8)
  for (const name of Object.keys(made).filter((name) => name.endsWith('-key.pem'))) {
    t.equal(statSync(path(name)).mode & 0o777, 0o600, name)
  }

  const { 'global-cli-nomad.pem': _remade, ...kept } = made
  rmSync(path('global-cli-nomad.pem'))
  await start()
  t.has(contents(path), kept)

  const swap = (name: string) => copyFileSync(foreign(name), path(name))
  const mistakes: [RegExp, () => void][] = [
    [/server-nomad.pem for TLS: it holds no certificate/, () => writeFileSync(path('global-server-nomad.pem'), '')],
    [/ca-key.pem for TLS: it holds no private key/, () => writeFileSync(path('nomad-agent-ca-key.pem'), 'x')],
    [/server-nomad-key.pem for TLS: it is not the key of/, () => swap('global-server-nomad-key.pem')],
    [
      /cli-nomad.pem for TLS: it was not signed by/,
      () => ['global-cli-nomad.pem', 'global-cli-nomad-key.pem'].map(swap),
    ],
    [/server-nomad-key.pem, is missing/, () => rmSync(path('global-server-nomad-key.pem'))],
    [/nomad-agent-ca.pem, is missing/, () => rmSync(path('nomad-agent-ca.pem'))],
    [
      /cli-nomad.pem for TLS: it is missing, and cannot be made without/,
      () => ['global-cli-nomad.pem', 'nomad-agent-ca-key.pem'].map((name) => rmSync(path(name))),
    ],
  ]
  for (const [message, spoil] of mistakes) {
    spoil()
    const spoiled = contents(path)
    await t.rejects(start(), message)
    t.same(contents(path), spoiled)
    for (const [name, content] of Object.entries(made)) writeFileSync(path(name), content)
  }
  await t.rejects(start(path('nomad-agent-ca.pem')), /it is not a folder/)
})
