// The examples in the manual's page on problems and hazards.
import assert from 'node:assert/strict'
import t from 'tap'
import { runCommand } from '../support/command.ts'
import { claimJob } from '../support/jobs.ts'
import { evaluate, example, PATH } from '../support/manual.ts'
import { scratch, startWorld } from '../support/world.ts'

const WEB = `job "web" {
  group "app" {
    volume "data" {
      type            = "csi"
      source          = "db"
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
    }
    task "app" {
      driver = "docker"
      config { image = "app" }
    }
  }
}`

t.test('a blocked job', async (t) => {
  const path = scratch(t, { 'web.nomad.hcl': WEB })
  const [, ...args] = example('problems', '--fail-on-problems').trim().split(' ')
  const env = { PATH, CHECKPOINT_DISABLE: '1', NOMAD_CLI_SHOW_HINTS: 'false', NOMAD_CSI_MOCK_LOG_LEVEL: 'silent' }
  t.has(await runCommand([...args.slice(0, -1), path('web.nomad.hcl')], env), {
    code: 1,
    stderr: example('problems', 'the command succeeded'),
  })

  const nomad = await startWorld(t)
  await nomad.call('PUT /v1/jobs', claimJob('web', 'db'))
  t.strictSame(await nomad.problems(), JSON.parse(example('problems', '"remedy"')))
})

t.test('a migration, and its fix', async (t) => {
  let nomad!: Awaited<ReturnType<typeof startWorld>>
  const scope = { assert, startMock: async (options: object) => (nomad = await startWorld(t, options)) }
  const broken = example('problems', 'no SnapshotID')
  await t.rejects(evaluate(broken, scope), /data lost/)
  await evaluate(broken.replace("ID: 'new',", "ID: 'new', SnapshotID: 'snap-move',"), scope)
  await nomad.claims.add({ volume: 'new', mode: 'write' })
  t.strictSame(await nomad.storage(), [JSON.parse(example('problems', '"isLatest"'))])

  await nomad.create('db')
  t.has(await evaluate(`${example('testing', 'const volume')}; return volume`, { nomad }), { ID: 'db' })
})
