import { scenario } from '../../harness/scenario.ts'
import { idleJob, register, VOLUME } from './_jobs.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'
const can = (...capabilities: string[]) => `namespace "default" { capabilities = ${JSON.stringify(capabilities)} }\n`
const PLUGIN_READ = 'plugin { policy = "read" }'

const POLICIES = [
  ...['list-jobs', 'read-job', 'submit-job', 'register-job', 'plan-job', 'evaluate-job'].map((name) => can(name)),
  ...['deregister-job', 'purge-job', 'csi-register-plugin'].map((name) => can(name)),
  can('submit-job', 'csi-mount-volume'),
  can('submit-job') + PLUGIN_READ,
  can('submit-job', 'csi-mount-volume') + PLUGIN_READ,
  can('register-job', 'csi-register-plugin'),
  'namespace "default" { policy = "write" }',
  'namespace "default" { policy = "write" }\nhost_volume "h*" { policy = "write" }',
  'namespace "default" { policy = "write" }\nhost_volume "h*" { policy = "read" }',
  'namespace "other" { policy = "write" }',
  ...['node { policy = "read" }', 'node { policy = "write" }', 'agent { policy = "read" }'],
]

const withVolume = idleJob('v', { group: { Volumes: { v: VOLUME } } })
const withHostVolume = (ReadOnly: boolean) =>
  idleJob('h', { group: { Volumes: { v: { Type: 'host', Source: 'h1', ReadOnly } } } })

const REQUESTS: [title: string, request: string, body?: unknown][] = [
  ['list', 'GET /v1/jobs'],
  ['list everywhere', 'GET /v1/jobs?namespace=*'],
  ['read', 'GET /v1/job/j'],
  ...['summary', 'versions', 'allocations', 'evaluations', 'deployment', 'deployments', 'submission?version=0'].map(
    (part): [string, string] => [part, `GET /v1/job/j/${part}`],
  ),
  ['all deployments', 'GET /v1/deployments'],
  ['validate', 'PUT /v1/validate/job', idleJob('j')],
  ['register', 'PUT /v1/jobs', idleJob('j')],
  ['register an invalid job', 'PUT /v1/jobs', idleJob('j', { job: { Type: 'x' } })],
  ['register elsewhere', 'PUT /v1/jobs', idleJob('j', { job: { Namespace: 'other' } })],
  ['register with a volume', 'PUT /v1/jobs', withVolume],
  ['register an invalid job with a volume', 'PUT /v1/jobs', { Job: { ...withVolume.Job, Type: 'x' } }],
  ['register reading a host volume', 'PUT /v1/jobs', withHostVolume(true)],
  ['register writing a host volume', 'PUT /v1/jobs', withHostVolume(false)],
  ['register a plugin', 'PUT /v1/job/p', idleJob('p', { task: { CSIPluginConfig: { ID: 'p', Type: 'node' } } })],
  ['plan', 'PUT /v1/job/v/plan', withVolume],
  ['evaluate', 'PUT /v1/job/j/evaluate'],
  ['stop', 'DELETE /v1/job/none'],
  ['purge', 'DELETE /v1/job/none?purge=true'],
  ['nodes', 'GET /v1/nodes'],
  ['node', `GET /v1/node/${NOBODY}`],
  ["a node's allocations", `GET /v1/node/${NOBODY}/allocations`],
  ['drain', `PUT /v1/node/${NOBODY}/drain`, {}],
  ['eligibility', `PUT /v1/node/${NOBODY}/eligibility`, { Eligibility: 'eligible' }],
  ['purge a node', `PUT /v1/node/${NOBODY}/purge`],
  ['gc', 'PUT /v1/system/gc'],
  ...['agent/self', 'agent/members', 'agent/health', 'status/leader', 'status/peers', 'regions'].map(
    (path): [string, string] => [path, `GET /v1/${path}`],
  ),
]

export default scenario({ acl: true }, async (nomad) => {
  async function tokenWith(Rules: string, Name: string): Promise<string> {
    await nomad.call(`PUT /v1/acl/policy/${Name}`, { Name, Rules })
    return (await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: [Name] })).SecretID
  }
  async function notRefused(token: string | null): Promise<string[]> {
    const passed = []
    for (const [title, request, body] of REQUESTS) {
      const { status } = await nomad.send(request, { body, token })
      if (status !== 403) passed.push(`${title}: ${status}`)
    }
    return passed
  }

  await nomad.call('PUT /v1/namespace', { Name: 'other' })
  await register(nomad, idleJob('j'))
  nomad.note('no token', await notRefused(null))
  for (const [at, rules] of POLICIES.entries()) nomad.note(rules, await notRefused(await tokenWith(rules, `p${at}`)))

  const token = await tokenWith('namespace "other" { policy = "write" }\nnode { policy = "read" }', 'other')
  const pick = (jobs: any[]) => jobs.map(({ Namespace, ID }) => `${Namespace}.${ID}`)
  await nomad.step('all namespaces are those that the token may list', 'GET /v1/jobs?namespace=*', { token, pick })
  const [node] = await nomad.call('GET /v1/nodes')
  await nomad.step("a node's allocations are those that it may read", `GET /v1/node/${node.ID}/allocations`, { token })

  const before = await nomad.call('GET /v1/job/j?namespace=other')
  await nomad.send('PUT /v1/jobs?namespace=other', { body: idleJob('j'), token })
  const after = await nomad.call('GET /v1/job/j?namespace=other')
  nomad.note('the same job from another token', {
    version: after.Version,
    sameToken: after.NomadTokenID === before.NomadTokenID,
  })
})
