import { volume } from '../../../support/volumes.ts'
import { scenario, type Session, type StepOptions } from '../../harness/scenario.ts'
import { addNamespaces, addVolume, plainJob, runJob } from './_world.ts'

const CONTEXTS = [
  ...['allocs', 'jobs', 'nodes', 'node_pools', 'evals', 'deployment', 'plugins', 'volumes', 'scaling_policy', 'vars'],
  ...['namespaces', 'host_volumes', 'all', 'groups', ''],
]
const BY_ID = { unordered: ['Matches.allocs', 'Matches.evals'] }

function search(nomad: Session, Context: string, Prefix: string, namespace = 'team', options: StepOptions = BY_ID) {
  const title = `${Context} in ${namespace} that start with "${Prefix}"`
  return nomad.step(title, `POST /v1/search?namespace=${namespace}`, { body: { Context, Prefix }, ...options })
}

function fuzzy(nomad: Session, Context: string, Text: string, namespace = 'team') {
  const title = `${Context} in ${namespace} like "${Text}"`
  return nomad.step(title, `POST /v1/search/fuzzy?namespace=${namespace}`, { body: { Context, Text } })
}

export default scenario({}, async (nomad) => {
  await addNamespaces(nomad, 'team', 'team-b', 'big')
  for (const id of ['web-data', 'db']) await addVolume(nomad, id, { Namespace: 'team' })
  await addVolume(nomad, 'web-logs', { Namespace: 'team-b' })
  const { allocation, evaluation } = await runJob(nomad, 'web', 'team')
  await runJob(nomad, 'the-web', 'team')

  for (const context of CONTEXTS) await search(nomad, context, '')
  for (const prefix of ['w', 'we', 'web-', 'WEB', 'zz', 'team']) await search(nomad, 'all', prefix)
  for (const namespace of ['*', 'nope']) await search(nomad, 'all', 'web', namespace)
  for (const prefix of ['zz', 'z', '------']) await search(nomad, 'allocs', prefix)
  for (const [title, Prefix] of Object.entries({
    'of odd length': allocation.slice(0, 7),
    'that ends in a hyphen': allocation.slice(0, 9),
    'without its hyphen': allocation.slice(0, 13).replace('-', ''),
  })) {
    await nomad.step(`an ID's start ${title}`, 'PUT /v1/search?namespace=team', { body: { Context: 'allocs', Prefix } })
  }

  for (const [Context, Text] of Object.entries({ volumes: 'web', jobs: 'web', plugins: 'sim', evals: 'zz' })) {
    for (const prefix of ['we', 'wz', 'w', 'x', 'web-x']) {
      const path = 'POST /v1/search/fuzzy?namespace=team'
      await nomad.step(`${Context} with the Prefix ${prefix}`, path, { body: { Context, Text, Prefix: prefix } })
      await nomad.step('and in the query', `${path}&prefix=${prefix}`, { body: { Context, Text } })
    }
  }
  await nomad.step('with both', 'POST /v1/search/fuzzy?namespace=team&prefix=zz', {
    body: { Context: 'volumes', Text: 'web', Prefix: 'we' },
  })

  const jobs = { Context: 'jobs', Prefix: '', Text: 'web' }
  for (const path of ['/v1/search', '/v1/search/fuzzy']) {
    await nomad.step("the body's namespace", `POST ${path}`, { body: { ...jobs, Namespace: 'team' } })
    await nomad.step("the query's wins", `POST ${path}?namespace=big`, { body: { ...jobs, Namespace: 'team' } })
    await nomad.step('it never blocks', `POST ${path}?namespace=team&index=99999`, { body: jobs })
    await nomad.step('a bad index', `POST ${path}?index=x`, { body: jobs })
    await nomad.step('a bad type', `POST ${path}`, { body: { Context: 1 } })
    await nomad.step('no body', `POST ${path}`)
    await nomad.step('a wrong method', `GET ${path}`)
  }

  for (const context of CONTEXTS) await fuzzy(nomad, context, 'web')
  for (const text of ['', 'w', 'é', 'WEB', 'ap', 'sle', 'ode-', 'im', 'team', 'fault']) await fuzzy(nomad, 'all', text)
  await fuzzy(nomad, 'all', 'web', '*')
  const body = { Context: 'evals', Text: evaluation.slice(0, 8) }
  await nomad.step('evaluations match by prefix', 'POST /v1/search/fuzzy?namespace=team', { body })

  const parts = plainJob('parts', 0)
  const service = (Name: string) => [{ Name, Provider: 'nomad' }]
  parts.Job.Name = 'Qq-name'
  parts.Job.TaskGroups[0].Services = service('qq-group')
  parts.Job.TaskGroups[0].Tasks = [
    { Name: 'a', Driver: 'docker', Config: { image: 'qq-image', command: 'qq-unseen' } },
    { Name: 'b', Driver: 'java', Config: { class: 'qq-class' } },
    { Name: 'c', Driver: 'raw_exec', Config: { command: 'qq-command' }, Services: service('a-qq-task') },
  ]
  await nomad.call('PUT /v1/jobs?namespace=team-b', parts)
  for (const text of ['qq', 'parts']) await fuzzy(nomad, 'jobs', text, 'team-b')

  const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, at) => prefix + (10 + at))
  const Volumes = [...numbered('aa', 20), 'a-b', 'ab', 'z'].map((id) => volume(id, { ExternalID: 'vol-db' }))
  await nomad.call('PUT /v1/volumes?namespace=big', { Volumes })
  for (const prefix of ['', 'a', 'aa', 'aa1', 'a-', 'ab', 'z']) await search(nomad, 'volumes', prefix, 'big')
  for (const text of ['aa1', 'ab']) await fuzzy(nomad, 'volumes', text, 'big')

  for (const id of [...numbered('kk', 21), 'z']) await nomad.call('PUT /v1/jobs?namespace=big', plainJob(id, 0))
  for (const prefix of ['k', 'z']) await search(nomad, 'jobs', prefix, 'big')
  for (const text of ['kk', 'kk10', 'kk29', 'kk30', 'app']) await fuzzy(nomad, 'jobs', text, 'big')
  await addNamespaces(nomad, ...numbered('mm', 20))
  for (const text of ['mm', 'big', 'team']) await fuzzy(nomad, 'namespaces', text)

  const wide = plainJob('wide', 0)
  wide.Job.TaskGroups = numbered('gg', 101).map((Name) => ({ ...wide.Job.TaskGroups[0], Name }))
  await nomad.call('PUT /v1/jobs?namespace=team-b', wide)
  await fuzzy(nomad, 'jobs', 'gg', 'team-b')
})
