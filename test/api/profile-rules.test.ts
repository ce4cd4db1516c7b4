// Where each profile draws its line: requests that its driver's source takes, beside those that it refuses.
import t from 'tap'
import type { ProfileName } from '../../src/domain/plugins/profiles/index.ts'
import { startClaimWorld } from '../support/claims.ts'
import { capability, volumeBody } from '../support/volumes.ts'

const GIB = 2 ** 30
const NEEDS: Record<string, any> = {
  'ceph-rbd': { Parameters: { clusterID: 'ceph', pool: 'nomad' }, Secrets: { userID: 'admin', userKey: 'key' } },
  efs: { Parameters: { provisioningMode: 'efs-ap', fileSystemId: 'fs-0123abcd' } },
  nfs: { Parameters: { server: 'nas', share: '/export' } },
}
const SINGLE = capability()
const BLOCK = capability('single-node-writer', 'block-device')
const MULTI = capability('multi-node-multi-writer')
const ONE_WRITER = capability('multi-node-single-writer')

const nomad = await startClaimWorld(t, {})
t.beforeEach(async () => {
  await nomad.reset()
  await nomad.clock.freeze()
})

const outcome = ({ status, headers, text }: any): string =>
  status === 200 ? 'ok' : (/rule (\w+):/.exec(headers['x-mock-hint'])?.[1] ?? text)

async function plugin(profile: ProfileName, options?: object) {
  await nomad.plugins.put('csi', { profile, ...options })
  const needs = NEEDS[profile]
  const body = (id: string, fields: any = {}) =>
    volumeBody(id, { PluginID: 'csi', ...needs, ...fields, Parameters: { ...needs?.Parameters, ...fields.Parameters } })
  const create = (id: string, fields?: object) =>
    nomad.send(`PUT /v1/volume/csi/${id}/create`, { body: body(id, fields) })
  return {
    create,
    made: async (id: string, fields?: object) => (await create(id, fields)).json.Volumes[0],
    register: (id: string, ExternalID: string, fields?: object) =>
      nomad.send('PUT /v1/volumes', { body: body(id, { ExternalID, ...fields }) }),
  }
}

const snapshot = (Name: string, Parameters?: object) =>
  nomad.send('PUT /v1/volumes/snapshot', { body: { Snapshots: [{ SourceVolumeID: 'db', Name, Parameters }] } })
const mount = (volume: string, claim?: object) =>
  nomad.claims.add({ volume, node: 'node-1', mode: 'write', ...claim }).then(
    () => 'ok',
    (error) => /rule (\w+):/.exec(error.hint)?.[1] ?? error.message,
  )

const given = (Parameters: object) => ({ Parameters })
const modes = (...RequestedCapabilities: object[]) => ({ RequestedCapabilities })
const within = (key: string, ...zones: string[]) => ({
  RequestedTopologies: { Required: zones.map((zone) => ({ Segments: { [key]: zone } })) },
})
const zonesOf = ({ Topologies }: any) => Topologies.flatMap((each: any) => Object.values(each?.Segments ?? {}))
const [EBS_ZONE, GCE_ZONE] = ['topology.kubernetes.io/zone', 'topology.gke.io/zone']
const REGIONAL = given({ 'replication-type': 'regional-pd' })

