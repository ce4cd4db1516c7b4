// The README's commands and the programs in examples/, run as a reader would run them.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import t from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { ending, runCommand } from '../support/command.ts'

const example = (name: string) => packageFile(`examples/${name}`)

t.test("the README's curl commands print what their comments say", async (t) => {
  const [, script] = /```sh\nexport NOMAD_ADDR=.*\n([^`]*)```/.exec(readFileSync(packageFile('README.md'), 'utf8'))!
  const commands = script.trim().split('\n\n')
  const { code, stdout } = await runCommand(['--', 'sh', '-ec', commands.join('\necho @@@\n')])
  t.equal(code, 0)
  for (const [at, output] of stdout.split('@@@').entries()) {
    for (const [, expected] of commands[at].matchAll(/^# (.*)/gm)) t.match(output, expected, expected)
  }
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
