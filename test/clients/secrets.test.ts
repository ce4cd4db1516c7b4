// Stored secrets outlive the process, reach the plugin, and show nowhere else.
import t, { type Test } from 'tap'
import { startCommand } from '../support/command.ts'
import { call, send } from '../support/http.ts'
import { nomadCli, succeeding, volumeSpec } from '../support/nomad-cli.ts'
import { scratch } from '../support/world.ts'

const SECRET = 'hunter2-token'
const FLAG = 'password=hunter2-flag'

async function serve(t: Test, db: string) {
  const server = await startCommand(['--db', db, '--log-level', 'debug'])
  t.teardown(() => server.stop())
  return server
}

t.test('a snapshot after a restart uses the stored secret', async (t) => {
  const db = scratch(t)('world.db')
  const spec = volumeSpec('db', `secrets { auth-token = "${SECRET}" }\nmount_options { mount_flags = ["${FLAG}"] }`)

  const first = await serve(t, db)
  await call(first, 'PUT /_mock/plugins/sim', { requiredSecrets: { 'auth-token': SECRET } })
  const refused = await nomadCli(first)('volume create -', { input: volumeSpec('db') })
  t.match(refused, { code: 1, stderr: 'missing or wrong secret auth-token' })
  await succeeding(nomadCli(first))('volume create -', { input: spec })
  const firstLog = await first.stop('SIGKILL')

  const second = await serve(t, db)
  const nomad = nomadCli(second)
  const run = succeeding(nomad)
  t.match(await run('volume snapshot create -verbose db nightly'), 'snap-nightly')
  t.match(await nomad('volume snapshot list -plugin sim'), { code: 1, stderr: 'missing or wrong secret auth-token' })
  t.match(await run(`volume snapshot list -plugin sim -verbose -secret auth-token=${SECRET}`), 'snap-nightly')

  const status = await run('volume status -json db')
  t.has(JSON.parse(status), { Secrets: null, MountOptions: { MountFlags: ['[REDACTED]'] } })
  const malformed = await send(second, 'PUT /v1/volumes', {
    raw: `{"Volumes":[{"Secrets":{"auth-token":"${SECRET}",}}]}`,
  })
  t.equal(malformed.status, 400)
  const journal = await call(second, 'GET /_mock/journal')
  await run('volume delete db')

  const secondLog = await second.stop('SIGTERM')
  t.match(secondLog.stdout + secondLog.stderr, '/v1/volumes/snapshot', 'the log has every request')
  t.notMatch(JSON.stringify([firstLog, secondLog, status, malformed, journal]), 'hunter2')
})
