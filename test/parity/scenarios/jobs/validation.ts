import { scenario } from '../../harness/scenario.ts'
import { constraint, idleJob, SECOND, TASK, VOLUME, type Parts } from './_jobs.ts'

const GROUP = { Name: 'g', Tasks: [TASK] }
const PREFERENCES = { Affinities: [constraint('a', '=', 'b')], Spreads: [{ Attribute: 'a' }] }

const JOBS = [
  ...[{ ID: '' }, { ID: 'a b' }, { ID: 'a\0b' }, { Name: '' }, { Type: '' }, { Type: 'x' }, { Type: '_core' }],
  ...[{ Priority: 101 }, { Priority: -1 }, { Datacenters: ['', 'a', ''] }, { Namespace: 'nope' }, { NodePool: 'nope' }],
  ...[{ TaskGroups: [] }, { TaskGroups: [GROUP, GROUP] }, { TaskGroups: [{ Tasks: [TASK] }] }],
  ...[{ Periodic: { Spec: '0 0 1 1 *' } }, { ParameterizedJob: {} }, { Type: 'system', ...PREFERENCES }],
  ...[{ Update: {} }, { Migrate: { MaxParallel: 2 } }].map((block) => ({ Type: 'batch', ...block })),
  { Type: 'sysbatch', Reschedule: { Attempts: 1 } },
  { Affinities: [{ Weight: 0 }, { ...constraint('a', '=', 'b'), Weight: 101 }], Spreads: [{ Weight: 0 }] },
  { Namespace: 'nope', NodePool: 'nope', Type: 'x', Priority: 500, Payload: 'YQ==', Constraints: [{}] },
  ...[{ ID: 1 }, { TaskGroups: {} }, { Priority: '1' }, { Datacenters: 'dc1' }, { Constraints: {} }, { Update: 1 }],
]

const CONSTRAINTS = [
  ...[constraint('a', 'x', 'b'), constraint('', '='), constraint('a', 'regexp', '('), constraint('a', 'version', 'x')],
  ...[constraint('a', 'semver', '~> 1.0'), constraint('a', 'set_contains_any'), constraint('a', 'is_set', 'b')],
  ...[constraint('', 'distinct_property', 'x'), constraint('a', 'distinct_property', '0')],
  ...['${node.region}', '${attr}', '${node.unique.name'].map((attribute) => constraint(attribute, '>', '1')),
]

const GROUPS = [
  ...[{ Name: 'a\0' }, { Count: -1 }, { Count: 1.5 }, { Tasks: [] }, { Tasks: [TASK, TASK] }, { ShutdownDelay: -1 }],
  ...[{ EphemeralDisk: { SizeMB: 100 } }, { Affinities: [{}], Spreads: [{}] }, { Volumes: [] }],
  { RestartPolicy: { Interval: SECOND, Attempts: 0, Mode: 'delay' } },
  { RestartPolicy: { Attempts: 1000 } },
  { ReschedulePolicy: { Delay: SECOND, DelayFunction: 'x' } },
  { ReschedulePolicy: { Delay: 10 * SECOND, MaxDelay: SECOND } },
  { Update: { MaxParallel: -1, Canary: -1, MinHealthyTime: -1, HealthyDeadline: 0, ProgressDeadline: -1, Stagger: 0 } },
  { Update: { AutoPromote: true, MinHealthyTime: 900 * SECOND, HealthyDeadline: 800 * SECOND } },
  { Migrate: { MaxParallel: -1, HealthCheck: 'x', MinHealthyTime: -1, HealthyDeadline: -2 } },
  {
    ...{ Count: -1, Constraints: [{}], RestartPolicy: { Mode: 'x' }, ReschedulePolicy: { Attempts: 1 } },
    ...{ EphemeralDisk: { SizeMB: 1 }, Update: { HealthCheck: 'x' }, Volumes: { v: { ...VOLUME, Source: '' } } },
    Tasks: [TASK, { ...TASK, Name: 'u' }].map((task) => ({ ...task, Leader: true })),
  },
]

const TASKS = [
  ...[{ Name: '' }, { Name: 'a/b' }, { Name: 'a\0' }, { Name: 'alloc' }, { Driver: '' }, { Lifecycle: {} }],
  ...[
    { KillTimeout: -1, ShutdownDelay: -1 },
    { KillTimeout: 700 * SECOND },
    { LogConfig: { MaxFiles: 0, MaxFileSizeMB: 0 } },
  ],
  ...[{ CPU: -1, MemoryMB: -1 }, { Cores: 1, CPU: 5 }, { MemoryMaxMB: 20 }].map((Resources) => ({ Resources })),
  ...[{ Env: { a: 1 } }, { KillTimeout: '5s' }, { Templates: 3 }, { Config: 3 }, { VolumeMounts: [{ ReadOnly: 1 }] }],
  { Constraints: [{ Operand: 'distinct_hosts' }, {}] },
  { VolumeMounts: [{ Volume: 'x', Destination: '', PropagationMode: 'y', SELinuxLabel: 'q' }] },
  { VolumeMounts: [{ Volume: '', Destination: '/a' }] },
  { VolumeMounts: [{ Volume: 'constructor', Destination: '/a' }] },
  { CSIPluginConfig: { ID: 'a', Type: 'x', MountDir: '/a', StagePublishBaseDir: '/a/b' } },
  { CSIPluginConfig: { ID: 'a', Type: 'node', MountDir: '/local/' } },
  { Artifacts: [{}], Templates: [{}], Lifecycle: { Hook: 'x' }, CSIPluginConfig: {} },
]

