// The calls with which Terraform's provider applies, refreshes, changes and destroys a job, its pool and its volumes.
import { hostVolumeBody } from '../../../support/host-volumes.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { releaseOf } from '../deployments/_deployments.ts'
import { CREATE, untilReported } from '../host-volumes/_host-volumes.ts'
import { evaluated, TASK } from './_jobs.ts'

const IN = 'namespace=default'

export default scenario({}, async (nomad) => {
  /** Other scenarios record each reply whole. */
  async function ask(request: string, body?: object, ...fields: string[]) {
    const pick = (reply: any) => Object.fromEntries(fields.map((field) => [field, reply[field]]))
    return (await nomad.step(request.split(' ')[0], request, { body, pick, races: true })).json
  }

  async function apply(Job: object, JobModifyIndex: number, options: object = {}) {
    await ask(`PUT /v1/job/db/plan?${IN}`, { Job, Diff: false, PolicyOverride: false }, 'Diff', 'FailedTGAllocs')
    const Submission = { Source: 'job "db" {}', Format: 'hcl2', VariableFlags: { a: 'b' } }
    const body = { Job, Submission, EnforceIndex: JobModifyIndex > 0, JobModifyIndex, ...options }
    const { EvalID } = await ask(`PUT /v1/jobs?${IN}`, body, 'Warnings')
    await evaluated(nomad, EvalID)
    const { DeploymentID } = await ask(`GET /v1/evaluation/${EvalID}?${IN}`, undefined, 'Status', 'NextEval')
    const deployment = `GET /v1/deployment/${DeploymentID}?${IN}`
    await nomad.until('success', async () => (await nomad.call(deployment)).Status === 'successful')
    const job = await nomad.call(`GET /v1/job/db?${IN}`)
    const [{ Count, Tasks }] = job.TaskGroups
    nomad.note('the job', [job.Version, Count, Tasks.map(({ Resources }: any) => Resources.MemoryMB)])
    await ask(`GET /v1/job/db/submission?version=${job.Version}&${IN}`, undefined, 'Source', 'VariableFlags')
    return job.JobModifyIndex
  }

  await ask('PUT /v1/node/pools', { Name: 'fast', Description: '', Meta: {}, SchedulerConfiguration: null })
  await ask('GET /v1/node/pool/fast', undefined, 'Name', 'Meta', 'SchedulerConfiguration')
  await ask(`PUT /v1/volume/csi/db/create?${IN}`, volumeBody('db'))
  await ask(`PUT /v1/volume/csi/old?${IN}`, volumeBody('old', { ExternalID: 'vol-db' }))
  for (const id of ['db', 'old']) await ask(`GET /v1/volume/csi/${id}?${IN}`, undefined, 'Schedulable', 'ExternalID')
  const { Volume } = await ask(CREATE, hostVolumeBody('logs'))
  await untilReported(nomad)
  await ask(`GET /v1/volume/host/${Volume.ID}?${IN}`, undefined, 'State')

  const sized = (MemoryMB: number, count = 1) =>
    releaseOf('db', { count, task: { Resources: { CPU: 20, MemoryMB } } }).Job
  const first = await apply(sized(32), 0)
  const changed = sized(48, 2)
  const [{ Tasks }] = changed.TaskGroups
  Tasks.push({ ...Tasks[0], Name: `${TASK.Name}2` })
  const second = await apply(changed, first, { PreserveCounts: true, PreserveResources: true })
  await apply(releaseOf('db', { volume: 'db' }).Job, second)

  await ask(`DELETE /v1/job/db?purge=false&${IN}`)
  await nomad.until('the release', async () => (await nomad.call('GET /v1/volume/csi/db')).Allocations.length === 0)
  await ask(`DELETE /v1/volume/host/${Volume.ID}?${IN}`)
  await ask(`DELETE /v1/volume/csi/old?force=true&${IN}`)
  await ask(`DELETE /v1/volume/csi/db/delete?${IN}`)
  await ask('DELETE /v1/node/pool/fast')
  for (const path of ['volume/csi/db', `volume/host/${Volume.ID}`, 'node/pool/fast']) await ask(`GET /v1/${path}`)
})
