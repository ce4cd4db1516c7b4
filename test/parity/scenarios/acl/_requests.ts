// A small world, and a request to every emulated route. None of them changes what a later one answers.
import { claimJob, pluginJob } from '../../../support/jobs.ts'
import { volume, volumeBody } from '../../../support/volumes.ts'
import type { Session } from '../../harness/scenario.ts'

export type Request = [line: string, body?: unknown]

interface World {
  node: string
  allocation: string
  /** An allocation that has ended, which can be stopped again and again. */
  finished: string
  evaluation: string
}

const MISSING = '00000000-0000-4000-8000-0000000000ff'

/** The namespace `apps` has two volumes and a job that claims one; `other` has a volume and a job that cannot be placed. */
export async function arrange(nomad: Session): Promise<World> {
  for (const Name of ['apps', 'other']) await nomad.call('PUT /v1/namespace', { Name })
  await nomad.call('PUT /v1/volume/csi/db/create?namespace=apps', volumeBody('db'))
  await nomad.call('PUT /v1/volume/csi/spare/create?namespace=apps', volumeBody('spare'))
  await nomad.call('PUT /v1/volume/csi/logs/create?namespace=other', volumeBody('logs'))
  await nomad.call('PUT /v1/jobs?namespace=other', claimJob('stuck', 'missing'))
  const allocationOf = (job: string, status: string) =>
    nomad.until(`the job ${job} to be ${status}`, async () => {
      const allocations = await nomad.call(`GET /v1/job/${job}/allocations?namespace=apps`)
      return allocations.find(({ ClientStatus }: any) => ClientStatus === status)
    })

  await nomad.call('PUT /v1/jobs?namespace=apps', idleJob('old', { ...plain, Count: 1 }))
  await allocationOf('old', 'running')
  await nomad.call('DELETE /v1/job/old?namespace=apps')
  const finished = await allocationOf('old', 'complete')
  const { EvalID } = await nomad.call('PUT /v1/jobs?namespace=apps', claimJob('web', 'db'))
  const running = await allocationOf('web', 'running')
  return { node: running.NodeID, allocation: running.ID, finished: finished.ID, evaluation: EvalID }
}

/** A job that places nothing, with `changes` to its group. */
function idleJob(id: string, changes: object = {}, fields: object = {}) {
  const { Job } = claimJob(id, 'db', { count: 0 })
  return { Job: { ...Job, ...fields, TaskGroups: [{ ...Job.TaskGroups[0], ...changes }] } }
}

const plainTask = { ...claimJob('', '').Job.TaskGroups[0].Tasks[0], VolumeMounts: null }
const plain = { Volumes: null, Tasks: [plainTask] }
const withPlugin = { Volumes: null, Tasks: pluginJob('idle').Job.TaskGroups[0].Tasks }
const withHostVolume = (ReadOnly: boolean) => ({
  ...plain,
  Volumes: { h: { Name: 'h', Type: 'host', Source: 'h', ReadOnly } },
})
const snapshot = { Snapshots: [{ SourceVolumeID: 'db', Name: 'nightly' }] }

