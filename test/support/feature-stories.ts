// Random steps beyond claims: rollouts, tasks that end, children, host volumes, pools, meta and snapshots.
import fc from 'fast-check'
import { RESOURCES } from '../../src/http/resources.ts'
import type { ClaimWorld } from './claims.ts'
import { hostJob, hostVolumeBody } from './host-volumes.ts'
import { claimJob } from './jobs.ts'
import { action, NODES } from './stories.ts'

const VOLUMES = ['single-node-writer', 'multi-node-multi-writer']
const job = fc.constantFrom('a', 'b')
const node = fc.constantFrom(...NODES)
const volume = fc.constantFrom(...VOLUMES)

const KINDS: Record<string, (Job: any) => object> = {
  rolling: () => ({ Update: { MaxParallel: 1, AutoRevert: true } }),
  canary: () => ({ Update: { MaxParallel: 1, Canary: 1 } }),
  system: ({ TaskGroups: [group] }) => ({ Type: 'system', TaskGroups: [{ ...group, Count: 1 }] }),
  batch: () => ({ Type: 'batch' }),
  parameterized: () => ({ Type: 'batch', ParameterizedJob: {} }),
  periodic: () => ({ Type: 'batch', Periodic: { Specs: ['*/2 * * * *'], ProhibitOverlap: true } }),
  pooled: () => ({ NodePool: 'fast' }),
  racked: () => ({ Constraints: [{ LTarget: '${meta.rack}', Operand: '=', RTarget: 'r1' }] }),
}

/** For a world that `storiesOf` has begun. `attempt` sends a request that may be refused. */
export function featureActions(nomad: ClaimWorld, attempt: (line: string, body?: unknown) => Promise<unknown>) {
  const pick = async (list: string, position: number) => {
    const records: any[] = (await nomad.send(`GET /v1/${list}`)).json
    return records.toSorted((a, b) => b.CreateIndex - a.CreateIndex)[position % records.length]?.ID ?? 'none'
  }
  const position = fc.nat(3)

  const register = action(
    'register',
    [job, fc.constantFrom(...Object.keys(KINDS)), fc.constantFrom(...VOLUMES, 'scratch'), fc.nat(2)],
    (id, kind, source, version) => {
      const { Job } =
        source === 'scratch'
          ? hostJob(id, source, { Sticky: version === 1 })
          : claimJob(id, source, { AccessMode: source, count: source.startsWith('multi') ? 2 : 1 })
      const [group] = Job.TaskGroups
      delete group.Update
      group.Tasks[0].Env = { VERSION: String(version) }
      return attempt('PUT /v1/jobs', { Job: { ...Job, ...KINDS[kind](Job) } })
    },
  )

  return fc.oneof(
    { weight: 6, arbitrary: register },
    {
      weight: 2,
      arbitrary: action('wait', [fc.constantFrom('5s', '11m')], (advance) => attempt('POST /_mock/clock', { advance })),
    },
    action('judge', [fc.constantFrom('promote', 'fail', 'pause'), fc.boolean()], async (verb, Pause) => {
      const DeploymentID = await pick('deployments', 0)
      await attempt(`PUT /v1/deployment/${verb}/${DeploymentID}`, { DeploymentID, All: true, Pause })
    }),
    action('scale', [job, fc.nat(3)], (id, Count) =>
      attempt(`PUT /v1/job/${id}/scale`, { Count, Target: { Group: 'app' } }),
    ),
    action('revert', [job], (JobID) => attempt(`PUT /v1/job/${JobID}/revert`, { JobID, JobVersion: 0 })),
    action('launch', [job, fc.constantFrom('dispatch', 'periodic/force')], (id, how) =>
      attempt(`PUT /v1/job/${id}/${how}`, {}),
    ),
    action('rule', [job, fc.nat(1), fc.constantFrom('0s', '30s')], (job, code, after) =>
      attempt('POST /_mock/exits', { job, code, after, times: 3 }),
    ),
    action('exit', [position, fc.nat(1)], async (at, code) =>
      attempt(`POST /_mock/allocations/${await pick('allocations', at)}/exit`, { code }),
    ),
    action(
      'command',
      [position, fc.constantFrom('allocation/ID/stop', 'client/allocation/ID/restart')],
      async (at, path) => attempt(`PUT /v1/${path.replace('ID', await pick('allocations', at))}`, {}),
    ),
    {
      weight: 2,
      arbitrary: action('host volume', [], () => attempt('PUT /v1/volume/host/create', hostVolumeBody('scratch'))),
    },
    action(
      'forget',
      [fc.constantFrom(['volumes?type=host', 'volume/host'], ['volumes/claims', 'volumes/claim'])],
      async ([list, path]) => attempt(`DELETE /v1/${path}/${await pick(list, 0)}`),
    ),
    action('pool', [node, fc.constantFrom('fast', 'default')], (name, pool) =>
      attempt(`PUT /_mock/nodes/${name}`, { pool }),
    ),
    action('meta', [fc.constantFrom('r1', null)], (rack) => attempt('POST /v1/client/metadata', { Meta: { rack } })),
    action('snapshot', [volume], (id) =>
      attempt('PUT /v1/volumes/snapshot', { Snapshots: [{ SourceVolumeID: id, Name: id }] }),
    ),
    action('collect', [], () => attempt('PUT /v1/system/gc')),
  )
}

/** Every route that watches something, for a record that the stories touch. */
export async function watchedReads(nomad: ClaimWorld): Promise<string[]> {
  const firstOf = async (list: string) => (await nomad.send(`GET /v1/${list}`)).json?.[0]?.ID ?? 'none'
  const ids: [string, string][] = [
    ['volume/host', await firstOf('volumes?type=host')],
    ['volume', VOLUMES[0]],
    ['node/pool', 'default'],
    ['plugin', 'sim'],
    ['job', 'a'],
    ['acl', 'reader'],
    ['namespace', 'other'],
  ]
  for (const kind of ['allocation', 'evaluation', 'node', 'deployment']) ids.push([kind, await firstOf(`${kind}s`)])
  const idFor = (url: string) => ids.find(([start]) => url.startsWith(`/v1/${start}/`))?.[1] ?? 'none'
  const urls = RESOURCES.flatMap(({ routes }) => routes.filter(({ watch }) => watch).map(({ url }) => url))
  return [...new Set(urls.map((url) => `GET ${url.replace(/:\w+/, idFor(url))}?type=csi`)), 'GET /v1/volumes?type=host']
}
