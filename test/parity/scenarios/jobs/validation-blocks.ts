import { scenario } from '../../harness/scenario.ts'
import { constraint, idleJob, SECOND, TASK } from './_jobs.ts'
import { validateAll } from './_validation.ts'

const MINUTE = 60 * SECOND

const TEMPLATES = [
  ...['..', '../alloc/x', '/x', '../..', '../..a', 'a/../../../x', '/x'].map((DestPath) => ({ DestPath })),
  ...['', '7777', '00644', '10000', '8', '777777x'].map((Perms) => ({ Perms })),
  ...[{}, { Min: 2 }, { Min: 2, Max: 0 }].map((Wait) => ({ Wait })),
  ...[{ ChangeMode: '', Splay: -1, Perms: 'x' }, { ChangeMode: 'signal', Envvars: true }, { VaultGrace: 1 }],
  ...[null, {}].map((ChangeScript) => ({ ChangeMode: 'script', ChangeScript })),
].map((fields, at) => ({ EmbeddedTmpl: '{{', DestPath: `local/${at}`, ...fields }))

const CHECKSUMS = [
  '',
  'x',
  'a:b:c',
  'md5:',
  'md5:abc',
  'md5:az',
  'md5:aé',
  'MD5:aa',
  'md5:${a}',
  ` sha1:${'A'.repeat(40)} `,
]
const ARTIFACTS = [
  ...CHECKSUMS.map((checksum) => ({ GetterOptions: { checksum } })),
  ...[{ GetterMode: '' }, { GetterMode: 'x', RelativeDest: '../../x' }],
].map((fields) => ({ GetterSource: 'a', ...fields }))

const IDENTITIES = [
  { Name: 'a b', Audience: ['', ''], TTL: -1, ChangeMode: 'x', ChangeSignal: 'a', Filepath: 'a' },
  ...[{ Name: 'a', ChangeMode: 'signal' }, { Name: 'a', ChangeSignal: 'sighup' }, { Name: 'vault_default' }],
  { TTL: SECOND },
]

const SECRETS = [
  {},
  ...['nomad', 'vault', 'x'].map((Provider) => ({
    Name: 'a-b',
    Provider,
    Path: 'a',
    Config: { a: 1 },
    Env: { a: 'b' },
  })),
]

const DEVICE = { Constraints: [{}, { Operand: 'distinct_hosts' }], Affinities: [{}] }
const RESOURCES = [
  { MemoryMB: 1, MemoryMaxMB: -2, SecretsMB: -1, NUMA: { Affinity: 'x', Devices: ['a'] }, Devices: [DEVICE] },
  ...[{ MemoryMaxMB: -1 }, { Cores: 0 }, { NUMA: { Affinity: 'require' } }, { Devices: [{ Name: 'a', Count: -1 }] }],
]

const TASKS = [
  ...[{ Templates: TEMPLATES }, { Artifacts: ARTIFACTS }, { Identities: IDENTITIES }, { Secrets: SECRETS }],
  { Templates: [{ EmbeddedTmpl: 'a', DestPath: 'a', ChangeMode: 'signal', ChangeSignal: '' }] },
  { Actions: [{}, ...['a b', 'a.b/é', 'a.b/é', 'a'.repeat(129)].map((Name) => ({ Name, Command: 'a' }))] },
  ...RESOURCES.map((Resources) => ({ Resources })),
  ...['../../x', '../../../x'].map((File) => ({ DispatchPayload: { File } })),
  ...[{ Schedule: { Cron: {} } }, { Consul: { Cluster: 'x' } }, { VolumeMounts: [{ Destination: '/a' }] }],
  {
    ...{
      Services: [{ Name: '_' }],
      Artifacts: [{}],
      Templates: [{}],
      Actions: [{}],
      Lifecycle: {},
      CSIPluginConfig: {},
    },
    ...{ Kind: 'connect-proxy:x', Leader: true, Identities: [{ Name: '.' }], Secrets: [{}] },
  },
]

const RESCHEDULES = [
  ...['constant', 'exponential', 'fibonacci'].flatMap((DelayFunction) =>
    [
      [1, 10],
      [2, 60],
      [3, 120],
      [5, 200],
      [8, 3600],
      [12, 600],
      [40, 3600],
      [100, 3600],
    ].map(([Attempts = 0, seconds = 0]) => ({
      ...{ Attempts, Interval: seconds * SECOND, DelayFunction },
      ...{ Delay: 30 * SECOND, MaxDelay: 5 * MINUTE },
    })),
  ),
  { Attempts: 10, Interval: 5 * MINUTE },
  { Attempts: 3, Interval: SECOND, Delay: SECOND },
  { Attempts: 3, Interval: 15 * SECOND, Delay: 5.5 * SECOND, DelayFunction: 'constant' },
]

