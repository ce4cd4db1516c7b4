// The build, where its surroundings go wrong: another Node, damaged files, a thread that dies, a sudden end.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import t, { type Test } from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { ending } from '../support/command.ts'
import { scratch } from '../support/world.ts'

const node = (args: string[], env = {}) => spawn(process.execPath, args, { env, timeout: 60_000 })

/** A copy of the package, which a test may damage. */
function install(t: Test) {
  const path = scratch(t)
  for (const name of ['dist', 'package.json', 'migrations']) cpSync(packageFile(name), path(name), { recursive: true })
  for (const name of ['node_modules', 'proto']) symlinkSync(packageFile(name), path(name), 'junction')
  const inLibrary = (program: string, env = {}) =>
    node(['-e', `const { startMock } = require(process.argv[1]); (async () => { ${program} })()`, path('.')], env)
  return { path, main: path('dist/cli/main.js'), inLibrary }
}

t.test('bytecode is used only with the very runtime and source that it was made from, and whole', async (t) => {
  const { path, main } = install(t)
  const spy = `vm.Script = class extends vm.Script {
    constructor(source, options) { super(source, options); console.log('bytecode:', this.cachedDataRejected === false) } }`
  const help = (before = '') =>
    ending(node(['-e', `${spy}; ${before}; require(process.argv[1])`, main, '--help'])).then(({ stdout }) => stdout)
  t.match(await help(), /^bytecode: true\nUsage/)
  t.match(await help(`Object.defineProperty(process.versions, 'node', { value: '20.0.0' })`), /^bytecode: false\nUsage/)

  const [bytecode, source] = ['bytecode', 'js'].map((ending) => path(`dist/server/bundle.${ending}`))
  const sound = readFileSync(bytecode)
  for (const damaged of [Buffer.from(sound).fill(0xff, 8192, 12_288), sound.subarray(0, 2)]) {
    writeFileSync(bytecode, damaged)
    t.match(await help(), /^bytecode: false\nUsage/)
  }
  writeFileSync(bytecode, sound)
  writeFileSync(source, readFileSync(source, 'latin1').replaceAll('Usage', 'USAGE'))
  t.match(await help(), /^bytecode: false\nUSAGE/)
})

t.test("when the library's thread dies, the caller is told why, and can start again", async (t) => {
  const { path, inLibrary } = install(t)
  const worker = path('dist/server/worker.cjs')
  const sabotage = `if (process.env.AT_START) eval(process.env.AT_START)
    new BroadcastChannel('sabotage').unref().onmessage = ({ data }) => eval(data)`
  writeFileSync(worker, `${readFileSync(worker, 'utf8')}\n${sabotage}`)
  const program = `
    const say = (error) => console.log(error.message)
    for (process.env.AT_START of ['process.exit(3)', 'throw new Error("early")']) await startMock().catch(say)
    delete process.env.AT_START
    const [asked, idle] = [await startMock(), await startMock()]
    new BroadcastChannel('sabotage').unref().postMessage('throw new Error("late")')
    try { for (;;) await asked.health() } catch (error) { say(error) }
    await asked.close()
    await idle.close().catch(say)
    const next = await startMock()
    console.log((await next.health()).status)
    await next.close()
    await next.health().catch(({ code }) => console.log(code))`
  t.match(await ending(inLibrary(program)), {
    code: 0,
    stdout: /^.*exited with the code 3\n.*failed: early\n(.*failed: late\n){2}ok\nECONNREFUSED\n$/,
    stderr: /^$/,
  })
})

t.test('temporary keys go, however the process ends', async (t) => {
  const { path, main, inLibrary } = install(t)
  const env = { TMPDIR: path('tmp') }
  mkdirSync(env.TMPDIR)
  const started = `await startMock({ tls: true }); console.log('started')`
  const ways = {
    'the command, on SIGHUP': [() => node([main, '--port', '0', '--mtls'], env), 'SIGHUP', 0],
    'the library, on SIGINT': [() => inLibrary(started, env), 'SIGINT', null],
    'the library, on exit': [() => inLibrary(`${started}; process.stdin.resume().on('end', process.exit)`, env), 0, 0],
  } as const
  for (const [title, [start, signal, code]] of Object.entries(ways)) {
    const child = start()
    const ended = ending(child)
    await once(child.stdout, 'data')
    const during = readdirSync(env.TMPDIR).length
    if (signal) child.kill(signal)
    else child.stdin.end()
    t.strictSame([during, (await ended).code, readdirSync(env.TMPDIR)], [1, code, []], title)
  }
})

t.test("the image's health check follows the flags", { skip: process.platform !== 'linux' }, async (t) => {
  const { path, main } = install(t)
  const taken = createServer().listen(0, '127.0.0.1')
  await once(taken, 'listening')
  const port = String((taken.address() as AddressInfo).port)
  await once(taken.close(), 'close')
  const env = { NOMAD_CSI_MOCK_HOST: '127.0.0.1', NOMAD_CSI_MOCK_PORT: '0' }
  const check = async () => (await ending(node([packageFile('scripts/health-check.cjs'), main], env))).code

  t.equal(await check(), 1)
  for (const flags of [
    ['--port', port],
    [`--port=${port}`, '--mtls'],
    ['plugin', '--endpoint', `unix://${path('s')}`],
  ]) {
    const server = node([main, ...flags], env)
    await once(server.stdout, 'data')
    t.equal(await check(), 0, flags.join(' '))
    server.kill()
    await ending(server)
  }
})