const volume = (fields: object, group = {}, job = {}): Parts => ({
  job,
  group: { Volumes: { v: { ...VOLUME, ...fields } }, ...group },
})

const VOLUMES = [
  volume({ Source: '', AccessMode: '', AttachmentMode: '' }),
  volume({ PerAlloc: true, Sticky: true }, { Update: { Canary: 1 } }, { Type: 'system' }),
  volume({ PerAlloc: true }, {}, { Type: 'sysbatch' }),
  volume({ AccessMode: 'single-node-reader-only', ReadOnly: true }, { Count: 2 }),
  volume({ ReadOnly: true }, { Count: 2 }),
  ...['single-node-reader-only', 'single-node-writer', 'multi-node-reader-only', 'multi-node-single-writer'].map(
    (AccessMode) => volume({ AccessMode, AttachmentMode: 'block-device', MountOptions: {} }, { Count: 2 }),
  ),
  volume({ Type: 'host', AccessMode: 'multi-node-multi-writer', MountOptions: {} }),
  volume({ Type: 'host', AccessMode: 'single-node-reader-only' }),
  { ...volume({ Type: 'x' }), task: { VolumeMounts: [{ Volume: 'v', Destination: '/a' }] } },
]

const ports = (DynamicPorts: object[], ReservedPorts: object[] = []) => ({
  Networks: [{ DynamicPorts, ReservedPorts }],
})
const HTTP = { Label: 'http' }
const CHECK = { Name: 'c', Type: 'tcp', Interval: SECOND, Timeout: SECOND }
const SERVICES = [
  { Name: 'b', PortLabel: 'x' },
  { Name: 'a', PortLabel: 'x', Checks: [{ ...CHECK, PortLabel: 'check' }] },
  { Name: 'c', PortLabel: '80' },
  { Name: 'd', PortLabel: '81', AddressMode: 'driver' },
  { Name: 'e', PortLabel: 'http' },
  { Name: 'f', PortLabel: 'own' },
]

const NETWORKS: Parts[] = [
  { group: ports([HTTP, HTTP], [{ ...HTTP, Value: 80 }]) },
  {
    group: ports(
      [],
      [80, 80, 70_000, 70_000].map((Value, at) => ({ Label: `p${at}`, Value })),
    ),
  },
  {
    group: ports(
      [],
      ['a', 'b', 'b'].map((HostNetwork, at) => ({ Label: `p${at}`, Value: 80, HostNetwork })),
    ),
  },
  {
    group: {
      Count: -1,
      ...ports(
        [],
        ['a', 'b'].map((Label) => ({ Label, Value: 80, IgnoreCollision: true })),
      ),
    },
  },
  { group: ports([70_000, -2, -1].map((To, at) => ({ Label: `p${at}`, To }))) },
  { group: ports([HTTP]), task: { Services: SERVICES, Resources: ports([{ Label: 'own' }]) } },
  {
    group: { ...ports([HTTP, HTTP]), ...volume({ Source: '' }).group, Services: [{ Name: 'g', PortLabel: 'x' }] },
    task: { Services: SERVICES.slice(0, 1), Constraints: [{}], Affinities: [{}], Artifacts: [{}] },
  },
]

const CASES: Parts[] = [
  ...JOBS.map((job) => ({ job })),
  ...CONSTRAINTS.map((each) => ({ job: { Constraints: [each] } })),
  ...GROUPS.map((group) => ({ group })),
  ...TASKS.map((task) => ({ task })),
  ...VOLUMES,
  ...NETWORKS,
  { job: { Type: 'system' }, group: { Count: 2, ...PREFERENCES }, task: { Affinities: PREFERENCES.Affinities } },
]

export default scenario({}, async (nomad) => {
  for (const parts of CASES) await nomad.step(JSON.stringify(parts), 'PUT /v1/jobs', { body: idleJob('j', parts) })
  await nomad.step('none of them was stored', 'GET /v1/job/j')

  const validate = (title: string, body: unknown) => nomad.step(`validate ${title}`, 'PUT /v1/validate/job', { body })
  await validate('a good job', idleJob('j'))
  await validate(
    'with errors and a warning',
    idleJob('j', { job: { Type: 'x' }, group: { Count: 2, Update: { MaxParallel: 3 } } }),
  )
  await validate('a bad volume', idleJob('j', volume({ Source: '' })))
  await validate('in an unknown namespace', idleJob('j', { job: { Namespace: 'nope' } }))
  await nomad.step("validate ignores the query's namespace", 'PUT /v1/validate/job?namespace=nope', {
    body: idleJob('j'),
  })
  await validate('without an ID', idleJob(null))
  await validate('without a job', {})
  await nomad.step('validate by GET', 'GET /v1/validate/job')
})
