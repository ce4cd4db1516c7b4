// The examples in the manual's pages on testing, cut out of the pages and run. scripts/check-package runs those for Jest,
// Vitest, tap and TypeScript.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import https from 'node:https'
import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import t, { type Test } from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { runCommand, withCommand } from '../support/command.ts'
import { call, send } from '../support/http.ts'
import { evaluate, example, PATH, read, shell } from '../support/manual.ts'
import { until } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

const LIBRARY = pathToFileURL(packageFile('dist/index.js')).href

function scenarioFiles(t: Test, world: string) {
  const files = { 'postgres.hcl': 'postgres.hcl', 'storage.hcl': 'storage-admin.hcl' }
  const contents = Object.entries(files).map(([name, source]) => [name, read(`examples/scenario/${source}`)])
  return scratch(t, { ...Object.fromEntries(contents), 'world.yaml': world })('world.yaml')
}

t.test('testing.md: a suite', async (t) => {
  const suite = example('testing', 'backUp').replace('nomad-csi-mock', LIBRARY).replace('test/', '')
  const path = scratch(t, { 'world.yaml': 'volumes: [{ id: db }]', 'suite.mjs': `${suite}\nfunction backUp() {}` })
  t.match(await shell(`"${process.execPath}" --test-reporter=tap suite.mjs`, {}, path('.')), /^# pass 1$/m)
})

t.test('testing.md and controls.md: regions, the clock, faults, stubs, the journal and the calls', async (t) => {
  const nomad = await startWorld(t)
  await shell(example('testing', 'worker-1') + example('controls', '"frozen"'), nomad.env)
  t.has(await nomad.regions.list(), [{ name: 'global' }, { name: 'worker-1' }])
  t.has(await nomad.clock.get(), { now: '2030-01-01T02:00:00Z' })

  await nomad.create('db')
  await nomad.call('PUT /v1/volumes/snapshot', {
    Snapshots: [{ SourceVolumeID: 'db', Name: 'a', Parameters: { tier: 'cold' } }],
  })
  for (const text of ['calls.list', 'faults.add', 'stubs.add'])
    await evaluate(example('controls', text), { nomad, assert })
  await t.rejects(nomad.create('other'), { code: 'ECONNRESET' })
  t.has(await nomad.send('GET /v1/volumes'), { status: 429, headers: { 'retry-after': '2' } })
  t.strictSame(await nomad.call('GET /v1/var/backup'), { Items: { keep: '7' } })

  const [entry] = await nomad.journal.list({ failed: true })
  t.has(entry, { status: 0, calls: [{ code: 'RESOURCE_EXHAUSTED' }] })
  const shown = JSON.parse(example('controls', '"accessor"'))
  t.strictSame(
    [entry, entry.calls[0]].map((each) => Object.keys(each).sort()),
    [shown, shown.calls[0]].map((each) => Object.keys(each).sort()),
  )
})

t.test('testing.md and running.md: mutual TLS', async (t) => {
  const { startMock } = await import(LIBRARY)
  const scope = { startMock, execFileSync, once, https, process: { env: { PATH, CHECKPOINT_DISABLE: '1' } } }
  const code = `${example('testing', 'mtls: true')}\nawait nomad.close()\nreturn response.statusCode`
  t.equal(await evaluate(code, scope), 200)

  const path = scratch(t, {
    'conftest.py': example('testing', 'import os, pytest'),
    'test_it.py': 'def test_it(): pass',
  })
  for (const flags of [[], ['--mtls', '--acl']]) {
    t.match(await runCommand([...flags, '--', 'pytest', path('.')]), { code: 0, stdout: /1 passed/ }, flags.join(' '))
  }

  const command = `"${process.execPath}" "${packageFile('dist/cli/main.js')}"`
  t.match(
    await shell(example('running', '--mtls').replace('nomad-csi-mock', command), {}, path('.')),
    'Container Storage',
  )
})

t.test('scenarios.md', async (t) => {
  const world = example('scenarios', 'snapshots:')
  const nomad = await startWorld(t, { acl: true, scenario: scenarioFiles(t, world) })
  t.strictSame(await nomad.volumeIds(), ['postgres', 'uploads'])

  const mistaken = scenarioFiles(t, world.replace('{ id: uploads,', '{ id: uploads, plugin: ebz,'))
  const { stderr } = await runCommand(['--scenario', mistaken, '--', 'true'])
  t.equal(stderr.replace(`${dirname(mistaken)}/`, ''), example('scenarios', 'ebz'))
})

t.test('acl.md', async (t) => {
  const [start, ...commands] = example('acl', '--root-token').split('\n')
  const flags = start.split(' ').slice(1)
  const path = scratch(t, { 'storage.hcl': 'namespace "default" { policy = "write" }' })
  await withCommand(flags, async ({ address }) => {
    const env = { NOMAD_ADDR: address, NOMAD_TOKEN: flags[2] }
    const [, token] = /Secret ID += (\S+)/.exec(await shell(commands.join('\n'), { NOMAD_ADDR: address }, path('.')))!
    const { headers } = await send({ address, token }, 'PUT /v1/volume/csi/db/create', { body: volumeBody('db') })
    t.equal(`X-Mock-Hint: ${headers['x-mock-hint']}\n`, example('acl', 'X-Mock-Hint'))

    const { secret, accessor } = JSON.parse(await shell(example('acl', '"preset"'), env))
    await call({ address, token: secret }, 'PUT /v1/volume/csi/db/create', volumeBody('db'))
    await call({ address, token: secret }, 'GET /v1/volume/csi/db')
    const reply = await shell(example('acl', 'least-privilege').replace('| jq -r .rules', ''), {
      ...env,
      ACCESSOR: accessor,
    })
    t.equal(JSON.parse(reply).rules, example('acl', 'capabilities = ['))
  })
})

t.test('watching.md', async (t) => {
  const nomad = await startWorld(t, {
    scenario: { volumes: [{ id: 'db-1', parameters: { tier: 'gold' } }, { id: 'db' }] },
  })
  t.has(JSON.parse(await shell(example('watching', 'filter='), nomad.env)), { length: 1, 0: { ID: 'db-1' } })
  t.match(await shell(example('watching', 'fuzzy'), nomad.env), /"volumes":\["db","db-1"\].*"plugins":\[\{"ID":"sim"/s)

  const { headers } = await nomad.send('GET /v1/volumes?type=csi')
  const blocking = shell(
    example('watching', 'wait=30s').replace('index=12', `index=${headers['x-nomad-index']}`),
    nomad.env,
  )
  const stream = shell(example('watching', 'event/stream'), nomad.env)
  await until('the first read', async () => (await nomad.journal.list({ path: '/v1/volumes' })).length === 3)
  await until('the stream', async () => (await nomad.journal.list({ path: '/v1/event/*' })).length === 1)
  await nomad.call('DELETE /v1/volume/csi/db')
  t.match(await blocking, /"ID":"db".*HTTP\/1.1 200(?!.*"ID":"db")/s)
  await nomad.reset()
  t.match(await stream, /^\{\}\n.*CSIVolumeDeregistered/s)
})
