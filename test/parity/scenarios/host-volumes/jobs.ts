import { capability, hostJob } from '../../../support/host-volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { create, CREATE, noteOutcome, outcome, PATHS, purge, run, untilReported } from './_host-volumes.ts'

const setups = { 'node-1': { hostVolumes: { certs: { readOnly: true }, logs: {} } } }
const SINGLE = { AccessMode: 'single-node-single-writer' }

const REQUESTS: [source: string, request: object][] = [
  ['logs', { AccessMode: 'single-node-multi-writer', AttachmentMode: 'block-device' }],
  ['certs', {}],
  ['certs', { ReadOnly: true }],
  ['plain', {}],
  ['plain', { ReadOnly: true }],
  ['plain', { AttachmentMode: 'block-device' }],
  ['shared', { AccessMode: 'single-node-writer', ReadOnly: true }],
  ['shared', { count: 2 }],
  ['foreign', {}],
  ['disk', { PerAlloc: true, count: 3 }],
]

export default scenario({ setups }, async (nomad) => {
  await nomad.call('PUT /v1/namespace', { Name: 'team' })
  const plain = await create(nomad, 'plain', { RequestedCapabilities: null })
  await untilReported(nomad) // or chance decides whether the two turn ready in one write
  const disk = await create(nomad, 'disk[0]')
  await create(nomad, 'foreign', { Namespace: 'team' })
  for (const name of ['shared', 'single', 'disk[1]']) await create(nomad, name)
  await untilReported(nomad)

  for (const [at, [source, request]] of REQUESTS.entries()) await run(nomad, `j${at}`, source, { ...request })
  for (const [at, [source, request]] of REQUESTS.entries())
    await noteOutcome(nomad, `${source} ${JSON.stringify(request)}`, `j${at}`)

  const pick = (volume: any) => ({
    ...volume,
    Allocations: volume.Allocations?.map(({ Name, ClientStatus }: any) => [Name, ClientStatus]),
  })
  await nomad.step('a volume in use', `GET /v1/volume/host/${plain}`, { pick, ...PATHS })
  await nomad.step('update it', CREATE, { body: { Volume: { ID: plain, Name: 'plain' } } })
  await nomad.step('delete it', `DELETE /v1/volume/host/${plain}?force=true`)
  await nomad.step('a per_alloc volume never counts as in use', `GET /v1/volume/host/${disk}`, { pick, ...PATHS })
  await create(nomad, 'disk[2]')
  await noteOutcome(nomad, 'a blocked job runs once its volume turns up', 'j9', 3)
  await purge(nomad, ...REQUESTS.map((_, at) => `j${at}`))
  await nomad.pause(10_000) // the node's last words on those allocations would wake the next job

  await run(nomad, 'reader', 'plain', { ReadOnly: true })
  await outcome(nomad, 'reader')
  await nomad.call(CREATE, { Volume: { ID: plain, Name: 'plain', RequestedCapabilities: [capability('reader-only')] } })
  await nomad.pause(4000)
  await noteOutcome(nomad, 'after an update that gives it the mode', 'reader')
  await nomad.call('PUT /v1/job/reader/evaluate')
  await noteOutcome(nomad, 'after an evaluation', 'reader')
  await purge(nomad, 'reader')

  await run(nomad, 'first', 'single', { ...SINGLE, count: 2 })
  await noteOutcome(nomad, 'a single writer with a count of 2', 'first')
  await run(nomad, 'first', 'single', SINGLE, { Meta: { version: '2' } })
  await noteOutcome(nomad, 'it is updated', 'first')
  await run(nomad, 'second', 'single', { ...SINGLE, ReadOnly: true })
  await noteOutcome(nomad, 'even a reader of that mode waits', 'second')
  await nomad.call('DELETE /v1/job/first')
  await noteOutcome(nomad, 'until the writer stops', 'second', 1)
  await purge(nomad, 'first', 'second')

  async function deploy(version: string, Canary: number) {
    const { Job } = hostJob('rolled', 'single', SINGLE)
    Job.TaskGroups[0].Update = { MaxParallel: 1, Canary, MinHealthyTime: 1_000_000 }
    await nomad.call('PUT /v1/jobs', { Job: { ...Job, Meta: { version } } })
    if (Canary > 0) return
    await nomad.until('the deployment', async () => (await nomad.call('GET /v1/job/rolled')).Stable)
  }
  await deploy('1', 0)
  await deploy('2', 0)
  await noteOutcome(nomad, 'a single writer takes a rolling update', 'rolled')
  await deploy('3', 1)
  await noteOutcome(nomad, 'but no canary', 'rolled')
  await purge(nomad, 'rolled')

  await run(nomad, 'system', 'late', {}, { Type: 'system' })
  await noteOutcome(nomad, 'a system job without its volume', 'system')
  await create(nomad, 'late')
  await noteOutcome(nomad, 'and with it', 'system', 1)

  const { Job } = hostJob('raw', 'logs')
  const [group] = Job.TaskGroups
  Object.assign(group, { RestartPolicy: { Attempts: 0 }, ReschedulePolicy: { Attempts: 0, Unlimited: false } })
  group.Tasks[0].Driver = 'raw_exec'
  await nomad.call('PUT /v1/jobs', { Job })
  await outcome(nomad, 'raw')
  const [{ ClientStatus, TaskStates }] = await nomad.call('GET /v1/job/raw/allocations')
  const failure = TaskStates.sleep.Events.find(({ Type }: any) => Type === 'Task hook failed')
  nomad.note('raw_exec cannot mount one', [ClientStatus, failure.DisplayMessage])
})
