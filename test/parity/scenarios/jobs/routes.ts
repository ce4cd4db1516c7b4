import { scenario } from '../../harness/scenario.ts'
import { evaluated, idleJob, type Parts } from './_jobs.ts'

const job = (id: string | null, { group, ...parts }: Parts = {}) =>
  idleJob(id, { ...parts, group: { Update: { MaxParallel: 0 }, ...group } })
const state = ({ Version, Status, Stop, TaskGroups }: any) => ({ Version, Status, Stop, Count: TaskGroups[0].Count })
const versions = ({ Versions, ...rest }: any) => ({ ...rest, Versions: Versions.map(state) })

export default scenario({}, async (nomad) => {
  async function write(title: string, request: string, body?: unknown) {
    const { json } = await nomad.step(title, request, { body })
    await evaluated(nomad, json?.EvalID ?? '')
    return json
  }

  await write('no body', 'PUT /v1/jobs')
  await write('no job', 'PUT /v1/jobs', {})
  await write('a list for a body', 'PUT /v1/jobs', [])
  await write('no ID', 'PUT /v1/jobs', job(null))
  await write('another ID in the path', 'PUT /v1/job/other', job('j'))
  await write('too high a priority for the evaluation', 'PUT /v1/jobs', { ...job('j'), EvalPriority: 101 })
  await write('an index for a new job', 'PUT /v1/jobs', { ...job('j'), EnforceIndex: true, JobModifyIndex: 5 })
  const first = await write('register', 'POST /v1/job/j', { ...job('j'), EnforceIndex: true })
  const again = await write('register unchanged', 'PUT /v1/job/', job('j'))
  nomad.note('its index stays', again.JobModifyIndex === first.JobModifyIndex)
  await write('index 0 for an existing job', 'PUT /v1/jobs', { ...job('j'), EnforceIndex: true })
  await write('a stale index', 'PUT /v1/jobs', { ...job('j'), EnforceIndex: true, JobModifyIndex: 1 })
  const Submission = { Source: 'job "j" {}', Format: 'hcl2', VariableFlags: { a: 'b' } }
  const current = { EnforceIndex: true, JobModifyIndex: first.JobModifyIndex }
  await write('the current index', 'PUT /v1/jobs', { ...job('j', { group: { Count: 2 } }), ...current, Submission })
  await write('preserve counts', 'PUT /v1/jobs', { ...job('j', { group: { Count: 3 } }), PreserveCounts: true })
  await write('another type', 'PUT /v1/jobs', idleJob('j', { job: { Type: 'batch' } }))

  await nomad.step('versions', 'GET /v1/job/j/versions', { pick: versions })
  for (const part of ['summary', 'allocations', 'deployment', 'deployments', 'submission?version=1']) {
    await nomad.step(part, `GET /v1/job/j/${part}`)
  }
  const parts = [
    'summary',
    'versions',
    'allocations',
    'evaluations',
    'deployment',
    'deployments',
    'submission?version=0',
  ]
  for (const part of parts) await nomad.step(`${part} of a missing job`, `GET /v1/job/none/${part}`)
  for (const path of ['job/none', 'job/', 'job', 'job/j?namespace=other', 'job/j?namespace=*']) {
    await nomad.step('read what is not there', `GET /v1/${path}`)
  }
  for (const path of ['submission', 'submission?version=0', 'versions?diffs=x']) {
    await nomad.step('a bad parameter', `GET /v1/job/j/${path}`)
  }
  for (const request of ['DELETE /v1/jobs', 'PATCH /v1/job/j', 'PUT /v1/job/j/allocations', 'GET /v1/job/j/evaluate']) {
    await nomad.step('a wrong method', request)
  }

  await write('evaluate', 'PUT /v1/job/j/evaluate')
  await write('evaluate with options', 'PUT /v1/job/j/evaluate', { JobID: 'j', EvalOptions: { ForceReschedule: true } })
  await write('evaluate without an ID', 'PUT /v1/job/j/evaluate', {})
  await write('evaluate another ID', 'PUT /v1/job/j/evaluate', { JobID: 'x' })
  await write('evaluate a missing job', 'PUT /v1/job/none/evaluate')

  const templates = { periodic: { Periodic: { Specs: ['0 0 1 1 *'] } }, parameterized: { ParameterizedJob: {} } }
  for (const [id, block] of Object.entries(templates)) {
    await write(`register a ${id} job`, 'PUT /v1/jobs', idleJob(id, { job: { Type: 'batch', ...block } }))
    await write('evaluate it', `PUT /v1/job/${id}/evaluate`)
    await write('make it plain', 'PUT /v1/jobs', idleJob(id, { job: { Type: 'batch' } }))
    await write('purge it', `DELETE /v1/job/${id}?purge=true`)
    await write('register it plain', 'PUT /v1/jobs', idleJob(id, { job: { Type: 'batch' } }))
    await write(`make it ${id}`, 'PUT /v1/jobs', idleJob(id, { job: { Type: 'batch', ...block } }))
  }

  await write('an ID with a slash', 'PUT /v1/job/a%2Fb', job('a/b'))
  await nomad.step('its summary', 'GET /v1/job/a%2Fb/summary')
  await write("the body's namespace beats the job's", 'PUT /v1/jobs', {
    ...job('n', { job: { Namespace: 'a' } }),
    Namespace: 'b',
  })
  await write("the query's beats both", 'PUT /v1/jobs?namespace=c', { ...job('n'), Namespace: 'b' })
  await write("the job's region", 'PUT /v1/jobs', job('n', { job: { Region: 'eu' } }))
  await write("the body's region", 'PUT /v1/jobs', { ...job('n'), Region: 'eu' })
  await write("the query's region wins", 'PUT /v1/jobs?region=global', job('n', { job: { Region: 'eu' } }))

  for (const query of ['purge=x', 'global=x', 'eval_priority=x', 'eval_priority=101', 'no_shutdown_delay=x']) {
    await write('stop with a bad parameter', `DELETE /v1/job/j?${query}`)
  }
  await write('stop without an ID', 'DELETE /v1/job/')
  await write('stop', 'DELETE /v1/job/j')
  await nomad.step('read it stopped', 'GET /v1/job/j', { pick: state })
  await write('start it again', 'PUT /v1/jobs', job('j'))
  await nomad.step('read it started', 'GET /v1/job/j', { pick: state })
  await write('purge', 'DELETE /v1/job/j?purge=true')
  await nomad.step('read it purged', 'GET /v1/job/j')
  await write('purge again', 'DELETE /v1/job/j?purge=true')
})