const CREATES: Partial<Record<ProfileName, [fields: object, outcome: string][]>> = {
  ebs: [
    [given({ iops: '3000', throughput: '125' }), 'ok'],
    [given({ iops: 'lots' }), 'badParameter'],
    [given({ IOPS: '' }), 'badParameter'],
    [given({ throughput: '125MiB' }), 'badParameter'],
    [given({ tagSpecification_1: 'team=db' }), 'ok'],
    [given({ tagSpecification_1: 'team' }), 'badParameter'],
    [{ ...given({ blockSize: '4096' }), ...modes(BLOCK) }, 'unsupportedMode'],
    [{ Name: 'again', ...given({ type: 'gp3' }) }, 'ok'],
    [{ Name: 'again', ...given({ blockSize: '4096', encrypted: 'false' }) }, 'ok'],
    [{ Name: 'again', ...given({ type: 'gp2' }) }, 'repeatedName'],
    [given({ blockSize: '4 k' }), 'badParameter'],
    [given({ ext4ClusterSize: '16384', ext4BigAlloc: 'true' }), 'ok'],
    [given({ ext4ClusterSize: '16384' }), 'unpairedParameter'],
    [given({ ext4ClusterSize: '16384', ext4BigAlloc: 'false' }), 'unpairedParameter'],
  ],
  'gce-pd': [
    [given({ 'use-allowed-disk-topology': 'true', csiProvisionerSecretName: 'a' }), 'ok'],
    [{ Name: 'again', ...given({ labels: 'team=db, tier=' }) }, 'ok'],
    [{ Name: 'again', ...given({ labels: 'team=web', type: '' }) }, 'ok'],
    [{ Name: 'again', ...given({ type: 'pd-ssd' }) }, 'repeatedName'],
    [{ CloneID: 'projects/example/zones/us-central1-a/disks/again', ...given({ type: 'PD-Standard' }) }, 'ok'],
    [{ CloneID: 'projects/example/zones/us-central1-a/disks/again', ...given({ type: 'pd-ssd' }) }, 'cloneDiffers'],
    [given({ labels: 'Team=db' }), 'badParameter'],
    [given({ type: 'hyperdisk-balanced' }), 'ok'],
    [given({ type: 'Hyperdisk-Balanced-High-Availability' }), 'badParameter'],
    [given({ 'replication-type': 'regional' }), 'badParameter'],
    [{ ...given({ type: 'Hyperdisk-ML' }), ...modes(capability('multi-node-reader-only')) }, 'ok'],
    [{ ...REGIONAL, ...within(GCE_ZONE, 'us-central1-a') }, 'tooFewZones'],
    [within('rack', 'r1'), 'missingTopologyKey'],
    [modes(SINGLE, BLOCK), 'unsupportedMode'],
  ],
  'ceph-rbd': [
    [modes(MULTI, SINGLE), 'ok'],
    [modes(MULTI, BLOCK), 'ok'],
    [modes(MULTI, ONE_WRITER), 'unsupportedMode'],
    [given({ imageFeatures: 'layering' }), 'ok'],
    [given({ imageFeatures: '' }), 'badParameter'],
    [given({ imageFeatures: 'layering,exclusive-lock,object-map,fast-diff' }), 'ok'],
    [given({ imageFeatures: 'layering, exclusive-lock' }), 'badParameter'],
    [given({ imageFeatures: 'layering,object-map' }), 'badParameter'],
    [{ Name: 'again', RequestedCapacityMin: 2 * GIB }, 'ok'],
    [{ Name: 'again', RequestedCapacityMin: GIB }, 'ok'],
    [{ Name: 'again', RequestedCapacityMin: 3 * GIB }, 'repeatedName'],
    [given({ dataPool: '' }), 'badParameter'],
    [{ Secrets: { key: 'k' } }, 'ok'],
    [{ Secrets: { adminId: 'admin' } }, 'missingSecret'],
  ],
  efs: [
    [given({ fileSystemId: 'fs-1' }), 'badParameter'],
    [given({ uid: 'root' }), 'badParameter'],
    [{ MountOptions: { FSType: 'efs' } }, 'ok'],
    [{ MountOptions: { FSType: 'nfs' } }, 'unsupportedMode'],
  ],
  nfs: [
    [given({ mountPermissions: '0770', subDir: 'a..b/c', onDelete: '' }), 'ok'],
    [given({ mountPermissions: 'rwx' }), 'badParameter'],
    [given({ subDir: 'a/../b' }), 'badParameter'],
  ],
  hetzner: [
    [given({ labels: 'team=db, example.com/tier = fast,flag,empty=,' }), 'ok'],
    [given({ labels: '=db' }), 'badParameter'],
    [given({ Labels: 'team: db' }), 'badParameter'],
  ],
  portworx: [
    [modes(BLOCK, SINGLE), 'ok'],
    [{ ...modes(capability('multi-node-multi-writer', 'block-device')), ...given({ backend: 'pure_block' }) }, 'ok'],
    [modes(BLOCK, MULTI), 'unsupportedMode'],
  ],
  'democratic-iscsi': [
    [{ ...modes(ONE_WRITER), MountOptions: { FSType: 'ext4' } }, 'ok'],
    [{ ...modes(BLOCK), MountOptions: { FSType: 'zfs' } }, 'ok'],
    [{ Name: 'db:1' }, 'badName'],
  ],
  strict: [
    [{ Name: 'é'.repeat(64) }, 'ok'],
    [{ Name: 'é'.repeat(65) }, 'longName'],
    [{ Name: 'a\tb' }, 'ok'],
    [{ Name: 'a\u0007b' }, 'badName'],
    [given({ a: 'x'.repeat(4095) }), 'ok'],
    [given({ a: 'x'.repeat(4096) }), 'largeMap'],
    [{ Secrets: { a: 'x'.repeat(4096) } }, 'largeMap'],
    [{ Secrets: { 'api_key.1-a': 'x' } }, 'ok'],
    [{ Secrets: { 'api key': 'x' } }, 'badSecretKey'],
    [within('zone', 'a'), 'unsupportedTopology'],
  ],
}

