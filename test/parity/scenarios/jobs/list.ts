import { scenario } from '../../harness/scenario.ts'
import { idleJob, register } from './_jobs.ts'

const QUERIES = [
  ...['', 'prefix=b', 'namespace=*', 'namespace=*&prefix=a', 'namespace=other', 'namespace=nope', 'reverse=true'],
  ...[
    'per_page=2',
    'per_page=2&next_token=default.b2',
    'per_page=2&reverse=true',
    'per_page=1&namespace=*&next_token=default.z',
  ],
  ...['per_page=1&reverse=true&next_token=default.b1', 'meta=x', 'index=1'],
  ...['Priority == 60', 'Meta.team == db', 'TaskGroups.0.Name == csi', 'JobSummary.JobID == a'].map(
    (filter) => `filter=${encodeURIComponent(filter)}`,
  ),
]

export default scenario({}, async (nomad) => {
  // The end of its deployment raises the index of the plugin's job.
  await nomad.until('a stable plugin', async () => (await nomad.call('GET /v1/job/plugin-sim-monolith')).Stable)
  await nomad.call('PUT /v1/namespace', { Name: 'other' })
  await register(nomad, idleJob('b2', { job: { Priority: 60 } }))
  await register(nomad, idleJob('a', { job: { Meta: { team: 'db' } }, group: { Count: 2 } }))
  await register(nomad, idleJob('b1', { job: { Type: 'batch', ParameterizedJob: {} } }))
  await register(nomad, idleJob('a', { job: { Namespace: 'other' } }))

  await nomad.step('whole entries', 'GET /v1/jobs')
  await nomad.step('with their meta', 'GET /v1/jobs?meta=true&per_page=2')
  const pick = (jobs: any[]) => jobs.map(({ Namespace, ID }) => `${Namespace}.${ID}`)
  for (const query of QUERIES) await nomad.step(decodeURIComponent(query), `GET /v1/jobs?${query}`, { pick })
})
