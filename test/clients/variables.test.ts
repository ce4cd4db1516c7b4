// Variables with the real CLI, and the examples of their page and of the one on Terraform.
import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import t from 'tap'
import { startMock } from '../../src/index.ts'
import { packageFile } from '../../src/runtime/package-files.ts'
import { tokenWith } from '../support/acl.ts'
import { ending } from '../support/command.ts'
import { hostJob, hostVolumeBody } from '../support/host-volumes.ts'
import { evaluate, example, shell } from '../support/manual.ts'
import { nomadCli, succeeding } from '../support/nomad-cli.ts'
import { scratch, startWorld, withRequests } from '../support/world.ts'

t.setTimeout(120_000)

t.test('variables.md', async (t) => {
  const path = scratch(t, {
    'world.yaml': example('variables', 'variables:'),
    'db.nv.hcl': 'path = "nomad/jobs/db"\nitems { user = "app" }',
    'db.nomad.hcl': `job "db" {\ntask "db" {\ndriver = "exec"\n${example('variables', 'nomadVar')}}\n}`,
  })
  const nomad = await startWorld(t, { acl: true, scenario: path('world.yaml') })
  t.has(await nomad.call('GET /v1/var/nomad/jobs/replica'), { Items: { user: 'reader' } })

  const { SecretID } = await tokenWith(nomad, 'backup', example('variables', 'capabilities'))
  await nomad.call('DELETE /v1/var/backup/db')
  const output = await shell(example('variables', 'var purge'), { ...nomad.env, NOMAD_TOKEN: SecretID })
  t.match(output, /\n7.*someone was first.*backup\/db.*purged/s)

  await evaluate(example('variables', 'lock-acquire'), { nomad })
  t.equal((await nomad.call('GET /v1/var/movers/db')).Lock, undefined)

  await nomad.call('DELETE /v1/var/nomad/jobs/db')
  await succeeding(nomadCli(nomad))(['job', 'run', '-detach', path('db.nomad.hcl')])
  t.match(await nomad.journal.list({ path: '/v1/jobs' }), [{ hint: /reads the variable "nomad\/jobs\/db"/ }])
  const [{ remedy }] = await nomad.problems()
  await shell(remedy.split('`')[1], nomad.env)
  t.strictSame(await nomad.problems(), [], 'the remedy works')
})

t.test('the example of two movers', async (t) => {
  const child = spawn(process.execPath, [packageFile('examples/lock.test.js')], { env: {} })
  t.match(await ending(child), { code: 0, stdout: /# \{ total: 7, pass: 7 \}/ })
})

t.test('nomad var lock holds the lock while its command runs', async (t) => {
  const nomad = await startWorld(t)
  t.match(await shell('nomad var lock movers/db "nomad var get -out json movers/db"', nomad.env), '"Lock": {')
  t.equal((await nomad.call('GET /v1/var/movers/db')).Lock, undefined)
})

t.test('a scenario makes of a spec what the CLI makes of it, or refuses it too', async (t) => {
  const specs = {
    hcl: [
      'path = " /a/"\nitems { mode = 0750, on = true, size = 1.50, "a.b" = "${x}" }\nitems { on = "again" }',
      'path = "b"\npath = "a"\nmodify_index = 0\nitems = { text = <<END\nx\nEND\n}',
      '{ "path": "a", "items": { "a": "1" } }',
      '{ "Path": "a", "Items": { "a": "1" } }',
      'path = "a"\nitems "label" { a = "1" }',
      'path = "a"\nitems {}',
    ],
    json: ['{ "path": "a", "ITEMS": { "a": null }, "Other": 1 }', '{ "Path": "a", "Items": { "a": 1 } }', 'path = "a"'],
  }
  const target = await startWorld(t)
  const path = scratch(t)
  let accepted = 0
  for (const [form, spec] of Object.entries(specs).flatMap(([form, texts]) => texts.map((text) => [form, text]))) {
    const file = path(`spec.nv.${form}`)
    writeFileSync(file, spec)
    await target.reset()
    await nomadCli(target)(['var', 'put', `@${file}`])
    const expected = (await target.send('GET /v1/var/a')).json?.Items
    const mock = await startMock({ scenario: { variables: [file] } }).then(withRequests, () => undefined)
    t.strictSame(mock && (await mock.call('GET /v1/var/a')).Items, expected, spec)
    await mock?.close()
    if (expected) accepted++
  }
  t.equal(accepted, 4)
})

t.test("terraform.md: the provider's requests lose the destroy race, and win it after the wait", async (t) => {
  const nomad = await startWorld(t, { scenario: { clock: { frozen: true } } })
  const { Volume } = await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('data'))
  await nomad.call('PUT /v1/jobs', hostJob('db', 'data'))
  await nomad.clock.lag('300ms')
  await nomad.call('DELETE /v1/job/db?purge=false')
  t.match((await nomad.send(`DELETE /v1/volume/host/${Volume.ID}`)).text, 'in use by allocations')

  const [, command] = /command = (".*")/.exec(example('terraform', 'tasks_ended'))!
  await Promise.all([shell(`exec </dev/null; ${JSON.parse(command)}`, nomad.env), nomad.clock.unfreeze()])
  t.equal((await nomad.send(`DELETE /v1/volume/host/${Volume.ID}`)).status, 200)
})
