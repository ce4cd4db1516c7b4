// Jobs of every type on host volumes, and what becomes of their uses and claims as the jobs change.
import { hostJob, hostVolumeBody } from '../../../support/host-volumes.ts'
import { volumeBody } from '../../../support/volumes.ts'
import { scenario } from '../../harness/scenario.ts'
import { create, CREATE, noteOutcome, outcome, PATHS, purge, REGISTER, run, untilReported } from './_host-volumes.ts'

const STICKY = { Sticky: true }
const SINGLE = { AccessMode: 'single-node-single-writer' }
const CSI = { Type: 'csi', AccessMode: 'single-node-writer', AttachmentMode: 'file-system' }

export default scenario({}, async (nomad) => {
  const ids: Record<string, string> = {}
  for (const name of ['a', 'b', 'c', 'd', 'disk[0]']) {
    ids[name] = await create(nomad, name)
    nomad.name(ids[name], `volume ${name}`)
    await untilReported(nomad)
  }
  await nomad.call('PUT /v1/volume/csi/csi/create', volumeBody('csi'))

  const withVolumes = (id: string, volumes: object, fields?: object) => {
    const { Job } = hostJob(id, 'a')
    const [group] = Job.TaskGroups
    group.Volumes = volumes
    group.Tasks[0].VolumeMounts = []
    return { Job: { ...Job, ...fields } }
  }
  const host = (Source: string, fields?: object) => ({ Type: 'host', Source, ...fields })
  const noteClaims = async (title: string) => {
    const claims: any[] = await nomad.call('GET /v1/volumes/claims')
    nomad.note(
      title,
      claims.map((claim) => `${claim.JobID.split('/')[0]} ${claim.TaskGroupName} ${claim.VolumeName}`).sort(),
    )
  }
  const noteUsers = async (title: string, name: string) => {
    const { Allocations = [] } = await nomad.call(`GET /v1/volume/host/${ids[name]}`)
    nomad.note(title, Allocations.map(({ Name, ClientStatus }: any) => `${Name} ${ClientStatus}`).sort())
  }
  const plan = (title: string, body: { Job: any }) =>
    nomad.step(title, `PUT /v1/job/${body.Job.ID}/plan`, {
      body,
      pick: ({ FailedTGAllocs, Annotations }) => ({
        failed: FailedTGAllocs && { ...FailedTGAllocs.app, AllocationTime: 0 },
        updates: Annotations.DesiredTGUpdates,
      }),
    })

  await plan('a volume that is missing', withVolumes('p', { x: host('none') }))
  await plan('one of each kind is missing', withVolumes('p', { x: host('none'), y: { ...CSI, Source: 'none' } }))
  await plan('only the CSI one is', withVolumes('p', { x: host('a'), y: { ...CSI, Source: 'none' } }))
  await plan('one of each kind is there', withVolumes('p', { x: host('a'), y: { ...CSI, Source: 'csi' } }))
  await plan('by its ID', withVolumes('p', { x: host(ids.a) }))
  await plan('one volume twice', withVolumes('p', { x: host('a'), y: host('a', { ReadOnly: true }) }))
  await plan('twice as a single writer', withVolumes('p', { x: host('a', SINGLE), y: host('a', SINGLE) }))
  await plan('per_alloc past the last', hostJob('p', 'disk', { PerAlloc: true, count: 3 }))
  await plan('a system job', withVolumes('p', { x: host('none') }, { Type: 'system' }))
  await plan(
    'a constraint fails too',
    withVolumes('p', { x: host('none') }, { Constraints: [{ LTarget: 'a', Operand: '=', RTarget: 'b' }] }),
  )
  await plan('no type', withVolumes('p', { x: { Source: 'a' } }))

  await run(nomad, 'app', 'a', STICKY)
  await noteOutcome(nomad, 'a sticky job', 'app', 1)
  await nomad.until('its health', async () => (await nomad.call('GET /v1/job/app/allocations'))[0].DeploymentStatus)
  await nomad.step('the allocations of a volume', `GET /v1/volume/host/${ids.a}`, { ...PATHS, races: true })
  await plan('it asks for another volume', hostJob('app', 'b', STICKY))
  await plan('it is sticky no longer', hostJob('app', 'a'))
  await plan('it only reads', hostJob('app', 'a', { ...STICKY, ReadOnly: true }))
  await plan('it grows', hostJob('app', 'a', { ...STICKY, count: 3 }))
  await run(nomad, 'app', 'b', STICKY)
  await noteOutcome(nomad, 'with a claim on the old one', 'app')
  await noteClaims('its claims')
  await noteUsers('the old volume', 'a')
  await run(nomad, 'app', 'b')
  await noteOutcome(nomad, 'without sticky', 'app')
  await noteClaims('the claims stay')
  await nomad.call('DELETE /v1/job/app')
  await outcome(nomad, 'app')
  await nomad.call('PUT /v1/system/gc')
  await nomad.until('the job to go', async () => (await nomad.send('GET /v1/job/app')).status === 404)
  await noteClaims('once the job is collected')

  const both = withVolumes('both', { x: host('a', STICKY), y: host('b', STICKY) })
  await nomad.call('PUT /v1/jobs', both)
  const [first] = await noteOutcome(nomad, 'two sticky volumes', 'both', 1)
  await noteClaims('a claim on each')
  await nomad.call(`POST /v1/allocation/${first.ID}/stop`)
  await noteOutcome(nomad, 'its replacement', 'both')
  await purge(nomad, 'both')

  await nomad.call('PUT /v1/jobs', withVolumes('mixed', { x: host('a', STICKY), y: host('b') }))
  const [mixed] = await noteOutcome(nomad, 'one sticky volume of two', 'mixed', 1)
  await nomad.call(`POST /v1/allocation/${mixed.ID}/stop`)
  await noteOutcome(nomad, 'its replacement', 'mixed')
  await noteClaims('one claim')
  await purge(nomad, 'mixed')

  await run(nomad, 'system', 'c', STICKY, { Type: 'system' })
  await noteOutcome(nomad, 'a sticky system job', 'system')
  await noteClaims('its claim')
  await run(nomad, 'system', 'c', SINGLE, { Type: 'system' })
  await noteOutcome(nomad, 'it turns into a single writer', 'system')
  await purge(nomad, 'system')

  await run(nomad, 'sharers', 'd', { ...STICKY, count: 2 })
  const sharers = await noteOutcome(nomad, 'two allocations on one sticky volume', 'sharers')
  await noteClaims('share a claim')
  await nomad.call(`POST /v1/allocation/${sharers.find(({ Name }) => Name.endsWith('[0]')).ID}/stop`)
  await noteOutcome(nomad, 'one is replaced', 'sharers')
  for (const count of [0, 1, 0, 2, 0]) {
    await run(nomad, 'sharers', 'd', { ...STICKY, count })
    await outcome(nomad, 'sharers')
    nomad.note(`the claim's ID at a count of ${count}`, (await nomad.call('GET /v1/volumes/claims'))[0].ID)
  }
  await nomad.call(`DELETE /v1/volume/host/${ids.d}`)
  await untilReported(nomad, [ids.d])
  await run(nomad, 'sharers', 'd', STICKY)
  await noteOutcome(nomad, 'its volume was deleted', 'sharers')
  ids.d = await create(nomad, 'd')
  await untilReported(nomad)
  await nomad.pause(2000)
  await noteOutcome(nomad, 'and is made again', 'sharers')
  await noteClaims('the claims then')

  await run(nomad, 'indexed', 'disk', { PerAlloc: true })
  await noteOutcome(nomad, 'per_alloc', 'indexed', 1)
  await nomad.step('its volume is deleted', `DELETE /v1/volume/host/${ids['disk[0]']}`, { races: true })
  await untilReported(nomad, [ids['disk[0]']])
  await nomad.pause(2000)
  await noteOutcome(nomad, 'it runs on', 'indexed')
  await plan('a change in place, without the volume', {
    Job: { ...hostJob('indexed', 'disk', { PerAlloc: true }).Job, Priority: 60 },
  })

  await run(nomad, 'solo', 'c', SINGLE)
  await noteOutcome(nomad, 'a single writer', 'solo', 1)
  await plan('a change in place', { Job: { ...hostJob('solo', 'c', SINGLE).Job, Priority: 60 } })
  await nomad.call('DELETE /v1/job/solo?purge=true')
  await nomad.pause(3000)
  await noteUsers('after a purge', 'c')
  await nomad.step('it can be updated', CREATE, {
    body: { Volume: { ID: ids.c, Name: 'c' } },
    pick: () => null,
    races: true,
  })

  const { NodeID, HostPath } = await nomad.call(`GET /v1/volume/host/${ids.a}`)
  const { Volume } = await nomad.call(REGISTER, { Volume: { Name: 'twin', NodeID, HostPath } })
  await untilReported(nomad)
  await nomad.step('an update that its plugin fails', CREATE, {
    body: hostVolumeBody('twin', { ID: Volume.ID, Parameters: { mode: '8' } }),
  })
  await nomad.step('a second volume of that name', CREATE, {
    body: hostVolumeBody('twin', { NodeID }),
    pick: () => null,
    differs: { because: 'a name stands once on a node', status: 500, text: /volume name already exists/ },
  })
})