for (const [profile, cases] of Object.entries(CREATES)) {
  t.test(`creating under ${profile}`, async (t) => {
    const { create } = await plugin(profile as ProfileName)
    for (const [at, [fields, wanted]] of cases.entries()) {
      t.equal(outcome(await create(`db-${at}`, fields)), wanted, JSON.stringify(fields).slice(0, 120))
    }
  })
}

t.test('a regional disk lies in two zones, and any other in one', async (t) => {
  const { made } = await plugin('gce-pd')
  t.same(zonesOf(await made('a', REGIONAL)), ['us-central1-a', 'us-central1-b'])
  const zones = ['us-east1-c', 'us-east1-d']
  t.same(zonesOf(await made('b', { ...REGIONAL, ...within(GCE_ZONE, ...zones) })), zones)
  const zonal = await made('c', given({ 'replication-type': 'None' }))
  t.same([zonal.ExternalID, zonesOf(zonal)], ['projects/example/zones/us-central1-a/disks/c', ['us-central1-a']])
})

for (const [profile, key] of [
  ['ebs', EBS_ZONE],
  ['gce-pd', GCE_ZONE],
] as const) {
  t.test(
    `${profile} keeps a clone in the zone of its source, and takes the snapshot names of Kubernetes`,
    async (t) => {
      const { create, made } = await plugin(profile)
      const { ExternalID: CloneID } = await made('db', within(key, 'far-b'))
      t.same(zonesOf(await made('a', { CloneID })), ['far-b'])
      t.same(zonesOf(await made('b', { CloneID, ...within(key, 'far-a', 'far-b') })), ['far-b'])
      t.equal(outcome(await create('c', { CloneID, ...within(key, 'far-a') })), 'cloneElsewhere')
      t.equal(outcome(await snapshot('nightly', { 'csi.storage.k8s.io/volumesnapshot/name': 'a' })), 'ok')
    },
  )
}

t.test('ebs meets a file system that it cannot make at the mount', async (t) => {
  const { create } = await plugin('ebs')
  for (const FSType of ['xfs', 'btrfs']) t.equal(outcome(await create(FSType, { MountOptions: { FSType } })), 'ok')
  t.same([await mount('xfs'), await mount('btrfs')], ['ok', 'unsupportedMode'])
})

t.test('gce-pd shares any disk among nodes that only read', async (t) => {
  const { made, register } = await plugin('gce-pd')
  const { ExternalID } = await made('db')
  await register('shared', ExternalID, modes(capability('multi-node-reader-only')))
  const { allocation } = await nomad.claims.add({ volume: 'db', node: 'node-1', mode: 'write' })
  t.equal(await mount('shared', { node: 'node-2', mode: 'read' }), 'secondNode')
  await nomad.claims.release(allocation)
  for (const node of ['node-1', 'node-2']) t.equal(await mount('shared', { node, mode: 'read' }), 'ok')
})

t.test('ceph-rbd mounts a file system in every mode but one, and on one node', async (t) => {
  const { create } = await plugin('ceph-rbd')
  for (const id of ['db', 'twin']) await create(id, { Name: 'db', ...modes(SINGLE, ONE_WRITER, MULTI) })
  t.equal(await mount('db', { accessMode: 'multi-node-multi-writer' }), 'unsupportedMode')
  t.equal(await mount('db', { accessMode: 'multi-node-single-writer' }), 'ok')
  t.equal(await mount('twin', { accessMode: 'multi-node-single-writer', node: 'node-2' }), 'secondNode')
})

