// Writes test/formats/NNN.sql for the current format: the world that test/api/formats.test.ts expects to find.
import Sqlite from 'better-sqlite3'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startMock } from '../src/index.ts'
import { APPLICATION_ID, FORMAT_VERSION } from '../src/store/migrate.ts'
import { ROOT_TOKEN } from '../test/parity/harness/target.ts'
import { hostJob, hostVolumeBody } from '../test/support/host-volumes.ts'
import { claimJob } from '../test/support/jobs.ts'
import { withRequests } from '../test/support/world.ts'

async function fill(db: string) {
  const scenario = {
    clock: { set: '2025-01-01T00:00:00Z', frozen: true },
    namespaces: [{ name: 'apps', meta: { team: 'db' } }],
    plugins: [{ id: 'sim', requiredSecrets: { key: 'value' }, topology: { zone: 'a' } }],
    policies: [{ name: 'reader', rules: 'namespace "apps" { policy = "read" }' }],
    roles: [{ name: 'readers', policies: ['reader'] }],
    tokens: [{ secret: '00000000-0000-4000-8000-000000000002', roles: ['readers'] }],
    exits: [{ job: 'nightly', code: 0 }],
  }
  const mock = await startMock({ db, acl: true, rootToken: ROOT_TOKEN, seed: 1, plugins: { ebs: 'ebs' }, scenario })
  const nomad = withRequests(mock)

  const Secrets = { key: 'value' }
  const MountOptions = { FSType: 'ext4', MountFlags: ['noatime'] }
  await nomad.create('db', { RequestedCapacityMin: 5e9, Parameters: { tier: 'fast' }, MountOptions, Secrets })
  await nomad.create('logs', { Namespace: 'apps', RequestedCapacityMin: 2n ** 63n - 1n, Secrets })
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] })
  for (const id of ['holder', 'next']) await nomad.call('PUT /v1/jobs', claimJob(id, 'db'))

  await nomad.plugins.putVolume('ebs', 'vol-0123456789abcdef0')
  await nomad.nodes.put('node-1', { meta: { rack: 'r1' }, hostVolumes: { certs: { readOnly: true } } })
  await nomad.call('PUT /v1/node/pools', { Name: 'storage' })
  await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('scratch'))
  const { Job: sticky } = hostJob('sticky', 'scratch', { Sticky: true })
  sticky.TaskGroups[0].Update = { MaxParallel: 1 }
  await nomad.call('PUT /v1/jobs', { Job: sticky })
  const { Job: nightly } = hostJob('nightly', 'certs', { ReadOnly: true })
  delete nightly.TaskGroups[0].Update
  await nomad.call('PUT /v1/jobs', { Job: { ...nightly, Type: 'batch', Periodic: { Enabled: true, Spec: '@daily' } } })
  await mock.close()
}

function statementsOf(sqlite: Sqlite.Database): string[] {
  const schema = sqlite.prepare("SELECT type, name, sql FROM sqlite_schema WHERE sql <> '' ORDER BY type DESC, rowid")
  return (schema.all() as Record<string, string>[]).flatMap(({ type, name, sql }) => {
    if (type !== 'table') return [sql]
    const columns = sqlite.prepare('SELECT name FROM pragma_table_info(?)').pluck().all(name)
    const values = columns.map((column) => `quote("${column}")`).join(" || ',' || ")
    const rows = sqlite.prepare(`SELECT ${values} FROM "${name}" NOT INDEXED`).pluck().all()
    return [sql, ...rows.map((row) => `INSERT INTO "${name}" VALUES(${row})`)]
  })
}

const folder = mkdtempSync(join(tmpdir(), 'nomad-csi-mock-'))
await fill(join(folder, 'world.db'))
const statements = [
  'PRAGMA foreign_keys = OFF',
  `PRAGMA application_id = ${APPLICATION_ID}`,
  `PRAGMA user_version = ${FORMAT_VERSION}`,
  'BEGIN TRANSACTION',
  ...statementsOf(new Sqlite(join(folder, 'world.db'))),
  'COMMIT',
]
writeFileSync(
  `test/formats/${String(FORMAT_VERSION).padStart(3, '0')}.sql`,
  `-- A dump of a database of format ${FORMAT_VERSION}. Never edit it: each later version must open it whole.\n` +
    statements.map((statement) => `${statement};\n`).join(''),
)
rmSync(folder, { recursive: true })
