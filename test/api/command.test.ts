import t from 'tap'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { NEEDS_SHELL, runCommand, startCommand } from '../support/command.ts'
import { call, open, send } from '../support/http.ts'
import { scratch } from '../support/world.ts'

t.test('it serves until a signal, and ends its waiters and streams', async (t) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
    const server = await startCommand(['--nodes', '3'], {
      env: { NOMAD_CSI_MOCK_NODES: '2', NOMAD_CSI_MOCK_QUIRK: 'docker-label-after-colon' },
    })
    const blocked = send(server, 'GET /v1/nodes?index=9999')
    const stream = await open(server, 'GET /v1/event/stream')
    stream.on('error', () => {}).resume()
    t.has(await call(server, 'GET /_mock/quirks'), { 'docker-label-after-colon': true }, 'a variable sets a flag')
    const { code, stdout } = await server.stop(signal)
    t.equal(code, 0)
    t.match(stdout, /^export NOMAD_ADDR=http:\/\/127\.0\.0\.1:\d+\n/)
    t.equal((await blocked).json.length, 3, 'the flag beats its variable')
  }
})

t.test('info logs refusals with their hint, and debug every request', async (t) => {
  for (const [level, paths] of Object.entries({
    warn: [],
    info: ['/v1/volume/csi/x'],
    debug: ['/v1/regions', '/v1/volume/csi/x'],
  })) {
    const server = await startCommand(['--log-level', level])
    await send(server, 'GET /v1/regions')
    const { headers } = await send(server, 'GET /v1/volume/csi/x')
    const lines = (await server.stop()).stderr
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
    t.strictSame(
      lines.map(({ path }) => path),
      paths,
    )
    if (paths.length > 0) t.has(lines.at(-1), { status: 404, hint: headers['x-mock-hint'] })
  }
})

t.test('a log that nobody reads holds up neither requests nor the end', NEEDS_SHELL, async (t) => {
  const pipe = scratch(t)('log')
  const server = await startCommand([], { through: ['sh', '-c', 'mkfifo "$0" && exec "$@" 2<>"$0"', pipe] })
  for (let n = 0; n < 400; n++) await send(server, `GET /v1/volume/csi/${'x'.repeat(200)}`)
  t.has(await server.stop(), { code: 0 })
})

t.test('a bad flag or a port in use gets one line', async (t) => {
  const holder = await startCommand()
  t.teardown(() => holder.stop())
  const mistakes: [string[], string, object?][] = [
    [['--prot', '1'], 'unknown flag --prot; did you mean --port?'],
    [['--port'], '--port needs a value: --port PORT'],
    [['--port', '70000'], '--port: expected a whole number from 0 to 65535'],
    [['--nodes', 'two'], '--nodes: expected a number'],
    [[], 'NOMAD_CSI_MOCK_ACL: expected true or false', { NOMAD_CSI_MOCK_ACL: 'maybe' }],
    [['--acl', '--root-token', 'root'], '--root-token: expected a UUID'],
    [['--quirk', 'docker-label-after-comma'], 'did you mean "docker-label-after-colon"?'],
    [['--scenario', 'nowhere.yaml'], 'cannot read nowhere.yaml: no such file'],
    [[], 'did you mean NOMAD_CSI_MOCK_PLUGIN?', { NOMAD_CSI_MOCK_PLUGINS: 'aws=ebs' }],
    [['--db', 'file::memory:'], "--db: expected a file's path or :memory:"],
    [['curl'], 'put -- before it'],
    [['--'], 'expected a command after --'],
    [['--port', new URL(holder.address).port], 'the port is in use'],
  ]
  for (const [args, text, env] of mistakes) {
    const { code, stdout, stderr } = await runCommand(args, { ...env })
    t.strictSame([code, stdout, stderr.split('\n').length], [1, '', 2], args.join(' '))
    t.match(stderr, text)
  }
})

t.test('after -- it runs a command, and exits as that does', async (t) => {
  const script = `fetch(process.env.NOMAD_ADDR + '/v1/acl/token/self', { headers: { 'X-Nomad-Token': process.env.NOMAD_TOKEN } })
    .then((reply) => reply.json()).then(({ Type }) => { console.log(Type, process.argv[1]); process.exit(7) })`
  t.has(await runCommand(['--acl', '--', process.execPath, '-e', script, '--', '--help']), {
    code: 7,
    stdout: 'management --help\n',
  })
  const ofRealCluster = { NOMAD_TOKEN: ROOT_TOKEN, NOMAD_REGION: 'us-east' }
  t.has(
    await runCommand(
      ['--', process.execPath, '-p', '`[${process.env.NOMAD_TOKEN}] ${process.env.NOMAD_REGION}`'],
      ofRealCluster,
    ),
    {
      code: 0,
      stdout: '[] global\n',
    },
  )
  t.has(await runCommand(['--', process.execPath, '-e', 'process.kill(process.pid)']), { code: 143 })
  for (const signal of ['SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR2']) {
    const signalled = `process.on('${signal}', () => process.exit(9)); process.kill(process.ppid, '${signal}'); setTimeout(() => {}, 9000)`
    t.has(await runCommand(['--', process.execPath, '-e', signalled]), { code: 9 }, `${signal} is passed on`)
  }
  t.match(await runCommand(['--', 'no-such-program']), { code: 127, stderr: /command not found\n$/ })
})

t.test('it warns of an address beyond loopback without ACLs', async (t) => {
  const { warnings } = await import('../../src/cli/texts.ts')
  t.match(warnings({ host: '0.0.0.0' }), [/without ACLs/])
  t.strictSame([{ host: '0.0.0.0', acl: true }, { host: '127.0.0.2' }, { host: '::1' }, {}].flatMap(warnings), [])
})

t.test('--help and --version', async (t) => {
  t.match(await runCommand(['--help']), { code: 0, stdout: /--root-token UUID[^]*relabel-privileged-mounts/ })
  t.match(await runCommand(['--version']), { code: 0, stdout: /^\d+\.\d+\.\d+\n$/ })
})
