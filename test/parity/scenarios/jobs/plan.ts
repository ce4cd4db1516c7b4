// Which changes replace an allocation and which update it in place, as a plan tells.
import { pluginJob } from '../../../support/jobs.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { constraint, idleJob, register, running, SECOND, sleepingJob, VOLUME, type Parts } from './_jobs.ts'

const SHARED = { ...VOLUME, Source: 'a', AccessMode: 'multi-node-multi-writer' }
const MOUNT = { Volume: 'v', Destination: '/data' }
const LINUX = constraint('${attr.kernel.name}', '=', 'linux')
const ANY_LEVEL = [{ Meta: { a: 'b' } }, { Constraints: [LINUX] }, { Affinities: [LINUX] }]

const JOBS = [
  {},
  ...ANY_LEVEL,
  { Priority: 60 },
  { Datacenters: ['*'] },
  { Datacenters: ['other'] },
  { NodePool: 'all' },
]
const GROUPS = [
  ...ANY_LEVEL,
  ...[{ Count: 2 }, { Count: 0 }, { Name: 'h' }, { EphemeralDisk: { Sticky: true } }, { Networks: [{}] }],
  ...[{ RestartPolicy: { Attempts: 1 } }, { RestartPolicy: { RenderTemplates: true } }, { ShutdownDelay: SECOND }],
  ...[{ Source: 'b' }, { ReadOnly: true }, { MountOptions: { FSType: 'xfs' } }].map((change) => ({
    Volumes: { v: { ...SHARED, ...change } },
  })),
  { Services: [{ Name: 'a', Provider: 'nomad' }] },
]
const TASKS = [
  ...ANY_LEVEL,
  ...[{ Name: 'u' }, { Driver: 'raw_exec' }, { User: 'x' }, { Config: { command: 'x' } }, { Env: { a: 'b' } }],
  ...[{ KillTimeout: SECOND }, { Leader: true }, { LogConfig: { MaxFiles: 2 } }, { LogConfig: { Disabled: true } }],
  ...[{ CPU: 21 }, { IOPS: 2 }].map((change) => ({ Resources: { CPU: 20, MemoryMB: 32, ...change } })),
  ...[{ Templates: [{ EmbeddedTmpl: 'a', DestPath: 'b' }] }, { Artifacts: [{ GetterSource: 'a' }] }],
  ...[{ VolumeMounts: [{ ...MOUNT, ReadOnly: true }] }, { CSIPluginConfig: { ID: 'p', Type: 'node' } }],
  ...[{ Lifecycle: { Hook: 'prestart' } }, { Identity: { Env: true } }, { Actions: [{ Name: 'a', Command: 'b' }] }],
]

const live = ({ job, group, task }: Parts = {}) =>
  sleepingJob('live', { job, group: { Volumes: { v: SHARED }, ...group }, task: { VolumeMounts: [MOUNT], ...task } })

function counts({ Annotations }: any) {
  const updates = Object.entries<object>(Annotations.DesiredTGUpdates)
  return Object.fromEntries(updates.map(([group, all]) => [group, Object.entries(all).filter(([, count]) => count)]))
}

export default scenario({}, async (nomad) => {
  const plan = (title: string, body: any, options = {}) =>
    nomad.step(title, `PUT /v1/job/${body.Job?.ID ?? 'live'}/plan`, { body, ...options })
  const RequestedCapabilities = [{ AccessMode: SHARED.AccessMode, AttachmentMode: SHARED.AttachmentMode }]
  for (const id of ['a', 'b'])
    await nomad.call(`PUT /v1/volume/csi/${id}/create`, volumeBody(id, { RequestedCapabilities }))

  await plan('a new job', { ...live(), Diff: true })
  const unplaceable = live({ group: { Volumes: { v: { ...SHARED, Source: 'none' } } } })
  const machineFacts = { hostFacts: ['AllocationTime', 'ClassEligibility'] }
  await plan('a job that cannot be placed', unplaceable, machineFacts)
  const nowhere = { Type: 'system', Constraints: [constraint('${attr.kernel.name}', '=', 'windows')] }
  const groupUpdates = { pick: ({ Diff }: any) => Diff.TaskGroups.map(({ Updates }: any) => Updates) }
  for (const parts of [{ job: nowhere }, { job: { Type: 'system' }, group: { Count: 0 } }, { group: { Count: 0 } }])
    await plan(`nothing to place: ${JSON.stringify(parts)}`, { ...live(parts), Diff: true }, groupUpdates)
  const Checks = [{ Name: 'c', Type: 'tcp', Interval: SECOND, Timeout: SECOND }]
  const Services = [{ Name: 'c' }, { Name: 'b', Checks }, { Name: 'a', Checks, Tags: ['t'] }].map((service) => ({
    ...service,
    PortLabel: '80',
    Provider: 'nomad',
  }))
  await plan(
    'services with fewer blocks come first',
    { ...live({ group: { Services } }), Diff: true },
    {
      pick: ({ Diff }: any) => Diff.TaskGroups[0].Objects.filter(({ Name }: any) => Name === 'Service'),
    },
  )
  await nomad.step('planning stored nothing', 'GET /v1/job/live')
  await plan('an invalid job', idleJob('live', { job: { Type: 'x' } }))
  await plan('no job', {})
  await plan('no ID', idleJob(null))
  await nomad.step('another ID in the path', 'PUT /v1/job/other/plan', { body: live() })

  await register(nomad, live())
  await running(nomad, 'live', 1)
  const cases = [
    ...JOBS.map((job) => ({ job })),
    ...GROUPS.map((group) => ({ group })),
    ...TASKS.map((task) => ({ task })),
  ]
  for (const parts of cases) await plan(JSON.stringify(parts), live(parts), { pick: counts })

  await plan('a change that cannot be placed', unplaceable, machineFacts)
  await plan('the diff of no change', { ...live(), Diff: true })
  await plan('the diff of a change in place', { ...live({ task: { KillTimeout: SECOND } }), Diff: true })
  const changed = live({
    job: { Meta: { a: 'b' }, Datacenters: ['dc1', 'other'], Constraints: [LINUX] },
    group: {
      Count: 2,
      Volumes: { v: { ...SHARED, Source: 'b', MountOptions: { FSType: 'xfs', MountFlags: ['sync'] } } },
    },
    task: {
      Env: { a: 'b' },
      Config: { command: 'x', args: ['1', '2'] },
      VolumeMounts: [{ ...MOUNT, Destination: '/b' }],
    },
  })
  await plan('the diff of many changes', { ...changed, Diff: true })
  await plan('the diff of a renamed group', { ...live({ group: { Name: 'h' } }), Diff: true })
  const plugin = pluginJob('sim', { sim: { maxVolumes: 1 } })
  await plan('the diff of a system job', { ...plugin, Diff: true })
  await register(nomad, live({ job: { Priority: 60 } }))
  await nomad.step('the diff between versions', 'GET /v1/job/live/versions?diffs=true', { pick: ({ Diffs }) => Diffs })
})
