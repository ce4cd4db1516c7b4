// explore.md and lag.md, with the real CLI.
import assert from 'node:assert/strict'
import t from 'tap'
import { explore } from '../../src/index.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { runCommand } from '../support/command.ts'
import { call } from '../support/http.ts'
import { claimJob } from '../support/jobs.ts'
import { evaluate, example, PATH } from '../support/manual.ts'
import { nomadCli, succeeding } from '../support/nomad-cli.ts'
import { client, PAIRS } from '../support/tools.ts'
import { startWorld } from '../support/world.ts'

t.test('the migration has the finding that the manual shows, and its fix has not', async (t) => {
  const inFolder = (name: string) => packageFile(`examples/migrate/${name}`)
  const replay = (script: string) =>
    runCommand(
      ['explore', '--only', 'fail:CreateSnapshot:db', '--scenario', inFolder('world.yaml'), '--', inFolder(script)],
      {
        PATH,
        CHECKPOINT_DISABLE: '1',
      },
    )
  const [finding] = /^false success {2}[^|]+\n/m.exec(example('explore', 'trials planned'))!
  t.match(await replay('migrate.sh'), { code: 1, stdout: finding })
  t.match(await replay('migrate-fixed.sh'), { code: 0, stdout: /No findings in 1 trial\./ })
})

t.test("the manual's test, and its report", async (t) => {
  const snapshot = { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] }
  const backUp = (address: string) => call({ address }, 'PUT /v1/volumes/snapshot', snapshot)
  await evaluate(example('explore', 'backUp').replace(/^import .*/gm, ''), { assert, explore, backUp })

  const { options, tool } = PAIRS['makes its token again when it is run again']
  t.strictSame(await explore(options, (env) => tool(client(env), false)), JSON.parse(example('explore', '"notStruck"')))
})

t.test("the manual's poll in lockstep", async (t) => {
  const submitJob = (address: string) => call({ address }, 'PUT /v1/jobs', claimJob('web', 'db'))
  const startMock = (options: object) => startWorld(t, options)
  await t.resolves(evaluate(example('lag', 'submitJob'), { assert, startMock, submitJob }))
})

t.test('in lockstep the CLI follows a rolling update of a quarter of an hour', async (t) => {
  const world = await startWorld(t, { lockstep: true, seed: 1 })
  const nomad = succeeding(nomadCli(world))
  const job = (image: string) => `job "web" {
    update {
      min_healthy_time = "5m"
      healthy_deadline = "8m"
    }
    group "web" {
      count = 3
      task "web" {
        driver = "docker"
        config { image = "${image}" }
      }
    }
  }`
  for (const image of ['web:1', 'web:2'])
    t.match(await nomad('job run -', { input: job(image) }), /completed successfully/)
  t.match((await world.clock.get()).now, /^2025-01-01T00:20:/)
})
