// A well-formed request for every route, against a world that has one of everything. Fuzzing starts from these.
import { RESOURCES } from '../../src/http/resources.ts'
import type { Route } from '../../src/http/route.ts'
import { hostVolumeBody } from './host-volumes.ts'
import { claimJob, pluginJob } from './jobs.ts'
import { volumeBody } from './volumes.ts'
import type { startWorld } from './world.ts'

type World = Pick<Awaited<ReturnType<typeof startWorld>>, 'call'>

export interface Sample {
  route: Route
  method: string
  /** With its query. */
  path: string
  body: unknown
}

const RULES = 'namespace "default" { policy = "write" }\nplugin { policy = "read" }'

/** `secret` is planted wherever one can enter. The world must have ACLs on, and two nodes. */
export async function furnish(nomad: World, secret: string): Promise<Sample[]> {
  const Secrets = { key: secret }
  const MountOptions = { FSType: 'ext4', MountFlags: [`password=${secret}`] }
  const volume = (id: string) => volumeBody(id, { Secrets, MountOptions, Parameters: { tier: 'fast' } })
  // A job's own mount flags are no secret: Nomad shows them to whoever may read the job.
  const jobOptions = { MountOptions: { MountFlags: ['noatime'] } }
  const job = claimJob('app', 'held', jobOptions)

  await nomad.call('PUT /_mock/plugins/sim', { requiredSecrets: Secrets })
  await nomad.call('PUT /v1/jobs', pluginJob('other', { sim: { requiredSecrets: Secrets } }))
  for (const id of ['db', 'held', 'direct']) await nomad.call(`PUT /v1/volume/csi/${id}/create`, volume(id))
  await nomad.call('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: 'db', Name: 'one', Secrets }] })
  await nomad.call('PUT /v1/namespace', { Name: 'one' })
  await nomad.call('PUT /v1/acl/policy/one', { Name: 'one', Rules: RULES })
  const role = await nomad.call('PUT /v1/acl/role', { Name: 'one', Policies: [{ Name: 'one' }] })
  const token = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: ['one'] })
  const { EvalID } = await nomad.call('PUT /v1/jobs', job)
  const [allocation] = await nomad.call('GET /v1/job/app/allocations')
  await nomad.call('POST /_mock/claims', { volume: 'direct', mode: 'write' })
  await nomad.call('PUT /v1/var/one?lock-acquire', { Items: { keep: '7' }, Lock: { ID: 'mine' } })
  await nomad.call('PUT /v1/node/pools', { Name: 'one' })
  const { Volume: hostVolume } = await nomad.call('PUT /v1/volume/host/create', hostVolumeBody('scratch'))

  const [deployment] = await nomad.call('GET /v1/deployments')

  const parameters: [RegExp, string][] = [
    [/^\/v1\/volume\/csi\/:id\/detach/, 'held'],
    [/^\/v1\/volume\/host\//, hostVolume.ID],
    [/^\/v1\/node\/pool\//, 'one'],
    [/^\/v1\/volume\//, 'db'],
    [/^\/(v1\/plugin|_mock\/plugins)\//, 'other'],
    [/^\/v1\/job\//, 'app'],
    [/^\/(v1\/allocation|_mock\/allocations|_mock\/claims)\//, allocation.ID],
    [/^\/v1\/evaluation\//, EvalID],
    [/^\/v1\/deployment\//, deployment.ID],
    [/^\/v1\/client\/allocation\//, allocation.ID],
    [/^\/v1\/node\//, allocation.NodeID],
    [/^\/_mock\/nodes\//, 'node-1'],
    [/^\/v1\/acl\/token\//, token.AccessorID],
    [/^\/v1\/acl\/role\/:/, role.ID],
  ]
  const bodies: [RegExp, unknown][] = [
    [/snapshot$/, { Snapshots: [{ SourceVolumeID: 'db', Name: 'two', Secrets }] }],
    [
      /^\/v1\/volume\/host/,
      hostVolumeBody('new', { NodeID: allocation.NodeID, HostPath: '/srv', Parameters: { mode: '0755' } }),
    ],
    [/^\/v1\/node\/pool/, { Name: 'one', Meta: { team: 'a' }, NodeIdentityTTL: '1h' }],
    [/metadata$/, { Meta: { rack: 'r1', zone: null } }],
    [/^\/v1\/volume.*create$/, volume('new')],
    [/^\/v1\/volume/, volume('db')],
    [/^\/v1\/deployment\//, { DeploymentID: deployment.ID, All: true, HealthyAllocationIDs: [allocation.ID] }],
    [/\/(scale|revert|stable)$/, { JobID: 'app', Count: 1, Target: { Group: 'app' } }],
    [/\/evaluate$/, { JobID: 'app' }],
    [/^\/v1\/jobs$/, pluginJob('third', { sim: { requiredSecrets: Secrets } })],
    [/^\/v1\/(job|validate)/, { ...claimJob('app', 'db', jobOptions), Diff: true }],
    [/drain$/, { DrainSpec: { Deadline: 1e9 } }],
    [/eligibility$/, { Eligibility: 'ineligible' }],
    [/^\/v1\/acl\/policy/, { Name: 'one', Rules: RULES }],
    [/^\/v1\/acl\/role/, role],
    [/^\/v1\/acl\/token$/, { Type: 'client', Roles: [{ Name: 'one' }], ExpirationTTL: '1h' }],
    [/^\/v1\/acl\/token/, token],
    [/^\/v1\/namespace/, { Name: 'one', Meta: { team: 'a' } }],
    [/^\/v1\/var/, { Items: { keep: '7' }, Lock: { ID: 'mine' } }],
    [/^\/v1\/search/, { Prefix: 'd', Text: 'ap', Context: 'all' }],
    [/^\/_mock\/plugins/, { type: 'split', requiredSecrets: Secrets, topology: { zone: 'a' } }],
    [/^\/_mock\/nodes\/[^/]*$/, { status: 'down', selinux: { label: 'z' } }],
    [/^\/_mock\/nodes/, { healthy: false }],
    [/^\/_mock\/tokens/, { preset: 'csi-viewer' }],
    [/^\/_mock\/regions/, { name: 'one' }],
  ]
  const query = `?type=csi&plugin_id=sim&snapshot_id=snap-one&node=${allocation.NodeID}`
  const find = <T>(table: [RegExp, T][], url: string) => table.find(([pattern]) => pattern.test(url))?.[1]

  return RESOURCES.flatMap(({ routes }) => routes).map((route) => ({
    route,
    method: [route.method].flat()[0],
    path: route.url.replace(/:\w+/, find(parameters, route.url) ?? 'one').replace(/:\w+/, 'sim') + query,
    body: route.body && (find(bodies, route.url) ?? route.body.example ?? {}),
  }))
}
