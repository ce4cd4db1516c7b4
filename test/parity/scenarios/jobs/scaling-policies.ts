// A group's `scaling` block: its defaults, its checks, and the policy that it stands for.
import { scenario } from '../../harness/scenario.ts'
import { evaluated, idleJob, register, type Parts } from './_jobs.ts'

const NOBODY = '00000000-0000-4000-8000-00000000dead'

const CHECKED: Parts[] = [
  ...[{}, { Min: 1 }, { Max: -1 }, { Min: -1, Max: 2 }, { Min: 3, Max: 2 }, { Max: 2, Type: 'x' }, { Max: '2' }].map(
    (Scaling) => ({ group: { Scaling } }),
  ),
  ...[0, 5].map((Count) => ({ group: { Count, Scaling: { Min: 1, Max: 2 } } })),
  { group: { Count: 5, Scaling: { Max: 2 } } },
  { group: { Scaling: { Max: 2, Type: 'vertical_cpu' } } },
  { group: { Count: -1, Scaling: { Min: 1, Max: 2 }, Tasks: [{ Name: 't' }], Volumes: { v: { Type: 'host' } } } },
  ...['system', 'sysbatch', 'batch'].map((Type) => ({ job: { Type }, group: { Scaling: { Max: 2 } } })),
  { task: { ScalingPolicies: [{ Type: 'vertical_cpu', Max: 100 }] } },
]

export default scenario({ acl: true }, async (nomad) => {
  const run = (id: string, Scaling: object | null, job = {}) =>
    register(nomad, idleJob(id, { job, group: { Scaling, Update: { MaxParallel: 0 } } }))
  const write = async (request: string, body?: object) => evaluated(nomad, (await nomad.call(request, body)).EvalID)
  const pick = ({ Version, TaskGroups: [{ Count, Scaling }] }: any) => ({ Version, Count, Scaling })
  async function note(title: string) {
    await nomad.step(title, 'GET /v1/job/web', { pick })
    await nomad.step('the policies', 'GET /v1/scaling/policies')
  }

  await nomad.step('none', 'GET /v1/scaling/policies')
  for (const parts of CHECKED) {
    await nomad.step(JSON.stringify(parts), 'PUT /v1/validate/job', { body: idleJob('j', parts) })
  }

  const sent = { Max: 3, Policy: { cooldown: '1m' }, ID: 'mine', Target: { Job: 'x', a: 'b' }, CreateIndex: 7 }
  await run('web', sent)
  await note('registered')
  const [{ ID }] = await nomad.call('GET /v1/scaling/policies')
  const plan = (title: string) =>
    nomad.step(title, 'PUT /v1/job/web/plan', {
      body: { ...idleJob('web', { group: { Scaling: sent, Update: { MaxParallel: 0 } } }), Diff: true },
      pick: ({ Diff }) => Diff,
    })
  await plan('a plan of the same job')
  await nomad.step('the policy', `GET /v1/scaling/policy/${ID}`)
  await run('web', sent)
  await note('sent again')
  await plan('and now')
  await register(nomad, { Job: await nomad.call('GET /v1/job/web') })
  await note('read and sent again')
  await run('web', sent, { Priority: 60 })
  await note('another change')
  await run('web', { Min: 2, Max: 4 })
  await note('changed')
  await write('PUT /v1/job/web/scale', { Target: { Group: 'g' }, Count: 3 })
  await note('scaled')
  await write('DELETE /v1/job/web')
  await note('stopped')
  await nomad.step('its history', 'GET /v1/job/web/versions?diffs=true', { pick: ({ Diffs }) => Diffs })
  await run('web', null)
  await note('removed')
  await write('PUT /v1/job/web/revert', { JobID: 'web', JobVersion: (await nomad.call('GET /v1/job/web')).Version - 2 })
  await note('reverted')

  await register(nomad, idleJob('sized', { task: { ScalingPolicies: [{ Type: 'vertical_cpu', Max: 100 }] } }))
  await nomad.step("a task's policy", 'GET /v1/job/sized', {
    pick: ({ TaskGroups }) => TaskGroups[0].Tasks[0].ScalingPolicies,
  })

  await nomad.call('PUT /v1/namespace/apps', { Name: 'apps' })
  await run('web', { Max: 2, Enabled: false }, { Namespace: 'apps' })
  await run(
    'web2',
    { Max: 2 },
    { Type: 'batch', ParameterizedJob: {}, TaskGroups: idleJob('', { group: { Scaling: { Max: 2 } } }).Job.TaskGroups },
  )
  await write('PUT /v1/job/web2/dispatch', {})
  const targets = (policies: any[]) =>
    policies.map(({ Target }) => `${Target.Namespace} ${Target.Job.split('-')[0]}`).sort()
  const [{ ID: own }] = await nomad.call('GET /v1/scaling/policies?job=web')
  for (const query of [
    '',
    'job=web',
    'job=we',
    'type=hor',
    'type=x',
    'namespace=apps',
    'namespace=*',
    'namespace=*&job=web2',
    'per_page=1',
    'prefix=00000000',
    'prefix=x',
    'filter=Enabled%3D%3Dfalse',
  ]) {
    await nomad.step('a list', `GET /v1/scaling/policies?${query}`, { pick: targets })
  }
  await nomad.step('by prefix', `GET /v1/scaling/policies?prefix=${own}`, { pick: targets })
  await nomad.step('from another namespace', `GET /v1/scaling/policy/${own}?namespace=apps`, {
    pick: ({ Target }) => ({ Target }),
  })
  await nomad.step('a search', 'PUT /v1/search', { body: { Prefix: own, Context: 'scaling_policy' } })
  for (const request of [
    `GET /v1/scaling/policy/${NOBODY}`,
    'GET /v1/scaling/policy/x',
    'GET /v1/scaling/policy/',
    'PUT /v1/scaling/policies',
    `DELETE /v1/scaling/policy/${NOBODY}`,
  ]) {
    await nomad.step('refused', request)
  }
  for (const capability of [
    'list-jobs',
    'read-job',
    'list-scaling-policies',
    'read-scaling-policy',
    'list-jobs", "read-job',
  ]) {
    await nomad.call('PUT /v1/acl/policy/p', {
      Name: 'p',
      Rules: `namespace "default" { capabilities = ["${capability}"] }`,
    })
    const { SecretID: token } = await nomad.call('PUT /v1/acl/token', { Type: 'client', Policies: ['p'] })
    const seen = []
    for (const path of ['policies', 'policies?namespace=*', `policy/${own}`, `policy/${own}?namespace=apps`]) {
      const { status, json } = await nomad.send(`GET /v1/scaling/${path}`, { token })
      seen.push([status, json?.length ?? null])
    }
    nomad.note(capability, seen)
  }
  await write('DELETE /v1/job/web?purge=true')
  await nomad.step('purged', `GET /v1/scaling/policy/${own}`)
})