const HOSTNAMES = ['a_b c.', '${a}', 'a..b', 'a\\', 'a'.repeat(64), 'a.'.repeat(129)]
const PORT = { Label: 'a', Value: 1 }
const TASK_NETWORKS = [{ ReservedPorts: [PORT, { Label: 'b', Value: 2 }, { Label: 'c', Value: 70_000 }] }]
const TARGETS = [
  { Value: 'a', Percent: 200 },
  { Value: 'a', Percent: 1 },
]
const OPERATORS = ['regexp', 'version', 'semver', 'set_contains_any', '=', 'is_set']

const GROUPS = [
  ...RESCHEDULES.map((policy) => ({ ReschedulePolicy: { Unlimited: false, ...policy } })),
  ...[
    { LostAfter: -1, StopOnClientAfter: -1, Reconcile: 'x' },
    { LostAfter: 1, StopOnClientAfter: 0 },
    { Reconcile: '' },
  ].map((Disconnect) => ({ Disconnect })),
  ...[0, 1].map((MaxParallel) => ({ Migrate: { HealthCheck: '', MaxParallel } })),
  ...[TARGETS, TARGETS.slice(1)].map((SpreadTarget) => ({ Spreads: [{ Attribute: 'a', SpreadTarget }] })),
  { Affinities: OPERATORS.flatMap((operator) => ['', '('].map((value) => constraint('a', operator, value))) },
  ...HOSTNAMES.map((Hostname) => ({ Networks: [{ Hostname }] })),
  {
    Networks: ['bridge', ''].map((Mode, at) => ({
      Mode,
      ReservedPorts: [{ Label: `p${at}`, Value: 1, IgnoreCollision: true }],
    })),
  },
  { Networks: [{ CNI: { Args: { 'a;': 'b;' } } }, { CNI: { Args: { 'a;': 'b' } } }] },
  {
    Networks: [{ ReservedPorts: [PORT] }],
    Tasks: ['t', 'u'].map((Name) => ({ ...TASK, Name, Resources: { Networks: TASK_NETWORKS } })),
  },
  { Consul: { Partition: 'a' }, Tasks: [{ ...TASK, Consul: { Partition: 'b' } }] },
  { Count: 50_001 },
  {
    ...{
      Count: -1,
      Disconnect: { LostAfter: -1 },
      Constraints: [{}],
      Networks: [{ Hostname: '..' }],
      Scaling: { Min: 5, Max: -2 },
    },
    Services: [{ Name: '_', Checks: [{ Type: 'script' }] }],
  },
]

const promoting = (Name: string, Update: object) => ({ Name, Update, Tasks: [TASK] })
const PROMOTED = promoting('a', { Canary: 1, AutoPromote: true })
const described = (length: number) => ({ Description: 'a'.repeat(length) })

const JOBS = [
  { Region: '', Name: '', Constraints: ['$a', '${a'].map((attribute) => constraint(attribute, '=', 'b')) },
  ...[1000, 1001].map((length) => ({ UI: described(length), VersionTag: described(length) })),
  ...[{}, { Regions: [{ Name: 'global' }] }].map((Multiregion) => ({ Multiregion })),
  ...[0, 1].map((Canary) => ({ TaskGroups: [PROMOTED, promoting('b', { Canary })] })),
]

export default scenario({}, async (nomad) => {
  await validateAll(nomad, [
    ...TASKS.map((task) => ({ task })),
    ...GROUPS.map((group) => ({ group })),
    ...JOBS.map((job) => ({ job })),
    ...['system', 'sysbatch', 'batch'].map((Type) => ({
      job: { Type },
      group: { Disconnect: { StopOnClientAfter: 1 } },
    })),
  ])

  const body = idleJob('j', { job: { Type: 'system' }, group: { Scaling: { Max: 1 } } })
  await nomad.step('a system job with scaling is valid', 'PUT /v1/validate/job', { body })
  await nomad.step('but is not registered', 'PUT /v1/jobs', { body })
  for (const Name of ['global', 'elsewhere']) {
    const job = { Multiregion: { Regions: [{ Name }] } }
    await nomad.step(`register a job for the region ${Name}`, 'PUT /v1/jobs', { body: idleJob('j', { job }) })
  }
})
