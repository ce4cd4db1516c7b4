import t from 'tap'
import { PROFILES, type ProfileName } from '../../src/domain/plugins/profiles/index.ts'
import { startClaimWorld } from '../support/claims.ts'
import { pluginJob } from '../support/jobs.ts'

const nomad = await startClaimWorld(t, { detectProfiles: true })
t.beforeEach(() => nomad.reset())

const docker = (image: string, ...args: string[]) => ({ Driver: 'docker', Config: { privileged: true, image, args } })
const ceph = (...args: string[]) => docker('quay.io/cephcsi/cephcsi:v3.12.0', ...args)
const democratic = (EmbeddedTmpl: string, ...args: string[]) => ({
  ...docker('democraticcsi/democratic-csi:v1.9.0', ...args),
  Templates: [{ DestPath: 'local/driver.yaml', EmbeddedTmpl }],
})

function run(id: string, task: object, on = nomad) {
  const { Job } = pluginJob(id)
  Object.assign(Job.TaskGroups[0].Tasks[0], { Env: null }, task)
  return on.send('PUT /v1/jobs', { body: { Job } })
}

const CASES: [title: string, task: object, profile: ProfileName | undefined, id?: string][] = [
  ['an image', docker('public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.64.0'), 'ebs'],
  ["Microsoft's copy of an image", docker('mcr.microsoft.com/k8s/csi/nfs-csi:latest'), 'nfs'],
  ["the image of Nomad's demo", docker('registry.gitlab.com/rocketduck/csi-plugin-nfs:1.1.0'), 'rocketduck-nfs'],
  ['an image in the environment', { ...docker('${IMAGE}'), Env: { IMAGE: 'amazon/aws-efs-csi-driver' } }, 'efs'],
  ['a command', { Config: { command: 'local/nfsplugin' } }, 'nfs'],
  ["the driver's name as the ID", docker('private/copy'), 'hetzner', 'csi.hetzner.cloud'],
  ["the driver's name in a flag", docker('private/copy', '--drivername=nfs.csi.k8s.io'), 'nfs'],
  ['a profile that is named', { ...docker('amazon/aws-efs-csi-driver'), Env: { CSI_SIM: '{"profile":"nfs"}' } }, 'nfs'],
  ['a task that is written for the emulator', { Env: { CSI_SIM: '{}' } }, 'sim', 'csi.hetzner.cloud'],
  ['another driver', docker('juicedata/juicefs-csi-driver'), undefined],

  ['GCE', docker('gcp-compute-persistent-disk-csi-driver', '--enable-data-cache=false'), 'gce-pd'],
  ['GCE with more features', docker('gcp-compute-persistent-disk-csi-driver', '--allow-hdha-provisioning'), undefined],

  ['RBD', ceph('--type=rbd'), 'ceph-rbd'],
  ['CephFS', ceph('--type', 'cephfs'), undefined],
  ['CephFS with one dash', ceph('-type=cephfs'), undefined],
  ['CephFS by its name', ceph('--drivername=cephfs.csi.ceph.com'), undefined],

  ['NFS on ZFS, whatever the ID', democratic('driver: freenas-api-nfs\n'), 'democratic-nfs', 'iscsi'],
  ['iSCSI on ZFS', democratic('# driver: freenas-nfs\n  driver: "freenas-iscsi"\r\n'), 'democratic-iscsi'],
  ['a backend in JSON', democratic('{"driver": "zfs-generic-iscsi"}'), 'democratic-iscsi'],
  ['a backend by the ID', democratic('{{ key "csi" }}'), 'democratic-nfs', 'truenas-nfs'],
  ['a backend by its flag', democratic('{{ key "csi" }}', '--csi-name=my.iscsi'), 'democratic-iscsi'],
  ['no sign of the backend', democratic('{{ key "csi" }}'), undefined],
  ['modes of its own', democratic('driver: freenas-iscsi\ncsi:\n  access_modes: [a]'), undefined],
]
for (const backend of ['zfs-local-zvol', 'local-hostpath', 'node-manual', 'nfs-client']) {
  CASES.push([backend, democratic(`driver: ${backend}`), undefined, 'org.democratic-csi.nfs'])
}

for (const [title, task, profile, id = 'csi'] of CASES) {
  t.test(`${title} gives ${profile ?? 'sim, with a hint'}`, async (t) => {
    const { headers } = await run(id, task)
    t.equal((await nomad.call(`GET /v1/plugin/csi/${id}`)).Provider, PROFILES[profile ?? 'sim'].options.provider)
    t.match(headers['x-mock-hint'] ?? '', profile ? /^$/ : `No profile is known for the driver of the plugin "${id}"`)
  })
}

t.test('without the option, a driver is sim and gets no hint', async (t) => {
  const plain = await startClaimWorld(t)
  t.notOk((await run('a', docker('juicedata/juicefs-csi-driver'), plain)).headers['x-mock-hint'])
  await run('b', ceph('--type=rbd'), plain)
  t.equal((await plain.call('GET /v1/plugin/csi/b')).Provider, 'sim.csi.example.com')
})
