import Sqlite from 'better-sqlite3'
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { startMock } from '../../src/index.ts'
import { openFile, openShared } from '../../src/store/open.ts'
import { NEEDS_SHELL, runCommand, startCommand } from '../support/command.ts'
import { call, send } from '../support/http.ts'
import { volumeBody } from '../support/volumes.ts'
import { scratch, startWorld } from '../support/world.ts'

function withSqlite<T>(file: string, work: (sqlite: Sqlite.Database) => T): T {
  const sqlite = new Sqlite(file)
  try {
    return work(sqlite)
  } finally {
    sqlite.close()
  }
}

t.test('the file is private, in WAL mode, and holds a write by the time of its reply', async (t) => {
  const db = scratch(t)('world.db')
  const nomad = await startWorld(t, { db })
  await nomad.create('db')
  t.strictSame(
    [db, `${db}-wal`].map((file) => statSync(file).mode & 0o777),
    [0o600, 0o600],
  )
  withSqlite(db, (sqlite) => {
    t.equal(sqlite.pragma('journal_mode', { simple: true }), 'wal')
    t.strictSame(sqlite.prepare('SELECT id FROM volumes').pluck().all(), ['db'])
  })
})

t.test('a commit is synced to the disk', async (t) => {
  const [own, shared] = [openFile(scratch(t)('world.db')), openShared(scratch(t)('disks.db'))]
  const EXTRA = 3
  for (const sqlite of [own.sqlite, shared]) t.equal(sqlite.pragma('synchronous', { simple: true }), EXTRA)
  own.close(false)
  shared.close()
})

t.test('the name :memory: makes no file', async (t) => {
  await (await startWorld(t, { db: ':memory:' })).create('db')
  t.strictSame(await (await startWorld(t, { db: ':memory:' })).volumeIds(), [])
  t.notOk(existsSync(':memory:'))
})

t.test('an empty file that is given is made private', async (t) => {
  const db = scratch(t, { 'world.db': '' })('world.db')
  await startWorld(t, { db })
  t.equal(statSync(db).mode & 0o777, 0o600)
})

t.test('a restart keeps the index rising, and a seed repeats no ID', async (t) => {
  const options = { db: scratch(t)('world.db'), seed: 1, acl: true }
  const tokens = []
  for (let run = 0; run < 3; run++) {
    const nomad = await startWorld(t, options)
    tokens.push(await nomad.call('PUT /v1/acl/token', { Type: 'management' }))
    await nomad.close()
  }
  t.equal(new Set(tokens.map(({ AccessorID }) => AccessorID)).size, 3)
  t.ok(tokens[0].CreateIndex < tokens[1].CreateIndex && tokens[1].CreateIndex < tokens[2].CreateIndex)
})

t.test('a file that cannot be used gets one line, and is left untouched', async (t) => {
  const path = scratch(t, { 'notes.txt': 'not a database' })
  withSqlite(path('other.db'), (sqlite) => sqlite.exec('CREATE TABLE theirs (x)'))
  for (const name of ['newer.db', 'corrupt.db', 'cut.db']) await (await startMock({ db: path(name) })).close()
  withSqlite(path('newer.db'), (sqlite) => sqlite.pragma('user_version = 999'))
  writeFileSync(path('corrupt.db'), readFileSync(path('corrupt.db')).fill(0xab, 20_000, 60_000))
  writeFileSync(path('cut.db'), readFileSync(path('cut.db')).subarray(0, 10_000))
  const holder = await startWorld(t, { db: path('busy.db') })
  symlinkSync(path('busy.db'), path('link.db'))

  const problems = {
    'notes.txt': 'it is not a nomad-csi-mock database',
    'other.db': 'it is not a nomad-csi-mock database',
    'newer.db': 'it is from a newer version (format 999; this version reads up to',
    'corrupt.db': 'it is corrupt',
    'cut.db': 'it is corrupt',
    'busy.db': 'it is in use by another instance',
    'link.db': 'it is in use by another instance',
  }
  for (const [name, problem] of Object.entries(problems)) {
    const before = readFileSync(path(name))
    const { code, stderr } = await runCommand(['--port', '0', '--db', path(name)])
    t.strictSame([code, stderr.split('\n').length], [1, 2], name)
    t.match(stderr, `cannot use the database ${path(name)}: ${problem}`)
    t.ok(readFileSync(path(name)).equals(before))
  }
  t.strictSame(
    readdirSync(path('')).filter((name) => !(name in problems || name.startsWith('busy'))),
    [],
    'nothing is left beside them',
  )
  await t.rejects(startMock({ db: path('busy.db') }), /in use/, 'in the same process too')
  await t.rejects(startMock({ db: path('no/such.db') }), /its folder does not exist/)
  await t.rejects(startMock({ db: path('') }), /it is a folder/)
  t.equal((await holder.create('db')).status, 200)
})

t.test('on a full disk a write fails whole, and reads go on', NEEDS_SHELL, async (t) => {
  const db = scratch(t)('world.db')
  // A limit on file size fails writes as a full disk does, and needs no root.
  const server = await startCommand(['--db', db], { through: ['sh', '-c', 'ulimit -f 4000 && exec "$@"', 'sh'] })
  const create = (n: number) =>
    send(server, 'PUT /v1/volume/csi/x/create', {
      body: volumeBody(`v${n}`, { Parameters: { pad: 'x'.repeat(50_000) } }),
    })
  let made = 0
  let reply = await create(made)
  while (reply.status === 200 && made < 500) reply = await create(++made)
  t.match(reply, { status: 500, text: /^could not write to the database/, headers: { 'x-mock-hint': /disk/ } })

  const counts = async (endpoint: { address: string }) => [
    (await call(endpoint, 'GET /v1/volumes?type=csi')).length,
    (await call(endpoint, 'GET /v1/volumes/external?plugin_id=sim')).Volumes.length,
  ]
  t.ok(made > 0)
  t.strictSame(await counts(server), [made, made])
  await server.stop()
  t.strictSame(await counts(await startWorld(t, { db })), [made, made])
})
