import { scenario } from '../../harness/scenario.ts'
import { claimJob } from '../../../support/jobs.ts'
import { createVolumes, reach } from '../claims/_claims.ts'
import { createShared, run } from '../room/_room.ts'
import { catchUp } from '../watch/_world.ts'
import { service, untilRegistered } from './_services.ts'

export default scenario({}, async (nomad) => {
  await createShared(nomad)
  async function start(id: string, name: string) {
    const [allocation] = await run(nomad, id, { group: { Services: [service(name)] } }, 'running')
    await untilRegistered(nomad, id, 1)
    return allocation
  }
  const { ID } = await start('app', 'web')
  await start('other', 'cache')
  const own = ['services', 'service/web', 'job/app/services', `allocation/${ID}/services`]

  // Nomad also wakes reads that a change does not concern, by the chance of their IDs. So each asks only its own.
  async function noteWoken(title: string, reads: string[], write: () => Promise<unknown>) {
    const woken: string[] = []
    for (const path of reads) {
      const { headers } = await nomad.send(`GET /v1/${path}`)
      // A read that is never woken ends with the server.
      nomad.send(`GET /v1/${path}?index=${headers['x-nomad-index']}`).then(
        () => woken.push(path),
        () => {},
      )
    }
    await nomad.pause(300)
    await catchUp(nomad)
    await write()
    await nomad.pause(1500)
    await catchUp(nomad)
    nomad.note(title, woken.sort())
  }
  await noteWoken('a job without services', own, () => run(nomad, 'plain', {}, 'running'))
  await noteWoken('another service goes', ['services'], () => nomad.call('DELETE /v1/job/other'))
  await noteWoken('one more of the name comes', ['service/web'], () => start('second', 'web'))
  await noteWoken('the awaited one comes', ['service/new'], () => start('third', 'new'))
  await noteWoken('its own goes', own, () => nomad.call('DELETE /v1/job/app'))

  await createVolumes(nomad, ['single'])
  const { Job } = claimJob('pair', 'single')
  Job.TaskGroups[0].Services = [service('group')]
  Job.TaskGroups[0].Tasks[0].Services = [service('task')]
  Job.TaskGroups.push({ ...Job.TaskGroups[0], Name: 'rival' })
  await nomad.call('PUT /v1/jobs', { Job })
  await reach(nomad, 'pair', 'running', 'pending')
  await nomad.pause(1500)
  const registrations: any[] = await nomad.call('GET /v1/job/pair/services')
  nomad.note(
    "one that waits for its volume has its group's",
    registrations.map(({ ServiceName }) => ServiceName).sort(),
  )
})
