import { scenario } from '../../harness/scenario.ts'
import * as steps from './_claims.ts'

const { MULTI } = steps

export default scenario({}, async (nomad) => {
  await steps.createVolumes(nomad, ['app', 'single', 'renamed', 'batch', 'again', 'stays', 'none'])
  const withEnv: steps.Edit = (_job, _group, task) => (task.Env = { A: '1' })

  await steps.run(nomad, 'app', MULTI)
  await steps.reach(nomad, 'app', 'running')
  await steps.run(nomad, 'app', MULTI)
  await steps.reach(nomad, 'app', 'running')
  await steps.run(nomad, 'app', MULTI, (job) => (job.Priority = 60))
  await steps.reach(nomad, 'app', 'running')
  await steps.noteJob(nomad, 'no change, and then one in place', 'app')
  await steps.run(nomad, 'app', { ...MULTI, count: 2 }, withEnv)
  await steps.reach(nomad, 'app', 'complete', 'running', 'running')
  await steps.run(nomad, 'app', MULTI, withEnv)
  await steps.reach(nomad, 'app', 'complete', 'complete', 'running')
  await steps.noteJob(nomad, 'replaced, scaled up and scaled down', 'app')

  await steps.run(nomad, 'single')
  const [{ ID }] = await steps.reach(nomad, 'single', 'running')
  await nomad.step('stop an allocation', `PUT /v1/allocation/${ID}/stop?no_shutdown_delay=true`)
  await steps.reach(nomad, 'single', 'complete', 'running')
  await nomad.step('stop it again', `POST /v1/allocation/${ID}/stop`)
  await steps.reach(nomad, 'single', 'complete', 'running')
  await steps.noteJob(nomad, 'its replacement', 'single')
  steps.noteCallNames(nomad, 'the volume is released before it is claimed again', 'single')

  await steps.run(nomad, 'renamed')
  await steps.reach(nomad, 'renamed', 'running')
  await steps.run(nomad, 'renamed', {}, (_job, group) => (group.Name = 'other'))
  await steps.reach(nomad, 'renamed', 'complete', 'running')
  await steps.noteJob(nomad, 'a renamed group', 'renamed')

  await steps.run(nomad, 'stays')
  await steps.reach(nomad, 'stays', 'running')
  await steps.run(nomad, 'stays', { Source: 'missing' })
  await nomad.pause(3000)
  await steps.noteJob(nomad, 'an update that cannot be placed', 'stays')

  await steps.run(nomad, 'again')
  await steps.reach(nomad, 'again', 'running')
  await nomad.call('DELETE /v1/job/again')
  await steps.reach(nomad, 'again', 'complete')
  await steps.run(nomad, 'again')
  await steps.reach(nomad, 'again', 'complete', 'running')
  await steps.noteJob(nomad, 'stopped and run again', 'again')

  await steps.run(nomad, 'batch', {}, steps.ofType('batch'))
  await steps.reach(nomad, 'batch', 'running')
  await nomad.call('DELETE /v1/job/batch')
  await steps.reach(nomad, 'batch', 'complete')
  await steps.run(nomad, 'batch', {}, steps.ofType('batch'))
  await steps.reach(nomad, 'batch', 'complete', 'running')
  await steps.noteJob(nomad, 'a batch job, likewise', 'batch')

  await steps.run(nomad, 'none', { count: 0 })
  await steps.reach(nomad, 'none')
  await steps.noteJob(nomad, 'a count of zero', 'none')

  await steps.run(nomad, 'system', {}, steps.ofType('system'))
  await steps.reach(nomad, 'system')
  await steps.noteJob(nomad, 'a system job that its one node cannot take', 'system')
  await nomad.step('its metrics', 'GET /v1/job/system/evaluations', {
    ...steps.MACHINE_FACTS,
    pick: ([first]) => first.FailedTGAllocs,
  })

  await nomad.call('PUT /v1/system/gc')
  await nomad.pause(4000)
  for (const id of ['app', 'batch', 'stays', 'system', 'none']) await steps.noteJob(nomad, `${id} after system gc`, id)
})