t.test('ceph-rbd needs a context only for a static volume', async (t) => {
  const { made, register } = await plugin('ceph-rbd')
  const { ExternalID } = await made('db', { ...given({ topologyConstrainedPools: '[]' }), Secrets: { key: 'k' } })
  t.equal(await mount('db'), 'ok')
  t.equal(outcome(await snapshot('nightly')), 'missingSecret', 'snapshots take no migration secret')
  await register('bare', ExternalID)
  t.equal(await mount('bare'), 'ok')
  await register('static', ExternalID, { Context: { staticVolume: 'True', clusterID: 'ceph' } })
  t.equal(await mount('static'), 'missingContext')
})

t.test('efs serves S3 Files, and holds an ID to its form', async (t) => {
  const { made, register } = await plugin('efs')
  t.match((await made('db', given({ provisioningMode: 's3files-ap' }))).ExternalID, /^s3files:fs-0123abcd::fsap-/)
  await register('a', 's3files:fs-0123abcd', { Context: { 'storage.kubernetes.io/csiProvisionerIdentity': '1' } })
  t.equal(await mount('a'), 'ok')
  t.equal(outcome(await register('b', 'fs-1')), 'malformedId')
})

t.test('nfs reads the context of a share that was made by hand, and grows it', async (t) => {
  const { register } = await plugin('nfs')
  const Context = { server: 'nas', share: '/a', mountPermissions: 'rwx' }
  await register('db', 'by-hand', { Context })
  t.equal(await mount('db'), 'badContext')
  t.equal(outcome(await register('db', 'by-hand', { Context, RequestedCapacityMin: GIB })), 'ok')
  t.match(await nomad.call('GET /v1/volume/csi/db'), { Capacity: GIB })
})

t.test('nfs takes a snapshot of any folder that an ID names', async (t) => {
  const { register } = await plugin('nfs')
  await register('db', 'nas#export#db')
  t.match((await snapshot('nightly')).json.Snapshots, [{ ID: 'nas#export#nightly#nightly#db' }])
})

t.test('strict mounts a volume only as what it was created for', async (t) => {
  const { made, register } = await plugin('strict')
  await register('raw', (await made('db')).ExternalID, modes(BLOCK))
  t.equal(await mount('raw'), 'exceedsCapabilities')
  await made('both', modes(SINGLE, BLOCK))
  t.equal(await mount('both', { attachmentMode: 'block-device' }), 'ok')
})

for (const profile of ['democratic-nfs', 'democratic-iscsi'] as const) {
  t.test(`${profile} has a rule of its own for the names of snapshots`, async (t) => {
    await (await plugin(profile)).create('db')
    t.equal(outcome(await snapshot('db-2026-12-30T05:00:00.1+01:00')), 'ok')
    t.equal(outcome(await snapshot('db nightly')), 'badName')
  })

  t.test(`${profile} lets detached snapshots and copies outlast their volume`, async (t) => {
    const { create, made } = await plugin(profile)
    await create('db', { RequestedCapacityMin: 2 * GIB })
    await nomad.claims.release((await nomad.claims.add({ volume: 'db', mode: 'write' })).allocation)
    await snapshot('plain')
    await snapshot('kept', { detachedSnapshots: 'true' })
    const copies = {
      a: { SnapshotID: 'db/kept' },
      b: { SnapshotID: 'db@plain', ...given({ detachedVolumesFromSnapshots: 'true' }) },
      c: { CloneID: 'db', ...given({ 'democratic-csi.org/detachedVolumesFromVolumes': 'true' }) },
    }
    for (const [id, source] of Object.entries(copies)) {
      t.match(await made(id, { ...source, RequestedCapacityMax: GIB }), { Capacity: GIB })
    }
    for (const id of ['db', 'a', 'b', 'c'])
      t.equal(outcome(await nomad.send(`DELETE /v1/volume/csi/${id}/delete`)), 'ok')
    const { Snapshots } = await nomad.call('GET /v1/volumes/snapshot?plugin_id=csi')
    t.same(
      Snapshots.map(({ ID }: any) => ID),
      ['db/kept'],
    )
    t.same(await nomad.hazards(), [], 'the snapshot still holds the data')
  })
}
