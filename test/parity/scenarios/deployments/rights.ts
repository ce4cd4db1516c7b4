import { scenario } from '../../harness/scenario.ts'
import { idleJob, VOLUME } from '../jobs/_jobs.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'
const can = (namespace: string, ...capabilities: string[]) =>
  `namespace "${namespace}" { capabilities = ${JSON.stringify(capabilities)} }\n`

const CAPABILITIES = `read-job list-jobs submit-job register-job read-job-scaling scale-job revert-job stable-job
  promote-deployment fail-deployment pause-deployment set-alloc-health-deployment unblock-deployment`.split(/\s+/)

const POLICIES = [
  ...CAPABILITIES.map((capability) => can('apps', capability)),
  can('default', 'read-job', 'submit-job'),
  can('apps', 'revert-job', 'register-job'),
  `${can('apps', 'submit-job', 'csi-mount-volume')}plugin { policy = "read" }`,
]

export default scenario({ acl: true }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'apps' })
  let release = 0
  const run = async (id: string, group = {}) => {
    const { EvalID } = await nomad.call(
      'PUT /v1/jobs?namespace=apps',
      idleJob(id, { job: { Meta: { r: `${release++}` } }, group }),
    )
    await nomad.until('its deployment', async () => (await nomad.call(`GET /v1/evaluation/${EvalID}`)).DeploymentID)
    return (await nomad.call(`GET /v1/job/${id}?namespace=apps`)).Version
  }

  async function notRefused(token: string | null): Promise<string[]> {
    const [withVolume] = [await run('v', { Volumes: { v: VOLUME } }), await run('v')]
    const [earlier] = [await run('j'), await run('j')]
    const { ID } = await nomad.call('GET /v1/job/j/deployment?namespace=apps')
    const write = (action: string, id: string): [string, object] => [
      `PUT /v1/deployment/${action}/${id}`,
      { DeploymentID: id, HealthyAllocationIDs: [NOBODY] },
    ]
    const requests: [string, object?][] = [
      ...['apps', 'default', '*'].map((namespace): [string] => [`GET /v1/deployments?namespace=${namespace}`]),
      ...[ID, NOBODY].flatMap((id): [string, object?][] => [
        [`GET /v1/deployment/${id}`],
        [`GET /v1/deployment/${id}?namespace=apps`],
        [`GET /v1/deployment/allocations/${id}`],
        [`GET /v1/deployment/allocations/${id}?namespace=apps`],
        ...['promote', 'pause', 'allocation-health', 'unblock', 'fail'].map((action) => write(action, id)),
      ]),
      [`PUT /v1/deployment/allocation-health/${NOBODY}?empty`, { DeploymentID: NOBODY }],
      ['GET /v1/job/j/scale?namespace=apps'],
      ['PUT /v1/job/j/scale?namespace=apps', { Target: { Group: 'g' } }],
      ['PUT /v1/job/j/scale?namespace=apps&empty', {}],
      ['PUT /v1/job/j/stable?namespace=apps', { JobID: 'j', JobVersion: earlier }],
      ['PUT /v1/job/j/revert?namespace=apps', { JobID: 'j', JobVersion: earlier }],
      ['PUT /v1/job/v/revert?namespace=apps', { JobID: 'v', JobVersion: withVolume }],
    ]
    const passed = []
    for (const [request, body] of requests) {
      const { status } = await nomad.send(request, { body, token })
      if (status !== 403) passed.push(`${request.replace(ID, 'ID').replace(NOBODY, 'MISSING')}: ${status}`)
    }
    return passed
  }

  nomad.note('no token', await notRefused(null))
  nomad.note('an unknown token', await notRefused(NOBODY))
  for (const [at, Rules] of POLICIES.entries()) {
    await nomad.call(`PUT /v1/acl/policy/p${at}`, { Name: `p${at}`, Rules })
    const { SecretID } = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: [`p${at}`] })
    nomad.note(Rules, await notRefused(SecretID))
  }
})
