import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const everywhere = { ...steps.MULTI, node: undefined }
const system = steps.ofType('system')

export default scenario({ nodes: 2 }, async (nomad) => {
  await steps.createVolumes(nomad, ['all', 'once', 'moving', 'single'])

  await steps.run(nomad, 'all', everywhere, system)
  const [, onSecond] = await steps.reach(nomad, 'all', 'running', 'running')
  await nomad.step('how it was placed', `GET /v1/allocation/${onSecond.ID}`, {
    ...steps.MACHINE_FACTS,
    pick: ({ Metrics }) => Metrics,
  })
  await nomad.call(`PUT /v1/allocation/${onSecond.ID}/stop`)
  await steps.reach(nomad, 'all', 'running', 'complete')
  await steps.noteJob(nomad, 'a stopped allocation is not replaced', 'all')
  await steps.run(nomad, 'all', everywhere, system)
  await steps.reach(nomad, 'all', 'running', 'complete', 'running')
  await nomad.call('DELETE /v1/job/all')
  await steps.reach(nomad, 'all', 'complete', 'complete', 'complete')
  await steps.noteJob(nomad, 'until the next evaluation; then stopped', 'all')

  await steps.run(nomad, 'once', everywhere, steps.ofType('sysbatch'))
  await steps.reach(nomad, 'once', 'running', 'running')
  await steps.noteJob(nomad, 'a sysbatch job', 'once')

  await steps.run(nomad, 'moving', steps.MULTI, system)
  await steps.reach(nomad, 'moving', 'running')
  await steps.run(nomad, 'moving', steps.MULTI, (job) => Object.assign(job, { Type: 'system', Priority: 60 }))
  await steps.reach(nomad, 'moving', 'running')
  await steps.run(nomad, 'moving', { ...steps.MULTI, node: 'node-2' }, system)
  await steps.reach(nomad, 'moving', 'complete', 'running')
  await steps.noteJob(nomad, 'updated in place, and then moved', 'moving')

  await steps.run(nomad, 'single', { node: undefined }, system)
  const pair = await steps.reach(nomad, 'single', 'pending', 'running')
  nomad.note('of two single writers, one waits', pair.map(({ ClientStatus }) => ClientStatus).sort())

  await steps.run(nomad, 'missing', everywhere, system)
  await steps.reach(nomad, 'missing')
  await steps.createVolumes(nomad, ['missing'])
  await nomad.pause(3000)
  await steps.noteJob(nomad, 'a system job is never blocked', 'missing')
  await nomad.step('its metrics', 'GET /v1/job/missing/evaluations', {
    ...steps.MACHINE_FACTS,
    pick: ([first]) => first.FailedTGAllocs,
  })
})
