// The README's commands and the programs in examples/, run as a reader would run them.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import t from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { ending, runCommand } from '../support/command.ts'
import { send } from '../support/http.ts'
import * as manual from '../support/manual.ts'
import { volumeBody } from '../support/volumes.ts'
import { startWorld } from '../support/world.ts'

const example = (name: string) => packageFile(`examples/${name}`)

t.test("the README's curl commands print what their comments say", async (t) => {
  const script = manual.example('README', 'export NOMAD_ADDR').replace(/^export .*/, '')
  const commands = script.trim().split('\n\n')
  const { code, stdout } = await runCommand(['--', 'sh', '-ec', commands.join('\necho @@@\n')])
  t.equal(code, 0)
  for (const [at, output] of stdout.split('@@@').entries()) {
    for (const [, expected] of commands[at].matchAll(/^# (.*)/gm)) t.match(output, expected, expected)
  }
})

t.test("the README's check and explore print what it shows", async (t) => {
  // The trial that the README shows is played alone, since the others take a minute.
  for (const [name, flags] of Object.entries({ check: '', explore: '--only fail:CreateSnapshot:db' })) {
    const [prompt, ...excerpts] = manual.example('README', `$ npm start -- ${name}`).split('…\n')
    const command = prompt
      .trim()
      .replace(`$ npm start -- ${name}`, `"${process.execPath}" dist/cli/main.js ${name} ${flags}`)
    const output = await manual.shell(`${command} || echo "status $?"`, {}, packageFile('.'))
    for (const text of [...excerpts.filter(Boolean), 'status 1']) t.match(output, text, name)
  }
})

t.test("the README's test passes for a tool that retries", async (t) => {
  const statuses: number[] = []
  async function provisionUnderTest(address: string, token: string) {
    while (statuses.length < 5 && statuses.at(-1) !== 200) {
      statuses.push((await send({ address, token }, 'PUT /v1/volume/csi/db/create', { body: volumeBody('db') })).status)
    }
  }
  const code = manual.example('README', 'provisionUnderTest').replace(/^import .*/gm, '')
  await manual.evaluate(code, { assert, provisionUnderTest, startMock: (options: object) => startWorld(t, options) })
  t.strictSame(statuses, [500, 500, 200])
})

t.test('the tap test', async (t) => {
  const child = spawn(process.execPath, [example('retry.test.js')], { env: {} })
  t.match(await ending(child), { code: 0, stdout: /# \{ total: 5, pass: 5 \}/ })
})

t.test('the backup test', async (t) => {
  const child = spawn(process.execPath, ['--test-reporter=tap', example('backup.test.js')], { env: {} })
  t.match(await ending(child), { code: 0, stdout: /^# pass 2$/m })
})

t.test('the curl script', async (t) => {
  t.has(await runCommand(['--nodes', '2', '--', 'sh', example('claims.sh')]), {
    code: 0,
    stdout:
      'node-1 claims: 201\nnode-2 claims: 409\nderegister: volume in use: db\nnode-2 claims after the restore: 201\n',
  })
})

t.test('the Python test', async (t) => {
  t.match(await runCommand(['--acl', '--', 'python3', example('test_token_expiry.py')]), {
    code: 0,
    stderr: /Ran 1 test.*\n\nOK/,
  })
})