function volumeRequests({ node }: World): Record<string, Request> {
  const inOther = volume('logs', { Namespace: 'other' })
  return {
    'list volumes': ['GET /v1/volumes?type=csi&namespace=apps'],
    'list volumes of a node': [`GET /v1/volumes?type=csi&namespace=apps&node_id=${node}`],
    'list volumes in a missing namespace': ['GET /v1/volumes?type=csi&namespace=missing'],
    'list volumes without a type': ['GET /v1/volumes?namespace=apps'],
    'list host volumes': ['GET /v1/volumes?type=host&namespace=apps'],
    'list external volumes': ['GET /v1/volumes/external?plugin_id=missing&namespace=apps'],
    'list snapshots': ['GET /v1/volumes/snapshot?plugin_id=missing&namespace=apps'],
    'list snapshots in *': ['GET /v1/volumes/snapshot?plugin_id=missing&namespace=*'],
    'read volume': ['GET /v1/volume/csi/db?namespace=apps'],
    'read volume in other': ['GET /v1/volume/csi/logs?namespace=other'],
    'read volume in *': ['GET /v1/volume/csi/db?namespace=*'],
    'read missing volume': ['GET /v1/volume/csi/missing?namespace=apps'],
    'register volume': ['PUT /v1/volume/csi/spare?namespace=apps', volumeBody('spare')],
    'register on the collection': ['POST /v1/volumes?namespace=apps', volumeBody('spare')],
    'register no volumes': ['PUT /v1/volumes?namespace=apps', { Volumes: [] }],
    'register an invalid volume': ['PUT /v1/volumes?namespace=apps', { Volumes: [{}] }],
    'register with other in the body': ['PUT /v1/volumes?namespace=apps', { Volumes: [inOther] }],
    'register with apps in the body': ['PUT /v1/volumes?namespace=other', volumeBody('spare', { Namespace: 'apps' })],
    'register with apps atop the body': [
      'PUT /v1/volumes',
      { ...volumeBody('spare', { PluginID: 'x' }), Namespace: 'apps' },
    ],
    'register in both': ['PUT /v1/volumes?namespace=apps', { Volumes: [volume('spare'), inOther] }],
    'create volume': ['PUT /v1/volume/csi/spare/create?namespace=apps', volumeBody('spare')],
    'create no volumes': ['PUT /v1/volume/csi/spare/create?namespace=apps', { Volumes: [] }],
    'create with other in the body': ['PUT /v1/volume/csi/logs/create?namespace=apps', { Volumes: [inOther] }],
    'create with apps in the body': [
      'PUT /v1/volume/csi/spare/create?namespace=other',
      volumeBody('spare', { Namespace: 'apps' }),
    ],
    'deregister volume': ['DELETE /v1/volume/csi/missing?namespace=apps'],
    'delete volume': ['DELETE /v1/volume/csi/missing/delete?namespace=apps'],
    'delete volume in *': ['DELETE /v1/volume/csi/missing/delete?namespace=*'],
    'detach volume': [`DELETE /v1/volume/csi/missing/detach?namespace=apps&node=${node}`],
    'detach without a node': ['DELETE /v1/volume/csi/missing/detach?namespace=apps'],
    'create snapshot': ['PUT /v1/volumes/snapshot?namespace=apps', snapshot],
    'create snapshot with apps atop the body': ['PUT /v1/volumes/snapshot', { ...snapshot, Namespace: 'apps' }],
    'delete snapshot': ['DELETE /v1/volumes/snapshot?plugin_id=missing&snapshot_id=x&namespace=apps'],
    'list plugins': ['GET /v1/plugins?type=csi'],
    'read plugin': ['GET /v1/plugin/csi/sim'],
    'read plugin in *': ['GET /v1/plugin/csi/sim?namespace=*'],
    'read missing plugin': ['GET /v1/plugin/csi/missing'],
  }
}

function jobRequests({ allocation, finished, evaluation }: World): Record<string, Request> {
  const reads = ['', '/summary', '/allocations', '/evaluations', '/deployment', '/deployments', '/versions']
  return {
    'list jobs': ['GET /v1/jobs?namespace=apps&prefix=web'],
    'list jobs in *': ['GET /v1/jobs?namespace=*&filter=Type%3D%3Dservice+and+ID%21%3Didle'],
    ...Object.fromEntries(reads.map((path) => [`read job${path}`, [`GET /v1/job/web${path}?namespace=apps`]])),
    'read missing job': ['GET /v1/job/missing?namespace=apps'],
    'register job': ['PUT /v1/jobs?namespace=apps', idleJob('idle', plain)],
    'register job by name': ['PUT /v1/job/idle?namespace=apps', idleJob('idle', plain)],
    'register job with apps in the body': ['PUT /v1/jobs', idleJob('idle', plain, { Namespace: 'apps' })],
    'register job in other, apps in the body': [
      'PUT /v1/jobs?namespace=other',
      idleJob('idle', plain, { Namespace: 'apps' }),
    ],
    'register job with a volume': ['PUT /v1/jobs?namespace=apps', idleJob('idle')],
    'register job with a host volume': ['PUT /v1/jobs?namespace=apps', idleJob('idle', withHostVolume(false))],
    'register job reading a host volume': ['PUT /v1/jobs?namespace=apps', idleJob('idle', withHostVolume(true))],
    'register job with a plugin': ['PUT /v1/jobs?namespace=apps', idleJob('idle', withPlugin)],
    'register invalid job': ['PUT /v1/jobs?namespace=apps', idleJob('idle', { ...plain, Tasks: [] })],
    'validate job': ['PUT /v1/validate/job?namespace=apps', idleJob('idle')],
    'validate job with apps in the body': ['PUT /v1/validate/job', idleJob('idle', {}, { Namespace: 'apps' })],
    'read submission of job': ['GET /v1/job/web/submission?namespace=apps&version=0'],
    'plan job': ['PUT /v1/job/idle/plan?namespace=apps', idleJob('idle')],
    'evaluate job': ['PUT /v1/job/missing/evaluate?namespace=apps'],
    'list deployments': ['GET /v1/deployments?namespace=apps'],
    'read missing deployment': [`GET /v1/deployment/${MISSING}?namespace=apps`],
    'stop job': ['DELETE /v1/job/missing?namespace=apps'],
    'purge job': ['DELETE /v1/job/missing?namespace=apps&purge=true'],
    'list allocations': ['GET /v1/allocations?namespace=apps'],
    'list allocations in *': ['GET /v1/allocations?namespace=*'],
    'read allocation': [`GET /v1/allocation/${allocation}`],
    'read missing allocation': [`GET /v1/allocation/${MISSING}`],
    'stop allocation': [`PUT /v1/allocation/${finished}/stop`],
    'stop missing allocation': [`PUT /v1/allocation/${MISSING}/stop`],
    'list evaluations': ['GET /v1/evaluations?namespace=apps'],
    'list evaluations in *': ['GET /v1/evaluations?namespace=*'],
    'count evaluations': ['GET /v1/evaluations/count?namespace=apps'],
    'read evaluation': [`GET /v1/evaluation/${evaluation}`],
    'read evaluation in apps': [`GET /v1/evaluation/${evaluation}?namespace=apps`],
    'read missing evaluation': [`GET /v1/evaluation/${MISSING}?namespace=apps`],
    'read allocations of evaluation': [`GET /v1/evaluation/${evaluation}/allocations`],
    'read allocations of evaluation in apps': [`GET /v1/evaluation/${evaluation}/allocations?namespace=apps`],
  }
}

