import { claimJob } from '../../../support/jobs.ts'
import { scenario, type Session } from '../../harness/scenario.ts'
import {
  addNamespaces,
  addToken,
  addVolume,
  catchUp,
  HEALTHY_MS,
  MISSING_ID,
  runJob,
  untilAllocation,
} from './_world.ts'

/** Blocks on each read, makes the write, and records which reads then answer. */
async function noteWoken(nomad: Session, title: string, reads: Record<string, string>, write: () => Promise<unknown>) {
  await nomad.pause(1500)
  const woken: string[] = []
  for (const [name, path] of Object.entries(reads)) {
    const { headers } = await nomad.send(`GET /v1/${path}`)
    const blocking = `GET /v1/${path}${path.includes('?') ? '&' : '?'}index=${Number(headers['x-nomad-index']) || 1}`
    // A read that is never woken ends with the server.
    nomad.send(blocking).then(
      () => woken.push(name),
      () => {},
    )
  }
  await nomad.pause(300)
  await catchUp(nomad)
  await write()
  await nomad.pause(1000)
  await catchUp(nomad)
  nomad.note(title, woken.toSorted())
}

export default scenario({ acl: true }, async (nomad) => {
  await addNamespaces(nomad, 'team')
  for (const id of ['db', 'logs']) await addVolume(nomad, id)
  const [{ ID: node }] = await nomad.call('GET /v1/nodes')

  const volumeReads = {
    list: 'volumes?type=csi',
    everywhere: 'volumes?type=csi&namespace=*',
    'a page': 'volumes?type=csi&per_page=1',
    'by filter': 'volumes?type=csi&filter=ID==db',
    'by prefix': 'volumes?type=csi&prefix=d',
    'by a prefix that none has': 'volumes?type=csi&prefix=z',
    'by plugin': 'volumes?type=csi&plugin_id=sim',
    'by node': `volumes?type=csi&node_id=${node}`,
    db: 'volume/csi/db',
    missing: 'volume/csi/missing',
    plugins: 'plugins?type=csi',
    plugin: 'plugin/csi/sim',
  }
  await noteWoken(nomad, 'a new volume', volumeReads, () => addVolume(nomad, 'new'))
  await noteWoken(nomad, 'an update of db', volumeReads, () => addVolume(nomad, 'db'))
  await noteWoken(nomad, 'a deregistration', volumeReads, () => nomad.call('DELETE /v1/volume/csi/new'))
  await noteWoken(nomad, 'another namespace', volumeReads, () => addVolume(nomad, 'x', { Namespace: 'team' }))
  await noteWoken(nomad, 'a claim on db', volumeReads, () => runJob(nomad, 'web', 'default', claimJob('web', 'db')))

  const [{ ID: allocation, EvalID: evaluation }] = await nomad.call('GET /v1/job/web/allocations')
  const workloadReads = {
    jobs: 'jobs',
    'jobs everywhere': 'jobs?namespace=*',
    'jobs by prefix': 'jobs?prefix=w',
    job: 'job/web',
    'missing job': 'job/missing',
    "job's allocations": 'job/web/allocations',
    "job's evaluations": 'job/web/evaluations',
    allocations: 'allocations',
    allocation: `allocation/${allocation}`,
    evaluations: 'evaluations',
    evaluation: `evaluation/${evaluation}`,
    "evaluation's allocations": `evaluation/${evaluation}/allocations`,
    "node's allocations": `node/${node}/allocations`,
    logs: 'volume/csi/logs',
  }
  await nomad.pause(HEALTHY_MS)
  await noteWoken(nomad, 'another job', workloadReads, () => runJob(nomad, 'api'))
  await nomad.pause(HEALTHY_MS)
  await noteWoken(nomad, 'a job in another namespace', workloadReads, () => runJob(nomad, 'batch', 'team'))
  await nomad.pause(HEALTHY_MS)
  await noteWoken(nomad, 'stopping the job', workloadReads, async () => {
    await nomad.call('DELETE /v1/job/web')
    await untilAllocation(nomad, 'web', 'complete')
  })

  const { AccessorID } = await addToken(nomad, 'old', 'node { policy = "read" }')
  const otherReads = {
    nodes: 'nodes',
    node: `node/${node}`,
    tokens: 'acl/tokens',
    token: `acl/token/${AccessorID}`,
    'missing token': `acl/token/${MISSING_ID}`,
    policies: 'acl/policies',
    policy: 'acl/policy/old',
    namespaces: 'namespaces',
    namespace: 'namespace/team',
  }
  const eligibility = (Eligibility: string) => nomad.call(`PUT /v1/node/${node}/eligibility`, { Eligibility })
  await noteWoken(nomad, 'a new token and policy', otherReads, () => addToken(nomad, 'new', 'node { policy = "read" }'))
  await noteWoken(nomad, 'a new namespace', otherReads, () => addNamespaces(nomad, 'more'))
  await noteWoken(nomad, "a node's eligibility", otherReads, () => eligibility('ineligible'))
  await eligibility('eligible')

  const { plugins, plugin, 'by plugin': byPlugin, logs } = { ...volumeReads, ...workloadReads }
  await noteWoken(nomad, 'stopping the plugin', { plugins, plugin, byPlugin, logs }, () => nomad.stopPlugin('sim'))
  await nomad.step('a missing plugin', 'GET /v1/plugin/csi/sim?index=1&wait=20ms')
  await noteWoken(nomad, 'starting it again', { plugin }, () => nomad.startPlugin('sim'))
})
