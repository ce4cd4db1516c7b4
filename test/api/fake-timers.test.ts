// The built library, in programs that fake their own globals. test/package/ has the same under each test runner.
import { spawn } from 'node:child_process'
import t from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { ending } from '../support/command.ts'

const run = (type: string, program: string) =>
  ending(
    spawn(process.execPath, ['--no-warnings', `--input-type=${type}`, '-e', program], {
      cwd: packageFile('.'),
      env: {},
      timeout: 120_000,
    }),
  )

t.test('timers that were faked before the import hold nothing up, and a faked date moves no clock', async (t) => {
  const program = `
    import { mock } from 'node:test'
    mock.timers.enable({ now: 0 })
    globalThis.queueMicrotask = () => {}
    const { startMock } = await import('nomad-csi-mock')
    const nomad = await startMock({ scenario: { volumes: [{ id: 'db' }] } })
    await nomad.faults.add({ rpc: 'NodeStageVolume', delayMs: 20 })
    const { node } = await nomad.claims.add({ volume: 'db', mode: 'write' })
    console.log(node, new Date((await nomad.clock.get()).now).getFullYear() > 2000)
    await nomad[Symbol.asyncDispose]()`
  t.strictSame(await run('module', program), { code: 0, stdout: 'node-1 true\n', stderr: '' })
})

t.test('require gives the library, whose errors and log reach the caller', async (t) => {
  const program = `
    const { startMock, MockError } = require('nomad-csi-mock')
    const say = (error) => console.log(error instanceof MockError, error.message)
    void (async () => {
      await startMock({ scenario: { volumez: [] } }).catch(say)
      await startMock({ scenario: { volumes: [{ id: 'db', toJSON() {} }] } }).catch(say)
      await startMock({ scenario: new URL('data:,') }).catch(say)
      const nomad = await startMock({ logLevel: 'info' })
      await nomad.faults.remove('first').catch(say)
      await nomad.faults.remove('last').catch(() => {})
      await nomad.close()
    })()`
  t.match(await run('commonjs', program), {
    code: 0,
    stdout: /^false scenario: volumez: unknown key.*\n(false scenario: expected plain data.*\n){2}true .*first/,
    stderr: /faults\/first.*\n.*faults\/last/,
  })
})
