import t from 'tap'
import { buildJob } from '../../src/domain/jobs/canonical.ts'
import { driverFailure, labelledMounts } from '../../src/domain/jobs/selinux.ts'
import type { Quirk } from '../../src/domain/quirks.ts'

const PLUGIN = { CSIPluginConfig: { ID: 'p', Type: 'controller' } }
const READER = { VolumeMounts: [{ Volume: 'data', Destination: '/data', ReadOnly: true }] }

/** What becomes of a task on a node with this label. */
function start(task: object, label: string | undefined, ...quirks: Quirk[]) {
  const Volumes = { data: { Type: 'csi', Source: 'db' }, frozen: { Type: 'csi', Source: 'old', ReadOnly: true } }
  const job = buildJob({ TaskGroups: [{ Volumes, Tasks: [{ Name: 't', ...task }] }] }, { namespace: '', region: '' })
  const [group] = job.TaskGroups
  const host = { label, quirks: new Set(quirks) }
  const mounts = labelledMounts(group.Tasks[0], group, host, ({ Source }) => `/csi/${Source}`)
  return {
    mounts: mounts.map(({ source, destination, options }) => `${source} ${destination} ${options}`.trim()),
    failure: driverFailure(group.Tasks[0], group, host),
  }
}

for (const Driver of ['docker', 'podman']) {
  t.test(`${Driver} labels every bind and CSI mount, after a comma`, async (t) => {
    const Config = {
      volumes: ['/a:/b', '/c:/d:ro,rslave', '/e:/f:z'],
      mount: [
        { type: 'bind', source: '/g', target: '/h', readonly: true },
        { type: 'tmpfs', target: '/tmp' },
      ],
    }
    const VolumeMounts = [
      { Volume: 'data', Destination: '/data' },
      { Volume: 'frozen', Destination: '/old', PropagationMode: 'host-to-task' },
      { Volume: 'data', Destination: '/private', SELinuxLabel: 'Z' },
    ]
    t.strictSame(start({ Driver, Config, VolumeMounts }, 'z'), {
      mounts: [
        ...['/a /b z', '/c /d ro,rslave,z', '/e /f z', '/g /h ro,z'],
        ...['/csi/db /data z', '/csi/old /old ro,rslave,z', '/csi/db /private Z'],
      ],
      failure: undefined,
    })
  })

  t.test(`${Driver} labels nothing for a privileged task, or on a node without a label`, async (t) => {
    t.strictSame(start({ Driver, ...READER, Config: { privileged: true } }, 'z').mounts, ['/csi/db /data ro'])
    t.strictSame(start({ Driver, ...READER }, undefined).mounts, ['/csi/db /data ro'])
  })

  t.test(`${Driver} cannot start an unprivileged plugin, even a controller`, async (t) => {
    const { mounts, failure } = start({ Driver, ...PLUGIN }, 'z')
    t.ok(mounts.includes('/dev /dev z'))
    t.match(failure, { message: 'SELinux relabeling of /dev is not allowed', hint: 'Set `privileged = true`' })
    t.notOk(start({ Driver, ...PLUGIN, Config: { privileged: true } }, 'z').failure)
    t.notOk(start({ Driver, ...PLUGIN }, undefined).failure)
  })
}

t.test('a task that binds /dev itself fails as a plugin does', async (t) => {
  t.ok(start({ Driver: 'docker', Config: { volumes: ['/dev/:/host-dev'] } }, 'z').failure)
})

t.test('other drivers label nothing, and have no binds', async (t) => {
  const task = { Driver: 'exec', ...READER, Config: { volumes: ['/a:/b'] } }
  t.strictSame(start(task, 'z').mounts, ['/csi/db /data ro'])
  t.notOk(start({ Driver: 'raw_exec', ...PLUGIN }, 'z').failure)
})

t.test('config of any other form is passed over', async (t) => {
  const Config = { volumes: [1, null, {}, 'no-colon'], mount: 'x', mounts: [[], { type: 'bind', source: 1 }] }
  t.strictSame(start({ Driver: 'docker', Config }, 'z').mounts, [])
})

t.test('relabel-privileged-mounts fails a privileged plugin under podman only', async (t) => {
  const run = (Driver: string) =>
    start({ Driver, ...PLUGIN, Config: { privileged: true } }, 'z', 'relabel-privileged-mounts')
  t.match(run('podman').failure, { message: 'relabeling of /dev', hint: 'relabel-privileged-mounts' })
  t.notOk(run('docker').failure)
})

t.test('docker-label-after-colon fails a mount that has other options, under docker only', async (t) => {
  const run = (task: object) => start(task, 'z', 'docker-label-after-colon')
  t.match(run({ Driver: 'docker', ...READER }), {
    mounts: ['/csi/db /data ro:z'],
    failure: { message: 'invalid bind' },
  })
  t.notOk(run({ Driver: 'docker', VolumeMounts: [{ Volume: 'data', Destination: '/data' }] }).failure)
  t.strictSame(run({ Driver: 'podman', ...READER }), { mounts: ['/csi/db /data ro,z'], failure: undefined })
})
