// What Nomad fills in. The first job is recorded whole; for the others, only where they differ from it.
import { readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { scenario } from '../../harness/scenario.ts'
import { constraint, idleJob, register, SECOND, VOLUME, type Parts } from './_jobs.ts'

const ZERO_UPDATE = {
  ...{ MaxParallel: 0, Stagger: 0, HealthCheck: '', MinHealthyTime: 0, HealthyDeadline: 0, ProgressDeadline: 0 },
  ...{ Canary: 0, AutoRevert: false, AutoPromote: false },
}
const CHECK = { Type: 'tcp', PortLabel: 'p', Interval: 5 * SECOND, Timeout: SECOND }
const PORT = { Networks: [{ DynamicPorts: [{ Label: 'p' }] }] }
const SECRET = { Secrets: [{ Name: 's', Provider: 'nomad', Path: 'a' }] }
const EMPTY = { Meta: {}, Constraints: [], Affinities: [] }

const CASES: Record<string, Parts> = {
  batch: { job: { Type: 'batch' } },
  system: { job: { Type: 'system' } },
  sysbatch: { job: { Type: 'sysbatch' } },
  'no datacenters': { job: { Datacenters: [] }, group: { Count: 0 } },
  'zero priority and the pool of all nodes': { job: { Priority: 0, NodePool: 'all', Name: 'other' } },
  'empty collections': {
    job: { ...EMPTY, Spreads: [] },
    group: { ...EMPTY, Volumes: {}, Networks: [], Services: [] },
    task: { ...EMPTY, Env: {}, Config: {}, VolumeMounts: [], Templates: [], Artifacts: [], Identities: [] },
  },
  'fields that the cluster sets': {
    job: { Stop: true, ParentID: 'x', Status: 'x', Stable: true, Version: 7, ConsulNamespace: 'c', Dispatched: true },
  },
  'fields that are kept': {
    job: { AllAtOnce: true, VaultNamespace: 'v', VersionTag: { Name: 'v' }, Meta: { a: 'b' } },
  },
  'keys in any case': { job: { priority: 60 }, group: { count: 2 }, task: { env: { a: 'b' }, Unknown: 1 } },
  'update: none in the group': { group: { Update: { MaxParallel: 0 } } },
  'update: none in the job': { job: { Update: { MaxParallel: 0 } } },
  'update: inherited': { job: { Update: { Canary: 1, Stagger: 5 * SECOND } }, group: { Update: { MaxParallel: 3 } } },
  'update: zeros': { job: { Update: ZERO_UPDATE } },
  'update: zeros in a batch job': { job: { Type: 'batch', Update: ZERO_UPDATE } },
  'update: more parallel than the count': { group: { Count: 2, Update: { MaxParallel: 3 } } },
  'reschedule and migrate: inherited': {
    job: { Reschedule: { Delay: 10 * SECOND }, Migrate: { MaxParallel: 3 } },
    group: { ReschedulePolicy: { MaxDelay: 100 * SECOND }, Migrate: { HealthCheck: 'task_states' } },
  },
  'reschedule: never': { group: { ReschedulePolicy: { Attempts: 0, Unlimited: false } } },
  'restart: inherited': { group: { RestartPolicy: { Attempts: 5 } }, task: { RestartPolicy: { Mode: 'delay' } } },
  periodic: { job: { Type: 'batch', Periodic: { Spec: '0 0 1 1 *' } } },
  parameterized: { job: { Type: 'batch', ParameterizedJob: {} }, task: { DispatchPayload: { File: 'a' } } },
  disconnect: { group: { Disconnect: {}, MaxClientDisconnect: SECOND, PreventRescheduleOnLost: true } },
  cores: { task: { Resources: { Cores: 1, NUMA: {} } } },
  'old resources': { task: { Resources: { IOPS: 1, DiskMB: 3, Networks: [{ MBits: 10 }] } } },
  networks: { group: { Networks: [{ Mode: 'host', MBits: 5, DNS: {}, ReservedPorts: [] }] } },
  'nomad service': { group: { ...PORT, Services: [{ Name: 'a', Provider: 'nomad', Tags: [], Checks: [CHECK] }] } },
  'consul services': {
    group: { ...PORT, Services: [{}] },
    task: { Services: [{ Name: '${TASK}-x', Weights: {}, CheckRestart: { Limit: 3 }, Checks: [CHECK] }] },
  },
  'implied constraints': {
    group: { Consul: { Partition: 'p' }, Networks: [{ Mode: 'bridge' }], Services: [{ Name: 'a', Provider: 'nomad' }] },
    task: { ...SECRET, KillSignal: 'SIGINT', KillTimeout: 0 },
  },
  'an implied constraint that is already there': {
    group: { Constraints: [constraint('${attr.consul.version}', 'semver', '>= 1.8.0')], Services: [{ Name: 'a' }] },
  },
  'default identity': { task: { Identities: [{ Name: 'default', Env: true }] } },
  'other identities': {
    task: {
      Identities: [
        { Name: 'x', Env: true },
        { Name: 'y', TTL: 3600 * SECOND, Audience: ['a', 'b'] },
      ],
    },
  },
  'artifact and templates': {
    task: {
      Artifacts: [{ GetterSource: 'a/b.txt', GetterMode: 'file' }],
      Templates: [
        { SourcePath: 'a', DestPath: 'b', ChangeMode: 'signal' },
        { EmbeddedTmpl: 'a', DestPath: 'c', ChangeMode: 'script', ChangeScript: { Command: 'x' } },
      ],
    },
  },
  'any driver and config': { task: { Driver: 'nope', Config: { a: 1, b: 1.5, d: null, e: [{}] } } },
  'a mount names the key of its volume': {
    group: { Volumes: { key: { ...VOLUME, MountOptions: { MountFlags: ['noatime'] } } } },
    task: { VolumeMounts: [{ Volume: 'key', Destination: '' }] },
  },
  'a volume of unknown type': { group: { Volumes: { v: { ...VOLUME, Type: 'x' } } } },
  'unknown modes': { group: { Volumes: { v: { ...VOLUME, AccessMode: 'x', AttachmentMode: 'y', Sticky: true } } } },
  'per_alloc lifts the count': { group: { Count: 2, Volumes: { v: { ...VOLUME, PerAlloc: true } } } },
  plugin: { task: { CSIPluginConfig: { ID: 'p', Type: 'node', MountDir: '/a/', StagePublishBaseDir: '/ab' } } },
}

/** The parts of `job` that are not as in `base`, by path. */
function departures(base: any, job: any, path = ''): [string, unknown][] {
  if (isDeepStrictEqual(base, job) || /(Index|SubmitTime)$/.test(path)) return []
  if (!base || !job || typeof job !== 'object') return [[path, job]]
  return Object.keys({ ...base, ...job }).flatMap((key) => departures(base[key], job[key], `${path}/${key}`))
}

export default scenario({}, async (nomad) => {
  await register(nomad, idleJob('j'))
  const { json: base } = await nomad.step('the smallest job', 'GET /v1/job/j')

  for (const [title, parts] of Object.entries(CASES)) {
    await nomad.call('DELETE /v1/job/j?purge=true')
    const { Warnings } = await register(nomad, idleJob('j', parts))
    nomad.note(title, { Warnings, job: Object.fromEntries(departures(base, await nomad.call('GET /v1/job/j'))) })
  }

  // As printed by `nomad job run -output`, for a job with most kinds of block.
  const fromCli = JSON.parse(readFileSync(new URL('../../fixtures/job-from-cli.json', import.meta.url), 'utf8'))
  nomad.note("warnings for the CLI's job", (await register(nomad, fromCli)).Warnings)
  const { json: Job } = await nomad.step("the CLI's job", 'GET /v1/job/from-cli')
  await register(nomad, { Job })
  nomad.note(
    'what changes when it is read and submitted again',
    departures(Job, await nomad.call('GET /v1/job/from-cli')),
  )
})