function clusterRequests({ node }: World): Record<string, Request> {
  return {
    'list nodes': ['GET /v1/nodes'],
    'read node': [`GET /v1/node/${node}`],
    'read missing node': [`GET /v1/node/${MISSING}`],
    'read allocations of node': [`GET /v1/node/${node}/allocations`],
    'drain node': [`PUT /v1/node/${MISSING}/drain`, { DrainSpec: null }],
    'set eligibility': [`PUT /v1/node/${node}/eligibility`, { Eligibility: 'eligible' }],
    'purge node': [`PUT /v1/node/${MISSING}/purge`],
    'list namespaces': ['GET /v1/namespaces'],
    'read namespace': ['GET /v1/namespace/apps'],
    'write namespace': ['PUT /v1/namespace', { Name: 'apps' }],
    'list tokens': ['GET /v1/acl/tokens?prefix=000000'],
    'agent self': ['GET /v1/agent/self'],
    'agent members': ['GET /v1/agent/members'],
    'agent servers': ['GET /v1/agent/servers'],
    'agent health': ['GET /v1/agent/health'],
    leader: ['GET /v1/status/leader'],
    peers: ['GET /v1/status/peers'],
    regions: ['GET /v1/regions'],
    'reconcile summaries': ['PUT /v1/system/reconcile/summaries'],
    'collect garbage': ['PUT /v1/system/gc'],
  }
}

export function routeRequests(world: World): Record<string, Request> {
  return { ...volumeRequests(world), ...jobRequests(world), ...clusterRequests(world) }
}

export function searchRequests(): Record<string, Request> {
  const contexts = ['volumes', 'plugins', 'jobs', 'allocs', 'evals', 'nodes', 'namespaces', 'all']
  return Object.fromEntries(
    contexts.flatMap((Context) =>
      ['apps', '*'].flatMap((namespace) => [
        [`search ${Context} in ${namespace}`, [`POST /v1/search?namespace=${namespace}`, { Context, Prefix: '' }]],
        [`fuzzy ${Context} in ${namespace}`, [`POST /v1/search/fuzzy?namespace=${namespace}`, { Context, Text: 'db' }]],
      ]),
    ),
  )
}

export function streamRequests(): Record<string, Request> {
  const topics = ['CSIVolume', 'CSIPlugin', 'Job', 'Allocation', 'Evaluation', 'Node', 'ACLToken', '*']
  return Object.fromEntries(
    topics.flatMap((topic) =>
      ['apps', '*'].map((namespace) => [
        `stream ${topic} in ${namespace}`,
        [`GET /v1/event/stream?topic=${topic}&namespace=${namespace}`],
      ]),
    ),
  )
}
