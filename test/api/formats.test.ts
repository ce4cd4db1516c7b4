// Each dump in test/formats holds the same world, as far as its release could store it. scripts/dump-format.ts writes one.
import Sqlite from 'better-sqlite3'
import { readdirSync, readFileSync } from 'node:fs'
import t, { type Test } from 'tap'
import { packageFile } from '../../src/runtime/package-files.ts'
import { FORMAT_VERSION } from '../../src/store/migrate.ts'
import { ROOT_TOKEN } from '../parity/harness/target.ts'
import { claimJob } from '../support/jobs.ts'
import { scratch, startWorld } from '../support/world.ts'

const READER = '00000000-0000-4000-8000-000000000002'
const dumps = readdirSync(packageFile('test/formats'))
  .filter((name) => name.endsWith('.sql'))
  .sort()

t.equal(parseInt(dumps.at(-1)!), FORMAT_VERSION, 'the current format has a dump')

function open(t: Test, dump: string) {
  const db = scratch(t)('world.db')
  new Sqlite(db).exec(readFileSync(packageFile(`test/formats/${dump}`), 'utf8')).close()
  return startWorld(t, { db, acl: true, rootToken: ROOT_TOKEN })
}

for (const dump of dumps) {
  t.test(`${dump} opens whole, and works on`, async (t) => {
    const nomad = await open(t, dump)

    t.has(await nomad.call('GET /v1/volume/csi/db'), {
      Capacity: 5e9,
      Parameters: { tier: 'fast' },
      MountOptions: { FSType: 'ext4', MountFlags: ['[REDACTED]'] },
      Topologies: [null, { Segments: { zone: 'a' } }],
      Schedulable: true,
      Allocations: [{ JobID: 'holder', NodeName: 'node-1', ClientStatus: 'running' }],
    })
    t.has(await nomad.call('GET /v1/namespace/apps'), { Meta: { team: 'db' } })
    t.equal((await nomad.call('GET /v1/acl/tokens')).length, 2)
    t.equal(
      (await nomad.send('GET /v1/volume/csi/logs?namespace=apps', { token: READER })).json.Capacity,
      2n ** 63n - 1n,
    )
    t.equal((await nomad.send('GET /v1/volume/csi/db', { token: READER })).status, 403)
    t.has((await nomad.call('GET /v1/volumes/external?plugin_id=sim')).Volumes, [
      { PublishedExternalNodeIDs: ['node-1'] },
      { ExternalID: 'vol-logs' },
    ])

    t.match((await nomad.create('copy', { SnapshotID: 'snap-nightly' })).text, 'missing or wrong secret key')
    t.equal((await nomad.create('copy', { SnapshotID: 'snap-nightly', Secrets: { key: 'value' } })).status, 200)
    await nomad.nodes.put('node-1', { resources: { memory: 100 } })
    const { headers } = await nomad.send('PUT /v1/jobs', { body: claimJob('extra', 'copy', { node: 'node-1' }) })
    t.match(headers['x-mock-hint'], 'has 0 of its 100 free', 'its allocations take room')
    await nomad.call('DELETE /v1/job/extra')
    await nomad.nodes.put('node-1', { resources: { memory: '4TiB' } })
    await nomad.call('DELETE /v1/job/holder')
    const { Allocations } = await nomad.call('GET /v1/volume/csi/db')
    t.has(
      Allocations,
      [{ JobID: 'next', ClientStatus: 'running' }],
      'the waiting job mounts it, with the stored secret',
    )
  })

  t.test(`${dump} knows its disks, and the writer of one`, async (t) => {
    const nomad = await open(t, dump)
    const stored = (await nomad.storage()).filter(({ plugin }) => plugin === 'sim')
    t.has(stored, [
      { id: 'vol-db', volume: 'db', data: [{ volume: 'db', isLatest: true }] },
      { id: 'vol-logs', namespace: 'apps', data: { length: 0 } },
      { id: 'snap-nightly', volume: 'db', source: { kind: 'disk', id: 'vol-db' } },
    ])
    await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'hot' }] })
    t.has(await nomad.hazards(), [{ kind: 'snapshot under a writer', volume: 'db' }])
  })
}

for (const dump of dumps.filter((name) => parseInt(name) >= 11)) {
  t.test(`${dump} has its deployments, periodic jobs, host volumes and profiles`, async (t) => {
    const nomad = await open(t, dump)
    t.has(await nomad.call('GET /v1/job/sticky/deployments'), [{ JobID: 'sticky', Status: 'successful' }])
    t.has(
      await nomad.call('GET /v1/jobs?prefix=nightly/'),
      [{ Status: 'dead' }],
      'a missed launch ran by its exit rule',
    )
    t.has(await nomad.call('GET /v1/volumes?type=host'), [{ Name: 'scratch', State: 'ready' }])
    t.has(await nomad.call('GET /v1/volumes/claims'), [{ JobID: 'sticky', VolumeName: 'scratch' }])
    t.has(await nomad.call('GET /v1/node/pool/storage'), { Name: 'storage' })
    t.has(await nomad.call('GET /v1/client/metadata'), { Meta: { rack: 'r1' } })
    t.strictSame(await nomad.leaks(), [{ kind: 'volume', plugin: 'ebs', id: 'vol-0123456789abcdef0' }])
    t.match((await nomad.create('new', { PluginID: 'ebs' })).json.Volumes, [{ ExternalID: /^vol-[\da-f]{17}$/ }])
  })
}
